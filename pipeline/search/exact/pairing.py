"""The cost of two fixed words: the second is played in every position that the first leaves.

The first is the *lead*, and the second a *partner*. Only normal mode is sure to allow that.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from wordle_pipeline.search.compiled import compiled
from wordle_pipeline.search.exact.bounds import EXACT
from wordle_pipeline.search.exact.branching import list_moves, try_moves
from wordle_pipeline.search.exact.splitting import bound_guess, make_buckets
from wordle_pipeline.search.exact.state import State
from wordle_pipeline.search.game import ABSENT, IMPOSSIBLE, Indices, Numbers


class Split(NamedTuple):
    """A lead's unsolved buckets, largest first."""

    rows: Numbers  # bucket i is rows[edges[i] : edges[i + 1]]
    edges: Indices
    branches: Indices  # bucket -> its branches
    bounds: Indices  # (bucket, guess) -> the bound by waste on its cost with that guess next


def cheap_pairs(
    state: State,
    buckets: Sequence[Numbers],
    turns: int,
    partners: Indices,
    extras: Indices,
    tried: int,
    limit: Callable[[], int],
) -> Iterator[tuple[int, int, int]]:
    """Each partner whose `extras` and buckets cost less than the limit, which may fall meanwhile.

    Yields how many partners have been tried, that one, and its cost. The last item has no partner,
    but says where a stop came. Their order never varies, so a later call can skip those `tried`.
    """
    split = _split(state, buckets)
    floors = extras + split.bounds.sum(axis=0)[partners]
    queue = np.column_stack([partners, floors])[np.argsort(floors, kind="stable")]
    gains = np.empty((len(buckets), 2), np.int64)
    while tried < len(queue) and not state.stopped[0]:
        aim = limit()
        tried += _rule_out(state, split, turns, queue[tried:], aim, gains)
        if tried == len(queue) or state.stopped[0]:
            break
        partner, total = queue[tried, 0], int(queue[tried, 1] + gains[:, 0].sum())
        move = np.array([[partner, 0]])
        # Small buckets go first: they are the quickest to solve.
        for bucket in np.flatnonzero(gains[:, 1])[::-1].tolist():
            others = total - int(split.bounds[bucket, partner] + gains[bucket, 0])
            rows, branches = buckets[bucket], split.branches[bucket]
            total = others + try_moves(state, rows, turns, move, branches, 0, aim - others)[0]
            if total >= aim:
                break
        if not state.stopped[0]:
            tried += 1
            if total < aim:
                yield tried, int(partner), total
    yield tried, ABSENT, IMPOSSIBLE


def _split(state: State, buckets: Sequence[Numbers]) -> Split:
    branches = np.empty(len(buckets), np.int64)
    bounds = np.empty((len(buckets), len(state.features)), np.int64)
    for bucket, rows in enumerate(buckets):
        moves, _, branches[bucket] = list_moves(state, rows, IMPOSSIBLE)
        # A guess that is not listed wastes all but the first row.
        bounds[bucket] = 3 * state.weights[rows].sum() - state.weights[rows[0]]
        bounds[bucket, moves[:, 0]] = moves[:, 1]
    rows = np.concatenate([np.empty(0, np.uint32), *buckets])
    return Split(rows, np.cumsum([0, *map(len, buckets)]), branches, bounds)


@compiled
def _rule_out(
    state: State, split: Split, turns: int, queue: Indices, limit: int, gains: Indices
) -> int:
    """How many rows of (partner, bound) reach the limit without a search, before one does not.

    For that one, `gains` says how far each bucket's bound rose, and whether it could rise further.
    """
    buckets = make_buckets(len(split.rows))
    for tried in range(len(queue)):
        partner, total = queue[tried, 0], queue[tried, 1]
        if total >= limit:
            break
        for bucket in range(len(gains)):
            rows = split.rows[split.edges[bucket] : split.edges[bucket + 1]]
            floor, branches = split.bounds[bucket, partner], split.branches[bucket]
            aim = limit - total + floor
            cost, count = bound_guess(state, rows, turns, partner, branches, aim, buckets)
            gains[bucket, 0], gains[bucket, 1] = max(cost - floor, 0), False
            for grade in buckets.grades[:count]:
                gains[bucket, 1] |= grade != EXACT
            total += gains[bucket, 0]
            if total >= limit:
                break
        if total < limit or state.stopped[0]:
            return tried
    return len(queue)
