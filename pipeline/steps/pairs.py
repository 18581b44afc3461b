"""`pairs`: the most informative pairs of guesses."""

from wordle_pipeline.base.schema import Column, Row, Table
from wordle_pipeline.scoring.measures import MEASURES
from wordle_pipeline.search.objective import Weighting
from wordle_pipeline.sql import Audit
from wordle_pipeline.steps.columns import WEIGHTED_INFORMATION
from wordle_pipeline.steps.searching import open_search, weights_counted
from wordle_pipeline.steps.step import Step, Work

TABLES = {
    "pairs": Table(
        "One row for each of the 100 most informative pairs of guesses, played regardless of "
        "the first score. A bucket here is the solutions that agree on both scores.",
        {
            "first_guess": Column("VARCHAR", "The word that is earlier in alphabetical order."),
            "second_guess": Column("VARCHAR", "The other word."),
            "bucket_count": MEASURES["bucket_count"],
            "max_bucket": MEASURES["max_bucket"],
            "expected_remaining": MEASURES["expected_remaining"],
            "expected_information": MEASURES["expected_information"],
            "weighted_information": WEIGHTED_INFORMATION,
        },
    ),
}


def tasks(work: Work[Weighting]) -> list[Row]:
    from wordle_pipeline.search.pairs import pair_rows

    return pair_rows(open_search(work))


STEP = Step(
    options=Weighting,
    facts=weights_counted,
    tables=TABLES,
    tasks=tasks,
    make=lambda work, rows: work.write("pairs", rows),
    audits=(Audit("pairs", "pairs_match_scores"),),
)
