"""One guess in one position: its buckets, and a bound on each."""

from typing import NamedTuple

import numpy as np

from wordle_pipeline.search.compiled import compiled, inlined, small_helper
from wordle_pipeline.search.exact.bounds import (
    EXACT,
    ROUGH,
    SWEPT,
    known_bound,
    size_bound,
    swept_bound,
)
from wordle_pipeline.search.exact.state import State, weigh
from wordle_pipeline.search.game import IMPOSSIBLE, Indices, Numbers


class Buckets(NamedTuple):
    """A guess's buckets, largest first, but for those of one or two that have turns enough."""

    rows: Numbers  # bucket i is rows[edges[i] : edges[i + 1]], in the order of the position's rows
    edges: Indices
    bounds: Indices
    grades: Indices


@compiled
def make_buckets(size: int) -> Buckets:
    """Room for the buckets of so many candidates."""
    table = np.empty((3, size + 1), np.int64)
    return Buckets(np.empty(size + 1, np.uint32), table[0], table[1], table[2])


@inlined
def rows_of(buckets: Buckets, bucket: int) -> Numbers:
    return buckets.rows[buckets.edges[bucket] : buckets.edges[bucket + 1]]


@small_helper
def bound_guess(
    state: State, rows: Numbers, turns: int, guess: int, branches: int, limit: int, buckets: Buckets
) -> tuple[int, int]:
    """A bound on the cost with a guess that has been asked, and how many `buckets` it filled in.

    The bound is tightened, cheapest way first, until it reaches `limit`. A stop leaves every bound
    sound.
    """
    total, count = split(state, rows, turns, guess, branches, buckets)
    for sweeping in range(2):
        # The largest buckets have the most to gain.
        for bucket in range(count):
            if total >= limit:
                break
            if buckets.grades[bucket] < SWEPT:
                members = rows_of(buckets, bucket)
                if sweeping:
                    bound, grade = swept_bound(state, members, turns - 1)
                else:
                    bound, grade = known_bound(state, members, turns - 1)
                if state.stopped[0]:
                    return min(total, IMPOSSIBLE), count
                total += max(bound - buckets.bounds[bucket], 0)
                buckets.bounds[bucket], buckets.grades[bucket] = (
                    max(bound, buckets.bounds[bucket]),
                    grade,
                )
    return min(total, IMPOSSIBLE), count


@small_helper
def split(
    state: State, rows: Numbers, turns: int, guess: int, branches: int, buckets: Buckets
) -> tuple[int, int]:
    """Fill in the buckets, with bounds from their sizes. Returns the total and their number."""
    state.nodes[0] += 1
    labels, place_of = state.grid.labels[state.grid.line_of[guess]], state.grid.place_of
    tallies = state.scratch.tallies
    # Until the bounds and grades are known, their room holds the buckets' labels.
    met, large = buckets.bounds, buckets.grades
    # Each bucket first counts one more guess for its heaviest row, and two for each of the others.
    distinct, total = 0, weigh(state, rows)
    for row in rows:
        if state.guess_of[row] != guess:
            # Written every time but kept only when new: a branch here would be mispredicted.
            met[distinct] = label = labels[place_of[row]]
            is_new = tallies[label] == 0
            distinct += is_new
            total += state.weights[row] * (2 - is_new)
            tallies[label] += 1

    count = 0
    for label in met[:distinct]:
        if tallies[label] >= min(turns, 3):
            _insert(large, count, label, tallies)
            count += 1
        else:
            tallies[label] = 0

    # A large bucket's tally becomes the spot for its next row. The others' rows land on spot 0.
    buckets.edges[0] = 1
    for bucket in range(count):
        buckets.edges[bucket + 1] = buckets.edges[bucket] + tallies[large[bucket]]
        tallies[large[bucket]] = buckets.edges[bucket]
    for row in rows:
        label = labels[place_of[row]]
        spot = tallies[label]
        buckets.rows[spot], tallies[label] = row, spot + (spot > 0)

    for bucket in range(count):
        tallies[large[bucket]] = 0
        members = rows_of(buckets, bucket)
        bound = size_bound(state, members, branches, turns - 1)
        buckets.bounds[bucket] = bound
        buckets.grades[bucket] = EXACT if bound == IMPOSSIBLE or turns <= 2 else ROUGH
        counted = 2 * weigh(state, members) - state.weights[members[0]]
        total = min(total + bound - counted, IMPOSSIBLE)
    return total, count


@small_helper
def _insert(labels: Indices, count: int, label: int, sizes: Numbers) -> None:
    """Add a label to a list that runs from the largest bucket to the smallest."""
    while count and sizes[labels[count - 1]] < sizes[label]:
        labels[count] = labels[count - 1]
        count -= 1
    labels[count] = label


@small_helper
def overflows(state: State, rows: Numbers, guess: int, most: int) -> bool:
    """Whether a guess leaves a bucket of more than so many candidates."""
    labels, place_of = state.grid.labels[state.grid.line_of[guess]], state.grid.place_of
    # Labels count up from the latest stamp, so the counts never need clearing.
    last_seen = state.scratch.last_seen
    zero = last_seen[-1]
    last_seen[-1] += len(rows)
    for row in rows:
        label = labels[place_of[row]]
        last_seen[label] = count = max(last_seen[label], zero) + 1
        if count > zero + most:
            return True
    return False
