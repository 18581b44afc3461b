"""The branch and bound: a position costs what its best move does, and a move what its buckets do.

`_position_cost` lists a position's moves and calls `try_moves`. That puts each move through eight
steps, the cheapest first, and most moves are ruled out by an early one. Only the last two steps
search, by calling `_position_cost` for the move's buckets. The plain solver is steps 1, 4, 6 and 8.
"""

import numpy as np

from wordle_pipeline.search.compiled import compiled, inlined, shared
from wordle_pipeline.search.exact.bounds import (
    EXACT,
    SWEPT,
    Buckets,
    bound_move,
    candidates_in,
    cost_ceiling,
    known_bound,
    largest_family,
    learn,
    leaves_bucket_over,
    make_buckets,
)
from wordle_pipeline.search.exact.focusing import focused, pays_to_focus
from wordle_pipeline.search.exact.primitives import sorted_pairs
from wordle_pipeline.search.exact.screening import can_screen, screen
from wordle_pipeline.search.exact.state import State, play, take_back, weigh
from wordle_pipeline.search.exact.sweeps import count_waste, most_buckets, sweep
from wordle_pipeline.search.game import ABSENT, IMPOSSIBLE, Indices, Numbers

# A search first aims this many guesses of average weight above a position's floor. Each time that
# no move is under the aim, the next step up is longer by this factor.
FIRST_STEP = 2
GROWTH = 4


