"""The tables that every build has: `words`, `scores`, `buckets` and `guess_stats`."""

from functools import partial

from wordle_pipeline.execution.shared import Shared
from wordle_pipeline.files import fingerprint
from wordle_pipeline.sql import Audit
from wordle_pipeline.steps.step import Choices, Step, Work, Written
from wordle_pipeline.store.connection import parquet
from wordle_pipeline.store.manifest import Parameters
from wordle_pipeline.wordlists.lists import WordLists


def parameters(choices: Choices, lists: WordLists) -> Parameters:
    spellings = {"spellings": fingerprint(lists.spellings())} if lists.unfolded else {}
    return {"weights": lists.weights and fingerprint(lists.weights), **spellings}


def partitions(work: Work) -> list[Written]:
    """One task for each run of guesses, which writes its part and that part's summaries."""
    from wordle_pipeline.steps import parts
    from wordle_pipeline.store.words import words_table

    work.write("words", words_table(work.lists))
    (work.folder / "scores").mkdir(exist_ok=True)
    bench = Shared(partial(parts.Bench, work.folder, work.shape))
    calls = [(part,) for part in parts.partition(len(work.lists.guesses), work.shape)]
    return work.spread("Scoring", parts.make_part, bench, calls)


def make(work: Work, parts: list[Written]) -> None:
    """Join the parts' summaries. No guess spans two parts, so nothing needs adding up."""
    files = {name: record for part in parts for name, record in part.files.items()}
    work.adopt({name: record for name, record in files.items() if name.startswith("scores/")})
    for table in ("buckets", "guess_stats"):
        summaries = (work.folder / name for name in files if name.endswith(f".{table}.parquet"))
        work.write(table, f"from {parquet(summaries)}")


STEP = Step(
    name="scores",
    parameters=parameters,
    code=(
        *("steps/scores.py", "steps/parts.py", "steps/part_audits.py", "store/words.py"),
        *("scoring/kernel.py", "scoring/lexicon.py", "scoring/reference.py"),
        *("wordlists/lists.py", "wordlists/spelling.py"),
        *("sql/tables/buckets.sql", "sql/tables/guess_stats.sql", "sql/macros/statistics.sql"),
    ),
    partitions=partitions,
    make=make,
    # `scores` itself is audited a part at a time, by the task that wrote the part.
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
