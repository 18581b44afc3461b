"""`pairs`: the most informative pairs of guesses."""

from wordle_pipeline.schema import Row
from wordle_pipeline.sql import Audit
from wordle_pipeline.steps.step import SEARCH_CODE, Step, Work


def partitions(work: Work) -> list[Row]:
    from wordle_pipeline.lookahead.pairs import pair_rows

    return pair_rows(work.searcher)


STEP = Step(
    name="pairs",
    code=(
        *SEARCH_CODE,
        *("steps/pairs.py", "lookahead/pairs.py", "search/pairs.py", "search/greedy.py"),
    ),
    partitions=partitions,
    make=lambda work, rows: work.write("pairs", rows),
    audits=(Audit("pairs", "pairs_match_scores"),),
)
