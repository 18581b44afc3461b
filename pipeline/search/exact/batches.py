"""[Savings] Finding the most savings that any guess makes, on 512 subsets of a position at once.

A guess's *savings* on some candidates are the buckets that it makes of them, and one more if it is
one of them. A *batch* gives each of the position's candidates a vector, with a bit for each subset
that holds it. A subset meets one of a guess's buckets if it holds any of that bucket's candidates.
So the union of their vectors says which subsets meet the bucket, and the sum of those unions gives
every subset's savings. The sums are kept in binary, with one vector for each digit.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordle_pipeline.scoring.kernel import Integers
from wordle_pipeline.search.compiled import compiled, inlined, shared, small_helper
from wordle_pipeline.search.exact.primitives import (
    WIDTH,
    aligned_zeros,
    both,
    differing,
    either,
    filled,
    load,
    reaching,
    sorted_pairs,
    store,
)
from wordle_pipeline.search.exact.state import State, find_legal, labels_of, list_legal
from wordle_pipeline.search.game import ABSENT, Indices, Mask, Numbers

# How many subsets a batch holds: one for each bit of a vector of bytes.
BATCH = 8 * WIDTH
# A quad names a candidate in two bytes, and needs one more number for its padding.
MOST_CANDIDATES = 2**16 - 2


class Quads(NamedTuple):
    """Every guess's buckets in a position, cut into *quads* of four candidates.

    A loop over quads has no branch for the end of a bucket, which would often be mispredicted.
    """

    indices: NDArray[np.uint16]  # 4 * quad + spot -> a candidate's index
    starts: Mask  # quad -> whether it is the first of its bucket
    edges: Indices  # guess i has the quads from edges[i] to edges[i + 1]
    savings: Indices  # i -> its savings on the whole position
    order: Indices  # pairs of (i, sort key), the most savings first


@inlined
def no_quads() -> Quads:
    none, no_pairs = np.empty(0, np.int64), np.empty((0, 2), np.int64)
    return Quads(np.empty(0, np.uint16), np.empty(0, np.bool_), none, none, no_pairs)


@shared
def has_room_for_quads(state: State, size: int) -> bool:
    """For a position of so many candidates."""
    table_bytes = 9 * len(state.grid.labels) * _most_quads(state, size)
    return size <= MOST_CANDIDATES and table_bytes <= state.room


@shared
def _most_quads(state: State, size: int) -> int:
    """A guess has its full quads, at most one more for each bucket, and one as a candidate."""
    return size // 4 + min(size, len(state.scratch.tallies)) + 1


@compiled
def make_quads(state: State, candidates: Numbers) -> Quads:
    """For the position that the grid is of. Each legal guess is here, or its rival is."""
    grid, columns, size = state.grid, state.scratch.columns, len(candidates)
    own_indices = np.empty_like(grid.guess_index)
    own_indices[:] = ABSENT
    guesses = np.empty(len(grid.guess_index), np.int64)
    for number, candidate in enumerate(candidates):
        guesses[number] = state.guess_of[candidate]
        own_indices[guesses[number]] = grid.candidate_index[candidate]
    count = size
    find_legal(state, candidates[0])
    for column in columns[: list_legal(state.scratch.legal, grid.undominated_stripes, columns)]:
        if own_indices[grid.guesses[column]] == ABSENT:
            guesses[count] = grid.guesses[column]
            count += 1

    room = count * _most_quads(state, size)
    edges, order = np.zeros(count + 1, np.int64), np.empty((count, 2), np.int64)
    indices, starts = np.empty(4 * room, np.uint16), np.zeros(room, np.bool_)
    savings = np.empty(count, np.int64)
    for number, guess in enumerate(guesses[:count]):
        first, labels = edges[number], labels_of(state, guess)
        added, savings[number] = _cut(state, labels, indices[4 * first :], starts[first:])
        end = first + added
        # A candidate's extra saving is counted as one more bucket, which holds just itself.
        if own_indices[guess] != ABSENT:
            indices[4 * end : 4 * end + 4], starts[end] = own_indices[guess], True
            savings[number] += 1
            end += 1
        edges[number + 1] = end
        order[number, 0], order[number, 1] = number, size + 1 - savings[number]
    return Quads(indices, starts, edges, savings, sorted_pairs(order))


@small_helper
def _cut(
    state: State, labels: Integers, indices: NDArray[np.uint16], starts: Mask
) -> tuple[int, int]:
    """Write out the quads of one guess. Returns how many there are, and how many buckets."""
    tallies, spots, size = state.scratch.tallies, state.scratch.spots, len(labels)
    # As in `bounds.split`, the work goes in short loops.
    for index in range(size):
        label = labels[index]
        earlier = tallies[label]
        spots[index], tallies[label] = earlier, earlier + 1

    # Each bucket's tally becomes its first spot. Spots that are left over hold the padding.
    bucket_count = count = 0
    while bucket_count < len(tallies) and tallies[bucket_count]:
        end = count + (tallies[bucket_count] + 3) // 4
        tallies[bucket_count] = 4 * count
        starts[np.uint64(count)] = True
        count, bucket_count = end, bucket_count + 1
    for spot in range(4 * count):
        indices[spot] = size
    for index in range(size):
        spots[index] += tallies[labels[index]]
    for index in range(size):
        indices[spots[index]] = index
    for label in range(bucket_count):
        tallies[label] = 0
    return count, bucket_count


@compiled
def make_members(size: int) -> Integers:
    """A vector for each of so many candidates, with a bit for each subset that holds it.

    One more vector stays empty. It is for the padding of a quad.
    """
    return aligned_zeros((size + 1) * WIDTH, np.empty(0, np.uint8))


@small_helper
def add_member(members: Integers, index: int, subset: int) -> None:
    members[index * WIDTH + subset // 8] |= 1 << subset % 8


@compiled
def most_savings(quads: Quads, members: Integers) -> Indices:
    """For each subset of a batch, the most savings that any guess makes on it."""
    digits = 0
    while quads.savings[quads.order[0, 0]] >> digits:
        digits += 1
    unions = aligned_zeros((1 << digits) * WIDTH, members)
    sums = aligned_zeros(digits * WIDTH, members)
    best = aligned_zeros(digits * WIDTH, members)
    in_use = filled(members, 0)
    for start in range(0, len(members), WIDTH):
        in_use = either(in_use, load(members, start))

    for place in range(len(quads.order)):
        guess = quads.order[place, 0]
        on_whole = quads.savings[guess]
        # [Ending a batch early] No guess from here on can save more than this on any subset.
        if not place % WIDTH and not reaching(both(in_use, _below(best, on_whole)), 1):
            break
        _unite(quads, guess, members, unions)
        is_better = _add_up(unions, on_whole, sums, best)
        for at in range(0, len(best), WIDTH):
            store(best, at, _pick(is_better, load(sums, at), load(best, at)))

    savings = np.zeros(BATCH, np.int64)
    for digit in range(digits):
        for subset in range(BATCH):
            savings[subset] |= (best[digit * WIDTH + subset // 8] >> subset % 8 & 1) << digit
    return savings


@small_helper
def _unite(quads: Quads, guess: int, members: Integers, unions: Integers) -> None:
    """For each of one guess's buckets, put in `unions` the subsets that meet it."""
    first, end = quads.edges[guess], quads.edges[guess + 1]
    indices, starts = quads.indices[4 * first : 4 * end], quads.starts[first:end]
    union, bucket = filled(members, 0), -1
    for quad in range(len(starts)):
        # The union starts afresh with each bucket. A mask of all ones or none does that with no
        # `if`, which would be mispredicted.
        is_first = int(starts[quad])
        union = both(union, filled(members, is_first - 1))
        for spot in range(4):
            union = either(union, load(members, indices[np.uint64(4 * quad + spot)] * WIDTH))
        bucket += is_first
        store(unions, bucket * WIDTH, union)


