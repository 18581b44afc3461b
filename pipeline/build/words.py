"""`words.parquet`: written first, and read by every task in place of being sent the lists."""

import threading
from dataclasses import dataclass
from functools import lru_cache
from math import nan
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from wordle_pipeline import arrays
from wordle_pipeline.scoring.kernel import Integers, encode
from wordle_pipeline.wordlists.lists import WordLists

_loading = threading.Lock()


@dataclass(frozen=True)
class Words:
    guesses: list[str]
    solutions: list[str]
    guess_letters: Integers
    solution_letters: Integers


def words_table(lists: WordLists) -> pa.Table:
    guesses, solutions = set(lists.guesses), set(lists.solutions)
    weights = dict(zip(lists.solutions, lists.weights or (), strict=False))
    words = sorted(guesses | solutions)
    columns = [
        words,
        [lists.spelling.split(word) for word in words],
        [word in guesses for word in words],
        [word in solutions for word in words],
        [weights.get(word, nan) for word in words],
    ]
    return arrays.table("words", columns)


def read_words(folder: Path) -> Words:
    """Read once in each process, however many tasks ask at the same time."""
    with _loading:
        return _read_words(folder)


@lru_cache(maxsize=1)
def _read_words(folder: Path) -> Words:
    with pq.ParquetFile(folder / "words.parquet") as file:
        table = file.read(use_threads=False).to_pydict()
    sides = [
        [row for row, listed in enumerate(table[side]) if listed]
        for side in ("is_guess", "is_solution")
    ]
    guesses, solutions = ([table["word"][row] for row in rows] for rows in sides)
    letters = encode(*([table["letters"][row] for row in rows] for rows in sides))
    return Words(guesses, solutions, *letters)
