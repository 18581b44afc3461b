"""Counting the buckets of hundreds of subsets of one position at once, with a bit for each.

A row has a vector that says which subsets hold it. A subset meets one of a guess's buckets if it
holds any of that bucket's rows, so the union of their vectors answers for every subset. Those
unions are then added up in binary, with a vector for each digit.

A guess's *savings* on a subset are the buckets that it makes, and one more if it is a member. Each
spares one candidate one guess, from the three that the others take at least.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordle_pipeline.scoring.kernel import Integers
from wordle_pipeline.search.compiled import compiled, small_helper
from wordle_pipeline.search.exact.lanes import (
    LANES,
    aligned_zeros,
    both,
    differing,
    either,
    filled,
    load,
    store,
)
from wordle_pipeline.search.exact.state import State, find_legal, list_legal
from wordle_pipeline.search.game import Indices, Numbers

# How many subsets a batch holds.
BATCH = 8 * LANES
# A quad names a row in two bytes, and one more row that no subset holds.
MOST_ROWS = 2**16 - 2


class Quads(NamedTuple):
    """Each guess's buckets, cut into fours so that a loop over them has no branch to mispredict."""

    table: NDArray[np.uint16]  # rows of four places, and the number of their bucket
    ends: Indices  # where each guess's quads end
    digits: int  # enough to hold any guess's savings


@compiled
def make_quads(state: State, rows: Numbers) -> Quads:
    """For the rows that the grid is focused on. Every legal guess is here, or else its rival."""
    grid, tallies, columns = state.grid, state.scratch.tallies, state.scratch.columns
    find_legal(state, rows[0])
    leaders = list_legal(state.scratch.legal, grid.leading, columns)
    ends, met = np.empty(leaders + len(rows), np.int64), np.empty(len(rows) + 1, np.uint32)
    table = np.empty(
        (len(ends) * (len(rows) // 4 + min(len(rows), len(tallies)) + 1), 5), np.uint16
    )
    end = most = 0
    for number in range(len(ends)):
        member = number - leaders
        guess = state.guess_of[rows[member]] if member >= 0 else grid.guesses[columns[number]]
        line, count = grid.line_of[guess], 0
        for place in range(len(rows)):
            met[count] = label = grid.labels[line, place]
            count += tallies[label] == 0
            tallies[label] += 1
        # A bucket's tally becomes the spot for its next row.
        first = end
        for bucket in range(count):
            size, tallies[met[bucket]] = tallies[met[bucket]], 4 * (end - first)
            end = _blank(table, end, (size + 3) // 4, len(rows), bucket)
        for place in range(len(rows)):
            spot = tallies[grid.labels[line, place]]
            table[np.uint64(first + (spot >> 2)), np.uint64(spot & 3)] = place
            tallies[grid.labels[line, place]] = spot + 1
        for bucket in range(count):
            tallies[met[bucket]] = 0
        # A candidate's own row counts twice.
        if member >= 0:
            end = _blank(table, end, 1, member, count)
        ends[number], most = end, max(most, count + 1)
    digits = 0
    while most >> digits:
        digits += 1
    return Quads(table, ends, digits)


@small_helper
def _blank(table: NDArray[np.uint16], end: int, count: int, place: int, bucket: int) -> int:
    for quad in range(end, end + count):
        table[quad, 0] = table[quad, 1] = table[quad, 2] = table[quad, 3] = place
        table[quad, 4] = bucket
    return end + count


@compiled
def make_members(size: int) -> Integers:
    """Room to say which subsets hold each of so many rows."""
    return aligned_zeros((size + 1) * LANES, np.empty(0, np.uint8))


@small_helper
def add_member(members: Integers, place: int, subset: int) -> None:
    members[place * LANES + subset // 8] |= 1 << subset % 8


@compiled
def most_savings(quads: Quads, members: Integers) -> Indices:
    """For each subset, the most savings that any guess makes."""
    table, digits, none = quads.table, quads.digits, filled(members, 0)
    unions = aligned_zeros((1 << digits) * LANES, members)
    sums, best = aligned_zeros(digits * LANES, members), aligned_zeros(digits * LANES, members)
    start = 0
    for end in quads.ends:
        union, bucket = none, -1
        for quad in range(np.uint64(start), np.uint64(end)):
            union = both(union, filled(members, -(table[quad, 4] == bucket)))
            for spot in range(4):
                union = either(union, load(members, table[quad, spot] * LANES))
            bucket = table[quad, 4]
            store(unions, bucket * LANES, union)

        # Adding the vectors two at a time leaves one digit, and half as many carries for the next.
        count, is_better = bucket + 1, none
        for digit in range(digits):
            store(unions, count * LANES, none)
            total, count = none, (count + 1) // 2
            for pair in range(count):
                a, b = load(unions, 2 * pair * LANES), load(unions, (2 * pair + 1) * LANES)
                store(unions, pair * LANES, _pick(differing(a, b), total, a))
                total = differing(total, differing(a, b))
            store(sums, digit * LANES, total)
            is_better = _pick(differing(total, load(best, digit * LANES)), total, is_better)
        for at in range(0, digits * LANES, LANES):
            store(best, at, _pick(is_better, load(sums, at), load(best, at)))
        start = end

    savings = np.zeros(BATCH, np.int64)
    for digit in range(digits):
        for subset in range(BATCH):
            savings[subset] |= (best[digit * LANES + subset // 8] >> subset % 8 & 1) << digit
    return savings


@small_helper
def _pick(mask: Any, where_set: Any, elsewhere: Any) -> Any:
    return differing(elsewhere, both(mask, differing(where_set, elsewhere)))
