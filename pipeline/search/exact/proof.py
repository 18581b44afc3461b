"""The top of the search, in Python, where it can be stopped and resumed. See [Stopping].

A `Proof` works out one move's cost, a bucket at a time. A `Scan` records how far the search of one
bucket has got through its moves. Together they make a checkpoint, from which any solver can go on.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wordle_pipeline.search.compiled import compiled
from wordle_pipeline.search.exact.bounds import (
    EXACT,
    ROUGH,
    Buckets,
    bound_move,
    cost_ceiling,
    known_bound,
    learn,
    make_buckets,
)
from wordle_pipeline.search.exact.branching import conclusion, list_moves, try_moves
from wordle_pipeline.search.exact.state import State, heaviest_first
from wordle_pipeline.search.game import ABSENT, IMPOSSIBLE, Indices, Numbers, Verdict

# A bucket with fewer candidates is solved outright, which takes hardly longer than bounding it.
OUTRIGHT_SIZE = 35


class Scan(NamedTuple):
    """How far a search has got through a position's moves, whose order never varies."""

    tried: int = 0
    least: int = IMPOSSIBLE  # none of the moves tried costs less
    best: int = ABSENT  # one of them that costs just that, if there is one


class Proof:
    """[Buckets add up] A move's buckets, each with a bound that rises until it is exact."""

    def __init__(
        self, state: State, candidates: Numbers, turns: int, guess: int, limit: int
    ) -> None:
        self._state, self._whole, self._turns = state, candidates, turns
        self._guess, self._limit = guess, limit
        self._branches = int(state.grid.bucket_limits.max())
        total, buckets = self._split()
        self._candidates, self._edges, self._bounds, self._grades = buckets
        # The cost of the move itself, and of the buckets that are too small to be listed.
        self._fixed_cost = total if total == IMPOSSIBLE else total - int(self._bounds.sum())
        # A bound on the move that is not the sum of its buckets'.
        self._floor = 0
        self._current = len(self._bounds) - 1
        self._scan = Scan()

    def solve_small_buckets(self) -> None:
        """All in one search. That is quicker than `advance`, but leaves no scan to resume from."""
        state, shortfall = self._state, self._limit - self._total()
        first = int((np.diff(self._edges) >= OUTRIGHT_SIZE).sum())
        if shortfall <= 0 or (self._grades[first:] == EXACT).all():
            return
        # Their candidates make a position of their own, in which the move leaves just them.
        listed = self._candidates[self._edges[first] : self._edges[-1]]
        small, move = heaviest_first(state, np.sort(listed)), np.array([[self._guess, 0]])
        bound = int(state.weights[small].sum() + self._bounds[first:].sum())
        limit = min(bound + shortfall, IMPOSSIBLE)
        cost = try_moves(state, small, self._turns, move, self._branches, 0, limit)[0]
        if state.stopped[0]:
            return
        if cost >= limit:
            self._floor = min(self._total() - bound + cost, IMPOSSIBLE)
            return
        # The memo now has their costs.
        _, solved = self._split()
        self._take_over(solved.bounds, solved.grades)

    def resume(self, checkpoint: Sequence[int]) -> None:
        """Take over what an earlier proof of the same move found, whatever its limit was."""
        self._floor, self._current, tried, least, best, *numbers = checkpoint
        self._scan = Scan(tried, least, best)
        self._take_over(*np.array(numbers, np.int64).reshape(2, -1))

    def advance(self) -> None:
        """Work until the cost is exact, or its bound reaches the limit, or the search is stopped.

        The buckets take turns, from the last and smallest to the first, and then round again. Small
        ones are the quickest to solve, or to show impossible.
        """
        while not self._is_exact() and self._total() < self._limit:
            if self._grades[self._current] != EXACT:
                self._raise(self._current)
            if self._state.stopped[0]:
                return
            unsettled = np.flatnonzero(self._grades != EXACT)
            larger = unsettled[unsettled < self._current]
            self._current = int((larger if len(larger) else unsettled).max(initial=0))
            self._scan = Scan()

    def verdict(self) -> Verdict:
        if self._is_exact():
            return Verdict(self._total(), True)
        buckets = *self._bounds.tolist(), *self._grades.tolist()
        checkpoint = self._floor, self._current, *self._scan, *buckets
        return Verdict(self._total(), False, checkpoint)

    def _split(self) -> tuple[int, Buckets]:
        """A bound on the move that needs no search, and its buckets."""
        room = make_buckets(len(self._whole))
        total, count = _bound_move(
            self._state, self._whole, self._turns, self._guess, self._branches, self._limit, room
        )
        edges, bounds, grades = room.edges[: count + 1], room.bounds[:count], room.grades[:count]
        return total, Buckets(room.candidates, edges, bounds, grades)

    def _take_over(self, bounds: Indices, grades: Indices) -> None:
        np.maximum(self._bounds, bounds, out=self._bounds)
        np.maximum(self._grades, grades, out=self._grades)

    def _total(self) -> int:
        return max(self._by_buckets(), self._floor)

    def _by_buckets(self) -> int:
        return min(self._fixed_cost + sum(map(int, self._bounds.tolist())), IMPOSSIBLE)

    def _is_exact(self) -> bool:
        return self._total() == IMPOSSIBLE or bool((self._grades == EXACT).all())

    def _raise(self, bucket: int) -> None:
        candidates = self._candidates[self._edges[bucket] : self._edges[bucket + 1]]
        floor = int(self._bounds[bucket])
        aim = floor + self._share_of_shortfall(bucket)
        self._bounds[bucket], self._grades[bucket], self._scan = raise_bound(
            self._state, candidates, self._turns - 1, floor, aim, self._scan
        )

    def _share_of_shortfall(self, bucket: int) -> int:
        """How much of the way from the total to the limit this bucket should make up.

        A bound takes ever more work to raise as it nears the true cost. So the large buckets still
        to come share the way, and none is solved if a little from each is enough. The shares are
        equal: a larger bucket has more to give, but each step of it takes longer.
        """
        shortfall = self._limit - self._by_buckets()
        if self._edges[bucket + 1] - self._edges[bucket] < OUTRIGHT_SIZE:
            return shortfall
        unsettled = int((self._grades[: bucket + 1] != EXACT).sum())
        return (shortfall + unsettled - 1) // unsettled


