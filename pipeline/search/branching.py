"""Branch and bound over the guesses of one position."""

import numpy as np

from wordle_pipeline.search.bounds import (
    IMPOSSIBLE,
    UNPROVEN,
    merit_bound,
    merits_of,
    most_branches,
    size_bound,
)
from wordle_pipeline.search.compiled import compiled
from wordle_pipeline.search.game import Indices, Mask
from wordle_pipeline.search.memo import Memo, key_of, remember
from wordle_pipeline.search.rules import still_legal
from wordle_pipeline.search.table import Table, descending, split


@compiled
def solve(
    table: Table, memo: Memo, rows: Indices, legal: Mask, turns: int, limit: int, break_ties: bool
) -> tuple[int, int]:
    """A position's cost and best column if the cost is below `limit`."""
    size = len(rows)
    floor, best = merit_bound(table, memo, rows, legal, turns)
    if floor >= limit or (best != UNPROVEN and (not break_ties or floor == 2 * size - 1)):
        return floor, best
    if best != UNPROVEN:
        limit = floor

    merits = merits_of(table, rows, legal)
    branches = most_branches(table, rows, merits)
    least = max(2, 3 * size - limit + 1 - break_ties)
    lowest = 3 * size - least + 1 if least > 2 else IMPOSSIBLE
    for column in descending(merits, least):
        if table.stopped[0] or (limit == floor and not break_ties):
            break
        if 3 * size - merits[column] >= limit + break_ties:
            break
        target = limit + (break_ties and best != UNPROVEN and _wins_tie(table, rows, column, best))
        grouped, edges = split(table, rows, column)
        cost, costs = _bound_guess(
            table, memo, grouped, edges, legal, column, turns - 1, branches, target - size
        )
        cost += size
        for bucket in range(len(costs)):
            part = grouped[edges[bucket] : edges[bucket + 1]]
            if cost >= target or len(part) <= 2:
                break
            others = cost - costs[bucket]
            narrowed = _legal_after(table, legal, column, part)
            room = target - others if target < IMPOSSIBLE else IMPOSSIBLE
            cost = (
                others + solve(table, memo, part, narrowed, turns - 1, room, break_ties & False)[0]
            )
        if cost < target:
            limit, best = cost, column
        lowest = min(lowest, cost)

    cost = limit if best != UNPROVEN else lowest
    remember(memo, key_of(memo, rows, legal, turns), cost, best)
    return cost, best


@compiled
def _bound_guess(
    table: Table,
    memo: Memo,
    grouped: Indices,
    edges: Indices,
    legal: Mask,
    column: int,
    turns: int,
    branches: int,
    limit: int,
) -> tuple[int, Indices]:
    costs = np.empty(len(edges) - 1, np.int64)
    total = 0
    for bucket in range(len(costs)):
        costs[bucket] = size_bound(edges[bucket + 1] - edges[bucket], branches, turns)
        total += costs[bucket]
    for bucket in range(len(costs)):
        part = grouped[edges[bucket] : edges[bucket + 1]]
        if total >= limit or len(part) <= 2:
            break
        narrowed = _legal_after(table, legal, column, part)
        bound = merit_bound(table, memo, part, narrowed, turns)[0]
        total += bound - costs[bucket]
        costs[bucket] = bound
    return total, costs


@compiled
def _legal_after(table: Table, legal: Mask, column: int, bucket: Indices) -> Mask:
    solution = table.words[table.column_of[bucket[0]]]
    return still_legal(legal, table.spellings, table.words[column], solution, table.rule)


@compiled
def _wins_tie(table: Table, rows: Indices, column: int, rival: int) -> bool:
    """A candidate wins over a non-candidate, and otherwise the earlier word."""
    lead = 0
    for row in rows:
        lead += int(table.column_of[row] == column) - int(table.column_of[row] == rival)
    return lead > 0 if lead else column < rival
