"""A partition of `scores`: the rows for a range of guesses, which are one task and one file.

The task scores and writes them, reads the file back to audit it, and counts its buckets. Those two
look at every row, so they work on NumPy's arrays: SQL would take longer than the scoring does.
"""

import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from math import ceil
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from wordle_pipeline import sql
from wordle_pipeline.base.errors import AuditError
from wordle_pipeline.base.files import replacing, sha256
from wordle_pipeline.base.vocabulary import Row
from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.scoring import rules
from wordle_pipeline.scoring.kernel import (
    Floats,
    Integers,
    Lexicon,
    block_scorer,
    make_lexicon,
    to_scores,
)
from wordle_pipeline.sql import parquet
from wordle_pipeline.steps.step import Written
from wordle_pipeline.store.builds import WORK, FileRecord, Shape
from wordle_pipeline.store.connection import Connection, add_macros, connect, failure, scratch
from wordle_pipeline.store.tables import file_metadata, provenance, stored_lists, write_query
from wordle_pipeline.wordlists.lists import digest

# A partition's size bounds a task's memory, whatever the size of the lists. With long words nearly
# every row is a bucket of its own, so buckets have a bound too.
PARTITION_ROWS = 4_000_000
PARTITION_BUCKETS = 1_000_000
# A look-up of one guess reads one row group. Smaller groups compress worse.
GROUP_GUESSES = 128
GROUP_ROWS = (250_000, 1_000_000)
# How many of a partition's rows the reference scorer works out again.
SAMPLE_ROWS = 500
# The audits of `scores`, by name.
RULES = {
    "every_pair_once": "Every guess must be scored against every solution exactly once, in order.",
    "all_green": "A score must be all green exactly when the guess is the solution.",
    "reference_sample": "The reference scorer must agree.",
}


@dataclass(frozen=True)
class Partition:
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


