"""Branch and bound over the guesses of a position. `bounds` defines the terms."""

from wordle_pipeline.search.bounds import (
    UNPROVEN,
    bucket_bounds,
    candidate_bound,
    merit_bound,
    merits_of,
    most_branches,
)
from wordle_pipeline.search.compiled import compiled, inlined
from wordle_pipeline.search.game import IMPOSSIBLE, Indices, Mask
from wordle_pipeline.search.grid import Counts, Grid, descending, legal_in, split
from wordle_pipeline.search.memo import Memo, key_of, remember

# A guess of less merit is illegal, or else spends a turn without telling any candidates apart.
_SLIGHTEST_MERIT = 2


@compiled
def best_column(grid: Grid, memo: Memo, rows: Indices, legal: Mask, turns: int) -> int:
    """An optimal guess, or UNPROVEN if the position is impossible or the search is stopped.

    The search takes any optimal guess, since proving a tie costs more than ruling out a gain.
    Only here, for the positions that the tree will really reach, is the preferred one found.
    """
    column = candidate_bound(grid, rows, turns)[1]
    if column != UNPROVEN:
        return column
    # No tree that fits costs more than every candidate using every turn.
    ceiling = len(rows) * turns
    cost = least_cost(grid, memo, rows, legal, turns, ceiling + 1)
    if cost > ceiling:
        return UNPROVEN

    merits = merits_of(grid, rows, legal)
    branches = most_branches(grid, rows, merits)
    for column in _by_preference(grid, rows, merits, _merit_needed(len(rows), cost + 1)):
        if grid.stopped[0]:
            break
        if _cost_with(grid, memo, rows, legal, turns, column, branches, cost + 1) == cost:
            return int(column)
    return UNPROVEN


@compiled
def least_cost(grid: Grid, memo: Memo, rows: Indices, legal: Mask, turns: int, limit: int) -> int:
    """A position's cost if that is below `limit`, else a lower bound no less than `limit`."""
    floor, column = merit_bound(grid, memo, rows, legal, turns)
    if floor >= limit or column != UNPROVEN:
        return floor

    size = len(rows)
    merits = merits_of(grid, rows, legal)
    branches = most_branches(grid, rows, merits)
    needed = _merit_needed(size, limit)
    # The least bound over the guesses so far, starting with those that have too little merit.
    least = 3 * size - (needed - 1) if needed > _SLIGHTEST_MERIT else IMPOSSIBLE
    best = UNPROVEN
    # Guesses of most merit tend to cost least, so trying them first lowers the limit soonest.
    for column in descending(merits, needed):
        if limit == floor or merits[column] < _merit_needed(size, limit) or grid.stopped[0]:
            break
        cost = _cost_with(grid, memo, rows, legal, turns, column, branches, limit)
        least = min(least, cost)
        if cost < limit:
            limit, best = cost, column
    if not grid.stopped[0]:
        remember(memo, key_of(memo, rows, legal, turns), least, best)
    return least


@inlined
def _cost_with(
    grid: Grid,
    memo: Memo,
    rows: Indices,
    legal: Mask,
    turns: int,
    column: int,
    branches: int,
    limit: int,
) -> int:
    """Like `least_cost`, but with the first guess fixed.

    The total starts as a sum of lower bounds. Each is replaced in turn by its bucket's true cost,
    and the guess is abandoned as soon as the total reaches the limit.
    """
    grouped, edges = split(grid, rows, column)
    total, bounds = bucket_bounds(
        grid, memo, grouped, edges, legal, turns - 1, column, branches, limit - len(rows)
    )
    total += len(rows)
    for number in range(len(bounds)):
        bucket = grouped[edges[number] : edges[number + 1]]
        # Buckets shrink from here on, and the bound for one or two candidates is exact.
        if total >= limit or len(bucket) <= 2:
            break
        others = total - bounds[number]
        narrowed = legal_in(grid, legal, column, bucket)
        total = others + least_cost(grid, memo, bucket, narrowed, turns - 1, limit - others)
    return total


@compiled
def _merit_needed(size: int, limit: int) -> int:
    """The least merit with which a guess could cost less than `limit`."""
    return max(_SLIGHTEST_MERIT, 3 * size - limit + 1)


@compiled
def _by_preference(grid: Grid, rows: Indices, merits: Counts, needed: int) -> Indices:
    """The columns that have enough merit: candidates, then the rest, each in word order."""
    priorities = merits.copy()
    for column in range(len(merits)):
        priorities[column] = merits[column] >= needed
    for row in rows:
        priorities[grid.column_of[row]] *= 2
    return descending(priorities, 1)
