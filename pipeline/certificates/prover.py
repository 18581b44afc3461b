"""A branch and bound that uses only the checker's rules, and notes what each bound rests on.

The solver cannot do that: most of its bounds are too clever to check cheaply. This search borrows
its ways of counting, and is told beforehand what there is to prove.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordle_pipeline.search.compiled import compiled, helper, inlined, small_helper
from wordle_pipeline.search.exact.bounds import EXACT, bound_by_waste, cost_ceiling
from wordle_pipeline.search.exact.branching import FIRST_STEP, GROWTH, list_moves
from wordle_pipeline.search.exact.families import largest_family
from wordle_pipeline.search.exact.memo import recall, remember
from wordle_pipeline.search.exact.splitting import Buckets, make_buckets, rows_of, split
from wordle_pipeline.search.exact.state import State, ask, weigh, write_key
from wordle_pipeline.search.game import ABSENT, IMPOSSIBLE, Indices, Numbers

# The columns of a claim. Its citations are the rows from FIRST up to LAST.
BOUND, IS_EXACT, SIZE, FIRST, LAST = range(5)
# The columns of a citation, which the checker's `Argument` explains.
GUESS, WITNESS, PLACE, CITED = range(4)
# What `Notes.used` counts.
CLAIMS, CITATIONS, PENDING = range(3)
# A bucket with fewer candidates is asked for all that a move still lacks, and not just a share.
OUTRIGHT_ROWS = 12
# The most claims that one task may make, whether or not they turn out to be of use.
ROOM = 2**21


class Notes(NamedTuple):
    """Every claim that has been made, of use or not. Claim 0 stands for none."""

    claims: Indices
    citations: NDArray[np.int32]
    pending: NDArray[np.int32]  # a stack of the citations of the claims that are being made
    used: Indices


def make_notes() -> Notes:
    """Memory is taken only as it is written to. Once any table is full, the search is stopped."""
    citations, pending = np.zeros((4 * ROOM, 4), np.int32), np.zeros((ROOM, 4), np.int32)
    return Notes(np.zeros((ROOM, 5), np.int64), citations, pending, np.array([1, 0, 0]))


@compiled
def argue(state: State, notes: Notes, rows: Numbers, turns: int, guess: int, limit: int) -> int:
    """A guess's cost if that is below `limit`, else a bound no less. Its citations are pending."""
    buckets, family = make_buckets(len(rows)), np.empty_like(rows)
    # With as many branches as rows, the bounds from sizes are just those of rule 1.
    total, count = split(state, rows, turns, guess, len(rows), buckets)
    # For each bucket: a citation, and how much that adds to the bound by counting.
    citations, gains = np.empty((count, 4), np.int32), np.zeros(count, np.int64)
    ask(state, guess, 1)
    # Three passes, from the largest bucket down, take the claims that are made already, then those
    # that take one sweep, and then the families. Further passes go up, and search.
    step = 0
    while total < limit and not state.stopped[0] and _open_rows(buckets, count):
        stage, bucket = divmod(step, count)
        step, bucket = step + 1, bucket if stage < 3 else count - 1 - bucket
        if buckets.grades[bucket] == EXACT:
            continue
        members, place, rest = rows_of(buckets, bucket), ABSENT, 0
        bound = buckets.bounds[bucket] + gains[bucket]
        aim = bound + limit - total
        if stage == 2:
            size, place = largest_family(state, members, family)
            if not turns - 1 < size < len(members):
                continue
            rest = _counted_without(state, members, family[:size])
            members, aim = family[:size], aim - rest
        elif stage > 2 and len(members) >= OUTRIGHT_ROWS:
            # A bound gets ever dearer to raise as it nears the true cost, so all take a share.
            others = _open_rows(buckets, bucket + 1)
            aim = min(aim, bound + int((limit - total) * (len(members) / others)) + 1)

        claim = _claim_about(state, notes, members, turns - 1, stage > 0)
        if claim and stage >= 2:
            _raise(state, notes, claim, members, turns - 1, aim)
        if claim and notes.claims[claim, BOUND] + rest > bound:
            gain = min(notes.claims[claim, BOUND] + rest, IMPOSSIBLE) - bound
            total, gains[bucket] = total + gain, gains[bucket] + gain
            citations[bucket, GUESS], citations[bucket, WITNESS] = guess, members[0]
            citations[bucket, PLACE], citations[bucket, CITED] = place, claim
        if claim and notes.claims[claim, IS_EXACT] and place == ABSENT:
            buckets.grades[bucket] = EXACT
    ask(state, guess, -1)

    # Each claim costs the checker a sweep, so none is cited that the limit can do without.
    for bucket in range(count - 1, -1, -1):
        if total - gains[bucket] >= limit:
            total -= gains[bucket]
        elif gains[bucket]:
            _copy(state, notes, citations[bucket : bucket + 1], notes.pending, PENDING)
    return min(total, IMPOSSIBLE)


