"""The tasks that run the exact search for a limited time."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import numpy as np

from wordle_pipeline.base.errors import AuditError
from wordle_pipeline.execution.stop import Stop, Stopped
from wordle_pipeline.scoring.modes import Mode
from wordle_pipeline.search.findings import limit_for
from wordle_pipeline.search.game import IMPOSSIBLE, blocks
from wordle_pipeline.search.position import Position, Verdict
from wordle_pipeline.search.search import SolverShelf


def survey(
    shelf: SolverShelf, position: Position, moves: Sequence[int], stop: Stop
) -> list[tuple[float, int, int]]:
    """For each move: a figure that is lower for likelier ones, the move, and a lower bound."""
    game, candidates, found = shelf.game, position.candidates, list[tuple[float, int, int]]()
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
    shelf: SolverShelf,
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
    with shelf.lent(mode, lane) as solver, _stopping(stop, seconds):
        for move, checkpoint in queue:
            verdict = verdicts[move] = solver.judge(position, move, limit, stop, checkpoint)
            if stop.flag[0]:
                break
            if count and verdict.is_exact and verdict.cost < min(limit, IMPOSSIBLE):
                totals = sorted([*totals, verdict.cost])[:count]
                limit = limit_for(totals, count)
    return verdicts


def play_best(
    shelf: SolverShelf, mode: Mode, position: Position, move: int, seconds: float, stop: Stop
) -> list[tuple[int, ...]] | None:
    """The games of a move's best tree, by candidate, or None if the time runs out."""
    with shelf.lent(mode) as solver, _stopping(stop, seconds), suppress(Stopped):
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
