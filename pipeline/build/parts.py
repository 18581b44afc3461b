"""The task that Dask runs for each run of guesses: score, write, audit and summarise."""

from dataclasses import dataclass
from itertools import pairwise
from math import ceil
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from wordle_pipeline import arrays, sql
from wordle_pipeline.build.audits import audit_scores, open_part
from wordle_pipeline.build.receipts import write_receipt
from wordle_pipeline.build.tables import write_query
from wordle_pipeline.build.words import Words, read_words
from wordle_pipeline.scoring.kernel import score_codes, to_scores
from wordle_pipeline.store.catalog import add_macros
from wordle_pipeline.store.files import replacing
from wordle_pipeline.store.manifest import WORK, Files, Shape, record

# A part's size bounds a task's memory, whatever the size of the lists. With long words nearly
# every row is a bucket of its own, so buckets have a bound too.
PART_ROWS = 4_000_000
PART_BUCKETS = 1_000_000
# A look-up of one guess reads one row group. Smaller groups compress worse.
GROUP_GUESSES = 128
GROUP_ROWS = (250_000, 1_000_000)

SUMMARIES = ("buckets", "guess_stats")

_DICTIONARY = pa.dictionary(pa.int32(), pa.string())
_SCHEMA = pa.schema(
    pa.field(name, kind, nullable=False)
    for name, kind in {"guess": _DICTIONARY, "solution": _DICTIONARY, "score": pa.int64()}.items()
)


@dataclass(frozen=True)
class Part:
    number: int
    guesses: range

    @property
    def name(self) -> str:
        return f"part-{self.number:05}"

    @property
    def file(self) -> str:
        return f"scores/{self.name}.parquet"

    def summary(self, table: str) -> str:
        return f"{WORK}/{self.name}.{table}.parquet"


def partition(guess_count: int, shape: Shape) -> list[Part]:
    """Even runs of guesses. They depend on the lists alone, so any pool makes the same files.

    >>> [len(part.guesses) for part in partition(4000, Shape(5, 2315))]
    [1333, 1333, 1334]
    """
    buckets_each = min(shape.solution_count, 3**shape.word_length)
    most = max(1, min(PART_ROWS // shape.solution_count, PART_BUCKETS // buckets_each))
    count = ceil(guess_count / most)
    edges = [guess_count * number // count for number in range(count + 1)]
    return [Part(number, range(*edge)) for number, edge in enumerate(pairwise(edges))]


def make_part(folder: Path, shape: Shape, part: Part) -> Files:
    """Return the records of the files written: a summary, never rows."""
    words, path = read_words(folder), folder / part.file
    with replacing(path) as temporary:
        write_scores(temporary, words, part.guesses)
    files = {part.file: record(path, len(part.guesses) * shape.solution_count)}

    # Everything below reads the file back, so it vouches for what is on the disk.
    first, last = words.guesses[part.guesses[0]], words.guesses[part.guesses[-1]]
    with open_part(folder, shape, part.file, first, last) as connection:
        audit_scores(connection, part.file)
        add_macros(connection, ["statistics"])
        connection.execute(
            f"create table weighted_buckets as {sql.load('tables/weighted_buckets')}"
        )
        for table in SUMMARIES:
            query, name = sql.load(f"tables/{table}"), part.summary(table)
            files[name] = write_query(connection, query, folder / name, compression="snappy")
    write_receipt(folder, part.name, repr(part), files)
    return files


def write_scores(path: Path, words: Words, guesses: range) -> None:
    count = len(words.solutions)
    fewest, most = (rows // count for rows in GROUP_ROWS)
    step = max(1, min(max(GROUP_GUESSES, fewest), most, len(guesses)))
    guess_numbers = np.repeat(np.arange(step, dtype=np.int32), count)
    solution_numbers = np.tile(np.arange(count, dtype=np.int32), step)
    solutions = arrays.strings(words.solutions)
    with pq.ParquetWriter(
        path,
        _SCHEMA,
        compression="zstd",
        write_statistics=["guess"],
        # Readers then see plain strings, not Arrow's dictionary type.
        store_schema=False,
        # One large page for each column lets zstd see that the solutions repeat.
        write_batch_size=2**20,
        max_rows_per_page=2**22,
        data_page_size=2**23,
        dictionary_pagesize_limit=2**26,
    ) as writer:
        for start in guesses[::step]:
            group = slice(start, min(start + step, guesses.stop))
            codes = score_codes(words.guess_letters[group], words.solution_letters).ravel()
            columns = [
                _repeated(arrays.strings(words.guesses[group]), guess_numbers[: len(codes)]),
                _repeated(solutions, solution_numbers[: len(codes)]),
                arrays.numbers(to_scores(codes)),
            ]
            writer.write_table(pa.Table.from_arrays(columns, schema=_SCHEMA), len(codes))


def _repeated(words: pa.Array, numbers: np.ndarray) -> pa.Array:
    return pa.DictionaryArray.from_arrays(arrays.numbers(numbers), words, safe=False)
