"""A grid: the labels of some guesses against some candidates, laid out for the search.

The whole game has one, and focusing makes a smaller one for a position from that of an earlier one.
"""

from typing import NamedTuple

import numpy as np

from wordle_pipeline.scoring.kernel import Integers
from wordle_pipeline.search.compiled import compiled, helper, inlined, shared
from wordle_pipeline.search.exact.primitives import (
    WIDTH,
    aligned_zeros,
    load,
    prefetch,
    sorted_pairs,
    store,
)
from wordle_pipeline.search.game import ABSENT, Bits, Indices, Mask, Numbers

# 2**32 over the golden ratio, whose multiples are evenly scattered.
_SCATTERER = 0x9E3779B9


class Grid(NamedTuple):
    """The labels of some guesses against some candidates, laid out twice.

    Each guess's labels are numbered from zero without gaps, and the common ones are low.

    `labels` goes by guess, to split a position. `cells` goes by candidate, to sweep many guesses at
    once. There each guess has a *column*, and a *stripe* is the 64 columns that fill one vector.
    The guesses that make the most buckets come first, so that a sweep meets the best ones early.
    """

    labels: Integers  # (guess index, candidate index) -> label
    guess_index: Indices  # guess -> its index in `labels`, or ABSENT if it has been dropped
    candidate_index: Numbers  # solution -> its index, if it is one of this grid's candidates
    cells: Integers  # candidate index * stride + column -> label
    stride: int
    guesses: Numbers  # column -> guess
    bucket_limits: Indices  # stripe -> the most buckets that any of its guesses makes
    holders: Bits  # (feature, stripe) -> the columns whose guesses have the feature
    allowed: Bits  # stripe -> the columns that are legal where the search starts
    undominated_stripes: int  # any guess beyond this many stripes has a rival within them


class Labels(NamedTuple):
    """What a grid is made from: the first three fields of another, or a game's labels."""

    labels: Integers
    guess_index: Indices
    candidate_index: Numbers


def allowing_only(grid: Grid, legal: Mask) -> Grid:
    """The same grid, with just some of its guesses allowed."""
    flags = np.zeros(len(grid.allowed) * WIDTH, np.bool_)
    flags[: len(grid.guesses)] = legal.take(grid.guesses)
    return grid._replace(allowed=np.packbits(flags, bitorder="little").view(np.int64))


@compiled
def make_grid(
    source: Labels,
    candidates: Numbers,
    guesses: Indices,
    column_count: int,
    undominated_count: int,
    features: Numbers,
    feature_count: int,
    label_count: int,
    like: Integers,
) -> Grid:
    """A grid for some of a source's candidates and guesses, with cells of the type of `like`.

    Only the first `column_count` guesses get columns, and so are swept. Each of those has a rival
    among the first `undominated_count`.
    """
    own, bucket_counts = _own_labels(source, candidates, guesses, label_count)
    order = _most_buckets_first(bucket_counts[:column_count], undominated_count, label_count)

    size, stripes = len(candidates), _stripes_for(column_count)
    # An odd number of stripes keeps one stripe's vectors from competing for a set of the cache.
    stride = (stripes | 1) * WIDTH
    cells = aligned_zeros(size * stride, like)
    by_column = np.empty(column_count, np.uint32)
    bucket_limits = np.zeros(stripes, np.int64)
    allowed = np.zeros(stripes, np.int64)
    holders = np.zeros((feature_count, stripes), np.int64)
    # A column's cells lie far apart. Filling a stripe in one place first is three times as quick.
    draft = aligned_zeros(size * WIDTH, like)
    for column in range(column_count):
        number = order[column, 0]
        stripe, item = divmod(column, WIDTH)
        for index in range(size):
            draft[np.uint64(index * WIDTH + item)] = own.labels[number, index]
        if item == WIDTH - 1 or column == column_count - 1:
            for vector in range(size):
                store(cells, vector * stride + stripe * WIDTH, load(draft, vector * WIDTH))
        by_column[column] = guesses[number]
        bucket_limits[stripe] = max(bucket_limits[stripe], bucket_counts[number])
        allowed[stripe] |= 1 << item
        for slot in range(features.shape[1]):
            holders[features[guesses[number], slot], stripe] |= 1 << item
    undominated_stripes = _stripes_for(undominated_count)
    return Grid(
        *own[:], cells, stride, by_column, bucket_limits, holders, allowed, undominated_stripes
    )


@inlined
def _own_labels(
    source: Labels, candidates: Numbers, guesses: Indices, label_count: int
) -> tuple[Labels, Indices]:
    """A renumbered copy of some labels, and how many buckets each of the guesses makes."""
    candidate_index = np.empty_like(source.candidate_index)
    old_indices = np.empty_like(candidates)
    for index, number in enumerate(_scattered(len(candidates))):
        candidate_index[candidates[number]] = index
        old_indices[index] = source.candidate_index[candidates[number]]

    guess_index = np.empty_like(source.guess_index)
    guess_index[:] = ABSENT
    labels = np.empty((len(guesses), len(candidates)), source.labels.dtype)
    bucket_counts = np.empty(len(guesses), np.int64)
    first_met, numbers = np.empty(label_count, np.uint32), np.empty(len(candidates), np.uint32)
    for number, guess in enumerate(guesses):
        guess_index[guess] = number
        # The next guess's labels may lie far away, so they are sent for now.
        coming = source.labels[source.guess_index[guesses[min(number + 1, len(guesses) - 1)]]]
        for start in range(0, len(coming), WIDTH // coming.itemsize):
            prefetch(coming, start)
        old, new = source.labels[source.guess_index[guess]], labels[number]
        for index in range(len(new)):
            new[index] = old[old_indices[index]]
        bucket_counts[number] = _renumber(new, first_met, numbers)
    return Labels(labels, guess_index, candidate_index), bucket_counts


@helper
def _renumber(labels: Integers, first_met: Numbers, numbers: Numbers) -> int:
    """Number some labels in the order in which they are met, and say how many there are."""
    # Going backwards, the last index to be written for a label is the first to be met.
    for step in range(len(labels)):
        back = np.uint64(len(labels) - 1 - step)
        first_met[labels[back]] = back
    count = 0
    for index in range(len(labels)):
        # This is arithmetic and not an `if`, which the processor would often mispredict.
        is_new = first_met[labels[index]] == index
        numbers[index] = count
        count += is_new
    for index in range(len(labels)):
        labels[index] = numbers[first_met[labels[index]]]
    return count


@shared
def _stripes_for(column_count: int) -> int:
    return (column_count + WIDTH - 1) // WIDTH


@compiled
def _most_buckets_first(
    bucket_counts: Indices, undominated_count: int, label_count: int
) -> Indices:
    """Pairs of (guess index, sort key), in order. The undominated guesses go before all others."""
    pairs = np.empty((len(bucket_counts), 2), np.int64)
    for number in range(len(bucket_counts)):
        key = label_count if number < undominated_count else 2 * label_count
        pairs[number, 0], pairs[number, 1] = number, key - bucket_counts[number]
    return sorted_pairs(pairs)


@compiled
def _scattered(count: int) -> Numbers:
    """The numbers up to `count`, shuffled. Neighbouring words are alike, and so a poor sample."""
    pairs = np.empty((count, 2), np.int64)
    for index in range(count):
        pairs[index, 0], pairs[index, 1] = index, index * _SCATTERER >> 24 & 255
    pairs = sorted_pairs(pairs)
    indices = np.empty(count, np.uint32)
    for index in range(count):
        indices[index] = pairs[index, 0]
    return indices
