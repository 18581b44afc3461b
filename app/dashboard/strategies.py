"""Whole strategies against the optimum."""

from typing import Any, NamedTuple

import altair as alt
import pyarrow as pa
import streamlit as st

from wordle_pipeline.app.dashboard import address, decision_tree, pairs
from wordle_pipeline.app.dashboard.game import TURNS
from wordle_pipeline.app.dashboard.look import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, table
from wordle_pipeline.app.dashboard.messages import (
    BY_WEIGHT,
    EVEN,
    objective_among,
    plain,
    say,
)
from wordle_pipeline.app.dashboard.search_process import whole_strategy
from wordle_pipeline.app.dashboard.searches import search
from wordle_pipeline.app.dashboard.view import MODES, View, ask
from wordle_pipeline.base.errors import RunCommand
from wordle_pipeline.base.notes import Note, counted

# Each one's colour, and the guess that it plays.
POLICIES = {
    "optimal": (GREEN, "whichever loses the fewest games, and then takes the fewest guesses"),
    "information": (BLUE, "the one with the most bits, where each bit halves what is left"),
    "remaining": (ORANGE, "the one that leaves the fewest candidates on average"),
    "minimax": (PURPLE, "the one that leaves the fewest candidates at worst"),
    "buckets": (GREY, "the one with the most patterns of colours"),
}


class Choice(NamedTuple):
    """What the user has chosen."""

    opener: str
    policy: str
    weighted: bool
    common: bool


class Strategy(NamedTuple):
    totals: dict[str, Any]
    games: pa.Table
    tree: pa.Table
    # The limit of turns, and the whole objective in a sentence.
    turns: int
    objective: str


def show(view: View) -> None:
    stored = _stored(view)
    choice = _choice(view, stored)
    # A greedy policy's tree must not wait for the search that its optimum takes.
    lead, is_played = st.container(), False
    if len(choice.opener.split()) != 1:
        st.info("Type one word, to get its decision tree and a cheat sheet.")
    else:
        with view.explained():
            _details(view, choice, stored)
            is_played = True
    _stored_totals(view, stored)
    if is_played:
        with lead, view.explained():
            _side_by_side(view, choice, stored)
    pairs.show(view, choice.weighted, choice.common)


def _stored(view: View) -> list[dict[str, Any]]:
    if "strategies" not in view.data.tables:
        return []
    order = "losses, total_guesses" if view.objective["allow_losses"] else "total_guesses"
    query = (
        "select * exclude (mode, failures), total_guesses - min(total_guesses) "
        "filter (policy = 'optimal') over (partition by opener) as over_the_optimum "
        "from strategies where mode = ? "
        f"order by {order}, opener, policy"
    )
    return list(ask(view.data.sql, query, [view.mode]).to_pylist())


def _choice(view: View, stored: list[dict[str, Any]]) -> Choice:
    best = stored[0]["opener"] if stored else ask(view.data.top, limit=1)["guess"][0].as_py()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        typed = address.text("Opener", "opener", best, placeholder="Any word", width=160)
        policy = address.choice("Policy", "policy", list(POLICIES), width=160)
        weighted, common = view.weighted_switch(), view.common_switch()
    return Choice(view.data.spell(typed), policy, weighted, common and view.knows_common())


def _stored_policies(view: View, choice: Choice, stored: list[dict[str, Any]]) -> list[str]:
    if choice.common or choice.weighted != view.objective["weighted"]:
        return []
    return [row["policy"] for row in stored if row["opener"] == choice.opener]


def _strategy(view: View, choice: Choice, stored: list[dict[str, Any]]) -> Strategy:
    """Every policy from one opener gets the same objective, so that their totals compare."""
    policies = _stored_policies(view, choice, stored)
    turns = view.parameters("strategies").get("max_guesses", TURNS) if policies else TURNS
    (totals, games, tree), notes = search(
        view,
        whole_strategy,
        choice.opener,
        policy=choice.policy,
        mode=view.mode,
        common=choice.common,
        weighted=choice.weighted,
        max_guesses=turns,
        # With losses allowed, every opener has a tree.
        allow_losses=view.objective["allow_losses"] or "optimal" not in policies,
    )
    return Strategy(totals.to_pylist()[0], games, tree, turns, objective_among(notes))


