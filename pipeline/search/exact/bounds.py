"""Lower bounds on the cost of a position, short of searching it. `counting` defines waste.

Say that the candidates weigh W. A guess wins at once only if it is the solution, and the next wins
at most one candidate of each bucket, at best the heaviest. The others take a third guess at least.
So no guess leads to a cost below 2W, plus its waste, less its own weight if it is a candidate.

A position's *branches* are the most buckets that any guess makes, less one if that guess is a
candidate or has a candidate for its rival. Fewer candidates and guesses make no more buckets, so
the figure serves every later position too. A guess with such a rival can leave one bucket more than
that, but only by splitting just as its rival does, which leaves the rival alone in a bucket. Count
the rival as won by that guess: this only lowers the cost, and leaves no more than the branches.

A stop cuts this work short, so a caller must discard any bound that it gets after one.
"""

from wordle_pipeline.search.compiled import helper, shared, small_helper
from wordle_pipeline.search.exact.counting import count_waste, most_buckets, sweep
from wordle_pipeline.search.exact.memo import recall, remember
from wordle_pipeline.search.exact.state import State, weigh, write_key
from wordle_pipeline.search.game import IMPOSSIBLE, Numbers

# A bound's *grade* says how much work is behind it: hardly any, a share of a batch, a sweep at
# least, or all it takes.
ROUGH, SCREENED, SWEPT, EXACT = range(4)
# Up to this many candidates, trying each as the guess is quicker than asking the memo.
FEW_ROWS = 8


@small_helper
def size_bound(state: State, rows: Numbers, branches: int, turns: int) -> int:
    """The cost of the best conceivable tree in which no guess leaves over `branches` buckets.

    Each node of a tree solves at most one candidate, so the first turn solves at most one, the
    second `branches`, the third the square of that, and so on. The heaviest take the first places,
    and any that are left are lost. With one turn or none, that is the true cost.
    """
    cost, unsolved, placed, nodes = 0, weigh(state, rows), 0, 1
    for _ in range(turns):
        cost += unsolved
        if placed + nodes >= len(rows):
            return cost
        unsolved -= weigh(state, rows[placed : placed + nodes])
        placed += nodes
        nodes *= branches
    return cost + unsolved * (1 + state.loss) if state.loss else IMPOSSIBLE


@shared
def cost_ceiling(weight: int, size: int, turns: int, loss: int) -> int:
    """No tree that wins every game costs more than every candidate using every turn."""
    return IMPOSSIBLE - 1 if loss else weight * min(turns, size)


@small_helper
def known_bound(state: State, rows: Numbers, turns: int) -> tuple[int, int]:
    """A bound and its grade that take no sweep, for at least three candidates and two turns."""
    twice, heaviest = 2 * weigh(state, rows), state.weights[rows[0]]
    cost = twice - heaviest
    if len(rows) <= FEW_ROWS:
        # Only a candidate can cost less than 2W, and only one that wastes less than it weighs.
        excess, is_achieved, _ = _best_candidate(state, rows, turns, heaviest + 1)
        cost = twice + min(excess, 0)
        if is_achieved and excess <= 0:
            return cost, EXACT
    length = write_key(state, rows, turns)
    value = recall(state.memo, state.scratch.key[:length])
    return (value >> 2, value & 3) if value else (cost, ROUGH)


@helper
def swept_bound(state: State, rows: Numbers, turns: int) -> tuple[int, int]:
    """A bound and its grade from a sweep, for at least three candidates and two turns."""
    cost, is_achieved, branches = bound_by_waste(state, rows, turns)
    grade = EXACT
    if not is_achieved:
        cost, grade = max(cost, size_bound(state, rows, branches, turns)), SWEPT
        if cost > cost_ceiling(weigh(state, rows), len(rows), turns, state.loss):
            cost, grade = IMPOSSIBLE, EXACT
    learn(state, rows, turns, cost, grade)
    return cost, grade


@small_helper
def bound_by_waste(state: State, rows: Numbers, turns: int) -> tuple[int, bool, int]:
    """The least of the guesses' bounds, whether one achieves it, and the position's branches."""
    weight = weigh(state, rows)
    excess, is_achieved, waste = _best_candidate(state, rows, turns, weight + 1)
    branches = len(rows)
    if excess > 0:
        branches = most_buckets(state, rows, waste) - 1
        # With two turns left and no loss allowed, a guess that wastes anything is of no use.
        slack = waste if turns > 2 or state.loss else 0
        found = sweep(state, rows, slack, True)
        waste = state.scratch.found[found - 1, 1] if found else slack + 1
        branches = max(branches, most_buckets(state, rows, waste))
        other = waste * _price_of_waste(state, rows, turns)
        if other < excess or (other == excess and not is_achieved):
            excess, is_achieved = other, False
            if found:
                repeats = count_waste(state, rows, state.scratch.found[found - 1, 0], IMPOSSIBLE)[1]
                is_achieved = _achieves_bound(state, repeats, turns)
    return 2 * weight + excess, is_achieved, branches


@helper
def learn(state: State, rows: Numbers, turns: int, cost: int, grade: int) -> None:
    """Remember a bound, unless a stop may have cut short the work behind it."""
    if not state.stopped[0]:
        length = write_key(state, rows, turns)
        remember(state.memo, state.scratch.key[:length], cost << 2 | grade)


@small_helper
def _best_candidate(state: State, rows: Numbers, turns: int, enough: int) -> tuple[int, bool, int]:
    """The least excess over 2W that any candidate's bound has, and whether that one achieves it.

    Also returns the least waste, counting up to `enough`. Candidates are legal in every mode. A
    later one is lighter, so it can do better than the earlier ones only by wasting less.
    """
    price = _price_of_waste(state, rows, turns)
    excess, is_achieved = enough * price - state.weights[rows[0]], False
    for row in rows:
        waste, repeats = count_waste(state, rows, state.guess_of[row], enough)
        if waste < enough:
            enough = waste
            if waste * price - state.weights[row] < excess:
                excess = waste * price - state.weights[row]
                is_achieved = _achieves_bound(state, repeats, turns)
        if not enough or state.stopped[0]:
            break
    return excess, is_achieved, enough


@small_helper
def _price_of_waste(state: State, rows: Numbers, turns: int) -> int:
    """It costs a third guess. With two turns left it is also lost.

    Where no loss is allowed, any price that takes the cost past 2W will do, as that is the ceiling.
    """
    if turns > 2:
        return 1
    return 1 + (state.loss if state.loss else int(state.weights[rows[0]]))


@small_helper
def _achieves_bound(state: State, repeats: int, turns: int) -> bool:
    """Whether a guess's cost is just its bound, given how many rows it wastes.

    A lone wasted row is won by the third guess, if there is one. With two turns left, all are lost.
    """
    return repeats <= (turns > 2) or (turns == 2 and state.loss > 0)
