"""The audits of one partition of `scores`, all made on a single reading of its file.

They look at every row, so they compare arrays of numbers: in SQL they took longer than the scoring.
"""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from wordle_pipeline.base.errors import AuditError
from wordle_pipeline.base.vocabulary import Row
from wordle_pipeline.scoring import reference
from wordle_pipeline.scoring.kernel import Integers
from wordle_pipeline.scoring.lexicon import Lexicon
from wordle_pipeline.store.audits import failure

SAMPLE_ROWS = 500
RULES = {
    "every_pair_once": "Every guess must be scored against every solution exactly once, in order.",
    "all_green": "A score must be all green exactly when the guess is the solution.",
    "reference_sample": "The reference scorer must agree.",
}


class Block(NamedTuple):
    """Some whole guesses' rows."""

    guesses: range
    scores: Integers  # (guess, solution) -> score


def audited_blocks(path: Path, words: Lexicon, guesses: range) -> Iterator[Block]:
    """Read a partition back, and raise an AuditError unless it holds just these guesses' scores."""
    count, all_green = len(words.solutions), int("2" * words.guess_letters.shape[1])
    solution_numbers = {word: number for number, word in enumerate(words.solutions)}
    rows = range(guesses.start * count, guesses.stop * count)
    picked = random.Random(guesses.start).sample(rows, min(SAMPLE_ROWS, len(rows)))
    sample, wrong = [divmod(row, count) for row in picked], []

    for block in _blocks(path, words, guesses):
        greens = np.flatnonzero(block.scores == all_green) + block.guesses.start * count
        found = {divmod(row, count) for row in greens.tolist()}
        alike = ((guess, solution_numbers.get(words.guesses[guess])) for guess in block.guesses)
        if odd := found ^ {(guess, same) for guess, same in alike if same is not None}:
            raise _failure(path, "all_green", [_spelled(words, *pair) for pair in sorted(odd)])
        for guess, solution in sample:
            if guess in block.guesses:
                stored = int(block.scores[guess - block.guesses.start, solution])
                pair = _spelled(words, guess, solution)
                if stored != reference.score(*map(words.split, pair)):
                    wrong.append((*pair, stored))
        yield block
    if wrong:
        raise _failure(path, "reference_sample", wrong)


def _blocks(path: Path, words: Lexicon, guesses: range) -> Iterator[Block]:
    """Read a row group at a time, and prove that each row is the pair that belongs there.

    With n solutions, row i must hold guess i // n and solution i % n.
    """
    count, start, solutions = (
        len(words.solutions),
        guesses.start,
        pa.array(words.solutions, pa.string()),
    )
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


def _spelled(words: Lexicon, guess: int, solution: int) -> tuple[str, str]:
    return words.guesses[guess], words.solutions[solution]


def _failure(path: Path, name: str, rows: list[Row]) -> AuditError:
    return failure(f"scores/{path.name}", name, RULES[name], rows)
