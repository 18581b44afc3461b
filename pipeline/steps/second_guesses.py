"""`second_guesses` and `two_step_stats`: the best reply to each score of the best openers."""

from dataclasses import dataclass
from typing import Any

from wordle_pipeline import sql
from wordle_pipeline.search.objective import Weighting
from wordle_pipeline.sql import Audit
from wordle_pipeline.steps.searching import Openers, best_by, open_search, weights_counted
from wordle_pipeline.steps.step import Step, Work

# How many openers are covered, unless --openers names them.
OPENERS = 100


@dataclass(frozen=True, kw_only=True)
class Options(Openers, Weighting):
    """It has none of its own."""


def tasks(work: Work[Options]) -> Any:
    from wordle_pipeline.search.second_guesses import replies_to

    measure = "weighted_information" if work.options.weighted else "expected_information"
    return replies_to(open_search(work), work.options.covered(best_by(work, measure, OPENERS)))


def make(work: Work[Options], replies: Any) -> None:
    for table in ("second_guesses", "two_step_stats"):
        work.write(table, sql.load(f"tables/{table}"), replies=replies)


STEP = Step(
    needs=("scores",),
    options=Options,
    facts=weights_counted,
    tasks=tasks,
    make=make,
    audits=(
        Audit("second_guesses", "second_guesses_match_scores"),
        Audit("two_step_stats", "two_steps_add_up"),
    ),
)
