"""Whole strategies against the optimum, and the best pairs."""

from html import escape
from typing import Any

import altair as alt
import pyarrow as pa
import streamlit as st

from wordle_pipeline.app.dashboard import address
from wordle_pipeline.app.dashboard.game import TURNS
from wordle_pipeline.app.dashboard.look import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, save, table
from wordle_pipeline.app.dashboard.messages import (
    BY_WEIGHT,
    EVEN,
    explained,
    has_table,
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


SHEET = """<!doctype html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>{title}</title>
<style>
body {{font: 11pt sans-serif}}
ul {{columns: 16em; padding: 0; list-style: none; line-height: 1.6}}
span {{font-family: monospace}}
</style>
<h1>{title}</h1>
<p>{about} Find your colours and play the word beside them. The number is how many answers fit.</p>
<ul>{lines}</ul>
"""


def show(view: View) -> None:
    st.write(
        "A **strategy** is an opener and a **policy** for choosing each later guess, played "
        f"against every answer. This is **{view.mode} mode**: {MODES[view.mode]}."
    )
    stored = _stored(view)
    with explained():
        _strategy(view, stored)
    st.subheader("The stored strategies, by total guesses")
    if stored:
        _totals(view, stored)
    elif has_table(view.data, "strategies"):
        add = RunCommand("Add them with", view.command("add", "strategies", modes=view.mode))
        say(Note(f"This build has no strategies for {view.mode} mode.", [add]))
    _pairs(view)


def _stored(view: View) -> list[dict[str, Any]]:
    if "strategies" not in view.data.tables:
        return []
    order = "losses, total_guesses" if view.objective["allow_losses"] else "total_guesses"
    query = (
        "select * exclude (mode), total_guesses - min(total_guesses) filter (policy = 'optimal') "
        "over (partition by opener) as over_the_optimum "
        "from strategies where mode = ? "
        f"order by {order}, opener, policy"
    )
    return list(ask(view.data.sql, query, [view.mode]).to_pylist())


def _strategy(view: View, stored: list[dict[str, Any]]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        best = stored[0]["opener"] if stored else ""
        typed = address.text("Opener", "opener", best, placeholder="Any word", width=160)
        opener = view.data.spell(typed)
        policy = address.choice("Policy", "policy", list(POLICIES), width=160)
        weighted, common = view.weighted_switch(), view.common_switch()
    common = common and view.common_words() is not None
    if len(opener.split()) != 1:
        st.info("Type one word, to get its decision tree and a cheat sheet.")
        return
    is_as_stored = not common and weighted == view.objective["weighted"]
    has = [row["policy"] for row in stored if row["opener"] == opener and is_as_stored]
    limit = view.parameters("strategies").get("max_guesses", TURNS) if policy in has else TURNS
    named = {"policy": policy, "mode": view.mode, "max_guesses": limit}
    if policy in has:
        found = whole_strategy(view.data, opener, **named, **view.objective)
        objective = view.stated("strategies")
    else:
        # With losses allowed, every opener has a tree.
        how = {"common": common, "weighted": weighted, "allow_losses": policy == "optimal"}
        found, notes = search(view, whole_strategy, opener, **named, **how)
        objective = objective_among(notes)
    if policy != "optimal":
        objective = BY_WEIGHT if weighted else EVEN
    [totals], games, tree = found[0].to_pylist(), found[1], found[2].to_pylist()
    about = f"The {policy} policy in {view.mode} mode"
    if common:
        about += ", with common words only"
    lost = sum(len(game) > limit for game in games["guesses"].to_pylist())
    late = f"It loses {counted(lost, 'game')}" if lost else "It wins every game"
    st.success(
        f"**{plain(opener)}** needs **{totals['avg_guesses']:.4f}** guesses on average. "
        f"{late}, with {limit} turns to play. {about}. {objective}"
    )
    _tree(view, opener, f"{about}, for the dataset {view.name}. {objective}", tree)
    left, right = st.columns([3, 2], gap="medium")
    with left:
        _lengths(view, games, [other for other in has if other != policy])
    right.markdown(
        "The guess that each policy plays:\n"
        + "".join(f"\n- **{policy}**: {plays}" for policy, (_, plays) in POLICIES.items())
    )


def _totals(view: View, stored: list[dict[str, Any]]) -> None:
    table(pa.Table.from_pylist(stored), "strategies", lines=6)
    st.caption(
        "**Total guesses** adds up one game for each answer. A **failure** is a game of more than "
        "six. **Over the optimum** is how many more guesses the policy needs than optimal play "
        f"from the same opener, where the build has worked that out. {view.stated('strategies')}"
    )


def _pairs(view: View) -> None:
    about = "Two words to open with, whatever the first one shows."
    st.subheader("The best pairs, by average guesses")
    if has_table(view.data, "pair_costs"):
        costs = ask(view.data.pairs, by="avg_guesses")
        table(costs, "pair-costs", lines=6)
        so_far = (
            " The search is unfinished, so none has a rank." if costs["rank"].null_count else ""
        )
        objective = view.stated("pair-costs")
        st.caption(f"{about}{so_far} Optimal play follows, in normal mode. {objective}")
    st.subheader("The best pairs, by bits")
    if has_table(view.data, "pairs"):
        weighted = view.parameters("pairs").get("weighted", False)
        pairs = ask(view.data.pairs, weighted=weighted)
        table(pairs if weighted else pairs.drop_columns("weighted_information"), "pairs", lines=6)
        st.caption(f"{about} {BY_WEIGHT if weighted else EVEN}")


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


def _tree(view: View, opener: str, about: str, tree: list[dict[str, Any]]) -> None:
    st.subheader("The decision tree")
    st.write("Find the colours that your last guess got, and play the word beside them.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        depth = address.choice("Turns shown", "depth", ["2", "3", "4", "all"], width=120)
        sheet = _sheet(view, opener, about, tree)
        save("Save a cheat sheet", sheet, "cheat-sheet.html", opener, mime="text/html")
    rows = [
        {
            "turn": row["turn"],
            "colours": "\u2003\u2003" * (row["turn"] - 2) + _squares(view, row),
            "play": row["guess"],
            "candidates": row["candidates"],
            "after": " ".join(clue.partition(":")[0] for clue in row["clues"].split()),
        }
        for row in tree
        if depth == "all" or row["turn"] <= int(depth)
    ]
    table(pa.Table.from_pylist(rows), "decision-tree", lines=12, about=opener)


def _squares(view: View, decision: dict[str, Any]) -> str:
    return view.squares(decision["clues"].rpartition(":")[2])


def _sheet(view: View, opener: str, about: str, tree: list[dict[str, Any]]) -> str:
    lines = "".join(
        f"\n<li><span>{_squares(view, row)}</span> <b><bdi>{escape(row['guess'])}</bdi></b> "
        f"{row['candidates']:,}"
        for row in tree
        if row["turn"] == 2
    )
    return SHEET.format(
        title=escape(f"What to play after {opener}"), about=escape(about), lines=lines
    )
