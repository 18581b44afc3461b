"""Working out one guess's cost, bucket by bucket, in a way that can be stopped and resumed."""

from collections.abc import Sequence

import numpy as np

from wordle_pipeline.search.compiled import compiled
from wordle_pipeline.search.exact.bounds import EXACT
from wordle_pipeline.search.exact.scanning import Scan, raise_bound
from wordle_pipeline.search.exact.splitting import Buckets, bound_guess, make_buckets
from wordle_pipeline.search.exact.state import State
from wordle_pipeline.search.game import IMPOSSIBLE, Numbers, Verdict

# A bucket with fewer candidates is solved outright, which takes hardly longer than bounding it.
OUTRIGHT_ROWS = 60


class Proof:
    """The buckets that a guess leaves, each with a bound that rises until it is exact."""

    def __init__(self, state: State, rows: Numbers, turns: int, guess: int, limit: int) -> None:
        buckets, branches = make_buckets(len(rows)), int(state.grid.ceilings.max())
        total, count = _bound_guess(state, rows, turns, guess, branches, limit, buckets)
        self._state, self._turns, self._limit = state, turns - 1, limit
        self._rows, self._edges = buckets.rows, buckets.edges[: count + 1]
        self._bounds, self._grades = buckets.bounds[:count], buckets.grades[:count]
        self._rest = total if total == IMPOSSIBLE else total - int(self._bounds.sum())
        # Buckets take turns, from the last and smallest to the first.
        self._in_hand, self._scan = count - 1, Scan()

    def resume(self, checkpoint: Sequence[int]) -> None:
        """Take over what an earlier proof of the same guess found, whatever its limit."""
        self._in_hand, tried, least, best, *numbers = checkpoint
        self._scan = Scan(tried, least, best)
        bounds, grades = np.array(numbers, np.int64).reshape(2, -1)
        np.maximum(self._bounds, bounds, out=self._bounds)
        np.maximum(self._grades, grades, out=self._grades)

    def advance(self) -> None:
        """Work until the cost is exact, or its bound reaches the limit, or the search is stopped.

        Small buckets go first. They are the quickest to solve, or to show impossible.
        """
        while not self._is_exact() and self._total() < self._limit:
            if self._grades[self._in_hand] != EXACT:
                self._raise(self._in_hand)
            if self._state.stopped[0]:
                return
            waiting = np.flatnonzero(self._grades != EXACT)
            earlier = waiting[waiting < self._in_hand]
            self._in_hand = int((earlier if len(earlier) else waiting).max(initial=0))
            self._scan = Scan()

    def verdict(self) -> Verdict:
        if self._is_exact():
            return Verdict(self._total(), True)
        numbers = (*self._scan, *self._bounds.tolist(), *self._grades.tolist())
        return Verdict(self._total(), False, (self._in_hand, *numbers))

    def _total(self) -> int:
        return min(self._rest + sum(map(int, self._bounds.tolist())), IMPOSSIBLE)

    def _is_exact(self) -> bool:
        return self._total() == IMPOSSIBLE or bool((self._grades == EXACT).all())

    def _raise(self, bucket: int) -> None:
        rows, floor = (
            self._rows[self._edges[bucket] : self._edges[bucket + 1]],
            int(self._bounds[bucket]),
        )
        aim = floor + self._share(bucket)
        self._bounds[bucket], self._grades[bucket], self._scan = raise_bound(
            self._state, rows, self._turns, floor, aim, self._scan
        )

    def _share(self, bucket: int) -> int:
        """How much of the way to the limit a bucket should make up.

        A bound gets ever dearer to raise as it nears the true cost. So the large buckets still to
        come share the way by size, and none is solved if a little from each is enough.
        """
        shortfall, sizes = self._limit - self._total(), np.diff(self._edges[: bucket + 2])
        if sizes[bucket] < OUTRIGHT_ROWS:
            return shortfall
        unsettled = int(sizes[self._grades[: bucket + 1] != EXACT].sum())
        return -(-shortfall * int(sizes[bucket]) // unsettled)


@compiled
def _bound_guess(
    state: State, rows: Numbers, turns: int, guess: int, branches: int, limit: int, buckets: Buckets
) -> tuple[int, int]:
    return bound_guess(state, rows, turns, guess, branches, limit, buckets)
