"""Two shortcuts for a position with many candidates and many moves to try.

*Focusing* gives the position a grid of its own: a copy of just its candidates' labels, without the
guesses that cannot matter there. Every sweep below that position then has less to go through.

*Screening* bounds the buckets of hundreds of a focused position's moves in one batch. Its bound can
be lower than a sweep's, but takes a tenth of the time, and is enough to rule out most moves.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordle_pipeline.scoring.kernel import Integers
from wordle_pipeline.search.compiled import compiled, helper, shared, small_helper
from wordle_pipeline.search.exact.bounds import (
    ROUGH,
    SCREENED,
    candidates_in,
    known_bound,
    learn,
    make_buckets,
    size_bound,
    split,
)
from wordle_pipeline.search.exact.primitives import (
    WIDTH,
    aligned_zeros,
    both,
    differing,
    either,
    filled,
    load,
    sorted_pairs,
    store,
)
from wordle_pipeline.search.exact.state import (
    NORMAL,
    STRICT,
    State,
    find_legal,
    list_legal,
    play,
    subgrid,
    take_back,
    weigh,
)
from wordle_pipeline.search.game import ABSENT, IMPOSSIBLE, Indices, Mask, Numbers

# How many buckets a batch holds: one for each bit of a vector of bytes.
BATCH = 8 * WIDTH
# A quad names a candidate in two bytes, and needs one more number for its padding.
MOST_TO_SCREEN = 2**16 - 2
# Takes the place of the count of a move's screened buckets, once no more of them are worth it.
FINISHED = -1


# Focusing.


@shared
def pays_to_focus(state: State, candidates: Numbers, move_count: int) -> bool:
    """Whether a position with so many moves to try deserves a grid of its own, and has the room."""
    tuning, size = state.tuning, len(candidates)
    is_large = tuning.focus_size <= size < state.grid.labels.shape[1]
    is_much_work = size * move_count >= tuning.focus_work
    return is_large and is_much_work and _bytes_to_focus(state, candidates) <= state.room


@shared
def _bytes_to_focus(state: State, candidates: Numbers) -> int:
    """The most that a position's own grid takes, with the quads that screening makes of it."""
    bucket_count = min(len(candidates), len(state.scratch.tallies))
    grid_bytes = 2 * len(candidates) * state.grid.cells.itemsize
    quad_bytes = 10 * (len(candidates) // 4 + bucket_count)
    return len(state.grid.labels) * (grid_bytes + quad_bytes)


@compiled
def focused(state: State, candidates: Numbers, wanted: Indices) -> State:
    """The state for one position and all below it. The `wanted` guesses can still be tried."""
    grid = state.grid
    find_legal(state, candidates[0])
    legal = np.empty(len(grid.guesses), np.uint32)
    legal = legal[: list_legal(state.scratch.legal, len(grid.allowed), legal)]
    for number, column in enumerate(legal):
        legal[number] = grid.guesses[column]

    guesses = np.empty(len(grid.guess_index), np.int64)
    is_listed = np.zeros(len(guesses), np.bool_)
    # Given a plain 0, Numba would compile `subgrid` a second time, just for that constant.
    count = int(np.int64(0))
    is_kept = undominated(state, candidates, legal)
    for number, guess in enumerate(legal):
        if is_kept[number]:
            count = _add(guesses, count, is_listed, guess)
    undominated_count = count

    # [Dominance in hard mode] A dominated guess may yet be the best move, as it forbids less.
    if state.mode != NORMAL:
        for guess in legal:
            count = _add(guesses, count, is_listed, guess)
    column_count = count

    # Only a candidate can win its own game, so it is tried even if it is dominated.
    for candidate in candidates:
        count = _add(guesses, count, is_listed, state.guess_of[candidate])
    for guess in wanted:
        count = _add(guesses, count, is_listed, guess)

    label_count = len(state.scratch.tallies)
    narrow = subgrid(
        grid,
        state.features,
        candidates,
        guesses[:count],
        column_count,
        undominated_count,
        label_count,
    )
    return State(narrow, state.room - _bytes_to_focus(state, candidates), *state[2:])


@shared
def _add(guesses: Indices, count: int, is_listed: Mask, guess: np.integer) -> int:
    """Add a guess to a list of so many, unless it is there already. Returns the new count."""
    if is_listed[guess]:
        return count
    guesses[count] = guess
    is_listed[guess] = True
    return count + 1


@compiled
def undominated(state: State, candidates: Numbers, guesses: Numbers) -> Mask:
    """Which guesses to keep, so that each of the others has a rival among them.

    A *rival* has all of a guess's features that matter for these candidates, and so tells apart
    every two that the guess does. See [Dominance in normal mode] and [Dominance in hard mode].
    """
    if state.mode == STRICT:
        return np.ones(len(guesses), np.bool_)
    holder_counts = np.zeros_like(state.asked)
    matters = np.zeros(len(state.asked), np.bool_)
    for candidate in candidates:
        for feature in state.features[state.guess_of[candidate]]:
            holder_counts[feature] += 1
            # A feature that all hold tells nothing, though hard mode may come to require it.
            matters[feature] = holder_counts[feature] < len(candidates) or state.mode != NORMAL
    return _without_rivals(state.features, matters, guesses)


@compiled
def _without_rivals(features: Numbers, matters: Mask, guesses: Numbers) -> Mask:
    # Guesses with the fewest idle features go first, so a rival can only be among those kept.
    order = np.zeros((len(guesses), 2), np.int64)
    for number, guess in enumerate(guesses):
        order[number, 0] = number
        for slot in range(features.shape[1]):
            # Adding the boolean spares an `if`, which the processor would often mispredict.
            order[number, 1] += not matters[features[guess, slot]]
    order = sorted_pairs(order)

    is_kept = np.zeros(len(guesses), np.bool_)
    # Each of these sets has a bit for each guess that has been kept, 64 to an integer.
    holders = np.zeros((len(matters), len(guesses) // WIDTH + 1), np.int64)
    rivals = np.zeros(holders.shape[1], np.int64)
    kept_count = 0
    for number in order[:, 0]:
        guess, chunks = guesses[number], kept_count // WIDTH + 1
        for chunk in range(chunks):
            rivals[chunk] = -1
        for slot in range(features.shape[1]):
            feature = features[guess, slot]
            if matters[feature]:
                for chunk in range(chunks):
                    rivals[chunk] &= holders[feature, chunk]
        any_rival = 0
        for chunk in range(chunks):
            any_rival |= rivals[chunk]
        if not any_rival:
            is_kept[number] = True
            for slot in range(features.shape[1]):
                holders[features[guess, slot], kept_count // WIDTH] |= 1 << kept_count % WIDTH
            kept_count += 1
    return is_kept


# Screening.


class Quads(NamedTuple):
    """Every guess's buckets in a focused position, cut into *quads* of four candidates.

    A loop over quads has no branch for the end of a bucket, which would often be mispredicted.
    """

    table: NDArray[np.uint16]  # quad -> its four candidates' indices, and its bucket's number
    ends: Indices  # where each guess's quads end
    digits: int  # how many binary digits are enough for any guess's savings


@shared
def can_screen(state: State, candidates: Numbers, turns: int) -> bool:
    is_focused = len(candidates) == state.grid.labels.shape[1] < len(state.guess_of)
    # With fewer turns, a bucket's sweep looks only for a perfect split, which is quick already.
    return is_focused and turns > 3 and len(candidates) <= MOST_TO_SCREEN


@compiled
def screen(
    state: State,
    quads: Quads,
    candidates: Numbers,
    turns: int,
    moves: Indices,
    screened: Indices,
    branches: int,
    limit: int,
) -> None:
    """[Savings] Raise the bounds of the first moves that are below the limit, by one batch.

    For each move, `screened` has its bound so far, and how many of its buckets that covers. Most
    moves are ruled out by their largest bucket alone. Each time that one is not, twice as many of
    its buckets go into the next batch.
    """
    buckets, members = make_buckets(len(candidates)), make_members(len(candidates))
    # Subset i of the batch is listed[edges[i] : edges[i + 1]]. It is a bucket of the move
    # owners[i], and its bound so far is floors[i].
    listed = np.empty(BATCH * len(candidates), np.uint32)
    table = np.zeros((3, BATCH + 1), np.int64)
    edges, owners, floors = table[0], table[1], table[2]

    # Fill the batch with buckets of which the memo knows nothing.
    count = 0
    for move in range(len(moves)):
        guess, by_waste = moves[move, 0], moves[move, 1]
        total, done = screened[move, 0], screened[move, 1]
        if count == BATCH or by_waste >= limit or state.stopped[0]:
            break
        if done == FINISHED or total >= limit or state.grid.guess_index[guess] == ABSENT:
            continue
        play(state, guess)
        by_size, large = split(state, candidates, turns, guess, branches, buckets)
        while large and len(candidates_in(buckets, large - 1)) < state.tuning.screen_size:
            large -= 1
        if not done:
            total = by_size
        full_at = min(count + done + 1, BATCH)
        while done < large and count < full_at and total < limit:
            subset = candidates_in(buckets, done)
            bound, grade = known_bound(state, subset, turns - 1)
            bound = max(bound, buckets.bounds[done])
            total = min(total + bound - buckets.bounds[done], IMPOSSIBLE)
            done += 1
            if grade == ROUGH and total < limit:
                for number, candidate in enumerate(subset):
                    listed[edges[count] + number] = candidate
                    _add_member(members, state.grid.candidate_index[candidate], count)
                edges[count + 1] = edges[count] + len(subset)
                owners[count], floors[count] = move, bound
                count += 1
        screened[move, 0] = total
        screened[move, 1] = done if done < large else FINISHED
        take_back(state, guess)

    # A batch takes as long however empty it is, so a few buckets are better left to sweeps.
    if count < state.tuning.least_batch:
        for number in range(count):
            screened[owners[number], 1] = FINISHED
        return

    savings = most_savings(quads, members)
    for number in range(count):
        move, subset = owners[number], listed[edges[number] : edges[number + 1]]
        bound = max(bound_by_savings(state, subset, savings[number], turns - 1), floors[number])
        screened[move, 0] = min(screened[move, 0] + bound - floors[number], IMPOSSIBLE)
        play(state, moves[move, 0])
        learn(state, subset, turns - 1, bound, SCREENED)
        take_back(state, moves[move, 0])


@helper
def bound_by_savings(state: State, candidates: Numbers, savings: int, turns: int) -> int:
    """[Savings] A bound on a position in which no guess has more than so many savings.

    A guess's *savings* are the buckets that it makes, and one more if it is a candidate. Each takes
    one guess off a game of three. At best the heaviest candidate gets two of them, and the next
    heaviest get one each.
    """
    won_at_once = state.weights[candidates[0]]
    wasted = weigh(state, candidates[savings - 1 :])
    by_waste = 2 * weigh(state, candidates) - won_at_once + wasted
    return max(by_waste, size_bound(state, candidates, savings, turns))


@compiled
def make_members(size: int) -> Integers:
    """A vector for each of so many candidates, with a bit for each subset that holds it.

    One more vector stays empty. It is for the padding of a quad.
    """
    return aligned_zeros((size + 1) * WIDTH, np.empty(0, np.uint8))


@small_helper
def _add_member(members: Integers, index: int, subset: int) -> None:
    members[index * WIDTH + subset // 8] |= 1 << subset % 8


@compiled
def make_quads(state: State, candidates: Numbers) -> Quads:
    """For the candidates that the grid is focused on. Each legal guess is here, or its rival is."""
    grid, tallies, columns = state.grid, state.scratch.tallies, state.scratch.columns
    size = len(candidates)
    find_legal(state, candidates[0])
    column_count = list_legal(state.scratch.legal, grid.undominated_stripes, columns)
    ends = np.empty(column_count + size, np.int64)
    most_quads = size // 4 + min(size, len(tallies)) + 1
    table = np.empty((len(ends) * most_quads, 5), np.uint16)
    met = np.empty(size + 1, np.uint32)

    end = greatest_savings = 0
    # The undominated guesses come first, and then each candidate as the guess.
    for number in range(len(ends)):
        own_index = number - column_count
        if own_index >= 0:
            guess = state.guess_of[candidates[own_index]]
        else:
            guess = grid.guesses[columns[number]]
        guess_index, count = grid.guess_index[guess], 0
        for index in range(size):
            # A label is written every time but kept only when new: an `if` would be mispredicted.
            label = grid.labels[guess_index, index]
            met[count] = label
            count += tallies[label] == 0
            tallies[label] += 1

        # Each bucket gets quads full of padding, and its tally becomes the next spot to fill.
        first = end
        for bucket in range(count):
            bucket_size = tallies[met[bucket]]
            tallies[met[bucket]] = 4 * (end - first)
            end = _add_quads(table, end, (bucket_size + 3) // 4, size, bucket)
        for index in range(size):
            spot = tallies[grid.labels[guess_index, index]]
            table[np.uint64(first + (spot >> 2)), np.uint64(spot & 3)] = index
            tallies[grid.labels[guess_index, index]] = spot + 1
        for bucket in range(count):
            tallies[met[bucket]] = 0

        # A candidate's extra saving is counted as one more bucket, which holds just itself.
        if own_index >= 0:
            end = _add_quads(table, end, 1, own_index, count)
        ends[number] = end
        greatest_savings = max(greatest_savings, count + 1)

    digits = 0
    while greatest_savings >> digits:
        digits += 1
    return Quads(table, ends, digits)


@small_helper
def _add_quads(table: NDArray[np.uint16], end: int, count: int, index: int, bucket: int) -> int:
    """Add so many quads to a bucket, with one index in every spot. Returns the table's new end."""
    for quad in range(end, end + count):
        table[quad, 0] = table[quad, 1] = table[quad, 2] = table[quad, 3] = index
        table[quad, 4] = bucket
    return end + count


@compiled
def most_savings(quads: Quads, members: Integers) -> Indices:
    """For each subset of a batch, the most savings that any guess makes on it.

    A subset meets one of a guess's buckets if it holds any of that bucket's candidates. So the
    union of their vectors says which subsets meet the bucket, and the sum of those unions gives
    every subset's savings. The sums are kept in binary, with one vector for each digit.
    """
    table, digits, none = quads.table, quads.digits, filled(members, 0)
    unions = aligned_zeros((1 << digits) * WIDTH, members)
    sums = aligned_zeros(digits * WIDTH, members)
    best = aligned_zeros(digits * WIDTH, members)
    start = 0
    for end in quads.ends:
        union, bucket = none, -1
        for quad in range(np.uint64(start), np.uint64(end)):
            # The union starts afresh with each bucket. A mask of all ones or none does that with
            # no `if`, which would be mispredicted.
            union = both(union, filled(members, -(table[quad, 4] == bucket)))
            for spot in range(4):
                union = either(union, load(members, table[quad, spot] * WIDTH))
            bucket = table[quad, 4]
            store(unions, bucket * WIDTH, union)

        # Adding the vectors two at a time leaves one digit, and half as many carries for the next.
        # The highest digit in which a sum differs from the best so far says if it is better.
        count, is_better = bucket + 1, none
        for digit in range(digits):
            store(unions, count * WIDTH, none)
            total, count = none, (count + 1) // 2
            for pair in range(count):
                a = load(unions, 2 * pair * WIDTH)
                b = load(unions, (2 * pair + 1) * WIDTH)
                carry = _pick(differing(a, b), total, a)
                store(unions, pair * WIDTH, carry)
                total = differing(total, differing(a, b))
            store(sums, digit * WIDTH, total)
            is_better = _pick(differing(total, load(best, digit * WIDTH)), total, is_better)
        for at in range(0, digits * WIDTH, WIDTH):
            store(best, at, _pick(is_better, load(sums, at), load(best, at)))
        start = end

    savings = np.zeros(BATCH, np.int64)
    for digit in range(digits):
        for subset in range(BATCH):
            savings[subset] |= (best[digit * WIDTH + subset // 8] >> subset % 8 & 1) << digit
    return savings


@small_helper
def _pick(mask: Any, where_set: Any, elsewhere: Any) -> Any:
    """Each bit from one vector or the other, as the mask says."""
    return differing(elsewhere, both(mask, differing(where_set, elsewhere)))
