"""The ranking of first guesses."""

from math import inf, isclose
from typing import Any

import pyarrow as pa
import streamlit as st

import wordle_pipeline as wp
from wordle_pipeline.app.dashboard import address, switches
from wordle_pipeline.app.dashboard.messages import (
    BY_WEIGHT,
    EVEN,
    counted,
    explained,
    objective_among,
    plain,
    say,
)
from wordle_pipeline.app.dashboard.openers_chart import EXACT, plot, rank_text
from wordle_pipeline.app.dashboard.searches import search
from wordle_pipeline.app.dashboard.tabular import label, table
from wordle_pipeline.app.dashboard.view import View, ask

Opener = dict[str, Any]


def show(view: View) -> None:
    has_costs = view.mode in view.parameters("opener-costs").get("modes", [])
    with st.container(horizontal=True, vertical_alignment="bottom"):
        text = view.data.spell(address.text("Search", "search", placeholder="A word", width=160))
        measures = [EXACT] * has_costs + view.measures
        by = address.choice("Best by", "by", measures, format_func=label, width=170)
        only_solutions = address.switch("Possible answers only", "answers_only")
        only_common = switches.common()
    common = switches.common_words(view) if only_common else None
    if not has_costs:
        is_missed = address.values().get("by") == EXACT
        with (
            st.expander("Rank by the true average number of guesses", is_missed),
            explained(st.info),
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
        ranking.sort(key=lambda opener: opener["rank"] or inf)
    shown = [opener for opener in ranking if not hidden(opener)]
    matches = [opener for opener in ranking if text in opener["guess"]]
    if listed := [opener for opener in matches if not hidden(opener)]:
        losses = ["losses"] * view.objective["allow_losses"]
        costs = [*losses, EXACT, "avg_bound", "best_rank", "worst_rank", "total_guesses"]
        figures = dict.fromkeys([*costs * (by == EXACT), by, *view.measures])
        columns = ["rank", "guess", *figures, "is_solution"]
        table(pa.Table.from_pylist(listed), "openers", columns, lines=8)
    _explain(view, by, len(ranking))
    if shown:
        plot(shown, by, listed if text else [])
    if not matches:
        verdict.info(plain(f"No guess in {view.name} contains “{text}”."))
    elif text and not named and len(listed) < len(matches):
        verdict.info(f"The filters hide {counted(len(matches) - len(listed), 'matching guess')}.")
    elif not (named or listed):
        verdict.info("The filters hide every guess.")


def _by_measure(view: View, by: str) -> list[Opener]:
    ranking: list[Opener] = ask(view.data.top, by).to_pylist()
    for place, opener in enumerate(ranking):
        # Equal figures can differ in their last digits, as sums are taken in different orders.
        is_tied = place and isclose(opener[by], ranking[place - 1][by], rel_tol=1e-12)
        opener["rank"] = ranking[place - 1]["rank"] if is_tied else place + 1
    return ranking


def _by_cost(view: View) -> list[Opener]:
    stats = {row["guess"]: row for row in ask(view.data.top).to_pylist()}
    rows = ask(view.data.openers, mode=view.mode).to_pylist()
    # Totals are in whole weights, whose sum any proven row gives away.
    count = next((row["total_guesses"] / row[EXACT] for row in rows if row[EXACT]), None)
    ranking = [stats[row["opener"]] | _as_shown(row, count) for row in rows]
    return sorted(ranking, key=lambda opener: opener["rank"] or inf)


def _as_shown(costs: Opener, count: float | None = None) -> Opener:
    bound = costs["lower_bound"] / count if count and costs["status"] == "bounded" else None
    return costs | {"rank": costs["estimated_rank"], "avg_bound": bound}


def _standing(view: View, opener: Opener, by: str, total: int, hidden: str) -> None:
    """Say where an opener stands. If its exact cost is asked for, that goes into its row."""
    word, why = f"**{plain(opener['guess'])}**", f" It is hidden because {hidden}." * bool(hidden)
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
    with explained():
        words = [opener["guess"]]
        found, notices = search(view, wp.Dataset.openers, words, view.mode, **view.objective)
        proven = _as_shown(found.to_pylist()[0])
        verdict = f"{word} {_cost(view, proven, total)}"
        if by == EXACT:
            opener |= proven
            banner.success(f"{verdict}{why} {objective_among(notices)}")
        else:
            st.success(f"{verdict} {objective_among(notices)}")
        for command in (line for each in notices for line in each.splitlines()[1:]):
            say(f"To settle its rank, run this and then reload:\n{command}", st.caption)


def _cost(view: View, opener: Opener, total: int) -> str:
    if opener["status"] == "impossible":
        return f"is not sure to win in {view.mode} mode, so it has no rank by average guesses."
    best, worst = opener["best_rank"], opener["worst_rank"]
    if opener[EXACT]:
        needs = f"needs **{opener[EXACT]:.4f}** guesses on average"
    else:
        needs = "has no proven average yet"
    text = f"{needs} in {view.mode} mode, and ranks **{rank_text(opener)}** of {total:,}"
    if best == worst:
        return f"{text} by average guesses."
    proven = f"between {best:,} and {worst:,}" if worst else f"{best:,} or worse"
    return f"{text} by average guesses. That is an estimate; its rank is proven to be {proven}."


def _counting(by: str) -> str:
    return BY_WEIGHT if by == "weighted_information" else EVEN


def _explain(view: View, by: str, total: int) -> None:
    exact = (
        f"**Average guesses** is the proven minimum in {view.mode} mode, with perfect play after "
        "the opener. Where that is not proven yet, the opener needs **at least** the figure given. "
        "A **rank** is an estimate unless its proven best and worst are the same. "
        f"{view.stated('opener-costs')}"
    )
    st.caption(
        f"Ranks are by {label(by).lower()}, out of all {counted(total, 'guess')}, and ties share "
        f"one. {exact if by == EXACT else _counting(by)} A guess sorts the answers into "
        "**buckets**, one for each pattern of colours. **Bits** say how much it tells you on "
        "average: each bit halves what is left."
    )
