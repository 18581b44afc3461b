"""Branch and bound over the guesses of a position. `bounds` defines the terms."""

import numpy as np

from wordle_pipeline.search.compiled import compiled, inlined, shared
from wordle_pipeline.search.exact.batches import MOST_ROWS, make_quads
from wordle_pipeline.search.exact.bounds import EXACT, SWEPT, cost_ceiling, known_bound, learn
from wordle_pipeline.search.exact.counting import count_waste, most_buckets, sweep
from wordle_pipeline.search.exact.families import largest_family
from wordle_pipeline.search.exact.focusing import focused, is_focused, pays_to_focus
from wordle_pipeline.search.exact.screening import FINISHED, screen
from wordle_pipeline.search.exact.sorting import sorted_pairs
from wordle_pipeline.search.exact.splitting import bound_guess, make_buckets, overflows, rows_of
from wordle_pipeline.search.exact.state import State, ask, weigh
from wordle_pipeline.search.game import ABSENT, IMPOSSIBLE, Indices, Numbers

# A search first aims this many average guesses above a position's floor, and then ever further by
# this factor.
FIRST_STEP = 2
GROWTH = 4


@compiled
def list_moves(state: State, rows: Numbers, limit: int) -> tuple[Indices, int, int]:
    """The *moves* that might cost less than `limit`: rows of (guess, bound), least bound first.

    Also returns a bound on the cost of every other guess, and the position's branches. A higher
    limit only adds moves to the end. A stop leaves all three unsound.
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
    return sorted_pairs(found[:count]), limit if slack < most else IMPOSSIBLE, branches


@compiled
def try_moves(
    state: State, rows: Numbers, turns: int, moves: Indices, branches: int, floor: int, limit: int
) -> tuple[int, int, int]:
    """The least cost among some moves if it is below `limit`, else a bound no less than `limit`.

    Also returns a guess that has that cost, or ABSENT for a bound, and how many moves it tried. It
    ends early at a cost of `floor`, which no move can beat. After a stop, the result covers only
    the moves tried.
    """
    buckets, family = make_buckets(len(rows)), np.empty_like(rows)
    least, best = IMPOSSIBLE, ABSENT
    # Two turns win at most one candidate and `branches` more. So with three, most moves fall at the
    # size of their largest bucket, too quickly for a grid of their own to pay.
    is_tight = turns == 3 and not state.loss
    probes = len(moves) if is_tight else state.tuning.probes
    # With fewer turns, a bucket's sweep looks only for a perfect split, which is quick.
    screening = is_focused(state, rows) and turns > 3 and len(rows) <= MOST_ROWS
    if screening:
        quads, screened = make_quads(state, rows), np.zeros((len(moves), 2), np.int64)
    for tried in range(len(moves)):
        guess, by_waste = moves[tried, 0], moves[tried, 1]
        if limit <= floor or by_waste >= limit:
            return max(floor, min(least, by_waste)), best, tried
        # A focused grid has no line for a dominated move. Its rival is among the moves.
        if state.grid.line_of[guess] == ABSENT:
            continue
        if tried == probes and pays_to_focus(state, rows, _open(moves, limit) - tried):
            narrow = focused(state, rows, moves[0, :0])
            found = try_moves(narrow, rows, turns, moves[tried:], branches, floor, limit)
            return min(least, found[0]), best if found[1] == ABSENT else found[1], tried + found[2]
        if screening:
            while screened[tried, 0] < limit and screened[tried, 1] != FINISHED:
                screen(state, quads, rows, turns, moves[tried:], screened[tried:], branches, limit)
                if state.stopped[0]:
                    return least, best, tried
            if screened[tried, 0] >= limit:
                least = min(least, screened[tried, 0])
                continue

        if is_tight and overflows(state, rows, guess, branches + 1):
            continue
        ask(state, guess, 1)
        total, count = bound_guess(state, rows, turns, guess, branches, limit, buckets)
        # Each bucket's bound gives way to its true cost, until the total reaches the limit. Small
        # buckets go first: they are the quickest to solve. Before any of that, come their families.
        for step in range(2 * count):
            bucket, is_family = step if step < count else 2 * count - 1 - step, step < count
            if total >= limit or state.stopped[0]:
                break
            if buckets.grades[bucket] == EXACT:
                continue
            members, bound = rows_of(buckets, bucket), buckets.bounds[bucket]
            others, part, rest = total - bound, bound, 0
            if is_family:
                size = largest_family(state, members, family)[0]
                if not turns - 1 < size < len(members):
                    continue
                rest = weigh(state, members) - weigh(state, family[:size])
                members = family[:size]
                part, grade = known_bound(state, members, turns - 1)
            if not is_family or grade != EXACT:
                part = _least_cost(state, members, turns - 1, part, limit - others - rest)
            buckets.bounds[bucket] = max(bound, min(part + rest, IMPOSSIBLE))
            total = others + buckets.bounds[bucket]
        ask(state, guess, -1)

        if state.stopped[0]:
            return least, best, tried
        if total < limit:
            limit, best = total, guess
        least = min(least, total)
    return least, best, len(moves)


@shared
def _open(moves: Indices, limit: int) -> int:
    count = 0
    while count < len(moves) and moves[count, 1] < limit:
        count += 1
    return count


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
