"""`strategy_games` and `strategies`: every solution played out, greedily and optimally."""

from dataclasses import dataclass
from typing import get_args

from wordle_pipeline import sql
from wordle_pipeline.base.errors import NoTreeError
from wordle_pipeline.base.notes import notice
from wordle_pipeline.base.vocabulary import GreedyPolicy, Row
from wordle_pipeline.sql import Audit
from wordle_pipeline.steps.searching import (
    Modes,
    Openers,
    best_by,
    open_search,
    plays_whole_games,
)
from wordle_pipeline.steps.step import Step, Work
from wordle_pipeline.store.builds import Parameters
from wordle_pipeline.wordlists.lists import WordLists

# How many openers each kind of policy covers, unless --openers names them.
GREEDY_OPENERS = 10
OPTIMAL_OPENERS = 3


@dataclass(frozen=True, kw_only=True)
class Options(Modes, Openers):
    """It has none of its own."""


def facts(options: Options, lists: WordLists) -> Parameters:
    # Queries go by `policies_weighted` to tell whether the stored greedy games answer them.
    return plays_whole_games(options, lists) | {"policies_weighted": options.weighted}


def tasks(work: Work[Options]) -> list[Row]:
    from wordle_pipeline.search.game import start
    from wordle_pipeline.search.playing import Strategy, game_rows, play_greedily, play_optimal
    from wordle_pipeline.search.prices import prices_of

    options, search = work.options, open_search(work)
    weights = prices_of(options, work.lists).weights.tolist()
    measure = "weighted_information" if options.weighted else "bucket_count"
    usual = best_by(work, measure, GREEDY_OPENERS)
    played = dict[Strategy, dict[int, tuple[int, ...]]]()

    def total_of(strategy: Strategy) -> int:
        return sum(weights[solution] * len(game) for solution, game in played[strategy].items())

    for objective in options.objectives:
        mode, limit = objective.mode, objective.max_guesses
        greedy = [
            Strategy(opener, policy, mode)
            for opener in options.covered(usual)
            for policy in get_args(GreedyPolicy)
        ]
        played |= play_greedily(search, greedy, start(search.words, limit))
        greedy.sort(key=lambda each: (total_of(each), each.opener))
        best = list(dict.fromkeys(each.opener for each in greedy if each.opener in usual))
        for opener in options.covered(best[:OPTIMAL_OPENERS]):
            try:
                played |= play_optimal(search, opener, objective)
            except NoTreeError:
                notice(
                    f"No tree for {opener} fits {limit} guesses in {mode} mode: no optimal row. "
                    "--allow-losses would give it one."
                )
    return game_rows(search.words, played)


def make(work: Work[Options], rows: list[Row]) -> None:
    from wordle_pipeline.search.findings import stakes_table

    stakes = stakes_table(work.options, work.lists, work.options.max_guesses)
    work.write("strategy_games", rows)
    work.write("strategies", sql.load("tables/strategies"), stakes=stakes)


STEP = Step(
    needs=("scores",),
    options=Options,
    facts=facts,
    tasks=tasks,
    make=make,
    audits=(
        Audit("strategy_games", "games_are_complete"),
        Audit("strategy_games", "games_replay"),
        Audit("strategies", "optimal_is_unbeaten"),
        Audit("strategies", "totals_match_games"),
    ),
)