@inlined
def _position_cost(state: State, candidates: Numbers, turns: int, floor: int, limit: int) -> int:
    """A position's cost if that is below `limit`, else a bound no less than `limit`.

    Most positions cost little more than their floor. So it first tries a lower limit of its own,
    the *aim*, which leaves few moves to list, and raises that until some move is under it.
    """
    weight = weigh(state, candidates)
    ceiling = cost_ceiling(weight, len(candidates), turns, state.loss)
    step = max(FIRST_STEP * weight // len(candidates), 1)
    grade = SWEPT
    while grade != EXACT and floor < limit and not state.stopped[0]:
        # A floor that includes a loss is above every bound by waste, so a low aim would not help.
        aim = limit if 0 < state.loss <= floor else min(limit, floor + step, ceiling + 1)
        moves, unlisted_bound, branches = list_moves(state, candidates, aim)
        least = try_moves(state, candidates, turns, moves, branches, floor, aim)[0]
        floor, grade = conclusion(min(least, unlisted_bound), aim, ceiling)
        step = min(step * GROWTH, limit)
    learn(state, candidates, turns, floor, grade)
    return floor


@shared
def conclusion(least: int, aim: int, ceiling: int) -> tuple[int, int]:
    """A position's bound and its grade, given the least that any move came to against an aim."""
    # [The ceiling]
    if least > ceiling:
        return IMPOSSIBLE, EXACT
    return least, EXACT if least < aim else SWEPT


@compiled
def list_moves(state: State, candidates: Numbers, limit: int) -> tuple[Indices, int, int]:
    """[Waste] The moves whose bounds are below `limit`: pairs of (guess, bound), least bound first.

    Also returns a bound on the cost of every guess that is not listed, and the position's branches.
    A higher limit only adds moves to the end. After a stop, all three results must be discarded.
    """
    weight, found = weigh(state, candidates), state.scratch.found
    # The heaviest candidate is the heaviest of its bucket too, so no guess can waste it.
    greatest_waste = weight - state.weights[candidates[0]]
    allowed_waste = min(limit - 1 - 2 * weight, greatest_waste)

    # First come the guesses that are not candidates.
    count = sweep(state, candidates, allowed_waste, False) if allowed_waste >= 0 else 0
    least_waste = max(allowed_waste + 1, 0)
    for number in range(count):
        least_waste = min(least_waste, found[number, 1])
        found[number, 1] += 2 * weight
    branches = most_buckets(state, candidates, least_waste)

    # A candidate wins one game at once, which lowers its bound and leaves one bucket fewer.
    least_waste = greatest_waste
    for candidate in candidates:
        if state.stopped[0]:
            break
        guess = state.guess_of[candidate]
        waste = count_waste(state, candidates, guess, IMPOSSIBLE)[0]
        least_waste = min(least_waste, waste)
        bound = 2 * weight + waste - state.weights[candidate]
        if bound < limit:
            found[count, 0], found[count, 1] = guess, bound
            count += 1
    branches = max(branches, most_buckets(state, candidates, least_waste) - 1)

    unlisted_bound = limit if allowed_waste < greatest_waste else IMPOSSIBLE
    return sorted_pairs(found[:count]), unlisted_bound, branches


@compiled
def try_moves(
    state: State,
    candidates: Numbers,
    turns: int,
    moves: Indices,
    branches: int,
    floor: int,
    limit: int,
) -> tuple[int, int, int]:
    """The least cost among some moves if it is below `limit`, else a bound no less than `limit`.

    Also returns a guess that has that cost, or ABSENT for a bound, and how many moves it tried. It
    ends early at a cost of `floor`, which no move can beat. After a stop, the result covers only
    the moves tried.
    """
    least, best = IMPOSSIBLE, ABSENT
    buckets = make_buckets(len(candidates))
    # Here step 5 rules out most moves, too quickly for steps 2 and 3 to repay their cost.
    must_win_in_three = turns == 3 and not state.loss
    focus_at = len(moves) if must_win_in_three else state.tuning.moves_before_focus
    bounds = moves[:, 1].copy()

    for tried in range(len(moves)):
        guess, by_waste = moves[tried, 0], moves[tried, 1]

        # Step 1 [Waste]. The moves are in the order of this bound, so it rules out all the rest.
        if limit <= floor or by_waste >= limit:
            return max(floor, min(least, by_waste)), best, tried

        # Step 2 [Dominance in normal mode] [Dominance in hard mode]. If much work is left after the
        # first few moves, do it on a grid of just these candidates and the guesses that matter.
        if tried == focus_at and pays_to_focus(state, candidates, _below(moves, limit) - tried):
            narrow = focused(state, candidates, np.empty(0, np.int64))
            rest = try_moves(narrow, candidates, turns, moves[tried:], branches, floor, limit)
            rest_least, rest_best, rest_tried = rest
            if rest_best != ABSENT:
                best = rest_best
            return min(least, rest_least), best, tried + rest_tried

        # Step 3 [Savings]. On such a grid, bound the large buckets of all the rest, in batches.
        if tried == focus_at and can_screen(state, candidates, turns):
            screened = screen(state, candidates, turns, moves[tried:], branches, limit)
            for later in range(tried, len(moves)):
                bounds[later] = screened[later - tried]
        if bounds[tried] >= limit:
            least = min(least, bounds[tried])
            continue

        # Step 4 [Dominance in normal mode]. Skip a guess that step 2 has dropped for a rival.
        if state.grid.guess_index[guess] == ABSENT:
            continue

        # Step 5 [Size]. The last two turns can win one candidate of a bucket, and `branches` more.
        if must_win_in_three and leaves_bucket_over(state, candidates, guess, branches + 1):
            continue

        # Step 6 [Buckets add up]. Split the candidates, and bound each bucket without a search.
        play(state, guess)
        total, count = bound_move(state, candidates, turns, guess, branches, limit, buckets)

        # Steps 7 and 8 search the buckets.
        if total < limit:
            total = _search_buckets(state, buckets, count, turns - 1, total, limit)
        take_back(state, guess)

        if state.stopped[0]:
            return least, best, tried
        if total < limit:
            limit, best = total, guess
        least = min(least, total)
    return least, best, len(moves)


@inlined
def _search_buckets(
    state: State, buckets: Buckets, count: int, turns: int, total: int, limit: int
) -> int:
    """Raise the buckets' bounds until the move's `total` is exact or reaches `limit`. Return it."""
    # Step 7 [Parts]. A bucket costs at least what its largest family does, and a guess for each of
    # its other candidates. A family that has a turn for each word is no obstacle, and is skipped.
    room = np.empty_like(buckets.candidates)
    for bucket in range(count):
        if total >= limit or state.stopped[0]:
            break
        if buckets.grades[bucket] == EXACT:
            continue
        members = candidates_in(buckets, bucket)
        size = largest_family(state, members, room)[0]
        if not turns < size < len(members):
            continue
        family = room[:size]
        outside_family = weigh(state, members) - weigh(state, family)
        others = total - buckets.bounds[bucket]
        cost, grade = known_bound(state, family, turns)
        if grade != EXACT:
            cost = _position_cost(state, family, turns, cost, limit - others - outside_family)
        buckets.bounds[bucket] = max(buckets.bounds[bucket], min(cost + outside_family, IMPOSSIBLE))
        total = others + buckets.bounds[bucket]

    # Step 8 [Buckets add up]. Each bucket's bound gives way to its true cost. The small buckets go
    # first, as they are the quickest to solve.
    for bucket in range(count - 1, -1, -1):
        if total >= limit or state.stopped[0]:
            break
        if buckets.grades[bucket] == EXACT:
            continue
        bound = buckets.bounds[bucket]
        others = total - bound
        cost = _position_cost(state, candidates_in(buckets, bucket), turns, bound, limit - others)
        total = others + max(bound, min(cost, IMPOSSIBLE))
    return total


@shared
def _below(moves: Indices, limit: int) -> int:
    """How many of the moves have a bound below the limit."""
    count = 0
    while count < len(moves) and moves[count, 1] < limit:
        count += 1
    return count
