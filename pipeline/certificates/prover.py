"""A branch and bound that uses only the checker's rules, and notes what each bound rests on.

The solver cannot do that: most of its bounds are too clever to check cheaply. This search borrows
its ways of counting, and is told beforehand what there is to prove. `search/exact/__init__.py`
defines the solver's words.

A *claim* says that a position costs at least so much. It holds if every move costs that much, and a
move's bound comes from counting its buckets. Where counting is not enough, a *citation* points to
another claim, about one of the move's buckets or about a family within one.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordle_pipeline.search.compiled import compiled, helper, inlined, small_helper
from wordle_pipeline.search.exact.bounds import (
    EXACT,
    Buckets,
    bound_by_waste,
    candidates_in,
    cost_ceiling,
    largest_family,
    make_buckets,
    split,
)
from wordle_pipeline.search.exact.branching import FIRST_STEP, GROWTH, list_moves
from wordle_pipeline.search.exact.memo import recall, remember
from wordle_pipeline.search.exact.state import State, play, take_back, weigh, write_key
from wordle_pipeline.search.game import ABSENT, IMPOSSIBLE, Indices, Numbers

# The columns of a claim. Its citations are those from FIRST up to LAST.
BOUND, IS_EXACT, SIZE, FIRST, LAST = range(5)
# The columns of a citation: the move, a candidate of the bucket, the place in which the family
# varies or ABSENT for the whole bucket, and the claim that is cited.
GUESS, WITNESS, PLACE, CITED = range(4)
# What `Notes.used` counts.
CLAIMS, CITATIONS, PENDING = range(3)
# The passes over a move's buckets, from the cheapest. The last is repeated as often as it takes.
RECALLING, SWEEPING, SEARCHING_FAMILIES, SEARCHING = range(4)
# A bucket with fewer candidates is asked for all that a move still lacks, and not just a share.
OUTRIGHT_SIZE = 12
# The most claims that one task may make, whether or not they turn out to be of use.
ROOM = 2**21


class Notes(NamedTuple):
    """Every claim that has been made, of use or not. Claim 0 stands for none."""

    claims: Indices
    citations: NDArray[np.int32]
    pending: NDArray[np.int32]  # a stack of the citations of the claims that are being made
    used: Indices  # how much of each of those three tables is filled in


def make_notes() -> Notes:
    """Memory is taken only as it is written to. Once any table is full, the search is stopped."""
    return Notes(
        claims=np.zeros((ROOM, 5), np.int64),
        citations=np.zeros((4 * ROOM, 4), np.int32),
        pending=np.zeros((ROOM, 4), np.int32),
        used=np.array([1, 0, 0]),
    )


@compiled
def argue(
    state: State, notes: Notes, candidates: Numbers, turns: int, guess: int, limit: int
) -> int:
    """A move's cost if that is below `limit`, else a bound no less. Its citations are pending."""
    buckets, family = make_buckets(len(candidates)), np.empty_like(candidates)
    # With as many branches as candidates, the bound by size is just the checker's rule 1.
    total, count = split(state, candidates, turns, guess, len(candidates), buckets)
    # For each bucket: a citation, and how much that adds to the bound by counting.
    citations, gains = np.empty((count, 4), np.int32), np.zeros(count, np.int64)
    play(state, guess)
    step = 0
    while total < limit and not state.stopped[0] and _unsettled(buckets, count):
        stage, bucket = divmod(step, count)
        step += 1
        # The largest buckets gain most from a cheap bound, but the smallest are quickest to search.
        if stage >= SEARCHING:
            bucket = count - 1 - bucket
        if buckets.grades[bucket] == EXACT:
            continue

        # Choose the position to make a claim about, and how high to aim.
        members = candidates_in(buckets, bucket)
        place, outside_family = ABSENT, 0
        bound = buckets.bounds[bucket] + gains[bucket]
        aim = bound + limit - total
        if stage == SEARCHING_FAMILIES:
            size, place = largest_family(state, members, family)
            if not turns - 1 < size < len(members):
                continue
            outside_family = _counted_without(state, members, family[:size])
            members = family[:size]
            aim -= outside_family
        elif stage >= SEARCHING and len(members) >= OUTRIGHT_SIZE:
            # A bound takes ever more work to raise as it nears the true cost, so all take a share.
            share = len(members) / _unsettled(buckets, bucket + 1)
            aim = min(aim, bound + int((limit - total) * share) + 1)

        claim = _claim_about(state, notes, members, turns - 1, stage >= SWEEPING)
        if not claim:
            continue
        if stage >= SEARCHING_FAMILIES:
            _raise(state, notes, claim, members, turns - 1, aim)
        if notes.claims[claim, BOUND] + outside_family > bound:
            gain = min(notes.claims[claim, BOUND] + outside_family, IMPOSSIBLE) - bound
            total += gain
            gains[bucket] += gain
            citations[bucket, GUESS], citations[bucket, WITNESS] = guess, members[0]
            citations[bucket, PLACE], citations[bucket, CITED] = place, claim
        if notes.claims[claim, IS_EXACT] and place == ABSENT:
            buckets.grades[bucket] = EXACT
    take_back(state, guess)

    # Each claim costs the checker a sweep, so none is cited that the limit can do without.
    for bucket in range(count - 1, -1, -1):
        if total - gains[bucket] >= limit:
            total -= gains[bucket]
        elif gains[bucket]:
            _append(state, notes, citations[bucket : bucket + 1], notes.pending, PENDING)
    return min(total, IMPOSSIBLE)


