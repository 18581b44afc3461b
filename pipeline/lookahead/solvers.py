"""The tasks that run the exact search for a limited time, and the solvers that they borrow."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np

from wordle_pipeline.errors import AuditError
from wordle_pipeline.execution.pool import Call, Pool, Receiver
from wordle_pipeline.execution.shared import Shared
from wordle_pipeline.lookahead.searcher import Searcher
from wordle_pipeline.lookahead.standings import limit_for
from wordle_pipeline.search.game import IMPOSSIBLE, Game, Stop, Stopped, blocks
from wordle_pipeline.search.position import Position, Verdict
from wordle_pipeline.search.solver import Solver
from wordle_pipeline.vocabulary import Mode

T = TypeVar("T")


class Solvers:
    """One solver for each task running at once. What a solver has learnt outlives its task."""

    def __init__(self, game: Shared[Game]) -> None:
        self.game = game.get()
        self._lock = threading.Lock()
        self._idle: list[tuple[Mode, int, Solver]] = []

    @contextmanager
    def lent(self, mode: Mode, lane: int = 0) -> Iterator[Solver]:
        """A lane gets the solver that it had last, which knows the search that it left off."""
        with self._lock:
            # Those of other modes are let go, which bounds the memory.
            self._idle = sorted((s for s in self._idle if s[0] == mode), key=lambda s: s[1] == lane)
            solver = self._idle.pop()[2] if self._idle else None
        solver = solver or Solver(self.game, mode)
        yield solver
        with self._lock:
            self._idle.append((mode, lane, solver))


@dataclass(frozen=True)
class Provers:
    """A pool whose workers each have `Solvers`."""

    pool: Pool
    solvers: Shared[Solvers]

    def run(self, task: Callable[..., T], calls: Sequence[Call], take: Receiver[T]) -> None:
        self.pool.run(task, self.solvers, calls, take)


def make_provers(searcher: Searcher) -> Provers:
    return Provers(searcher.pool, Shared(partial(Solvers, searcher.game)))


def survey(
    solvers: Solvers, position: Position, moves: Sequence[int], stop: Stop
) -> list[tuple[float, int, int]]:
    """For each move: a figure that is lower for likelier ones, the move, and a lower bound."""
    game, candidates, found = solvers.game, position.candidates, list[tuple[float, int, int]]()
    for block in blocks(len(moves), 8 * max(len(candidates), game.label_count)):
        stop.check()
        some = np.array(moves[block])
        labels = game.labels[some].take(candidates, axis=1)
        keys = labels + game.label_count * np.arange(len(some))[:, None]
        sizes = np.bincount(keys.ravel(), minlength=len(some) * game.label_count)
        sizes = sizes.reshape(len(some), -1)
        # Of the cheap measures, this puts the truly best moves nearest the front.
        estimates = -np.sqrt(sizes).sum(axis=1)
        # A bucket of b costs at least 2b - 1 more guesses, or none if it is all green.
        merits = np.count_nonzero(sizes, axis=1) + np.isin(some, game.guess_of[candidates])
        bounds = 3 * len(candidates) - merits
        found += zip(estimates.tolist(), some.tolist(), bounds.tolist(), strict=True)
    return found


def judge_in_turn(
    solvers: Solvers,
    mode: Mode,
    position: Position,
    lane: int,
    queue: Sequence[tuple[int, tuple[int, ...]]],
    totals: list[int],
    count: int,
    seconds: float,
    stop: Stop,
) -> dict[int, Verdict]:
    """Judge moves, each from its checkpoint, until the time is up.

    `totals` are the lowest proven so far. A move matters only if it could be in the best `count`.
    """
    verdicts, limit = {}, limit_for(totals, count)
    with solvers.lent(mode, lane) as solver, _stopping(stop, seconds):
        for move, checkpoint in queue:
            verdict = verdicts[move] = solver.judge(position, move, limit, stop, checkpoint)
            if stop.flag[0]:
                break
            if count and verdict.is_exact and verdict.cost < min(limit, IMPOSSIBLE):
                totals = sorted([*totals, verdict.cost])[:count]
                limit = limit_for(totals, count)
    return verdicts


def play_best(
    solvers: Solvers, mode: Mode, position: Position, move: int, seconds: float, stop: Stop
) -> list[tuple[int, ...]] | None:
    """The games of a move's best tree, by candidate, or None if the time runs out."""
    with solvers.lent(mode) as solver, _stopping(stop, seconds), suppress(Stopped):
        if (games := solver.games(position, move, stop)) is None:
            raise AuditError("A move has a proven total, yet no tree.", "opener_games")
        return list(games.values())
    return None


@contextmanager
def _stopping(stop: Stop, seconds: float) -> Iterator[None]:
    timer = threading.Timer(min(seconds, threading.TIMEOUT_MAX), stop.set)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
