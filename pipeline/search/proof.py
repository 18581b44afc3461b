"""Working out one guess's cost, part by part, in a way that can be stopped and resumed."""

from collections.abc import Sequence

import numpy as np

from wordle_pipeline.search.bounds import EXACT
from wordle_pipeline.search.game import IMPOSSIBLE, Numbers
from wordle_pipeline.search.position import Verdict
from wordle_pipeline.search.scanning import Scan, raise_bound
from wordle_pipeline.search.splitting import bound_guess, make_parts
from wordle_pipeline.search.state import Search

# A part with fewer candidates is solved outright, which takes hardly longer than bounding it.
OUTRIGHT_ROWS = 60


class Proof:
    """The parts that a guess leaves, each with a bound that rises until it is exact."""

    def __init__(self, search: Search, rows: Numbers, turns: int, guess: int, limit: int) -> None:
        parts, branches = make_parts(len(rows)), int(search.grid.ceilings.max())
        total, count = bound_guess(search, rows, turns, guess, branches, limit, parts)
        self._search, self._turns, self._limit = search, turns - 1, limit
        self._rows, self._edges = parts.rows, parts.edges[: count + 1]
        self._bounds, self._grades = parts.bounds[:count], parts.grades[:count]
        self._rest = total if total == IMPOSSIBLE else total - int(self._bounds.sum())
        # Parts take turns, from the last and smallest to the first.
        self._in_hand, self._scan = count - 1, Scan()

    def resume(self, checkpoint: Sequence[int]) -> None:
        """Take over what an earlier proof of the same guess found, whatever its limit."""
        self._in_hand, tried, least, is_achieved, *numbers = checkpoint
        self._scan = Scan(tried, least, bool(is_achieved))
        bounds, grades = np.array(numbers, np.int64).reshape(2, -1)
        np.maximum(self._bounds, bounds, out=self._bounds)
        np.maximum(self._grades, grades, out=self._grades)

    def advance(self) -> None:
        """Work until the cost is exact, or its bound reaches the limit, or the search is stopped.

        Small parts go first. They are the quickest to solve, or to show impossible.
        """
        while not self._is_exact() and self._total() < self._limit:
            if self._grades[self._in_hand] != EXACT:
                self._raise(self._in_hand)
            if self._search.stopped[0]:
                return
            waiting = np.flatnonzero(self._grades != EXACT)
            earlier = waiting[waiting < self._in_hand]
            self._in_hand = int((earlier if len(earlier) else waiting).max(initial=0))
            self._scan = Scan()

    def verdict(self) -> Verdict:
        if self._is_exact():
            return Verdict(self._total(), True)
        numbers = (*map(int, self._scan), *self._bounds.tolist(), *self._grades.tolist())
        return Verdict(self._total(), False, (self._in_hand, *numbers))

    def _total(self) -> int:
        return min(self._rest + int(self._bounds.sum()), IMPOSSIBLE)

    def _is_exact(self) -> bool:
        return self._total() == IMPOSSIBLE or bool((self._grades == EXACT).all())

    def _raise(self, part: int) -> None:
        rows, floor = self._rows[self._edges[part] : self._edges[part + 1]], int(self._bounds[part])
        aim = floor + self._share(part)
        self._bounds[part], self._grades[part], self._scan = raise_bound(
            self._search, rows, self._turns, floor, aim, self._scan
        )

    def _share(self, part: int) -> int:
        """How much of the way to the limit a part should make up.

        A bound gets ever dearer to raise as it nears the true cost. So the large parts still to
        come share the way by size, and none is solved if a little from each is enough.
        """
        shortfall, sizes = self._limit - self._total(), np.diff(self._edges[: part + 2])
        if sizes[part] < OUTRIGHT_ROWS:
            return shortfall
        unsettled = int(sizes[self._grades[: part + 1] != EXACT].sum())
        return -(-shortfall * int(sizes[part]) // unsettled)