@small_helper
def _add_up(vectors: Integers, count: int, sums: Integers, best: Integers) -> Any:
    """Put the sum of so many vectors in `sums`. Returns the subsets for which that beats `best`.

    Adding the vectors two at a time leaves one digit, and half as many carries for the next. The
    highest digit in which a sum differs from the best says if it is better.
    """
    is_better = none = filled(vectors, 0)
    for at in range(0, len(sums), WIDTH):
        store(vectors, count * WIDTH, none)
        total, count = none, (count + 1) // 2
        for pair in range(count):
            a = load(vectors, 2 * pair * WIDTH)
            b = load(vectors, (2 * pair + 1) * WIDTH)
            carry = _pick(differing(a, b), total, a)
            store(vectors, pair * WIDTH, carry)
            total = differing(total, differing(a, b))
        store(sums, at, total)
        is_better = _pick(differing(total, load(best, at)), total, is_better)
    return is_better


@small_helper
def _below(sums: Integers, value: int) -> Any:
    """The subsets whose sums are below a value."""
    is_below = filled(sums, 0)
    for digit in range(len(sums) // WIDTH):
        bits = filled(sums, -(value >> digit & 1))
        is_below = _pick(differing(bits, load(sums, digit * WIDTH)), bits, is_below)
    return is_below


@small_helper
def _pick(mask: Any, where_set: Any, elsewhere: Any) -> Any:
    """Each bit from one vector or the other, as the mask says."""
    return differing(elsewhere, both(mask, differing(where_set, elsewhere)))
