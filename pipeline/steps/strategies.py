"""`strategy_games` and `strategies`: every solution played out, greedily and optimally."""

from typing import get_args

from wordle_pipeline import sql
from wordle_pipeline.progress import notice
from wordle_pipeline.schema import Row
from wordle_pipeline.sql import Audit
from wordle_pipeline.steps.shortlist import best_openers
from wordle_pipeline.steps.step import SEARCH_CODE, SOLVER_CODE, Choices, Step, Work
from wordle_pipeline.store.manifest import Parameters
from wordle_pipeline.vocabulary import GreedyPolicy
from wordle_pipeline.wordlists.lists import WordLists, check_playable

# How many openers each kind of policy covers, unless --openers names them.
GREEDY_OPENERS = 10
OPTIMAL_OPENERS = 3


def parameters(choices: Choices, lists: WordLists) -> Parameters:
    check_playable(lists)
    return {"openers": choices.openers, "modes": choices.modes, "max_guesses": choices.max_guesses}


def partitions(work: Work) -> list[Row]:
    from wordle_pipeline.lookahead.strategies import (
        Games,
        Strategy,
        game_rows,
        greedy_games,
        optimal_games,
    )

    searcher, limit = work.searcher, work.parameters["max_guesses"]
    openers = best_openers(work, "bucket_count", GREEDY_OPENERS)
    played: dict[Strategy, Games] = {}
    for mode in work.parameters["modes"]:
        greedy = [Strategy(o, policy, mode) for o in openers for policy in get_args(GreedyPolicy)]
        played |= greedy_games(searcher, greedy)
        greedy.sort(key=lambda strategy: (sum(map(len, played[strategy])), strategy.opener))
        best = list(dict.fromkeys(strategy.opener for strategy in greedy))
        for opener in best if work.parameters["openers"] else best[:OPTIMAL_OPENERS]:
            if games := optimal_games(searcher, opener, mode, limit):
                played[Strategy(opener, "optimal", mode)] = games
            else:
                notice(f"No tree for {opener} fits {limit} guesses in {mode} mode: no optimal row.")
    return game_rows(searcher, played)


def make(work: Work, rows: list[Row]) -> None:
    work.write("strategy_games", rows)
    work.write("strategies", sql.load("tables/strategies"))


STEP = Step(
    name="strategies",
    needs=("scores",),
    parameters=parameters,
    code=(
        *SEARCH_CODE,
        *SOLVER_CODE,
        *("steps/strategies.py", "steps/shortlist.py", "lookahead/strategies.py"),
        *("search/greedy.py", "search/optimal.py", "sql/tables/strategies.sql"),
    ),
    partitions=partitions,
    make=make,
    audits=(
        Audit("strategy_games", "games_are_complete"),
        Audit("strategy_games", "games_replay"),
        Audit("strategies", "optimal_is_unbeaten"),
        Audit("strategies", "totals_match_games"),
    ),
)
