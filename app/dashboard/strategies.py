"""Whole strategies against the optimum, and the best pairs."""

import altair as alt
import streamlit as st

from wordle_pipeline.app.dashboard import address
from wordle_pipeline.app.dashboard.colours import BLUE, GREEN, GREY, INK, ORANGE, PURPLE
from wordle_pipeline.app.dashboard.messages import has_table, say
from wordle_pipeline.app.dashboard.tabular import table
from wordle_pipeline.app.dashboard.trees import show_tree
from wordle_pipeline.app.dashboard.view import MODES, View, ask

# Each one's colour, and the guess that it plays.
POLICIES = {
    "optimal": (GREEN, "whichever leads to the fewest guesses in all, with no game lost"),
    "information": (BLUE, "the one with the most bits, where each bit halves what is left"),
    "remaining": (ORANGE, "the one that leaves the fewest candidates on average"),
    "minimax": (PURPLE, "the one that leaves the fewest candidates at worst"),
    "buckets": (GREY, "the one with the most patterns of colours"),
}


def show(view: View) -> None:
    st.write(
        "A **strategy** is an opener and a **policy** for choosing each later guess, played "
        f"against every answer. This is **{view.mode} mode**: {MODES[view.mode]}."
    )
    if has_table(view.data, "strategies"):
        _strategies(view)
    st.subheader("The best pairs")
    st.write("Two words to open with, whatever the first one shows.")
    if has_table(view.data, "pairs"):
        table(ask(view.data.sql, "from pairs"), "pairs", lines=6)


def _strategies(view: View) -> None:
    query = (
        "select * exclude (mode), total_guesses - min(total_guesses) filter (policy = 'optimal') "
        "over (partition by opener) as over_the_optimum "
        "from strategies where mode = ? "
        f"order by {'losses, ' * view.objective['allow_losses']}total_guesses, opener, policy"
    )
    if not len(totals := ask(view.data.sql, query, [view.mode])):
        stored = view.data.sql("select distinct mode from strategies order by 1")[0].to_pylist()
        command = view.command("add", "strategies", "--modes", ",".join([*stored, view.mode]))
        say(f"This build has no strategies for {view.mode} mode. Add them with:\n{command}")
        return
    openers = list(dict.fromkeys(totals["opener"].to_pylist()))
    opener = address.choice("Opener", "opener", openers, width=200)
    has = {row["policy"] for row in totals.to_pylist() if row["opener"] == opener}
    policies = [policy for policy in POLICIES if policy in has]

    left, right = st.columns([3, 2], gap="medium")
    with left:
        _lengths(view, opener, policies)
    right.markdown(
        "The guess that each policy plays:\n"
        + "".join(f"\n- **{policy}**: {plays}" for policy, (_, plays) in POLICIES.items())
    )
    is_chosen = [name == opener for name in totals["opener"].to_pylist()]
    table(
        totals.take(sorted(range(len(totals)), key=lambda n: not is_chosen[n])),
        "strategies",
        lines=6,
    )
    st.caption(
        "**Total guesses** adds up one game for each answer. A **failure** is a game of more than "
        "six. **Over the optimum** is how many more guesses the policy needs than optimal play "
        f"from the same opener, where the build has worked that out. {view.stated('strategies')}"
    )
    show_tree(view, opener, policies)


def _lengths(view: View, opener: str, policies: list[str]) -> None:
    query = (
        "select policy, len(guesses) as guesses, count(*) as games from strategy_games "
        "where opener = ? and mode = ? group by all order by all"
    )
    lengths = ask(view.data.sql, query, [opener, view.mode])
    colours = alt.Scale(domain=policies, range=[POLICIES[policy][0] for policy in policies])
    # The bars lie flat, so that each count has a line to itself.
    bars = alt.Chart(lengths).encode(
        alt.Y("guesses:O", title="Guesses in the game"),
        alt.YOffset("policy:N", sort=policies).scale(domain=policies),
        alt.X("games:Q", title="Games").axis(tickMinStep=1),
        tooltip=[alt.Tooltip(name, title=name[:-2].title()) for name in ("policy:N", "games:Q")],
    )
    colour = alt.Color("policy:N", title=None, scale=colours).legend(orient="top", columns=3)
    counts = bars.mark_text(
        align="left", baseline="top", dx=3, dy=-2, fontSize=11, color=INK
    ).encode(alt.Text("games:Q", format=","))
    height = 18 * len(policies) * len(set(lengths["guesses"].to_pylist())) + 110
    st.altair_chart((bars.mark_bar().encode(colour) + counts).properties(height=height))
