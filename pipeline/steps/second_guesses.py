"""`second_guesses` and `two_step_stats`: the best reply to each score of the best openers."""

from wordle_pipeline import sql
from wordle_pipeline.schema import Row
from wordle_pipeline.sql import Audit
from wordle_pipeline.steps.shortlist import best_openers
from wordle_pipeline.steps.step import SEARCH_CODE, Step, Work

# How many openers are covered, unless --openers names them.
OPENERS = 100


def partitions(work: Work) -> list[Row]:
    from wordle_pipeline.lookahead.replies import second_guesses

    return second_guesses(work.searcher, best_openers(work, "expected_information", OPENERS))


def make(work: Work, rows: list[Row]) -> None:
    work.write("second_guesses", rows)
    work.write("two_step_stats", sql.load("tables/two_step_stats"))


STEP = Step(
    name="second-guesses",
    needs=("scores",),
    parameters=lambda choices, lists: {"openers": choices.openers},
    code=(
        *SEARCH_CODE,
        *("steps/second_guesses.py", "steps/shortlist.py", "lookahead/replies.py"),
        *("search/replies.py", "search/greedy.py", "sql/tables/two_step_stats.sql"),
    ),
    partitions=partitions,
    make=make,
    audits=(
        Audit("second_guesses", "second_guesses_match_scores"),
        Audit("two_step_stats", "two_steps_add_up"),
    ),
)
