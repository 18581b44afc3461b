"""The ranking of first guesses."""

from math import inf, isclose

import pyarrow as pa
import streamlit as st

import wordle_pipeline as wp
from wordle_pipeline.app.dashboard import address, opener_chart
from wordle_pipeline.app.dashboard.look import label, table
from wordle_pipeline.app.dashboard.messages import (
    BY_WEIGHT,
    EVEN,
    about,
    objective_among,
    plain,
    say,
)
from wordle_pipeline.app.dashboard.opener_chart import Opener
from wordle_pipeline.app.dashboard.searches import search
from wordle_pipeline.app.dashboard.view import View, ask
from wordle_pipeline.base.notes import Note, Topic, counted
from wordle_pipeline.base.vocabulary import EXACT


def show(view: View) -> None:
    has_costs = view.mode in view.parameters("opener-costs").get("modes", [])
    with st.container(horizontal=True, vertical_alignment="bottom"):
        text = view.data.spell(address.text("Search", "search", placeholder="A word", width=160))
        measures = [EXACT, *view.measures] if has_costs else view.measures
        by = address.choice("Best by", "by", measures, format_func=label, width=170)
        only_solutions = address.switch("Possible answers only", "answers_only")
        only_common = view.common_switch()
    common = view.common_words() if only_common and view.knows_common() else None
    if not has_costs:
        is_missed = address.values().get("by") == EXACT
        with (
            st.expander("Rank by the true average number of guesses", is_missed),
            view.explained(st.info),
        ):
            view.data.openers(mode=view.mode)

    def hidden(opener: Opener) -> str:
        if only_solutions and not opener["is_solution"]:
            return "it cannot be the answer"
        return "it is not common" if common is not None and opener["guess"] not in common else ""

    ranking = _by_cost(view) if by == EXACT else _by_measure(view, by)
    verdict = st.container()
    if named := next((opener for opener in ranking if opener["guess"] == text), None):
        with verdict:
            _standing(view, named, by, len(ranking), hidden(named))
        # A search may have moved it.
        ranking.sort(key=lambda opener: opener["estimated_rank"] or inf)
    shown = [opener for opener in ranking if not hidden(opener)]
    matches = [opener for opener in ranking if text in opener["guess"]]
    if listed := [opener for opener in matches if not hidden(opener)]:
        _tables(view, listed, by)
    _explain(view, by, len(ranking))
    if shown:
        opener_chart.show(shown, by, listed if text else [])
    if not matches:
        verdict.info(plain(f"No guess in {view.name} contains “{text}”."))
    elif text and not named and len(listed) < len(matches):
        some = counted(len(matches) - len(listed), "matching guess", "matching guesses")
        verdict.info(f"The filters hide {some}.")
    elif not (named or listed):
        verdict.info("The filters hide every guess.")


def _tables(view: View, openers: list[Opener], by: str) -> None:
    """Openers of which different things are known go in different tables.

    So no estimate passes for a rank, and no column has blanks, which would sort before its figures.
    """

    def show(some: list[Opener], name: str, first: list[str], title: str = "") -> None:
        if not some:
            return
        if title:
            st.markdown(f"**{title}**")
        columns = dict.fromkeys([*first, *view.measures, "is_solution"])
        known = [column for column in columns if all(row[column] is not None for row in some)]
        table(pa.Table.from_pylist(some), name, known, lines=6 if title else 8)

    if by != EXACT:
        show(openers, "openers", ["rank", "guess", by])
        return
    losses = ["losses"] if view.objective["allow_losses"] else []
    ranked = [row for row in openers if row["rank"]]
    show(ranked, "openers", ["rank", "guess", *losses, EXACT, "total_guesses"])
    unranked = [row for row in openers if row["estimated_rank"] and not row["rank"]]
    columns = ["estimated_rank", "guess", *losses, "avg_bound", "is_proven", "best_rank"]
    show(unranked, "unranked-openers", columns, "Not ranked yet")
    impossible = [row for row in openers if not row["estimated_rank"]]
    show(impossible, "impossible-openers", ["guess"], f"Not sure to win in {view.mode} mode")


