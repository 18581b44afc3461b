"""The ranking of first guesses."""

from math import isclose
from typing import Any

import pyarrow as pa
import streamlit as st

from wordle_pipeline.app.dashboard import address
from wordle_pipeline.app.dashboard.messages import counted, explained, plain, say
from wordle_pipeline.app.dashboard.openers_chart import EXACT, plot
from wordle_pipeline.app.dashboard.searches import search
from wordle_pipeline.app.dashboard.tabular import label, table
from wordle_pipeline.app.dashboard.view import View, ask

Opener = dict[str, Any]


def show(view: View) -> None:
    modes = view.data.manifest.get("parameters", {}).get("opener-costs", {}).get("modes", [])
    measures = [EXACT, *view.measures]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        text = view.data.spell(address.text("Search", "search", placeholder="A word", width=160))
        first = measures[view.mode not in modes]
        by = address.choice("Best by", "by", measures, first, format_func=label, width=170)
        only_solutions = address.switch("Possible answers only", "answers_only")
        only_common = address.switch("Common words only", "common")
    common = _common_words(view) if only_common else None
    if view.mode not in modes:
        is_missed, by = by == EXACT, view.measures[0] if by == EXACT else by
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
    shown = [opener for opener in ranking if not hidden(opener)]
    matches = [opener for opener in ranking if text in opener["guess"]]
    listed = [opener for opener in matches if not hidden(opener)]
    verdict = st.container()
    if listed:
        losses = ["losses"] * view.objective["allow_losses"]
        costs = [*losses, EXACT, "avg_bound", "total_guesses"] * (by == EXACT)
        columns = ["rank", "guess", *dict.fromkeys([*costs, by, *view.measures]), "is_solution"]
        table(pa.Table.from_pylist(listed), "openers", columns, lines=8)
    _explain(view, by, len(ranking))
    if shown:
        plot(shown, by, listed if text else [])
    with verdict:
        if not matches:
            st.info(plain(f"No guess in {view.name} contains “{text}”."))
        elif text and matches[0]["guess"] == text:
            _verdict(view, matches[0], by, len(ranking), hidden(matches[0]))
        elif text and len(listed) < len(matches):
            left_out = counted(len(matches) - len(listed), "matching guess")
            st.info(f"The filters hide {left_out}.")
        elif not listed:
            st.info("The filters hide every guess.")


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
    count = view.inputs["solutions"]["count"]
    if view.objective["weighted"]:
        # Totals are in whole weights, whose sum any proven row gives away.
        count = next((row["total_guesses"] / row[EXACT] for row in rows if row[EXACT]), None)
    bounded = [row for row in rows if count and row["status"] == "bounded"]
    bounds = {row["opener"]: row["lower_bound"] / count for row in bounded}
    return [
        {
            **stats[row["opener"]],
            **row,
            "rank": _rank(row),
            "avg_bound": bounds.get(row["opener"]),
        }
        for row in rows
    ]


def _rank(costs: Opener) -> str:
    best, worst = costs["best_rank"], costs["worst_rank"]
    if best is None:
        return "no sure win"
    if worst is None:
        return f"{best:,} or worse"
    return f"{best:,}" if best == worst else f"{best:,} to {worst:,}"


def _verdict(view: View, opener: Opener, by: str, total: int, hidden: str) -> None:
    word, rank = plain(opener["guess"]), opener["rank"]
    if by == EXACT and opener["status"] == "impossible":
        standing = f"is not sure to win in {view.mode} mode, so it has no rank"
    else:
        standing = f"ranks {rank if by == EXACT else f'{rank:,}'}, out of {total:,}"
    st.info(f"**{word}** {standing}." + f" It is hidden because {hidden}." * bool(hidden))
    if by == EXACT and opener["avg_bound"] and address.switch("Find its exact average", "prove"):
        with explained():
            found, _ = search(view, "openers", [opener["guess"]], view.mode, **view.objective)
            [proven] = found.to_pylist()
            if average := proven[EXACT]:
                st.success(f"**{word}** needs **{average:.4f}** guesses on average.")
            else:
                st.success(f"**{word}** is not sure to win in {view.mode} mode.")


def _common_words(view: View) -> set[str] | None:
    """None if the build cannot tell. Either way, show how to choose the language."""
    has_them = "word_frequencies" in view.data.tables
    title = (
        f"These are the words that are common in the language “{view.inputs['language']}”"
        if has_them
        else "This build does not know which words are common"
    )
    with st.expander(plain(title), expanded=not has_them):
        code = address.text("The words' language", "language", placeholder="en, de, pt-BR, …")
        if code:
            command = view.command("add", "frequencies", "--language", code)
            say(f"Run this, and then reload:\n{command}", st.caption)
        else:
            st.caption("Type its code to get the command that adds its word frequencies.")
    return set(ask(view.data.top, common=True)["guess"].to_pylist()) if has_them else None


def _explain(view: View, by: str, total: int) -> None:
    exact = (
        "**Average guesses** is the proven minimum, with perfect play after the opener. Where that "
        "is not proven yet, the opener needs **at least** the figure given. "
        f"{view.stated('opener-costs')} "
    )
    st.caption(
        f"Ranks are out of all {counted(total, 'guess')}, and ties share one. "
        + exact * (by == EXACT)
        + "A guess sorts the answers into **buckets**, one for each pattern of colours. **Bits** "
        "say how much it tells you on average: each bit halves what is left."
    )
