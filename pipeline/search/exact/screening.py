"""Ruling out most of a large position's moves, by bounding their buckets in batches.

The bound is the one by waste, as from a sweep. It can be lower, since it takes the heaviest rows to
be the ones saved, and ignores what the move makes illegal. But it takes a tenth of the time.
"""

import numpy as np

from wordle_pipeline.search.compiled import compiled, helper
from wordle_pipeline.search.exact.batches import (
    BATCH,
    Quads,
    add_member,
    make_members,
    most_savings,
)
from wordle_pipeline.search.exact.bounds import ROUGH, SCREENED, known_bound, learn, size_bound
from wordle_pipeline.search.exact.splitting import make_buckets, rows_of, split
from wordle_pipeline.search.exact.state import State, ask, weigh
from wordle_pipeline.search.game import ABSENT, IMPOSSIBLE, Indices, Numbers

# Stands for the number of a move's buckets that have been screened, once no more are worth it.
FINISHED = -1


@compiled
def screen(
    state: State,
    quads: Quads,
    rows: Numbers,
    turns: int,
    moves: Indices,
    screened: Indices,
    branches: int,
    limit: int,
) -> None:
    """Raise the first open moves' bounds, by one batch. `screened` has rows of (bound, buckets).

    Most moves fall at their largest bucket. Each time that one stays open, twice as many go in.
    """
    buckets, members = make_buckets(len(rows)), make_members(len(rows))
    # Subset i is listed[edges[i] : edges[i + 1]], from move owners[i], with a bound of floors[i].
    listed, count = np.empty(BATCH * len(rows), np.uint32), 0
    table = np.zeros((3, BATCH + 1), np.int64)
    edges, owners, floors = table[0], table[1], table[2]
    for move in range(len(moves)):
        guess, total, done = moves[move, 0], screened[move, 0], screened[move, 1]
        if count == BATCH or moves[move, 1] >= limit or state.stopped[0]:
            break
        if done == FINISHED or total >= limit or state.grid.line_of[guess] == ABSENT:
            continue
        ask(state, guess, 1)
        by_size, large = split(state, rows, turns, guess, branches, buckets)
        while large and len(rows_of(buckets, large - 1)) < state.tuning.screen_rows:
            large -= 1
        total, most = total if done else by_size, min(count + done + 1, BATCH)
        while done < large and count < most and total < limit:
            subset = rows_of(buckets, done)
            bound, grade = known_bound(state, subset, turns - 1)
            bound = max(bound, buckets.bounds[done])
            total, done = min(total + bound - buckets.bounds[done], IMPOSSIBLE), done + 1
            if grade == ROUGH and total < limit:
                for number, row in enumerate(subset):
                    listed[edges[count] + number] = row
                    add_member(members, state.grid.place_of[row], count)
                edges[count + 1] = edges[count] + len(subset)
                owners[count], floors[count] = move, bound
                count += 1
        screened[move, 0], screened[move, 1] = total, done if done < large else FINISHED
        ask(state, guess, -1)

    if count < state.tuning.least_batch:
        for number in range(count):
            screened[owners[number], 1] = FINISHED
        return
    savings = most_savings(quads, members)
    for number in range(count):
        move, subset = owners[number], listed[edges[number] : edges[number + 1]]
        bound = max(_bound_by_savings(state, subset, savings[number], turns - 1), floors[number])
        screened[move, 0] = min(screened[move, 0] + bound - floors[number], IMPOSSIBLE)
        ask(state, moves[move, 0], 1)
        learn(state, subset, turns - 1, bound, SCREENED)
        ask(state, moves[move, 0], -1)


@helper
def _bound_by_savings(state: State, rows: Numbers, savings: int, turns: int) -> int:
    """At best the heaviest row has two of the savings, and the next heaviest have one each."""
    by_waste = 2 * weigh(state, rows) - state.weights[rows[0]] + weigh(state, rows[savings - 1 :])
    return max(by_waste, size_bound(state, rows, savings, turns))
