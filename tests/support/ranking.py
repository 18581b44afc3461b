"""Small lists whose true ranking is known."""

import math

import wordle_pipeline as wp
from support import plain

GUESSES, SOLUTIONS = plain.random_lists(2, 5, 16, 10)
COSTS = ["--with", "opener-costs"]
EVERY = [*COSTS, "--prove", 0]


def exhaustive(mode="normal", limit=6, guesses=GUESSES, solutions=SOLUTIONS):
    """The rows of `opener_costs` once everything is proven."""
    costs = {g: plain.cost_with(g, mode, tuple(solutions), tuple(guesses), limit) for g in guesses}
    rows = []
    for opener in sorted(guesses, key=lambda guess: (costs[guess], guess)):
        cost = costs[opener]
        rank = 1 + sum(other < cost for other in costs.values())
        figures = ["proven", cost, cost, cost / len(solutions), rank, rank, 0, rank]
        rows.append((opener, mode, *(figures if cost < math.inf else ["impossible", *[None] * 7])))
    return rows


def stored(mode="normal"):
    with wp.open_dataset() as data:
        rows = data.openers(mode=mode).drop_columns("estimated_rank")
        return [tuple(row.values()) for row in rows.to_pylist()]
