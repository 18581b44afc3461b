"""`second_guesses` and `two_step_stats`: the best reply to each score of the best openers."""

from wordle_pipeline import sql
from wordle_pipeline.base.schema import Column, Row, Table
from wordle_pipeline.sql import Audit
from wordle_pipeline.steps.columns import OPENER, SCORE, SOLUTION_COUNT
from wordle_pipeline.steps.searching import Openers, best_openers, open_search
from wordle_pipeline.steps.step import Step, Work

# How many openers are covered, unless --openers names them.
OPENERS = 100


TABLES = {
    "second_guesses": Table(
        "One row for each opener and score: the most informative reply, in normal mode.",
        {
            "opener": OPENER,
            "score": SCORE,
            "solution_count": SOLUTION_COUNT,
            "guess": Column("VARCHAR", "The best second guess."),
            "expected_information": Column("DOUBLE", "Its bits over the solutions that are left."),
        },
    ),
    "two_step_stats": Table(
        "One row for each opener in second_guesses.",
        {
            "opener": OPENER,
            "two_step_information": Column(
                "DOUBLE", "Bits learned on average from the opener and the best reply to its score."
            ),
        },
    ),
}


def tasks(work: Work[Openers]) -> list[Row]:
    from wordle_pipeline.search.replies import second_guesses

    return second_guesses(open_search(work), best_openers(work, "expected_information", OPENERS))


def make(work: Work[Openers], rows: list[Row]) -> None:
    work.write("second_guesses", rows)
    work.write("two_step_stats", sql.load("tables/two_step_stats"))


STEP = Step(
    needs=("scores",),
    options=Openers,
    tables=TABLES,
    tasks=tasks,
    make=make,
    audits=(
        Audit("second_guesses", "second_guesses_match_scores"),
        Audit("two_step_stats", "two_steps_add_up"),
    ),
)
