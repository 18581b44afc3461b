"""The score matrix, laid out for counting many guesses' buckets at once.

A *row* is a solution, a *column* is a guess, and a *stripe* is as many columns as a vector has
lanes. The columns that make the most buckets come first, so a sweep meets the best ones early.
"""

from typing import NamedTuple

import numpy as np

from wordle_pipeline.scoring.kernel import Integers
from wordle_pipeline.search.compiled import compiled
from wordle_pipeline.search.features import holders_of
from wordle_pipeline.search.game import Bits, Game, Indices, Mask, Numbers
from wordle_pipeline.search.lanes import LANES

_CACHE_LINE = 64


class Grid(NamedTuple):
    cells: Integers  # the labels, row after row
    start_of: Indices  # solution -> where its row starts
    guesses: Numbers  # column -> guess
    ceilings: Indices  # stripe -> the most buckets that any of its columns makes
    holders: Bits  # (feature, stripe) -> the columns that hold it
    allowed: Bits  # stripe -> the columns that are legal where the search starts
    leading: int  # any column beyond this many stripes is dominated by one within them


def whole_grid(game: Game, features: Numbers) -> Grid:
    counts = _bucket_counts(game.labels, game.label_count)
    guesses = np.argsort(-counts, kind="stable").astype(np.uint32)
    rows = np.arange(len(game.solutions))
    # A lane must be able to hold a count of buckets, as well as a label.
    cells = _blank(len(rows), len(guesses), np.min_scalar_type(game.label_count))
    for first in range(0, len(guesses), 4 * LANES):
        some = guesses[first : first + 4 * LANES]
        cells[:, first : first + len(some)] = game.labels[some].T
    start_of = rows * cells.shape[1]
    return _grid(cells, start_of, features, guesses, counts[guesses], len(guesses))


def part_of(
    whole: Grid, features: Numbers, rows: Numbers, guesses: Numbers, counts: Indices, leaders: int
) -> Grid:
    """A copy of some rows and columns. `counts` bounds how many buckets each guess makes."""
    column_of = np.empty(len(features), np.int64)
    column_of[whole.guesses] = np.arange(len(whole.guesses))
    columns = column_of[guesses]
    cells = _blank(len(rows), len(guesses), whole.cells.dtype)
    for row, start in zip(cells, whole.start_of[rows].tolist(), strict=True):
        whole.cells[start:].take(columns, out=row[: len(columns)], mode="wrap")
    start_of = np.zeros_like(whole.start_of)
    start_of[rows] = np.arange(len(rows)) * cells.shape[1]
    return _grid(cells, start_of, features, guesses, counts, leaders)


def only(grid: Grid, legal: Mask) -> Grid:
    """The same grid, allowing just some of the guesses."""
    return grid._replace(allowed=_bits(legal[grid.guesses]))


def aligned_zeros(count: int, kind: np.dtype[np.integer]) -> Integers:
    """An array that starts on a cache line, so that no vector straddles two."""
    spare = np.zeros(count + _CACHE_LINE, kind)
    return spare[-spare.ctypes.data % _CACHE_LINE // kind.itemsize :][:count]


def _grid(
    cells: Integers,
    start_of: Indices,
    features: Numbers,
    guesses: Numbers,
    counts: Indices,
    leaders: int,
) -> Grid:
    holders = np.zeros((int(features.max()) + 1, _stripes(len(guesses))), np.int64)
    holders_of(features, guesses, holders)
    ceilings = np.maximum.reduceat(counts, np.arange(0, len(guesses), LANES))
    return Grid(
        cells=cells.ravel(),
        start_of=start_of,
        guesses=guesses,
        ceilings=np.minimum(ceilings, np.iinfo(cells.dtype).max),
        holders=holders,
        allowed=_bits(np.ones(len(guesses), np.bool_)),
        leading=_stripes(leaders),
    )


def _blank(rows: int, columns: int, kind: np.dtype[np.integer]) -> Integers:
    # An odd number of stripes keeps a stripe's rows from competing for the same sets of the cache.
    width = (_stripes(columns) | 1) * LANES
    return aligned_zeros(rows * width, kind).reshape(rows, width)


def _stripes(columns: int) -> int:
    return -(-columns // LANES)


def _bits(flags: Mask) -> Bits:
    padded = np.zeros(_stripes(len(flags)) * LANES, np.bool_)
    padded[: len(flags)] = flags
    return np.packbits(padded, bitorder="little").view(np.int64)


@compiled
def _bucket_counts(labels: Integers, label_count: int) -> Indices:
    counts = np.zeros(len(labels), np.int64)
    last_seen = np.zeros(label_count, np.int64)
    for guess in range(len(labels)):
        for solution in range(labels.shape[1]):
            last_seen[labels[guess, solution]] = guess + 1
        for label in range(label_count):
            counts[guess] += last_seen[label] == guess + 1
    return counts
