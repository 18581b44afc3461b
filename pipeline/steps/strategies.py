"""`strategy_games` and `strategies`: every solution played out, greedily and optimally."""

from dataclasses import dataclass
from typing import get_args

from wordle_pipeline import sql
from wordle_pipeline.base.errors import NoTreeError
from wordle_pipeline.base.progress import notice
from wordle_pipeline.base.schema import Column, Row, Table
from wordle_pipeline.base.vocabulary import GreedyPolicy
from wordle_pipeline.sql import Audit
from wordle_pipeline.steps.columns import GAME, HOW_GAMES_COUNT, STRATEGY
from wordle_pipeline.steps.searching import (
    Modes,
    Openers,
    best_openers,
    open_search,
    plays_whole_games,
)
from wordle_pipeline.steps.step import Step, Work

# How many openers each kind of policy covers, unless --openers names them.
GREEDY_OPENERS = 10
OPTIMAL_OPENERS = 3


TABLES = {
    "strategies": Table(
        "One row for each opener, policy and mode: the result of playing every solution.",
        {
            **STRATEGY,
            "total_guesses": Column("BIGINT", f"Guesses in all the games. {HOW_GAMES_COUNT}"),
            "avg_guesses": Column("DOUBLE", "Guesses in the average game."),
            "max_guesses": Column("BIGINT", "Guesses in the longest game."),
            "failures": Column("BIGINT", "Games of more than six guesses."),
            "losses": Column(
                "BIGINT",
                "Games of more than `--max-guesses`, or with `--weighted` their weight. NULL in a "
                "table from before this column.",
            ),
        },
    ),
    "strategy_games": Table(
        "One row for each strategy and solution: the game as played. A lost one is played on.",
        GAME,
    ),
}


@dataclass(frozen=True, kw_only=True)
class Options(Modes, Openers):
    """It has none of its own."""


def tasks(work: Work[Options]) -> list[Row]:
    from wordle_pipeline.search.position import start
    from wordle_pipeline.search.strategies import Strategy, game_rows, play_greedily, play_optimal

    search, played = open_search(work), dict[Strategy, dict[int, tuple[int, ...]]]()
    openers = best_openers(work, "bucket_count", GREEDY_OPENERS)
    for objective in work.options.objectives:
        mode, limit = objective.mode, objective.max_guesses
        greedy = [Strategy(o, policy, mode) for o in openers for policy in get_args(GreedyPolicy)]
        played |= play_greedily(search, greedy, start(search.words, limit))
        greedy.sort(key=lambda each: (sum(map(len, played[each].values())), each.opener))
        best = list(dict.fromkeys(strategy.opener for strategy in greedy))
        for opener in best if work.options.openers else best[:OPTIMAL_OPENERS]:
            try:
                played |= play_optimal(search, opener, objective)
            except NoTreeError:
                notice(
                    f"No tree for {opener} fits {limit} guesses in {mode} mode: no optimal row. "
                    "--allow-losses would give it one."
                )
    return game_rows(search.words, played)


def make(work: Work[Options], rows: list[Row]) -> None:
    from wordle_pipeline.search.relations import stakes_table

    stakes = stakes_table(work.options, work.lists, work.options.max_guesses)
    work.write("strategy_games", rows)
    work.write("strategies", sql.load("tables/strategies"), stakes=stakes)


STEP = Step(
    needs=("scores",),
    options=Options,
    facts=plays_whole_games,
    tables=TABLES,
    tasks=tasks,
    make=make,
    audits=(
        Audit("strategy_games", "games_are_complete"),
        Audit("strategy_games", "games_replay"),
        Audit("strategies", "optimal_is_unbeaten"),
        Audit("strategies", "totals_match_games"),
    ),
)