def _by_measure(view: View, by: str) -> list[Opener]:
    ranking: list[Opener] = ask(view.data.top, by).to_pylist()
    for place, opener in enumerate(ranking):
        # Equal figures can differ in their last digits, as sums are taken in different orders.
        is_tied = place and isclose(opener[by], ranking[place - 1][by], rel_tol=1e-12)
        rank = ranking[place - 1]["rank"] if is_tied else place + 1
        opener |= {"rank": rank, "estimated_rank": rank}
    return ranking


def _by_cost(view: View) -> list[Opener]:
    stats = {row["guess"]: row for row in ask(view.data.top).to_pylist()}
    rows = ask(view.data.openers, mode=view.mode).to_pylist()
    # Totals are in whole weights, whose sum any proven row gives away.
    count = next((row["total_guesses"] / row[EXACT] for row in rows if row[EXACT]), None)
    ranking = [stats[row["opener"]] | _as_shown(row, count) for row in rows]
    return sorted(ranking, key=lambda opener: opener["estimated_rank"] or inf)


def _as_shown(costs: Opener, count: float | None = None) -> Opener:
    is_proven, bound = costs["status"] == "proven", costs[EXACT]
    if count and costs["status"] == "bounded":
        bound = costs["lower_bound"] / count
    return costs | {"avg_bound": bound, "is_proven": is_proven}


def _standing(view: View, opener: Opener, by: str, total: int, hidden: str) -> None:
    """Say where an opener stands. If its exact cost is asked for, that goes into its row."""
    word = f"**{plain(opener['guess'])}**"
    why = f" It is hidden because {hidden}." if hidden else ""
    banner = st.empty()
    if by == EXACT:
        banner.info(f"{word} {_cost(view, opener, total)}{why} {view.stated('opener-costs')}")
    else:
        place = f"ranks {opener['rank']:,} of {total:,} by {label(by).lower()}"
        banner.info(f"{word} {place}.{why} {_counting(by)}")
    is_open = by != EXACT or opener["status"] == "bounded"
    is_wanted = is_open and address.switch("Find its exact average", "prove")
    if not (is_wanted or (not is_open and opener["best_rank"] != opener["worst_rank"])):
        return
    with view.explained():
        words = [opener["guess"]]
        found, notes = search(view, wp.Dataset.openers, words, view.mode, **view.objective)
        proven = _as_shown(found.to_pylist()[0])
        verdict = f"{word} {_cost(view, proven, total)}"
        if by == EXACT:
            opener |= proven
            banner.success(f"{verdict}{why} {objective_among(notes)}")
        else:
            st.success(f"{verdict} {objective_among(notes)}")
        for note in about(notes, Topic.UNSETTLED):
            say(Note("", note.remedies), st.caption)


def _cost(view: View, opener: Opener, total: int) -> str:
    if opener["status"] == "impossible":
        return f"is not sure to win in {view.mode} mode, so it has no rank by average guesses."
    if opener[EXACT]:
        needs = f"needs **{opener[EXACT]:.4f}** guesses on average"
    else:
        needs = "has no proven average yet"
    rank = opener_chart.rank_text(opener)
    text = f"{needs} in {view.mode} mode, and ranks **{rank}** of {total:,} by average guesses."
    return text if opener["rank"] else f"{text} That is an estimate{_proven_range(opener, total)}."


def _proven_range(opener: Opener, total: int) -> str:
    """Only as much of it as says something."""
    best, worst = opener["best_rank"], opener["worst_rank"]
    if worst and worst - best < total / 2:
        return f"; its rank is proven to be between {best:,} and {worst:,}"
    return f"; its rank is proven to be {best:,} or worse" if best > 1 else ""


def _counting(by: str) -> str:
    return BY_WEIGHT if by == "weighted_information" else EVEN


def _explain(view: View, by: str, total: int) -> None:
    exact = (
        f"**Average guesses** is the proven minimum in {view.mode} mode, with perfect play after "
        "the opener. One that is not ranked yet needs **at least** the figure given, and its "
        "**estimated rank** goes by the sizes of its buckets. "
        f"{view.stated('opener-costs')}"
    )
    guesses = counted(total, "guess", "guesses")
    st.caption(
        f"Ranks are by {label(by).lower()}, out of all {guesses}, and ties share one. "
        f"{exact if by == EXACT else _counting(by)} A guess sorts the answers into **buckets**, "
        "one for each pattern of colours. **Bits** say how much it tells you on average: each bit "
        "halves what is left."
    )
