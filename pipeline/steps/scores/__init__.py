"""The tables that every build has: `words`, `scores`, `buckets` and `guess_stats`."""

from functools import partial

from wordle_pipeline.base.files import fingerprint
from wordle_pipeline.execution.pool import Shared
from wordle_pipeline.sql import Audit, parquet
from wordle_pipeline.steps.step import NoOptions, Step, Work, Written, spelling_facts
from wordle_pipeline.store.builds import Parameters
from wordle_pipeline.wordlists.lists import WordLists


def facts(options: NoOptions, lists: WordLists) -> Parameters:
    weights = None if lists.weights is None else fingerprint(lists.weights)
    return {"weights": weights, **spelling_facts(lists)}


def tasks(work: Work[NoOptions]) -> list[Written]:
    """One for each partition, which writes its file of `scores` and that file's summaries."""
    from wordle_pipeline.steps.scores.partitions import Scorer, cut, score_partition
    from wordle_pipeline.store.tables import words_table

    work.write("words", words_table(work.lists))
    (work.folder / "scores").mkdir(exist_ok=True)
    scorer = Shared(partial(Scorer, work.folder, work.shape))
    calls = [(each,) for each in cut(len(work.lists.guesses), work.shape)]
    return work.spread("Scoring", score_partition, scorer, calls)


def make(work: Work[NoOptions], partitions: list[Written]) -> None:
    """Join the summaries. No guess spans two partitions, so nothing needs adding up."""
    files = {name: record for each in partitions for name, record in each.files.items()}
    work.adopt({name: record for name, record in files.items() if name.startswith("scores/")})
    for table in ("buckets", "guess_stats"):
        summaries = (work.folder / name for name in files if name.endswith(f".{table}.parquet"))
        work.write(table, f"from {parquet(summaries)}")


STEP = Step(
    options=NoOptions,
    facts=facts,
    tasks=tasks,
    make=make,
    # `scores` itself is audited a partition at a time, by the task that wrote it.
    audits=(
        Audit("words", "words_are_the_lists"),
        Audit("words", "words_are_whole"),
        Audit("buckets", "buckets_sum"),
        Audit("guess_stats", "every_guess_measured"),
        Audit("guess_stats", "information_in_range"),
        Audit("guess_stats", "measures_match_buckets"),
        Audit("guess_stats", "weighted_sample"),
    ),
    stages=("score", "aggregate"),
)
