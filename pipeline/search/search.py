"""What every search is given: the words, their scored game, and a way to spread tasks."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import NamedTuple

from wordle_pipeline.execution.pool import Pool, Shared, Spread
from wordle_pipeline.scoring.kernel import Lexicon
from wordle_pipeline.search.exact.solver import Solver
from wordle_pipeline.search.game import Game
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.prices import prices_of


class _Idle(NamedTuple):
    # Its objective, and whether it must win every game in spite of that.
    kind: tuple[Objective, bool]
    worker: int
    solver: Solver


class SolverShelf:
    """One solver for each task running at once. What a solver has learnt outlives its task."""

    def __init__(self, game: Shared[Game]) -> None:
        self.game = game.get()
        self._lock = threading.Lock()
        self._idle: list[_Idle] = []

    @contextmanager
    def lent(
        self, objective: Objective, worker: int = 0, must_win: bool = False
    ) -> Iterator[Solver]:
        """A worker gets the solver that it had last, whose memo knows the search that it left off.

        With `must_win`, it keeps the objective's weights but loses no game, even one of no weight.
        """
        kind = objective, objective.allow_losses and must_win
        with self._lock:
            # Those of other objectives are let go, which bounds the memory.
            usable = (idle for idle in self._idle if idle.kind == kind)
            self._idle = sorted(usable, key=lambda idle: idle.worker == worker)
            solver = self._idle.pop().solver if self._idle else None
        if solver is None:
            prices = prices_of(objective, self.game)
            if must_win:
                prices = replace(prices, loss=0)
            solver = Solver(self.game, objective.mode, prices)
        yield solver
        with self._lock:
            self._idle.append(_Idle(kind, worker, solver))


@dataclass(frozen=True)
class Search:
    words: Lexicon
    game: Shared[Game]
    # Each worker has one of these, for all its tasks.
    shelf: Shared[SolverShelf]
    pool: Pool
    spread: Spread