def raise_bound(
    state: State, candidates: Numbers, turns: int, floor: int, aim: int, scan: Scan
) -> tuple[int, int, Scan]:
    """Raise a position's bound from `floor` to `aim` or more, or else to its exact cost.

    Returns the bound, its grade, and the scan to carry on from if a stop came first.
    """
    ceiling = ceiling_of(state, candidates, turns)
    aim = min(aim, ceiling + 1)
    # Moves that were ruled out against a lower aim have to be tried again.
    if scan.least < aim and scan.best == ABSENT:
        scan = Scan()
    limit = min(aim, scan.least)

    moves, unlisted_bound, branches = list_moves(state, candidates, limit)
    if state.stopped[0]:
        return floor, ROUGH, scan

    untried = moves[scan.tried :]
    least, best, tried = try_moves(state, candidates, turns, untried, branches, floor, limit)
    if least < scan.least:
        scan = Scan(scan.tried, least, best)
    scan = scan._replace(tried=scan.tried + tried)
    if state.stopped[0]:
        return floor, ROUGH, scan

    cost, grade = conclusion(max(floor, min(scan.least, unlisted_bound)), aim, ceiling)
    remember_bound(state, candidates, turns, cost, grade)
    return cost, grade, Scan()


def scan_share(
    state: State, candidates: Numbers, turns: int, limit: int, share: Sequence[int]
) -> tuple[Scan, list[int]]:
    """[Sharing] Look among one worker's share of the guesses for the least cost below `limit`.

    Also returns the guesses that a stop has left untried. A guess may be passed over for a rival
    that is in another worker's share.
    """
    limit = min(limit, ceiling_of(state, candidates, turns) + 1)
    moves, _, branches = list_moves(state, candidates, limit)
    if state.stopped[0]:
        return Scan(), list(share)
    moves = moves[np.isin(moves[:, 0], share)]
    least, best, tried = try_moves(state, candidates, turns, moves, branches, 0, limit)
    untried = moves[tried:, 0].tolist() if state.stopped[0] else []
    return Scan(tried, least, best), untried


def ceiling_of(state: State, candidates: Numbers, turns: int) -> int:
    return cost_ceiling(int(state.weights[candidates].sum()), len(candidates), turns, state.loss)


# Python cannot call a helper, so each that it needs has a compiled function to go through.


@compiled
def _bound_move(
    state: State,
    candidates: Numbers,
    turns: int,
    guess: int,
    branches: int,
    limit: int,
    buckets: Buckets,
) -> tuple[int, int]:
    return bound_move(state, candidates, turns, guess, branches, limit, buckets)


@compiled
def recall_bound(state: State, candidates: Numbers, turns: int) -> tuple[int, int]:
    return known_bound(state, candidates, turns)


@compiled
def remember_bound(state: State, candidates: Numbers, turns: int, cost: int, grade: int) -> None:
    learn(state, candidates, turns, cost, grade)
