"""One opener bucket's part of the score matrix, and the ways to count and split its rows.

A *row* is one of the bucket's solutions, and a *column* is a guess that is legal after the opener.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordle_pipeline.scoring.kernel import Integers
from wordle_pipeline.search.compiled import compiled
from wordle_pipeline.search.game import Game, Indices, Mask, Stop, blocks

Counts = NDArray[np.int32]

# Up to this many rows, comparing every pair of them with vector instructions beats tallying
# labels one at a time. It must stay below 256, as the comparisons are counted in bytes.
PAIRWISE_ROWS = 96
# Columns are counted this many at a time, so that the rows in use stay in the processor's cache.
STRIPE = 1024


class Table(NamedTuple):
    labels: Integers  # (row, column) -> label
    label_count: int
    spellings: Integers  # (position, column) -> letter
    words: Integers  # (column, position) -> letter
    column_of: Indices  # row -> the column of the same word
    rule: int
    stopped: Mask


def make_table(game: Game, solutions: Indices, guesses: Indices, rule: int, stop: Stop) -> Table:
    labels = np.empty((len(solutions), len(guesses)), game.labels.dtype)
    for block in blocks(len(solutions), len(game.guesses)):
        stop.check()
        labels[block] = game.labels_by_solution[solutions[block]].take(guesses, axis=1)
    return Table(
        labels=labels,
        label_count=game.label_count,
        spellings=game.spellings.take(guesses, axis=1),
        words=game.guesses.take(guesses, axis=0),
        column_of=np.searchsorted(guesses, game.guess_of[solutions]),
        rule=rule,
        stopped=stop.flag,
    )


@compiled
def count_buckets(table: Table, rows: Indices, legal: Mask) -> Counts:
    """How many buckets each column makes of `rows`, or 0 where it is not legal."""
    labels = table.labels
    counts = np.zeros(len(legal), np.int32)
    if len(rows) <= PAIRWISE_ROWS:
        for start in range(0, len(legal), STRIPE):
            repeats = _repeats(labels, rows, start, min(STRIPE, len(legal) - start))
            for offset in range(len(repeats)):
                column = np.uint64(start + offset)
                counts[column] = (len(rows) - repeats[offset]) * legal[column]
        return counts

    last_seen = np.full(table.label_count, -1, np.int64)
    for column in range(len(legal)):
        if legal[column] and not table.stopped[0]:
            counts[column] = tally(labels, rows, column, last_seen)
    return counts


@compiled
def tally(labels: Integers, rows: Indices, column: int, last_seen: Indices) -> int:
    """One column's bucket count. `last_seen` notes the column in which each label last came up."""
    count = 0
    for row in rows:
        label = labels[np.uint64(row), np.uint64(column)]
        count += last_seen[label] != column
        last_seen[label] = column
    return count


@compiled
def _repeats(labels: Integers, rows: Indices, start: int, width: int) -> Integers:
    """For a stripe of columns, how many rows repeat the label of an earlier row."""
    repeats = np.zeros(width, np.uint8)
    matched = np.zeros(width, np.uint8)
    # Unsigned indices spare Numba its test for negative ones, which would block vectorising.
    first = np.uint64(start)
    for later in range(1, len(rows)):
        row, last = rows[later], later - 1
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
def split(table: Table, rows: Indices, column: int) -> tuple[Indices, Indices]:
    """The rows that a guess leaves unsolved, grouped by bucket with the largest first.

    Bucket `i` is `grouped[edges[i]:edges[i + 1]]`, and keeps the order of `rows`.
    """
    labels, column_of = table.labels, table.column_of
    bucket_of = np.full(table.label_count, -1, np.int32)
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
    most = np.int32(0)
    for index in range(len(counts)):
        most = max(most, counts[index])
    return int(most)
