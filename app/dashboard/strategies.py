"""Whole strategies against the optimum, and the best pairs."""

import altair as alt
import streamlit as st

import wordle_pipeline as wp
from wordle_pipeline.app.dashboard.widgets import has_table, table


def show(data: wp.Dataset) -> None:
    st.write(
        "A strategy is an opener and a **policy** for choosing each later guess, played against "
        "every solution. **Optimal** needs the fewest guesses possible within the limit of "
        "turns. A **failure** is a game of more than six."
    )
    if has_table(data, "strategies"):
        _strategies(data)
    st.subheader("The best pairs")
    st.write("Two words to open with, whatever the first one shows. Each bit halves what is left.")
    if has_table(data, "pairs"):
        table(data.sql("from pairs"), height=280)


def _strategies(data: wp.Dataset) -> None:
    def choices(column: str) -> list[str]:
        query = f"select {column} from strategies group by all order by min(total_guesses), 1"
        return list(data.sql(query)[0].to_pylist())

    left, right = st.columns(2)
    chosen = [left.selectbox("Opener", choices("opener")), right.selectbox("Mode", choices("mode"))]
    lengths = data.sql(
        "select policy, len(guesses) as guesses, count(*) as games from strategy_games "
        "where opener = ? and mode = ? group by all order by all",
        chosen,
    )
    # Optimal comes first, so that each greedy policy is read against it.
    order = sorted(set(lengths["policy"].to_pylist()), key=lambda name: (name != "optimal", name))
    bars = alt.Chart(lengths).encode(
        alt.X("guesses:O", title="Guesses in the game").axis(labelAngle=0),
        alt.XOffset("policy:N", sort=order),
        alt.Y("games:Q", title="Games"),
        tooltip=["policy:N", "guesses:O", "games:Q"],
    )
    coloured = bars.mark_bar().encode(alt.Color("policy:N", title="Policy", sort=order))
    st.altair_chart(
        coloured
        + bars.mark_text(dy=-7, fontSize=10, align="left", color="grey").encode(text="games:Q")
    )
    table(
        data.sql(
            "select * exclude (mode), total_guesses - min(total_guesses) "
            "filter (policy = 'optimal') over (partition by opener) as over_the_optimum "
            "from strategies where mode = $2 order by opener <> $1, total_guesses, opener, policy",
            chosen,
        ),
        height=280,
    )
