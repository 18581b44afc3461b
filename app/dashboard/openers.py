"""The ranking of first guesses."""

import altair as alt
import pyarrow.compute as pc
import streamlit as st

import wordle_pipeline as wp
from wordle_pipeline.app.dashboard.widgets import (
    GREEN,
    has_table,
    information_columns,
    label,
    table,
)

PLOTTED = 2000


def show(data: wp.Dataset) -> None:
    st.write(
        "A guess sorts the solutions into buckets, one for each pattern of colours. **Bits** say "
        "how much it tells you on average: each bit halves what is left. The **largest bucket** "
        "is what you are left with at worst."
    )
    measures = information_columns(data)
    search, order, filters = st.columns(3, vertical_alignment="bottom")
    text = search.text_input("Search", placeholder="Part of a word").strip()
    by = order.selectbox("Best by", measures, format_func=label)
    solutions_only = filters.checkbox("Possible solutions only")
    common = filters.checkbox("Common words only") and has_table(data, "word_frequencies")

    ranking = data.top(by, solutions_only=solutions_only, common=common)
    ranking = ranking.add_column(0, "rank", [range(1, len(ranking) + 1)])
    ranking = ranking.filter(pc.match_substring(ranking["guess"], data.spell(text)))
    if not len(ranking):
        st.info("No guess matches. Try fewer letters, or clear a filter.")
        return
    table(ranking, ["rank", "guess", "is_solution", *measures], height=320)

    st.subheader("Information against the largest bucket")
    st.caption(f"The first {min(PLOTTED, len(ranking)):,} of {len(ranking):,}. Top left is best.")
    kind = alt.Scale(domain=[True, False], range=[GREEN, "#9aa0a6"])
    st.altair_chart(
        alt.Chart(ranking.slice(0, PLOTTED))
        .mark_point(filled=True, size=45)
        .encode(
            alt.X("max_bucket:Q", title=label("max_bucket")).scale(zero=False),
            alt.Y("expected_information:Q", title="Bits").scale(zero=False),
            alt.Color("is_solution:N", title=label("is_solution"), scale=kind),
            alt.Shape("is_solution:N", title=label("is_solution")).scale(domain=[True, False]),
            tooltip=[
                "guess:N",
                alt.Tooltip("expected_information:Q", format=".4f"),
                "max_bucket:Q",
            ],
        )
    )
