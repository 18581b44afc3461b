"""The score matrix, or a part of it, laid out both by guess and for counting many at once.

A *row* is a solution, and a *line* is one guess's labels. A *column* is a guess that sweeps count,
and a *stripe* is as many columns as a vector has lanes. The columns that make the most buckets come
first, so a sweep meets the best ones early. Each numbers its labels afresh, the common ones first.
"""

from typing import NamedTuple

import numpy as np

from wordle_pipeline.scoring.kernel import Integers
from wordle_pipeline.search.compiled import compiled, shared
from wordle_pipeline.search.exact.lanes import LANES, aligned_zeros, load, store
from wordle_pipeline.search.exact.sorting import sorted_pairs
from wordle_pipeline.search.game import ABSENT, Bits, Game, Indices, Mask, Numbers

# 2**32 over the golden ratio, whose multiples are evenly scattered.
_SCATTERER = 0x9E3779B9


class Grid(NamedTuple):
    labels: Integers  # (line, place) -> label
    line_of: Indices  # guess -> its line, or ABSENT
    place_of: Numbers  # solution -> its place among the rows, if it is one
    cells: Integers  # the columns' labels, row after row
    width: int  # how far apart the rows of `cells` start
    guesses: Numbers  # column -> guess
    ceilings: Indices  # stripe -> the most buckets that any of its columns makes
    holders: Bits  # (feature, stripe) -> the columns that hold it
    allowed: Bits  # stripe -> the columns that are legal where the search starts
    leading: int  # any column beyond this many stripes is dominated by one within them


def lane_type(game: Game) -> np.dtype[np.integer]:
    """A lane must be able to hold a count of buckets, as well as a label."""
    return np.min_scalar_type(game.label_count)


def whole_grid(game: Game, features: Numbers) -> Grid:
    lines, places = np.arange(len(game.guesses)), np.arange(len(game.solutions), dtype=np.uint32)
    like = np.zeros(0, lane_type(game))
    sizes = len(lines), len(lines), game.label_count, int(features.max()) + 1
    return _lay_out(game.labels, lines, places, lines, features, like, *sizes)


@compiled
def subgrid(
    grid: Grid,
    features: Numbers,
    rows: Numbers,
    guesses: Indices,
    columns: int,
    leaders: int,
    label_count: int,
) -> Grid:
    """A copy of some rows, with a line for each of the guesses.

    The first so many guesses are its columns, and the first `leaders` of those dominate the rest.
    """
    line_of, place_of = np.empty_like(grid.line_of), np.empty_like(grid.place_of)
    places = np.empty_like(rows)
    for place, row in enumerate(rows):
        places[place], place_of[row] = grid.place_of[row], place
    line_of[:] = ABSENT
    labels = np.empty((len(guesses), len(rows)), grid.labels.dtype)
    for line, guess in enumerate(guesses):
        line_of[guess], source = line, grid.line_of[guess]
        for place in range(len(rows)):
            labels[line, place] = grid.labels[source, places[place]]
    sizes = columns, leaders, label_count, len(grid.holders)
    return _lay_out(labels, line_of, place_of, guesses, features, grid.cells, *sizes)


def only(grid: Grid, legal: Mask) -> Grid:
    """The same grid, allowing just some of the guesses."""
    flags = np.zeros(len(grid.allowed) * LANES, np.bool_)
    flags[: len(grid.guesses)] = legal.take(grid.guesses)
    return grid._replace(allowed=np.packbits(flags, bitorder="little").view(np.int64))


@shared
def stripes_for(columns: int) -> int:
    return -(-columns // LANES)


@compiled
def _lay_out(
    labels: Integers,
    line_of: Indices,
    place_of: Numbers,
    guess_at: Indices,
    features: Numbers,
    like: Integers,
    columns: int,
    leaders: int,
    label_count: int,
    feature_count: int,
) -> Grid:
    height, stripes = labels.shape[1], stripes_for(columns)
    # An odd number of stripes keeps a stripe's rows from competing for the same sets of the cache.
    width = (stripes | 1) * LANES
    cells, guesses = aligned_zeros(height * width, like), np.empty(columns, np.uint32)
    ceilings, allowed = np.zeros(stripes, np.int64), np.zeros(stripes, np.int64)
    holders = np.zeros((feature_count, stripes), np.int64)
    lines, places = _most_buckets_first(labels[:columns], leaders, label_count), _scattered(height)
    # A column's cells lie far apart. Filling a stripe in one place first is three times as quick.
    ranks, draft = np.empty(label_count, np.int64), aligned_zeros(height * LANES, like)
    for column in range(columns):
        line, count = lines[column, 0], 0
        stripe, lane = divmod(column, LANES)
        ranks[:] = label_count
        for place in places:
            # A new label takes the next number. A branch here would be mispredicted.
            rank = min(ranks[labels[line, place]], count)
            ranks[labels[line, place]] = draft[np.uint64(place * LANES + lane)] = rank
            count += rank == count
        if lane == LANES - 1 or column == columns - 1:
            for row in range(height):
                store(cells, row * width + stripe * LANES, load(draft, row * LANES))
        guesses[column], ceilings[stripe] = guess_at[line], max(ceilings[stripe], count)
        allowed[stripe] |= 1 << lane
        for slot in range(features.shape[1]):
            holders[features[guess_at[line], slot], stripe] |= 1 << lane
    leading = stripes_for(leaders)
    return Grid(
        labels, line_of, place_of, cells, width, guesses, ceilings, holders, allowed, leading
    )


@compiled
def _most_buckets_first(labels: Integers, leaders: int, label_count: int) -> Indices:
    """Rows of (line, key) in order: the leaders, and then the rest."""
    lines, is_met = np.empty((len(labels), 2), np.int64), np.empty(label_count, np.uint8)
    for line in range(len(labels)):
        is_met[:] = 0
        for place in range(labels.shape[1]):
            is_met[labels[line, place]] = 1
        key = label_count * (1 + (line >= leaders))
        for label in range(label_count):
            key -= is_met[label]
        lines[line, 0], lines[line, 1] = line, key
    return sorted_pairs(lines)


@compiled
def _scattered(count: int) -> Numbers:
    """An order for rows in which common labels tend to come first: neighbouring words are alike."""
    pairs, places = np.empty((count, 2), np.int64), np.empty(count, np.uint32)
    for place in range(count):
        pairs[place, 0], pairs[place, 1] = place, place * _SCATTERER >> 24 & 255
    pairs = sorted_pairs(pairs)
    for place in range(count):
        places[place] = pairs[place, 0]
    return places
