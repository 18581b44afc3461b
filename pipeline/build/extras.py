"""The stages that `--with` adds."""

from __future__ import annotations

from typing import TYPE_CHECKING, get_args

from wordle_pipeline import arrays, sql
from wordle_pipeline.build.frequencies import zipf_frequencies
from wordle_pipeline.build.workspace import Workspace
from wordle_pipeline.progress import notice
from wordle_pipeline.vocabulary import GreedyPolicy

if TYPE_CHECKING:
    from wordle_pipeline.build.lookahead import Searcher

# How many openers each stage covers, unless --openers names them.
TWO_STEP_OPENERS = 100
GREEDY_OPENERS = 10
OPTIMAL_OPENERS = 3


def add_extra(work: Workspace, extra: str) -> None:
    if not work.restore(extra):
        _MAKERS[extra](work)
        work.finish(extra)


def _frequencies(work: Workspace) -> None:
    words = sorted({*work.plan.lists.guesses, *work.plan.lists.solutions})
    zipf = zipf_frequencies(words, work.plan.inputs["language"])
    work.write("word_frequencies", arrays.table("word_frequencies", [words, zipf]))


def _second_guesses(work: Workspace) -> None:
    openers = _openers(work, "expected_information", TWO_STEP_OPENERS)
    work.write("second_guesses", _searcher(work).second_guesses(openers))
    work.write("two_step_stats", sql.load("tables/two_step_stats"))


def _pairs(work: Workspace) -> None:
    work.write("pairs", _searcher(work).best_pairs())


def _strategies(work: Workspace) -> None:
    from wordle_pipeline.build.lookahead import Games, Strategy

    searcher, inputs = _searcher(work), work.plan.inputs
    openers, limit = _openers(work, "bucket_count", GREEDY_OPENERS), inputs["max_guesses"]
    games: Games = {}
    for mode in inputs["modes"]:
        greedy = [Strategy(o, policy, mode) for o in openers for policy in get_args(GreedyPolicy)]
        games |= searcher.play(greedy, limit)
        greedy.sort(key=lambda strategy: (sum(map(len, games[strategy])), strategy.opener))
        best = list(dict.fromkeys(strategy.opener for strategy in greedy))
        for opener in best if inputs["openers"] else best[:OPTIMAL_OPENERS]:
            if tree := searcher.play([Strategy(opener, "optimal", mode)], limit):
                games |= tree
            else:
                notice(f"No tree for {opener} fits {limit} guesses in {mode} mode: no optimal row.")
    work.write("strategy_games", searcher.games_table(games))
    work.write("strategies", sql.load("tables/strategies"))


def _openers(work: Workspace, highest: str, count: int) -> list[str]:
    order = f"internal.rounded({highest}) desc, guess"
    query = f"select guess from guess_stats order by {order} limit {count}"
    with work.connect() as connection:
        best = [guess for (guess,) in connection.execute(query).fetchall()]
    return work.plan.inputs["openers"] or best


def _searcher(work: Workspace) -> Searcher:
    # Importing Numba takes as long as scoring, so only a search pays for it.
    from wordle_pipeline.build.lookahead import Searcher

    return Searcher(work.folder, work.pool)


_MAKERS = {
    "frequencies": _frequencies,
    "second-guesses": _second_guesses,
    "pairs": _pairs,
    "strategies": _strategies,
}
