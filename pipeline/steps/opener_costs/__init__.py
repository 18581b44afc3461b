"""`opener_costs`: the fewest total guesses from each opener, proven for the best."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from wordle_pipeline import sql
from wordle_pipeline.base.options import joined, option
from wordle_pipeline.sql import Audit
from wordle_pipeline.steps.searching import (
    BEST_OPENERS,
    Modes,
    Openers,
    Proving,
    are_current_proofs,
    known_openers,
    proving,
)
from wordle_pipeline.steps.step import Step, View, Work
from wordle_pipeline.store.builds import Parameters

if TYPE_CHECKING:
    import pyarrow as pa


@dataclass(frozen=True, kw_only=True)
class Options(Modes, Proving, Openers):
    settle: tuple[str, ...] = option(
        (),
        "For opener-costs: also settle these openers' ranks.",
        "A,B",
        settle=known_openers,
        grow=joined,
    )


def tasks(work: Work[Options]) -> "pa.Table":
    from wordle_pipeline.steps.opener_costs.proofs import prove

    options = work.options
    return prove(work, options.prove or 0, options.named, options.settle)


def learn(pulled: View[Options], parameters: Parameters) -> None:
    from wordle_pipeline.steps.opener_costs.proofs import take_in

    if are_current_proofs(parameters):
        take_in(pulled)


def make(work: Work[Options], findings: "pa.Table") -> None:
    from wordle_pipeline.search.findings import stakes_table

    stakes = stakes_table(work.options, work.lists, work.options.max_guesses)
    work.write("opener_costs", sql.load("tables/opener_costs"), findings=findings, stakes=stakes)


STEP = Step(
    options=Options,
    facts=lambda options, lists: proving(options, lists, BEST_OPENERS),
    tasks=tasks,
    learn=learn,
    heeds_budget=True,
    make=make,
    audits=(
        Audit("opener_costs", "costs_are_well_formed"),
        Audit("opener_costs", "costs_agree_across_modes"),
        Audit("opener_costs", "costs_match_strategies", beside="strategies"),
        Audit("opener_costs", "costs_fit_buckets"),
        Audit("opener_costs", "ranks_follow_costs"),
    ),
)
