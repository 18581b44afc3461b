"""[Savings] Screening: bounding the large buckets of thousands of moves, in batches.

Its bound can be lower than a sweep's, but takes a tenth of the time, and is enough to rule out most
moves. Most need only their largest bucket for that. So it goes in rounds, and each round takes just
as many of a move's buckets as look likely to be enough.
"""

from typing import NamedTuple

import numpy as np

from wordle_pipeline.search.compiled import compiled, helper, inlined, shared, small_helper
from wordle_pipeline.search.exact.batches import (
    BATCH,
    Quads,
    add_member,
    has_room_for_quads,
    make_members,
    make_quads,
    most_savings,
    no_quads,
)
from wordle_pipeline.search.exact.bounds import (
    ROUGH,
    SCREENED,
    SWEPT,
    bound_move,
    candidates_in,
    known_bound,
    learn,
    make_buckets,
    size_bound,
    split,
)
from wordle_pipeline.search.exact.primitives import sorted_pairs
from wordle_pipeline.search.exact.state import NORMAL, State, play, take_back, weigh
from wordle_pipeline.search.game import ABSENT, IMPOSSIBLE, Indices, Numbers

# A round's buckets have at most this many candidates in all, besides those of one more move.
ROUND_CANDIDATES = 2_000_000
# Takes the place of the count of a move's screened buckets, once no more of them are worth it.
FINISHED = -1


class Round(NamedTuple):
    """Buckets that wait for a batch."""

    candidates: Numbers  # bucket i is candidates[edges[i] : edges[i + 1]]
    edges: Indices
    owners: Indices  # bucket -> the number of its move
    floors: Indices  # bucket -> its bound so far
    order: Indices  # pairs of (bucket, sort key): the largest first, and equal ones together


def bound_moves(
    state: State, candidates: Numbers, turns: int, moves: Indices, branches: int, limit: int
) -> Indices:
    """A bound for each of some pairs of (guess, bound), raised as far as takes no search.

    The bounds are sound even after a stop.
    """
    if can_screen(state, candidates, turns):
        bounds = screen(state, candidates, turns, moves, branches, limit)
    else:
        bounds = moves[:, 1].copy()
    _sweep_moves(state, candidates, turns, moves[:, 0].copy(), branches, limit, bounds)
    return bounds


@compiled
def _sweep_moves(
    state: State,
    candidates: Numbers,
    turns: int,
    guesses: Indices,
    branches: int,
    limit: int,
    bounds: Indices,
) -> None:
    """Raise each move's bound, if it is below the limit, as far as sweeps can."""
    buckets = make_buckets(len(candidates))
    for number, guess in enumerate(guesses):
        if bounds[number] < limit and not state.stopped[0]:
            play(state, guess)
            bound = bound_move(state, candidates, turns, guess, branches, limit, buckets)[0]
            bounds[number] = max(bounds[number], bound)
            take_back(state, guess)


@shared
def can_screen(state: State, candidates: Numbers, turns: int) -> bool:
    has_own_grid = len(candidates) == state.grid.labels.shape[1]
    # With fewer turns, a bucket's sweep looks only for a perfect split, which is quick already.
    return has_own_grid and turns > 3 and has_room_for_quads(state, len(candidates))


@compiled
def screen(
    state: State, candidates: Numbers, turns: int, moves: Indices, branches: int, limit: int
) -> Indices:
    """A bound for each of some pairs of (guess, bound), raised until it reaches the limit.

    The position must pass `can_screen`. The bounds are sound even after a stop.
    """
    bounds = moves[:, 1].copy()
    # For each move: how many of its buckets have been taken, and the bound that its buckets give.
    taken, totals = np.zeros(len(moves), np.int64), np.zeros(len(moves), np.int64)
    for move in range(len(moves)):
        if bounds[move] >= limit or state.grid.guess_index[moves[move, 0]] == ABSENT:
            taken[move] = FINISHED

    # The quads take a while, and so are made only once there is a batch for them.
    quads = no_quads()
    while True:
        waiting = _next_round(state, candidates, turns, moves, branches, limit, taken, totals)
        if not _fills_a_batch(state, candidates, waiting, waiting.order):
            break
        if not len(quads.order):
            quads = make_quads(state, candidates)
        _bound_round(state, quads, candidates, turns, moves, waiting, totals)
    for move in range(len(moves)):
        bounds[move] = max(bounds[move], totals[move])
    return bounds


