"""`opener_costs`: the fewest total guesses from each opener, proven for the best."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wordle_pipeline import sql
from wordle_pipeline.schema import Row
from wordle_pipeline.sql import Audit
from wordle_pipeline.steps.step import SEARCH_CODE, SOLVER_CODE, Choices, Step, Work
from wordle_pipeline.store.manifest import Parameters
from wordle_pipeline.wordlists.lists import WordLists, check_playable

if TYPE_CHECKING:
    import pyarrow as pa

# Stored proofs outlive every other change to the code. Raise this, and so discard them all, only
# in a release that corrects a wrong total or bound.
PROOF_VERSION = 1


def parameters(choices: Choices, lists: WordLists) -> Parameters:
    check_playable(lists)
    return {"modes": choices.modes, "max_guesses": choices.max_guesses, "prove": choices.prove}


def partitions(work: Work) -> tuple[pa.Table, list[Row]]:
    from wordle_pipeline.steps import opener_proofs

    return opener_proofs.results(work.lists, opener_proofs.prove(work, PROOF_VERSION))


def make(work: Work, results: tuple[pa.Table, list[Row]]) -> None:
    findings, games = results
    work.write("opener_costs", sql.load("tables/opener_costs"), findings=findings)
    work.write("opener_games", games)


STEP = Step(
    name="opener-costs",
    parameters=parameters,
    code=(
        *SEARCH_CODE,
        *SOLVER_CODE,
        *("steps/opener_costs.py", "steps/opener_proofs.py", "sql/tables/opener_costs.sql"),
        *("lookahead/contest.py", "lookahead/positions.py"),
        *("lookahead/solvers.py", "lookahead/standings.py"),
    ),
    partitions=partitions,
    make=make,
    audits=(
        Audit("opener_costs", "costs_are_well_formed"),
        Audit("opener_costs", "costs_agree_across_modes"),
        Audit("opener_costs", "costs_match_strategies", beside="strategies"),
        Audit("opener_costs", "costs_fit_buckets"),
        Audit("opener_costs", "ranks_follow_costs"),
        Audit("opener_games", "games_are_complete", called="strategy_games"),
        Audit("opener_games", "games_replay", called="strategy_games"),
        Audit("opener_games", "trees_add_up"),
    ),
)