def cut(guess_count: int, shape: Shape) -> list[Partition]:
    """Even runs of guesses. They depend on the lists alone, so any pool makes the same files.

    >>> [len(partition.guesses) for partition in cut(4000, Shape(5, 2315))]
    [1333, 1333, 1334]
    """
    buckets_each = min(shape.solution_count, 3**shape.word_length)
    most = max(1, min(PARTITION_ROWS // shape.solution_count, PARTITION_BUCKETS // buckets_each))
    count = ceil(guess_count / most)
    edges = [guess_count * number // count for number in range(count + 1)]
    return [Partition(number, range(*edge)) for number, edge in enumerate(pairwise(edges))]


class Scorer:
    """What the tasks in one process share: the words, and a connection for each thread."""

    def __init__(self, folder: Path, shape: Shape) -> None:
        self.folder, self.shape = folder, shape
        lists = stored_lists(folder, shape.spelling)
        self.words = make_lexicon(lists.guesses, lists.solutions, shape.spelling.split)
        self.weights = None if lists.weights is None else np.array(lists.weights)
        self._thread = threading.local()

    @contextmanager
    def opened(self) -> Iterator[Connection]:
        if not hasattr(self._thread, "connection"):
            # One thread: Dask supplies the parallelism, and sums then add up in a repeatable order.
            # A partition is small enough never to spill to the disk.
            connection = connect(self.shape, threads=1, temp_directory="")
            add_macros(connection, ["statistics"])
            words = parquet([self.folder / "words.parquet"])
            connection.execute(f"create table words as select * exclude (letters) from {words}")
            self._thread.connection = connection
        with scratch(self._thread.connection) as connection:
            yield connection


def score_partition(scorer: Scorer, partition: Partition, stop: Stop) -> Written:
    """The task. It writes the partition, and its parts of `buckets` and `guess_stats`."""
    path = scorer.folder / partition.file
    rows = len(partition.guesses) * scorer.shape.solution_count
    with replacing(path) as temporary:
        write_scores(temporary, scorer.words, partition.guesses)
    files = {partition.file: FileRecord(rows=rows, sha256=sha256(path))}
    stop.check()

    # Everything below comes from reading the file back, so it vouches for what is on the disk.
    blocks = audited_blocks(path, scorer.words, partition.guesses)
    tally = pa.Table.from_batches([_tally(block, scorer.words, scorer.weights) for block in blocks])
    with scorer.opened() as connection:
        connection.register("weighted_buckets", tally)
        for table in ("buckets", "guess_stats"):
            query, name = sql.load(f"tables/{table}"), partition.summary(table)
            files[name] = write_query(connection, query, scorer.folder / name, "snappy")
    return Written(files)


def write_scores(path: Path, words: Lexicon, guesses: range) -> None:
    count = len(words.solutions)
    fewest, most = (rows // count for rows in GROUP_ROWS)
    wanted = max(GROUP_GUESSES, fewest)
    # How many guesses each row group holds.
    step = max(1, min(wanted, most, len(guesses)))
    # The narrower the numbers, the quicker the writer finds which of the words a group has.
    guess_numbers = np.repeat(np.arange(step, dtype=np.min_scalar_type(step - 1)), count)
    solution_numbers = np.tile(np.arange(count, dtype=np.int32), step)
    solutions = pa.array(words.solutions, pa.string())
    kinds = {
        "guess": pa.dictionary(pa.from_numpy_dtype(guess_numbers.dtype), pa.string()),
        "solution": pa.dictionary(pa.int32(), pa.string()),
        "score": pa.int64(),
    }
    score = block_scorer(words.guess_letters[guesses.start : guesses.stop], words.solution_letters)
    schema = pa.schema(pa.field(name, kind, nullable=False) for name, kind in kinds.items())
    with pq.ParquetWriter(
        path,
        schema,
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
        about = provenance(digest(words.guesses), digest(words.solutions))
        writer.add_key_value_metadata(file_metadata("scores", about, nullable=False))
        for start in guesses[::step]:
            group = slice(start, min(start + step, guesses.stop))
            codes = score(slice(start - guesses.start, group.stop - guesses.start)).ravel()
            columns = [
                _repeated(pa.array(words.guesses[group], pa.string()), guess_numbers[: len(codes)]),
                _repeated(solutions, solution_numbers[: len(codes)]),
                to_scores(codes),
            ]
            writer.write_table(pa.Table.from_arrays(columns, schema=schema), len(codes))


def _repeated(words: pa.Array, numbers: np.ndarray) -> pa.Array:
    return pa.DictionaryArray.from_arrays(numbers, words, safe=False)


class Block(NamedTuple):
    """The scores in one row group, which holds all the rows of each of its guesses."""

    guesses: range
    scores: Integers  # (guess, solution) -> score


def audited_blocks(path: Path, words: Lexicon, guesses: range) -> Iterator[Block]:
    """Read a partition back, and raise an AuditError unless it holds just these guesses' scores."""
    count = len(words.solutions)
    solution_numbers = {word: number for number, word in enumerate(words.solutions)}
    rows = range(guesses.start * count, guesses.stop * count)
    picked = random.Random(guesses.start).sample(rows, min(SAMPLE_ROWS, len(rows)))
    sample = [divmod(row, count) for row in picked]
    wrong: list[Row] = []

    for block in _blocks(path, words, guesses):
        _check_greens(path, words, block, solution_numbers)
        for guess, solution in sample:
            if guess in block.guesses:
                stored = int(block.scores[guess - block.guesses.start, solution])
                pair = _spelled(words, guess, solution)
                if stored != rules.score(*map(words.split, pair)):
                    wrong.append((*pair, stored))
        yield block
    if wrong:
        raise _failure(path, "reference_sample", wrong)


def _check_greens(
    path: Path, words: Lexicon, block: Block, solution_numbers: dict[str, int]
) -> None:
    all_green = int("2" * words.guess_letters.shape[1])
    count = len(words.solutions)
    rows = np.flatnonzero(block.scores == all_green) + block.guesses.start * count
    found = {divmod(row, count) for row in rows.tolist()}
    expected = {
        (guess, solution_numbers[words.guesses[guess]])
        for guess in block.guesses
        if words.guesses[guess] in solution_numbers
    }
    if odd := found ^ expected:
        raise _failure(path, "all_green", [_spelled(words, *pair) for pair in sorted(odd)])


def _blocks(path: Path, words: Lexicon, guesses: range) -> Iterator[Block]:
    """Read a row group at a time, and prove that each row is the pair that belongs there.

    With n solutions, row i must hold guess i // n and solution i % n.
    """
    count, start = len(words.solutions), guesses.start
    solutions = pa.array(words.solutions, pa.string())
    with pq.ParquetFile(path, read_dictionary=["guess", "solution"]) as file:
        if (rows := file.metadata.num_rows) != len(guesses) * count:
            raise _failure(path, "every_pair_once", [(f"{rows} rows", len(guesses) * count)])
        for number in range(file.num_row_groups):
            [group] = file.read_row_group(number, use_threads=False).combine_chunks().to_batches()
            block = range(start, start + len(group) // count)
            expected = pa.array(words.guesses[block.start : block.stop], pa.string())
            if not (
                len(group) == len(block) * count
                and not any(column.null_count for column in group.columns)
                and _runs_through(group["guess"], expected, (-1, count), axis=0)
                and _runs_through(group["solution"], solutions, (-1, count), axis=1)
            ):
                raise _failure(path, "every_pair_once", [("from", words.guesses[start])])
            yield Block(block, group["score"].to_numpy().reshape(-1, count))
            start = block.stop


def _runs_through(column: pa.Array, words: pa.Array, shape: tuple[int, int], axis: int) -> bool:
    """Whether a column, laid out as a matrix, changes only along one axis, through these words.

    Its dictionary lists words in the order that they first occur, so it must be the words.
    """
    places = np.expand_dims(np.arange(len(words), dtype=np.int32), 1 - axis)
    indices = column.indices.to_numpy().reshape(shape)
    return bool(column.dictionary.equals(words) and (indices == places).all())


def _tally(block: Block, words: Lexicon, weights: Floats | None) -> pa.RecordBatch:
    """A row for each bucket. Sorting each guess's scores is several times quicker than grouping."""
    # Four bytes hold the scores of nine letters, and sort a third faster than eight.
    kind = np.int32 if words.guess_letters.shape[1] <= 9 else np.int64
    ordered, count = np.sort(block.scores.astype(kind)), block.scores.shape[1]
    is_first = np.ones(ordered.shape, np.bool_)
    is_first[:, 1:] = ordered[:, 1:] != ordered[:, :-1]
    starts = np.flatnonzero(is_first)
    weight = pa.nulls(len(starts), pa.float64())
    if weights is not None:
        # A stable sort adds the weights in a repeatable order, and is quick on a narrow type.
        order = np.argsort(block.scores.astype(np.min_scalar_type(ordered.max())), kind="stable")
        weight = np.add.reduceat(weights[order].ravel(), starts)
    guesses = pa.array(words.guesses[block.guesses.start : block.guesses.stop], pa.string())
    columns = {
        "guess": _repeated(guesses, (starts // count).astype(np.int32)),
        "score": ordered.take(starts),
        "solution_count": np.diff(starts, append=ordered.size),
        "weight": weight,
    }
    return pa.record_batch(columns)


def _spelled(words: Lexicon, guess: int, solution: int) -> tuple[str, str]:
    return words.guesses[guess], words.solutions[solution]


def _failure(path: Path, name: str, rows: list[Row]) -> AuditError:
    return failure(f"scores/{path.name}", name, RULES[name], rows)
