"""What a file of games comes to: the costliest habit, and a row for each opener."""

from typing import Any

import pyarrow as pa
import streamlit as st

from wordle_pipeline.app.dashboard import address
from wordle_pipeline.app.dashboard.game import TURNS
from wordle_pipeline.app.dashboard.look import as_csv, save, table
from wordle_pipeline.app.dashboard.messages import about, objective_among, say
from wordle_pipeline.app.dashboard.search_process import review_upload
from wordle_pipeline.app.dashboard.searches import search
from wordle_pipeline.app.dashboard.view import View, ask
from wordle_pipeline.base.notes import Topic

# Games in the dataset's own words. Each tries two words of one bucket, which every mode allows.
EXAMPLE = """
    with games as (
        select guess, min(solution) as miss, max(solution) as answer, count(*) as size
        from scores
        where guess = ?
        group by guess, score
    )
    select
        row_number() over (order by size desc, answer) as day,
        concat_ws(' ', nullif(guess, answer), nullif(miss, answer), answer) as guesses,
        answer
    from games
    order by day
    limit 5
"""


def show(view: View, how: dict[str, Any]) -> None:
    """`how` has the keywords of a review."""
    file = st.file_uploader(
        "One game a line with its answer last, or a CSV file with a column for the guesses and "
        "one for the answer",
        max_upload_size=64,
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        exact = address.switch("Price every turn, which takes longer", "prices")
        wants_turns = address.switch("List every turn", "turns")
        save("Save an example file", _example(view), "example-games.csv", type="tertiary")
    if not file:
        return
    how, upload = how | {"exact": exact, "skip_invalid": True}, (file.name, file.getvalue())
    summary, notes = search(view, review_upload, *upload, summary=True, **how)
    say(about(notes, Topic.VERDICT)[0], st.success)
    table(_all_games_first(summary), "summary", decimals=2)
    for note in notes:
        if note.topic not in (Topic.GROUNDS, Topic.OBJECTIVE, Topic.VERDICT):
            say(note, st.warning if note.topic == Topic.SKIPPED else st.info)
    lost = " **Guesses lost** is against optimal play, for a game on average." if exact else ""
    st.caption(
        f"A row for each opener, in {view.mode} mode. A game that is not won counts as {TURNS + 1} "
        "guesses. **Skill** is a guess's expected bits as a share of the most on offer, and "
        f"**luck** the bits gained beyond those expected.{lost} {objective_among(notes)}"
    )
    if wants_turns:
        table(search(view, review_upload, *upload, **how)[0], "turns", lines=12, decimals=2)


def _example(view: View) -> str:
    opener = ask(view.data.top, limit=1)["guess"][0].as_py()
    return as_csv(ask(view.data.sql, EXAMPLE, [opener]))


def _all_games_first(summary: pa.Table) -> pa.Table:
    named = summary.set_column(0, "opener", summary["opener"].fill_null("(all)"))
    return pa.concat_tables([named[-1:], named[:-1]])