@inlined
def _raise(state: State, notes: Notes, claim: int, rows: Numbers, turns: int, limit: int) -> None:
    """Raise a claim's bound to `limit` or more, or else to the position's cost."""
    weight, known, start = weigh(state, rows), notes.claims[claim], notes.used[PENDING]
    ceiling = cost_ceiling(weight, len(rows), turns, state.loss)
    step = max(FIRST_STEP * weight // len(rows), 1)
    if known[IS_EXACT] or known[BOUND] >= limit:
        return
    while not known[IS_EXACT] and known[BOUND] < limit and not state.stopped[0]:
        # As in the solver, a low aim leaves few moves to list, until a game cannot be won.
        aim = min(limit, known[BOUND] + step)
        if aim > ceiling or 0 < state.loss <= known[BOUND]:
            aim = limit
        notes.used[PENDING], step = start, min(step * GROWTH, limit)
        moves, least, _ = list_moves(state, rows, aim)
        for move in range(len(moves)):
            if moves[move, 1] >= min(aim, least) or state.stopped[0]:
                least = min(least, moves[move, 1])
                break
            least = min(least, argue(state, notes, rows, turns, moves[move, 0], min(aim, least)))
        known[BOUND], known[IS_EXACT] = least, least < aim or least == IMPOSSIBLE
    known[FIRST] = notes.used[CITATIONS]
    _copy(state, notes, notes.pending[start : notes.used[PENDING]], notes.citations, CITATIONS)
    known[LAST], notes.used[PENDING] = notes.used[CITATIONS], start


@helper
def _claim_about(state: State, notes: Notes, rows: Numbers, turns: int, may_sweep: bool) -> int:
    """The claim about a position. If there is none, it makes one by counting, or returns 0."""
    key = state.scratch.key[: write_key(state, rows, turns)]
    # The checker takes no claim for another number of turns, however many are to spare.
    key[1] = turns
    claim = recall(state.memo, key)
    if claim or not may_sweep or not _has_room(state, notes.claims, notes.used[CLAIMS] + 1):
        return claim
    claim = notes.used[CLAIMS]
    notes.used[CLAIMS] += 1
    remember(state.memo, key, claim)
    bound, is_exact, _ = bound_by_waste(state, rows, turns)
    if bound > cost_ceiling(weigh(state, rows), len(rows), turns, state.loss):
        bound, is_exact = IMPOSSIBLE, True
    known = notes.claims[claim]
    known[BOUND], known[IS_EXACT], known[SIZE] = bound, is_exact, len(rows)
    return int(claim)


@small_helper
def _open_rows(buckets: Buckets, count: int) -> int:
    """How many candidates the first so many buckets hold, but for those whose costs are known."""
    rows = 0
    for bucket in range(count):
        rows += len(rows_of(buckets, bucket)) * (buckets.grades[bucket] != EXACT)
    return rows


@small_helper
def _counted_without(state: State, rows: Numbers, part: Numbers) -> int:
    """The bound by counting on the rest of a bucket, which has two turns or more."""
    first = 0
    while first < len(part) and rows[first] == part[first]:
        first += 1
    return int(2 * (weigh(state, rows) - weigh(state, part)) - state.weights[rows[first]])


@helper
def _copy(
    state: State, notes: Notes, citations: NDArray[np.int32], table: NDArray[np.int32], which: int
) -> None:
    if _has_room(state, table, notes.used[which] + len(citations)):
        for citation in range(len(citations)):
            for column in range(citations.shape[1]):
                table[notes.used[which], column] = citations[citation, column]
            notes.used[which] += 1


@small_helper
def _has_room(state: State, table: NDArray[np.integer], rows: int) -> bool:
    if rows > len(table):
        state.stopped[0] = True
    return rows <= len(table)
