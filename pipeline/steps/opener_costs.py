"""`opener_costs`: the fewest total guesses from each opener, proven for the best."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from wordle_pipeline import sql
from wordle_pipeline.progress import counted, notice
from wordle_pipeline.sources import code_hash
from wordle_pipeline.sql import Audit
from wordle_pipeline.steps.step import SEARCH_CODE, SOLVER_CODE, Choices, Step, Work
from wordle_pipeline.store.manifest import Parameters
from wordle_pipeline.wordlists.lists import WordLists, check_playable

if TYPE_CHECKING:
    from wordle_pipeline.steps.opener_proofs import Proofs

# Stored proofs outlive every other change to the code. Raise this, and so discard them all, only
# in a release that corrects a wrong total or bound.
PROOF_VERSION = 1


def parameters(choices: Choices, lists: WordLists) -> Parameters:
    check_playable(lists)
    return {"modes": choices.modes, "max_guesses": choices.max_guesses, "prove": choices.prove}


def partitions(work: Work) -> list[Proofs]:
    from wordle_pipeline.lookahead.positions import opening
    from wordle_pipeline.lookahead.solvers import make_provers
    from wordle_pipeline.steps.opener_proofs import Proofs

    searcher, count, limit = work.searcher, work.parameters["prove"], work.parameters["max_guesses"]
    provers, code = make_provers(searcher), code_hash(SEARCH_CODE + SOLVER_CODE)
    start = opening(searcher.words, limit)
    by_mode = [
        Proofs(provers, mode, start, work.journal(PROOF_VERSION, mode, limit), code)
        for mode in work.parameters["modes"]
    ]
    waiting = [proofs for proofs in by_mode if not proofs.is_finished(count)]
    for done, proofs in enumerate(waiting):
        # Each mode gets an equal share of the time that is left.
        now = time.monotonic()
        proofs.advance(count, now + (work.deadline - now) / (len(waiting) - done))
        if not proofs.is_finished(count):
            work.leave_unfinished()
            left = counted(len(proofs.standings.open(count)), "opener")
            notice(
                f"The budget is spent, with {left} still open in {proofs.mode} mode. "
                "What is known is published, and the next build carries on."
            )
    return by_mode


def make(work: Work, by_mode: list[Proofs]) -> None:
    from wordle_pipeline.lookahead.standings import findings_table

    words = work.lists
    findings = findings_table(
        (words.guesses[move], proofs.mode, finding)
        for proofs in by_mode
        for move, finding in proofs.standings.findings.items()
    )
    work.write("opener_costs", sql.load("tables/opener_costs"), findings=findings)
    games = [
        (words.guesses[move], "optimal", proofs.mode, solution, [words.guesses[g] for g in game])
        for proofs in by_mode
        for move, tree in proofs.replayed().items()
        for solution, game in zip(words.solutions, tree, strict=True)
    ]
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
