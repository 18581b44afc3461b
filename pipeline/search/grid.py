"""One opener bucket's part of the score matrix, and the ways to count and split its rows.

A *row* is one of the bucket's solutions, and a *column* is a guess that is legal after the opener.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordle_pipeline.scoring.kernel import Integers
from wordle_pipeline.search.compiled import compiled
from wordle_pipeline.search.game import Game, Indices, Mask, Stop, blocks
from wordle_pipeline.search.narrowing import still_legal

Counts = NDArray[np.int32]

# Up to this many rows, comparing every pair of them with vector instructions beats tallying
# labels one at a time. It must stay below 256, as the comparisons are counted in bytes.
PAIRWISE_ROWS = 96
# Columns are counted this many at a time, so that the rows in use stay in the processor's cache.
STRIPE = 1024


class Grid(NamedTuple):
    labels: Integers  # (row, column) -> label
    label_count: int
    spellings: Integers  # (position, column) -> letter
    words: Integers  # (column, position) -> letter
    column_of: Indices  # row -> the column of the same word
    rule: int  # the mode, as numbered in `rules`
    stopped: Mask  # the flag of a `Stop`


def make_grid(game: Game, solutions: Indices, guesses: Indices, rule: int, stop: Stop) -> Grid:
    labels = np.empty((len(solutions), len(guesses)), game.labels.dtype)
    for block in blocks(len(guesses), len(solutions)):
        stop.check()
        _copy_columns(game.labels, solutions, guesses[block], labels, block.start)
    return Grid(
        labels=labels,
        label_count=game.label_count,
        spellings=game.spellings.take(guesses, axis=1),
        words=game.guesses.take(guesses, axis=0),
        column_of=np.searchsorted(guesses, game.guess_of[solutions]),
        rule=rule,
        stopped=stop.flag,
    )


@compiled
def _copy_columns(
    source: Integers, solutions: Indices, guesses: Indices, labels: Integers, start: int
) -> None:
    """Transpose part of the game's matrix into the columns from `start`, a cache line at a time."""
    for first in range(0, len(guesses), 64):
        for row, solution in enumerate(solutions):
            for offset in range(np.uint64(first), np.uint64(min(first + 64, len(guesses)))):
                label = source[np.uint64(guesses[offset]), solution]
                labels[row, np.uint64(start) + offset] = label


@compiled
def legal_in(grid: Grid, legal: Mask, column: int, bucket: Indices) -> Mask:
    """The columns that are still legal in one bucket of a guess."""
    solution = grid.words[grid.column_of[bucket[0]]]
    return still_legal(legal, grid.spellings, grid.words[column], solution, grid.rule)


@compiled
def count_buckets(grid: Grid, rows: Indices, legal: Mask) -> Counts:
    """How many buckets each column makes of `rows`, or 0 where it is not legal."""
    labels, stopped = grid.labels, grid.stopped
    counts = np.zeros(len(legal), np.int32)
    if len(rows) <= PAIRWISE_ROWS:
        for start in range(0, len(legal), STRIPE):
            repeats = _repeats(labels, rows, start, min(STRIPE, len(legal) - start))
            for offset in range(len(repeats)):
                column = np.uint64(start + offset)
                counts[column] = (len(rows) - repeats[offset]) * legal[column]
    else:
        last_seen = np.full(grid.label_count, -1, np.int64)
        for index in range(len(legal)):
            if legal[index] and not stopped[0]:
                counts[index] = len(rows) - tally_repeats(labels, rows, index, last_seen, len(rows))
    return counts


@compiled
def tally_repeats(
    labels: Integers, rows: Indices, column: int, last_seen: Indices, enough: int
) -> int:
    """In one column, how many rows repeat the label of an earlier row, counting up to `enough`.

    `last_seen` notes the column in which each label last came up, so it never needs clearing.
    """
    repeats = 0
    for row in rows:
        label = labels[np.uint64(row), np.uint64(column)]
        repeats += last_seen[label] == column
        last_seen[label] = column
        if repeats == enough:
            break
    return repeats


@compiled
def _repeats(labels: Integers, rows: Indices, start: int, width: int) -> Integers:
    """For a stripe of columns, how many rows repeat the label of an earlier row."""
    repeats = np.zeros(width, np.uint8)
    matched = np.zeros(width, np.uint8)
    # Unsigned indices spare Numba its test for negative ones, which would block vectorising.
    first = np.uint64(start)
    for later in range(1, len(rows)):
        row, last = rows[later], later - 1
        # Four earlier rows a sweep, to save loads and stores. Using one twice does no harm.
        for earlier in range(0, later, 4):
            a, b = rows[earlier], rows[min(earlier + 1, last)]
            c, d = rows[min(earlier + 2, last)], rows[min(earlier + 3, last)]
            for offset in range(np.uint64(width)):
                column = first + offset
                label = labels[row, column]
                matched[offset] |= (
                    (label == labels[a, column])
                    | (label == labels[b, column])
                    | (label == labels[c, column])
                    | (label == labels[d, column])
                )
        for offset in range(np.uint64(width)):
            repeats[offset] += matched[offset]
            matched[offset] = 0
    return repeats


@compiled
def split(grid: Grid, rows: Indices, column: int) -> tuple[Indices, Indices]:
    """The rows that a guess leaves unsolved, grouped by bucket with the largest first.

    Bucket `i` is `grouped[edges[i]:edges[i + 1]]`, and keeps the order of `rows`.
    """
    labels, column_of = grid.labels, grid.column_of
    bucket_of = np.full(grid.label_count, -1, np.int32)
    sizes = np.zeros(len(rows), np.int32)
    bucket_count = 0
    for row in rows:
        if column_of[row] != column:
            label = labels[row, column]
            if bucket_of[label] < 0:
                bucket_of[label] = bucket_count
                bucket_count += 1
            sizes[bucket_of[label]] += 1

    edges = np.zeros(bucket_count + 1, np.int64)
    places = np.empty(bucket_count, np.int64)
    for rank, bucket in enumerate(descending(sizes, 1)):
        places[bucket] = edges[rank]
        edges[rank + 1] = edges[rank] + sizes[bucket]

    grouped = np.empty(edges[bucket_count], np.int64)
    for row in rows:
        if column_of[row] != column:
            bucket = bucket_of[labels[row, column]]
            grouped[places[bucket]] = row
            places[bucket] += 1
    return grouped, edges


@compiled
def descending(counts: Counts, least: int) -> Indices:
    """The indices of the counts that reach `least`, greatest first: a stable counting sort."""
    most = greatest(counts)
    places = np.zeros(most + 2, np.int64)
    for count in counts:
        if count >= least:
            places[most - count + 1] += 1
    for rank in range(most + 1):
        places[rank + 1] += places[rank]
    order = np.empty(places[most + 1], np.int64)
    for index, count in enumerate(counts):
        if count >= least:
            order[places[most - count]] = index
            places[most - count] += 1
    return order


@compiled
def greatest(counts: Counts) -> int:
    """`counts.max()`, in a form that vectorises."""
    most = np.int32(0)
    for index in range(len(counts)):
        most = max(most, counts[index])
    return int(most)
