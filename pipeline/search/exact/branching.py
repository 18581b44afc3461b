"""Branch and bound over the guesses of a position. `bounds` defines the terms."""

import numpy as np

from wordle_pipeline.search.compiled import compiled, inlined, shared
from wordle_pipeline.search.exact.bounds import EXACT, SWEPT, cost_ceiling, learn
from wordle_pipeline.search.exact.counting import count_waste, most_buckets, sweep
from wordle_pipeline.search.exact.splitting import bound_guess, make_buckets
from wordle_pipeline.search.exact.state import State, ask, weigh
from wordle_pipeline.search.game import IMPOSSIBLE, Indices, Numbers

# A search first aims this many average guesses above a position's floor, and then ever further by
# this factor.
FIRST_STEP = 2
GROWTH = 4


@compiled
def list_moves(state: State, rows: Numbers, limit: int) -> tuple[Indices, int, int]:
    """The *moves* that might cost less than `limit`: rows of (guess, bound), least bound first.

    Also returns a bound on the cost of every other guess, and the most unsolved buckets that any
    guess leaves. A higher limit only adds moves to the end. A stop leaves all three unsound.
    """
    weight, found = weigh(state, rows), state.scratch.found
    # No guess wastes the first row.
    most = weight - state.weights[rows[0]]
    slack = min(limit - 1 - 2 * weight, most)
    count = sweep(state, rows, slack, False) if slack >= 0 else 0
    least = max(slack + 1, 0)
    for number in range(count):
        least = min(least, found[number, 1])
        found[number, 1] += 2 * weight
    branches, least = most_buckets(state, rows, least), most
    for row in rows:
        if state.stopped[0]:
            break
        waste = count_waste(state, rows, state.guess_of[row], IMPOSSIBLE)[0]
        least, bound = min(least, waste), 2 * weight + waste - state.weights[row]
        if bound < limit:
            found[count, 0], found[count, 1] = state.guess_of[row], bound
            count += 1
    branches = max(branches, most_buckets(state, rows, least) - 1)
    return _sorted_by_bound(found[:count]), limit if slack < most else IMPOSSIBLE, branches


@compiled
def try_moves(
    state: State, rows: Numbers, turns: int, moves: Indices, branches: int, floor: int, limit: int
) -> tuple[int, int]:
    """The least cost among some moves if it is below `limit`, else a bound no less than `limit`.

    Also returns how many moves it tried. It ends early at a cost of `floor`, which no move can
    beat. After a stop, the result covers only the moves tried.
    """
    buckets = make_buckets(len(rows))
    least = IMPOSSIBLE
    for tried in range(len(moves)):
        guess, by_waste = moves[tried, 0], moves[tried, 1]
        if limit <= floor or by_waste >= limit:
            return max(floor, min(least, by_waste)), tried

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
    weight = weigh(state, rows)
    ceiling = cost_ceiling(weight, len(rows), turns, state.loss)
    grade, step = SWEPT, max(FIRST_STEP * weight // len(rows), 1)
    # Most positions cost little more than their floor, and a low aim leaves few moves to list.
    while grade != EXACT and floor < limit and not state.stopped[0]:
        # But no aim rules out a move by its waste once the floor includes a loss.
        aim = limit if 0 < state.loss <= floor else min(limit, floor + step, ceiling + 1)
        moves, others, branches = list_moves(state, rows, aim)
        least = try_moves(state, rows, turns, moves, branches, floor, aim)[0]
        floor, grade = conclusion(min(least, others), aim, ceiling)
        step = min(step * GROWTH, limit)
    learn(state, rows, turns, floor, grade)
    return floor


@shared
def conclusion(cost: int, aim: int, ceiling: int) -> tuple[int, int]:
    """The bound and grade that follow from trying every move against an aim."""
    if cost > ceiling:
        return IMPOSSIBLE, EXACT
    return cost, EXACT if cost < aim else SWEPT


@compiled
def _sorted_by_bound(moves: Indices) -> Indices:
    """A stable radix sort, a byte at a time. With even weights one pass is usually all."""
    lowest, highest = IMPOSSIBLE, 0
    for number in range(len(moves)):
        lowest, highest = min(lowest, moves[number, 1]), max(highest, moves[number, 1])
    shift = 0
    while not shift or max(highest - lowest, 0) >> shift:
        places = np.zeros(min(max(highest - lowest, 0) >> shift, 255) + 2, np.int64)
        for number in range(len(moves)):
            places[((moves[number, 1] - lowest) >> shift & 255) + 1] += 1
        for byte in range(1, len(places)):
            places[byte] += places[byte - 1]
        ordered = np.empty((len(moves), 2), np.int64)
        for number in range(len(moves)):
            byte = (moves[number, 1] - lowest) >> shift & 255
            ordered[places[byte], 0], ordered[places[byte], 1] = moves[number, 0], moves[number, 1]
            places[byte] += 1
        moves, shift = ordered, shift + 8
    return moves
