"""The review of a file of games."""

from typing import Any

import streamlit as st

from wordle_pipeline.app.dashboard import address
from wordle_pipeline.app.dashboard.game import TURNS
from wordle_pipeline.app.dashboard.messages import objective_among, say
from wordle_pipeline.app.dashboard.search_process import review_upload
from wordle_pipeline.app.dashboard.searches import search
from wordle_pipeline.app.dashboard.tabular import table
from wordle_pipeline.app.dashboard.view import View


def show_games(view: View, unpriced: dict[str, Any], exact: dict[str, Any]) -> None:
    """`unpriced` and `exact` are the options of a review without prices, and with them."""
    file = st.file_uploader(
        "One game a line with its answer last, or a CSV file with a column for the guesses and "
        "one for the answer",
        max_upload_size=64,
    )
    with st.container(horizontal=True):
        how = (
            exact if address.switch("Price every turn, which takes longer", "prices") else unpriced
        )
        wants_turns = address.switch("List every turn", "turns")
    if not file:
        return
    how, upload = how | {"skip_invalid": True}, (file.name, file.getvalue())
    summary, notices = search(view, review_upload, *upload, summary=True, **how)
    for notice in notices:
        if not notice.startswith(("Objective", "Dataset ")):
            say(notice, st.warning if notice.startswith("Skipped") else st.info)
    table(summary.set_column(0, "opener", summary["opener"].fill_null("(all)")), "summary")
    st.caption(
        f"A row for each opener, in {view.mode} mode. A game that is not won counts as {TURNS + 1} "
        "guesses. **Skill** is a guess's expected bits as a share of the most on offer, and "
        "**luck** the bits gained beyond those expected. **Guesses lost** is against optimal play, "
        f"for a game on average. {objective_among(notices)}"
    )
    if wants_turns:
        table(search(view, review_upload, *upload, **how)[0], "turns", lines=12)
