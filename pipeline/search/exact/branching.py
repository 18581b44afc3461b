"""Branch and bound over the guesses of a position. `bounds` defines the terms."""

import numpy as np

from wordle_pipeline.search.compiled import compiled, inlined, shared, small_helper
from wordle_pipeline.search.exact.bounds import EXACT, SWEPT, learn
from wordle_pipeline.search.exact.counting import count_repeats, sweep
from wordle_pipeline.search.exact.splitting import bound_guess, make_buckets
from wordle_pipeline.search.exact.state import State, ask
from wordle_pipeline.search.game import IMPOSSIBLE, Numbers

# A guess of less merit spends a turn without telling any candidates apart.
_SLIGHTEST_MERIT = 2
# A search first aims this far above a position's floor, and then ever further by this factor.
FIRST_STEP = 2
GROWTH = 4


@compiled
def list_moves(state: State, rows: Numbers, limit: int) -> tuple[Numbers, int, int]:
    """The *moves* that might cost less than `limit`: rows of (guess, merit), most merit first.

    Also returns a bound on the cost of every other guess, and the most unsolved buckets that any
    guess leaves. A higher limit only adds moves to the end. A stop leaves all three unsound.
    """
    size, found = len(rows), state.scratch.found
    needed = max(_SLIGHTEST_MERIT, 3 * size - limit + 1)
    count = sweep(state, rows, needed, False)
    branches = needed - 1
    for number in range(count):
        branches = max(branches, found[number, 1])
    for row in rows:
        if state.stopped[0]:
            break
        buckets = size - count_repeats(state, rows, state.guess_of[row], size)
        branches = max(branches, buckets - 1)
        if buckets + 1 >= needed:
            found[count, 0], found[count, 1] = state.guess_of[row], buckets + 1
            count += 1
    moves = np.empty((count, 2), np.uint32)
    _sort_by_merit(found[:count], np.zeros(branches + 4, np.uint32), moves)
    return moves, 3 * size - needed + 1 if needed > _SLIGHTEST_MERIT else IMPOSSIBLE, branches


@compiled
def try_moves(
    state: State, rows: Numbers, turns: int, moves: Numbers, branches: int, floor: int, limit: int
) -> tuple[int, int]:
    """The least cost among some moves if it is below `limit`, else a bound no less than `limit`.

    Also returns how many moves it tried. It ends early at a cost of `floor`, which no move can
    beat. After a stop, the result covers only the moves tried.
    """
    buckets = make_buckets(len(rows))
    least = IMPOSSIBLE
    for tried in range(len(moves)):
        guess, by_merit = int(np.int64(moves[tried, 0])), 3 * len(rows) - moves[tried, 1]
        if limit <= floor or by_merit >= limit:
            return max(floor, min(least, by_merit)), tried

        ask(state, guess, 1)
        total, count = bound_guess(state, rows, turns, guess, branches, limit, buckets)
        # Each bucket's bound gives way to its true cost, until the total reaches the limit. Small
        # buckets go first: they are the quickest to solve, or to show impossible.
        for bucket in range(count - 1, -1, -1):
            if total >= limit or state.stopped[0]:
                break
            if buckets.grades[bucket] != EXACT:
                members = buckets.rows[buckets.edges[bucket] : buckets.edges[bucket + 1]]
                bound = buckets.bounds[bucket]
                others = total - bound
                total = others + _least_cost(state, members, turns - 1, bound, limit - others)
        ask(state, guess, -1)

        if state.stopped[0]:
            return least, tried
        least, limit = min(least, total), min(limit, total)
    return least, len(moves)


@inlined
def _least_cost(state: State, rows: Numbers, turns: int, floor: int, limit: int) -> int:
    """A position's cost if that is below `limit`, else a bound no less than `limit`."""
    ceiling = cost_ceiling(len(rows), turns)
    grade, step = SWEPT, FIRST_STEP
    # Most positions cost little more than their floor, and a low aim leaves few moves to list.
    while grade != EXACT and floor < limit and not state.stopped[0]:
        aim = min(limit, floor + step, ceiling + 1)
        moves, others, branches = list_moves(state, rows, aim)
        least = try_moves(state, rows, turns, moves, branches, floor, aim)[0]
        floor, grade = conclusion(min(least, others), aim, ceiling)
        step *= GROWTH
    learn(state, rows, turns, floor, grade)
    return floor


@shared
def cost_ceiling(size: int, turns: int) -> int:
    """No tree that fits costs more than every candidate using every turn."""
    return size * min(turns, size)


@shared
def conclusion(cost: int, aim: int, ceiling: int) -> tuple[int, int]:
    """The bound and grade that follow from trying every move against an aim."""
    if cost > ceiling:
        return IMPOSSIBLE, EXACT
    return cost, EXACT if cost < aim else SWEPT


@small_helper
def _sort_by_merit(moves: Numbers, places: Numbers, ordered: Numbers) -> None:
    """A stable counting sort. `places` is zeros, two more than the greatest merit."""
    top = len(places) - 2
    for number in range(len(moves)):
        places[top - moves[number, 1] + 1] += 1
    for rank in range(top):
        places[rank + 1] += places[rank]
    for number in range(len(moves)):
        rank = top - moves[number, 1]
        ordered[places[rank], 0], ordered[places[rank], 1] = moves[number, 0], moves[number, 1]
        places[rank] += 1
