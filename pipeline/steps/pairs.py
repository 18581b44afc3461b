"""`pairs`: the most informative pairs of guesses."""

from wordle_pipeline.base.vocabulary import Row
from wordle_pipeline.search.objective import Weighting
from wordle_pipeline.sql import Audit
from wordle_pipeline.steps.searching import open_search, weights_counted
from wordle_pipeline.steps.step import Step, Work


def tasks(work: Work[Weighting]) -> list[Row]:
    from wordle_pipeline.search.pairs import pair_rows

    return pair_rows(open_search(work))


STEP = Step(
    options=Weighting,
    facts=weights_counted,
    tasks=tasks,
    make=lambda work, rows: work.write("pairs", rows),
    audits=(Audit("pairs", "pairs_match_scores"),),
)