@inlined
def _raise(
    state: State, notes: Notes, claim: int, candidates: Numbers, turns: int, limit: int
) -> None:
    """Raise a claim's bound to `limit` or more, or else to the position's cost."""
    known = notes.claims[claim]
    if known[IS_EXACT] or known[BOUND] >= limit:
        return
    weight, start = weigh(state, candidates), notes.used[PENDING]
    ceiling = cost_ceiling(weight, len(candidates), turns, state.loss)
    step = max(FIRST_STEP * weight // len(candidates), 1)
    while not known[IS_EXACT] and known[BOUND] < limit and not state.stopped[0]:
        # As in the solver, a low aim leaves few moves to list, until a game cannot be won.
        aim = min(limit, known[BOUND] + step)
        if aim > ceiling or 0 < state.loss <= known[BOUND]:
            aim = limit
        step = min(step * GROWTH, limit)
        # The citations that served a lower aim are dropped.
        notes.used[PENDING] = start
        moves, least, _ = list_moves(state, candidates, aim)
        for move in range(len(moves)):
            guess, by_waste = moves[move, 0], moves[move, 1]
            if by_waste >= min(aim, least) or state.stopped[0]:
                least = min(least, by_waste)
                break
            least = min(least, argue(state, notes, candidates, turns, guess, min(aim, least)))
        known[BOUND] = least
        known[IS_EXACT] = least < aim or least == IMPOSSIBLE

    # The pending citations become the claim's own.
    known[FIRST] = notes.used[CITATIONS]
    _append(state, notes, notes.pending[start : notes.used[PENDING]], notes.citations, CITATIONS)
    known[LAST] = notes.used[CITATIONS]
    notes.used[PENDING] = start


@helper
def _claim_about(
    state: State, notes: Notes, candidates: Numbers, turns: int, may_sweep: bool
) -> int:
    """The claim about a position. If there is none, it makes one by a sweep, or else returns 0."""
    key = state.scratch.key[: write_key(state, candidates, turns)]
    # The checker takes no claim for another number of turns, however many are to spare.
    key[1] = turns
    claim = recall(state.memo, key)
    if claim or not may_sweep or not _has_room(state, notes.claims, notes.used[CLAIMS] + 1):
        return claim
    claim = notes.used[CLAIMS]
    notes.used[CLAIMS] += 1
    remember(state.memo, key, claim)
    bound, is_exact, _ = bound_by_waste(state, candidates, turns)
    if bound > cost_ceiling(weigh(state, candidates), len(candidates), turns, state.loss):
        bound, is_exact = IMPOSSIBLE, True
    known = notes.claims[claim]
    known[BOUND], known[IS_EXACT], known[SIZE] = bound, is_exact, len(candidates)
    return int(claim)


@small_helper
def _unsettled(buckets: Buckets, count: int) -> int:
    """How many candidates the first so many buckets hold, but for those whose costs are known."""
    size = 0
    for bucket in range(count):
        if buckets.grades[bucket] != EXACT:
            size += len(candidates_in(buckets, bucket))
    return size


@small_helper
def _counted_without(state: State, candidates: Numbers, part: Numbers) -> int:
    """The bound by counting on what a part leaves of a bucket, which has two turns or more."""
    heaviest = 0
    while heaviest < len(part) and candidates[heaviest] == part[heaviest]:
        heaviest += 1
    weight = weigh(state, candidates) - weigh(state, part)
    return int(2 * weight - state.weights[candidates[heaviest]])


@helper
def _append(
    state: State, notes: Notes, citations: NDArray[np.int32], table: NDArray[np.int32], which: int
) -> None:
    """Add citations to a table of the notes, whose count is `notes.used[which]`."""
    if _has_room(state, table, notes.used[which] + len(citations)):
        for citation in range(len(citations)):
            for column in range(citations.shape[1]):
                table[notes.used[which], column] = citations[citation, column]
            notes.used[which] += 1


@small_helper
def _has_room(state: State, table: NDArray[np.integer], needed: int) -> bool:
    """If the table is too short, this also stops the search."""
    if needed > len(table):
        state.stopped[0] = True
    return needed <= len(table)
