"""Lower bounds on the cost of a position.

A *position* is some candidates, the guesses legal there and the turns left. Its *cost* is the
fewest guesses that solve every candidate, summed over the candidates.
"""

import numpy as np

from wordle_pipeline.search.compiled import compiled
from wordle_pipeline.search.game import IMPOSSIBLE, Indices, Mask
from wordle_pipeline.search.grid import (
    Counts,
    Grid,
    count_buckets,
    greatest,
    legal_in,
    tally_repeats,
)
from wordle_pipeline.search.memo import Memo, key_of, recall, remember

# In place of a guess: the cost beside it is only a lower bound.
UNPROVEN = -1


@compiled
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


@compiled
def merits_of(grid: Grid, rows: Indices, legal: Mask) -> Counts:
    """Each column's *merit*: its bucket count, plus one if it is a candidate.

    A guess costs each of the n candidates one turn, and then a bucket of b costs at least 2b - 1,
    except that the all-green one is free. So no guess leads to a cost below 3n - merit.
    """
    merits = count_buckets(grid, rows, legal)
    for row in rows:
        merits[grid.column_of[row]] += 1
    return merits


@compiled
def most_branches(grid: Grid, rows: Indices, merits: Counts) -> int:
    """The most unsolved buckets that any guess leaves, here or anywhere below.

    Later positions have fewer candidates and no new legal guesses, so they cannot exceed it.
    """
    branches = merits.copy()
    # A candidate's merit counts its all-green bucket twice.
    for row in rows:
        branches[grid.column_of[row]] -= 2
    return greatest(branches)


@compiled
def candidate_bound(grid: Grid, rows: Indices, turns: int) -> tuple[int, int]:
    """A bound from trying only the candidates, with the guess if that settles the position.

    Only a candidate that tells all n apart costs 2n - 1. Failing that, the cost is at least 2n,
    which a candidate achieves if it confuses just two. Candidates are legal in every mode.
    """
    size = len(rows)
    if turns < min(size, 2):
        return IMPOSSIBLE, UNPROVEN
    labels, column_of = grid.labels, grid.column_of
    if size <= 2:
        return 2 * size - 1, column_of[rows[0]]
    runner_up = UNPROVEN
    last_seen = np.full(grid.label_count, -1, np.int64)
    for row in rows:
        repeats = tally_repeats(labels, rows, column_of[row], last_seen, 2)
        if repeats == 0:
            return 2 * size - 1, column_of[row]
        if repeats == 1 and turns > 2 and runner_up == UNPROVEN:
            runner_up = column_of[row]
    return 2 * size, runner_up


@compiled
def merit_bound(grid: Grid, memo: Memo, rows: Indices, legal: Mask, turns: int) -> tuple[int, int]:
    """The best bound short of searching, with the guess if that settles the position."""
    key = key_of(memo, rows, legal, turns)
    cost, guess = recall(memo, key)
    if cost:
        return cost, guess
    cost, guess = candidate_bound(grid, rows, turns)
    if guess == UNPROVEN and cost < IMPOSSIBLE:
        merits = merits_of(grid, rows, legal)
        by_size = size_bound(len(rows), most_branches(grid, rows, merits), turns)
        cost = max(cost, 3 * len(rows) - greatest(merits), by_size)
        # With two turns left, the first must tell every candidate apart.
        if turns == 2 and cost > 2 * len(rows):
            cost = IMPOSSIBLE
    if not grid.stopped[0]:
        remember(memo, key, cost, guess)
    return cost, guess


@compiled
def bucket_bounds(
    grid: Grid,
    memo: Memo,
    grouped: Indices,
    edges: Indices,
    legal: Mask,
    turns: int,
    column: int,
    branches: int,
    limit: int,
) -> tuple[int, Indices]:
    """A bound for each bucket that `split` made, and their total, tightened until `limit`.

    Bounds from sizes are nearly free, so all buckets get one. Each merit bound sweeps the grid,
    so the largest buckets, which have the most to gain, get theirs first.
    """
    bounds = np.empty(len(edges) - 1, np.int64)
    total = 0
    for number in range(len(bounds)):
        bounds[number] = size_bound(edges[number + 1] - edges[number], branches, turns)
        total += bounds[number]
    for number in range(len(bounds)):
        bucket = grouped[edges[number] : edges[number + 1]]
        if total >= limit or len(bucket) <= 2:
            break
        bound = merit_bound(grid, memo, bucket, legal_in(grid, legal, column, bucket), turns)[0]
        total += bound - bounds[number]
        bounds[number] = bound
    return total, bounds
