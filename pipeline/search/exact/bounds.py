"""Lower bounds on the cost of a position, short of searching it.

A guess's *merit* is its number of buckets, plus one if it is a candidate. It costs each of the n
candidates one turn, and then a bucket of b costs at least 2b - 1, except that the all-green one is
free. So no guess leads to a cost below 3n - merit.

A stop cuts this work short, so a caller must discard any bound that it gets after one.
"""

from wordle_pipeline.search.compiled import helper, shared, small_helper
from wordle_pipeline.search.exact.counting import count_repeats, sweep
from wordle_pipeline.search.exact.memo import recall, remember
from wordle_pipeline.search.exact.state import State, write_key
from wordle_pipeline.search.game import IMPOSSIBLE, Numbers

# A bound's *grade* says how much work is behind it: hardly any, a sweep at least, or all it takes.
ROUGH, SWEPT, EXACT = range(3)
# Up to this many candidates, trying each as the guess is quicker than asking the memo.
FEW_ROWS = 8


@shared
def size_bound(size: int, branches: int, turns: int) -> int:
    """The cost of the best conceivable tree in which no guess leaves over `branches` buckets.

    Each node of a tree solves at most one candidate, so the first turn solves at most one, the
    second `branches`, the third the square of that, and so on.

    >>> size_bound(4, 2, 3), size_bound(4, 2, 2) == IMPOSSIBLE  # 1 + 2 + 2 + 3
    (8, True)
    """
    cost, nodes = 0, 1
    for _ in range(turns):
        cost += size
        size -= nodes
        if size <= 0:
            return cost
        nodes *= branches
    return IMPOSSIBLE


@small_helper
def known_bound(state: State, rows: Numbers, turns: int) -> tuple[int, int]:
    """A bound and its grade that take no sweep, for at least three candidates and two turns."""
    cost = 2 * len(rows) - 1
    if len(rows) <= FEW_ROWS:
        cost, grade = _candidate_bound(len(rows), _fewest_repeats(state, rows, 2), turns)
        if grade == EXACT:
            return cost, grade
    length = write_key(state, rows, turns)
    value = recall(state.memo, state.scratch.key[:length])
    return (value >> 2, value & 3) if value else (cost, ROUGH)


@helper
def swept_bound(state: State, rows: Numbers, turns: int) -> tuple[int, int]:
    """A bound and its grade from the best merit, for at least three candidates and two turns."""
    size = len(rows)
    repeats = _fewest_repeats(state, rows, size)
    cost, grade = _candidate_bound(size, repeats, turns)
    if grade != EXACT:
        # The most unsolved buckets that any guess leaves, here or below: later positions have
        # fewer candidates and no new legal guesses.
        branches = size - repeats - 1
        # With two turns left, only a guess that tells every candidate apart is of use.
        found = sweep(state, rows, size if turns == 2 else branches + 1, True)
        if found:
            branches = state.scratch.found[found - 1, 1]
        if turns == 2 and branches < size:
            cost, grade = IMPOSSIBLE, EXACT
        else:
            merit = max(branches, size - repeats + 1)
            cost = max(3 * size - merit, size_bound(size, branches, turns))
            # A guess that confuses two candidates at most achieves the bound of its merit.
            grade = EXACT if branches >= size - 1 or cost == IMPOSSIBLE else SWEPT
    learn(state, rows, turns, cost, grade)
    return cost, grade


@helper
def learn(state: State, rows: Numbers, turns: int, cost: int, grade: int) -> None:
    """Remember a bound, unless a stop may have cut short the work behind it."""
    if not state.stopped[0]:
        length = write_key(state, rows, turns)
        remember(state.memo, state.scratch.key[:length], cost << 2 | grade)


@small_helper
def _candidate_bound(size: int, repeats: int, turns: int) -> tuple[int, int]:
    """A bound and its grade, given the fewest repeats of a label under any candidate.

    Only a candidate that tells all n apart costs 2n - 1. Failing that, the cost is at least 2n,
    which a candidate achieves if it confuses just two. Candidates are legal in every mode.
    """
    if repeats == 0:
        return 2 * size - 1, EXACT
    return 2 * size, EXACT if repeats == 1 and turns > 2 else ROUGH


@small_helper
def _fewest_repeats(state: State, rows: Numbers, enough: int) -> int:
    """The fewest repeats of a label under any candidate, counting up to `enough`."""
    for row in rows:
        enough = count_repeats(state, rows, state.guess_of[row], enough)
        if not enough or state.stopped[0]:
            break
    return enough
