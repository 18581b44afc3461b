"""The score matrix, laid out for counting many guesses' buckets at once.

A *row* is a solution, a *column* is a guess, and a *stripe* is as many columns as a vector has
lanes. The columns that make the most buckets come first, so a sweep meets the best ones early.
Each column numbers its labels afresh, with the common ones first.
"""

from typing import NamedTuple

import numpy as np

from wordle_pipeline.scoring.kernel import Integers
from wordle_pipeline.search.compiled import compiled
from wordle_pipeline.search.exact.features import mark_holders
from wordle_pipeline.search.exact.lanes import LANES
from wordle_pipeline.search.game import Bits, Game, Indices, Mask, Numbers

_CACHE_LINE = 64
# 2**32 over the golden ratio, whose multiples are evenly scattered.
_SCATTERER = 0x9E3779B9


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
    # Each stripe is made apart, where it stays in the processor's cache.
    stripe, order, ceilings = _blank(len(rows), LANES, cells.dtype), _scattered(len(rows)), []
    for first in range(0, len(guesses), LANES):
        some = guesses[first : first + LANES]
        stripe[:, : len(some)], stripe[:, len(some) :] = game.labels[some].T, 0
        ceilings.append(_renumber(stripe, order, 1, game.label_count))
        cells[:, first : first + LANES] = stripe
    start_of = rows * cells.shape[1]
    return _finish(cells, start_of, np.concatenate(ceilings), features, guesses, len(guesses))


def subgrid(grid: Grid, features: Numbers, rows: Numbers, guesses: Numbers, leaders: int) -> Grid:
    """A copy of some rows and columns. The first `leaders` of the guesses dominate the rest."""
    column_of = np.zeros(len(features), np.int64)
    column_of[grid.guesses] = np.arange(len(grid.guesses))
    columns = column_of[guesses]
    cells = _blank(len(rows), len(guesses), grid.cells.dtype)
    for row, start in zip(cells, grid.start_of[rows].tolist(), strict=True):
        # No column is out of range. Any mode but the default spares NumPy a buffer.
        grid.cells[start:].take(columns, out=row[: len(columns)], mode="wrap")
    label_count = int(grid.ceilings.max())
    ceilings = _renumber(cells, _scattered(len(rows)), _stripes(len(guesses)), label_count)
    start_of = np.zeros_like(grid.start_of)
    start_of[rows] = np.arange(len(rows)) * cells.shape[1]
    return _finish(cells, start_of, ceilings, features, guesses, leaders)


def only(grid: Grid, legal: Mask) -> Grid:
    """The same grid, allowing just some of the guesses."""
    return grid._replace(allowed=_bits(legal.take(grid.guesses)))


def aligned_zeros(count: int, kind: np.dtype[np.integer]) -> Integers:
    """An array that starts on a cache line, so that no vector straddles two."""
    spare = np.zeros(count + _CACHE_LINE, kind)
    return spare[-spare.ctypes.data % _CACHE_LINE // kind.itemsize :][:count]


def _blank(rows: int, columns: int, kind: np.dtype[np.integer]) -> Integers:
    # An odd number of stripes keeps a stripe's rows from competing for the same sets of the cache.
    width = (_stripes(columns) | 1) * LANES
    return aligned_zeros(rows * width, kind).reshape(rows, width)


def _scattered(count: int) -> Indices:
    """An order for rows in which common labels tend to come first: neighbouring words are alike."""
    return np.argsort(np.arange(count, dtype=np.uint32) * np.uint32(_SCATTERER))


def _finish(
    cells: Integers,
    start_of: Indices,
    ceilings: Indices,
    features: Numbers,
    guesses: Numbers,
    leaders: int,
) -> Grid:
    holders = np.zeros((int(features.max()) + 1, len(ceilings)), np.int64)
    mark_holders(features, guesses, holders)
    allowed = _bits(np.ones(len(guesses), np.bool_))
    return Grid(cells.ravel(), start_of, guesses, ceilings, holders, allowed, _stripes(leaders))


def _stripes(columns: int) -> int:
    return -(-columns // LANES)


def _bits(flags: Mask) -> Bits:
    padded = np.zeros(_stripes(len(flags)) * LANES, np.bool_)
    padded[: len(flags)] = flags
    return np.packbits(padded, bitorder="little").view(np.int64)


@compiled
def _renumber(cells: Integers, order: Indices, stripes: int, label_count: int) -> Indices:
    """Number each column's labels from zero, as they are met. Returns the stripes' ceilings."""
    ceilings = np.zeros(stripes, np.int64)
    for stripe in range(stripes):
        ranks = np.zeros((label_count, LANES), cells.dtype)
        counts = np.zeros(LANES, cells.dtype)
        for row in order:
            labels = cells[row, stripe * LANES :]
            for lane in range(LANES):
                label = labels[lane]
                if not ranks[label, lane]:
                    counts[lane] += 1
                    ranks[label, lane] = counts[lane]
                labels[lane] = ranks[label, lane] - 1
        for count in counts:
            ceilings[stripe] = max(ceilings[stripe], count)
    return ceilings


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