@inlined
def _next_round(
    state: State,
    candidates: Numbers,
    turns: int,
    moves: Indices,
    branches: int,
    limit: int,
    taken: Indices,
    totals: Indices,
) -> Round:
    """The next large buckets of each move that is below the limit, less those that the memo has."""
    size, tuning = len(candidates), state.tuning
    least_size = max(tuning.screen_size, size // tuning.screen_share)
    room = min(ROUND_CANDIDATES, len(moves) * size) + size
    table = np.empty((3, room // least_size + 1), np.int64)
    order = np.empty((table.shape[1], 2), np.int64)
    waiting = Round(np.empty(room, np.uint32), table[0], table[1], table[2], order)
    buckets = make_buckets(size)

    count = waiting.edges[0] = 0
    for move in range(len(moves)):
        if waiting.edges[count] + size > room or state.stopped[0]:
            break
        if taken[move] == FINISHED or totals[move] >= limit:
            continue
        play(state, moves[move, 0])
        by_size, large = split(state, candidates, turns, moves[move, 0], branches, buckets)
        while large and len(candidates_in(buckets, large - 1)) < least_size:
            large -= 1
        bucket, hoped_for = taken[move], 0
        total = totals[move] if bucket else by_size
        while bucket < large and total + hoped_for < limit:
            members = candidates_in(buckets, bucket)
            bound, grade = known_bound(state, members, turns - 1)
            bound = max(bound, buckets.bounds[bucket])
            total = min(total + bound - buckets.bounds[bucket], IMPOSSIBLE)
            bucket += 1
            if grade == ROUGH and total < limit:
                _add_bucket(waiting, count, members, move, bound)
                count += 1
                # A bucket's bound seldom rises by more than half a guess for each candidate.
                hoped_for += weigh(state, members) // 2
        take_back(state, moves[move, 0])
        # [Stopping] A stop may have cut short the work behind the total.
        if not state.stopped[0]:
            totals[move], taken[move] = total, bucket if bucket < large else FINISHED
    return Round(waiting.candidates, table[0], table[1], table[2], sorted_pairs(order[:count]))


@inlined
def _add_bucket(waiting: Round, bucket: int, members: Numbers, move: int, floor: int) -> None:
    start, checksum = waiting.edges[bucket], 0
    for number, candidate in enumerate(members):
        waiting.candidates[start + number] = candidate
        checksum += candidate
    waiting.edges[bucket + 1] = start + len(members)
    waiting.owners[bucket], waiting.floors[bucket] = move, floor
    waiting.order[bucket, 0] = bucket
    waiting.order[bucket, 1] = -(256 * len(members) + checksum % 256)


@inlined
def _bucket_at(waiting: Round, place: int) -> Numbers:
    bucket = waiting.order[place, 0]
    return waiting.candidates[waiting.edges[bucket] : waiting.edges[bucket + 1]]


@helper
def _fills_a_batch(state: State, candidates: Numbers, waiting: Round, rest: Indices) -> bool:
    """Whether the `rest` of a round's order is worth a batch, and not better left to sweeps."""
    missing = state.tuning.least_batch * len(candidates)
    for bucket in rest[:, 0]:
        missing -= waiting.edges[bucket + 1] - waiting.edges[bucket]
        if missing <= 0:
            return not state.stopped[0]
    return False


@inlined
def _bound_round(
    state: State,
    quads: Quads,
    candidates: Numbers,
    turns: int,
    moves: Indices,
    waiting: Round,
    totals: Indices,
) -> None:
    """Bound a round's buckets. A batch ends the sooner for having buckets of much the same size."""
    # Here the savings say all that a sweep would of the least waste.
    grade = SWEPT if state.is_even and state.mode == NORMAL else SCREENED
    subsets = np.empty(len(waiting.order), np.int64)
    first = end = 0
    while _fills_a_batch(state, candidates, waiting, waiting.order[first:]):
        members, subset = make_members(len(candidates)), -1
        while end < len(waiting.order):
            bucket = _bucket_at(waiting, end)
            # Many moves have a bucket in common, and then it needs only one place in the batch.
            if end == first or not _are_equal(bucket, _bucket_at(waiting, end - 1)):
                if subset + 1 == BATCH:
                    break
                subset += 1
                for candidate in bucket:
                    add_member(members, state.grid.candidate_index[candidate], subset)
            subsets[end] = subset
            end += 1

        savings = most_savings(quads, members)
        for place in range(first, end):
            bucket, number = _bucket_at(waiting, place), waiting.order[place, 0]
            move, floor = waiting.owners[number], waiting.floors[number]
            bound = max(bound_by_savings(state, bucket, savings[subsets[place]], turns - 1), floor)
            totals[move] = min(totals[move] + bound - floor, IMPOSSIBLE)
            play(state, moves[move, 0])
            learn(state, bucket, turns - 1, bound, grade)
            take_back(state, moves[move, 0])
        first = end


@small_helper
def _are_equal(one: Numbers, other: Numbers) -> bool:
    same = 0
    while same < min(len(one), len(other)) and one[same] == other[same]:
        same += 1
    return same == len(one) == len(other)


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