def _side_by_side(view: View, choice: Choice, stored: list[dict[str, Any]]) -> None:
    """The optimal total, and that of the chosen policy or else the usual greedy one."""
    greedy = "information" if choice.policy == "optimal" else choice.policy
    with st.container(horizontal=True):
        left, right = (st.container(border=True, gap=None) for _ in range(2))
    with right:
        _total(f"Greedy, by {greedy}", _strategy(view, choice._replace(policy=greedy), stored))
    with left:
        optimal = _strategy(view, choice._replace(policy="optimal"), stored)
        _total("Optimal", optimal)
    only = ", with common words only" if choice.common else ""
    st.caption(
        f"Each total adds up one game for each answer, from **{plain(choice.opener)}**{only}. "
        f"{optimal.objective} This is **{view.mode} mode**: {MODES[view.mode]}."
    )


def _total(title: str, strategy: Strategy) -> None:
    lost = sum(len(game) > strategy.turns for game in strategy.games["guesses"].to_pylist())
    outcome = f"It loses {counted(lost, 'game')}" if lost else "It wins every game"
    st.metric(title, f"{strategy.totals['total_guesses']:,}")
    st.markdown(
        f"guesses in all, and {strategy.totals['avg_guesses']:.4f} a game. {outcome}, with "
        f"{strategy.turns} turns to play."
    )


def _details(view: View, choice: Choice, stored: list[dict[str, Any]]) -> None:
    strategy = _strategy(view, choice, stored)
    only = ", with common words only" if choice.common else ""
    objective = strategy.objective
    if choice.policy != "optimal":
        objective = BY_WEIGHT if choice.weighted else EVEN
    about = f"The {choice.policy} policy in {view.mode} mode{only}, for the dataset {view.name}."
    st.subheader(f"The decision tree of the {choice.policy} policy")
    decision_tree.show(view, choice.opener, f"{about} {objective}", strategy.tree)

    left, right = st.columns([3, 2], gap="medium")
    with left:
        others = [each for each in _stored_policies(view, choice, stored) if each != choice.policy]
        _lengths(view, strategy.games, others)
    right.markdown(
        "A **strategy** is an opener and a **policy** for choosing each later guess. All but the "
        "optimal one are **greedy**: they look no further than the next guess. They play:\n"
        + "".join(f"\n- **{policy}**: {plays}" for policy, (_, plays) in POLICIES.items())
    )


def _stored_totals(view: View, stored: list[dict[str, Any]]) -> None:
    st.subheader("The stored strategies, by total guesses")
    if stored:
        table(pa.Table.from_pylist(stored), "strategies", lines=6)
        turns = view.parameters("strategies").get("max_guesses", TURNS)
        weight = ", each counted by its answer's weight" if view.objective["weighted"] else ""
        st.caption(
            f"**Losses** are the games of more than {turns} guesses{weight}. **Over the optimum** "
            "is how many more guesses the policy needs than optimal play from the same opener, "
            f"where the build has worked that out. {view.stated('strategies')}"
        )
    elif view.has_table("strategies"):
        add = RunCommand("Add them with", view.command("add", "strategies", modes=view.mode))
        say(Note(f"This build has no strategies for {view.mode} mode.", [add]))


def _lengths(view: View, games: pa.Table, others: list[str]) -> None:
    """The lengths of these games, beside those of the same opener's other stored policies."""
    policy, opener = (games[name][0].as_py() for name in ("policy", "opener"))
    query = "from strategy_games where opener = ? and mode = ? and policy = ?"
    every = [games, *(ask(view.data.sql, query, [opener, view.mode, other]) for other in others)]
    query = "select policy, len(guesses) as guesses, count(*) as games from played group by all"
    lengths = view.data.sql(query, played=pa.concat_tables(t.cast(games.schema) for t in every))
    policies = [each for each in POLICIES if each in (policy, *others)]
    colours = alt.Scale(domain=policies, range=[POLICIES[policy][0] for policy in policies])
    # The bars lie flat, so that each count has a line to itself.
    bars = alt.Chart(lengths).encode(
        alt.Y("guesses:O", title="Guesses in the game").axis(labelOverlap=False),
        alt.YOffset("policy:N", sort=policies).scale(domain=policies),
        alt.X("games:Q", title="Games").axis(tickMinStep=1),
        tooltip=[alt.Tooltip(name, title=name[:-2].title()) for name in ("policy:N", "games:Q")],
    )
    colour = alt.Color("policy:N", title=None, scale=colours).legend(orient="top", columns=3)
    counts = bars.mark_text(
        align="left", baseline="top", dx=3, dy=-2, fontSize=11, color=INK
    ).encode(alt.Text("games:Q", format=","))
    height = 18 * len(policies) * len(set(lengths["guesses"].to_pylist())) + 150
    st.altair_chart((bars.mark_bar().encode(colour) + counts).properties(height=height))
