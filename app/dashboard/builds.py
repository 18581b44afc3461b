"""What is live, how it was built and what changed."""

from datetime import datetime

import altair as alt
import pyarrow as pa
import pyarrow.compute as pc
import streamlit as st

import wordle_pipeline as wp
from wordle_pipeline.app.dashboard.widgets import GREEN, explained, table


def show(data: wp.Dataset) -> None:
    st.write(
        "A build scores every guess against every solution and is checked before it goes "
        "**live**. Every page shows the live build; earlier ones are kept for a while."
    )
    manifest = data.manifest
    published = datetime.fromisoformat(manifest["published_at"])
    when, guesses, solutions = st.columns([2, 1, 1])
    when.metric("The live build was made", f"{published:%Y-%m-%d %H:%M} UTC")
    guesses.metric("Guesses", f"{manifest['inputs']['guesses']['count']:,}")
    solutions.metric("Solutions", f"{manifest['inputs']['solutions']['count']:,}")
    history = data.builds()
    table(pa.Table.from_pylist(history))

    times, changes = st.columns([2, 3], gap="large")
    with times:
        st.subheader("Stage times")
        stages = manifest["stage_seconds"]
        st.altair_chart(
            alt.Chart(pa.table({"stage": list(stages), "seconds": list(stages.values())}))
            .mark_bar(color=GREEN)
            .encode(
                alt.X("seconds:Q", title="Seconds"),
                alt.Y("stage:N", title=None, sort=None).axis(labelFlush=False),
                tooltip=["stage:N", "seconds:Q"],
            )
        )
    with changes, explained():
        st.subheader("What changed")
        if history[-1]["id"] == data.build_id:
            st.info("No earlier build is kept, so there is nothing to compare with.")
        else:
            _changes(data.diff())


def _changes(changes: pa.Table) -> None:
    is_opener = pc.field("change") == "top opener"
    if len(words := changes.filter(~is_opener)):
        table(words, ["change", "word"], height=min(215, 38 + 35 * len(words)))
    else:
        st.write("The words and their weights are the same as in the build before.")
    st.markdown("**The top openers, before and now**")
    table(changes.filter(is_opener).drop_columns("change"))
