"""The tasks that run the exact search for a limited time."""

import math
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from wordle_pipeline.base.errors import AuditError
from wordle_pipeline.execution.stop import Stop, Stopped
from wordle_pipeline.search.findings import limit_for
from wordle_pipeline.search.game import IMPOSSIBLE, blocks
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.position import Position, Verdict
from wordle_pipeline.search.prices import prices_of
from wordle_pipeline.search.search import SolverShelf


def survey(
    shelf: SolverShelf, objective: Objective, position: Position, moves: Sequence[int], stop: Stop
) -> list[tuple[float, int, int]]:
    """For each move: a figure that is lower for likelier ones, the move, and a lower bound.

    The bound is the one by waste, which `exact.bounds` explains.
    """
    game, prices = shelf.game, prices_of(objective, shelf.game)
    candidates, found = position.candidates, list[tuple[float, int, int]]()
    weights, own = prices.weights[candidates], np.zeros(len(game.guesses), np.int64)
    own[game.guess_of[candidates]], weight = weights, int(weights.sum())
    for block in blocks(len(moves), 8 * max(len(candidates), game.label_count)):
        stop.check()
        some = np.array(moves[block])
        labels = game.labels[some].take(candidates, axis=1)
        keys = (labels + game.label_count * np.arange(len(some))[:, None]).ravel()
        each, shape = np.tile(weights, len(some)), (len(some), game.label_count)
        sums, heaviest = np.zeros((2, math.prod(shape)), np.int64)
        np.add.at(sums, keys, each)
        np.maximum.at(heaviest, keys, each)
        # Of the cheap measures, this puts the truly best moves nearest the front.
        estimates = -np.sqrt(sums.reshape(shape)).sum(axis=1)
        waste = weight - heaviest.reshape(shape).sum(axis=1)
        bounds = 2 * weight + waste - own[some]
        if prices.loss and position.turns <= 2:
            # On the last turn all else is lost; with two left, whatever is wasted.
            lost = waste if position.turns == 2 else weight - own[some]
            estimates = bounds = bounds + lost * prices.loss - waste * (position.turns == 1)
        found += zip(estimates.tolist(), some.tolist(), bounds.tolist(), strict=True)
    return found


def judge_in_turn(
    shelf: SolverShelf,
    objective: Objective,
    position: Position,
    lane: int,
    queue: Sequence[tuple[int, int, tuple[int, ...]]],
    totals: list[int],
    count: int,
    below: int,
    seconds: float,
    stop: Stop,
) -> dict[int, Verdict]:
    """Judge moves, each from its bound and its checkpoint, until the time is up.

    `totals` are the lowest proven so far. A move matters only if it could be in the best `count`,
    or be `below` a cost.
    """
    verdicts, limit = {}, limit_for(totals, count, below)
    with shelf.lent(objective, lane) as solver, stop.after(seconds):
        for move, bound, checkpoint in queue:
            if bound >= limit:
                continue
            verdict = verdicts[move] = solver.judge(position, move, limit, stop, checkpoint)
            if stop.flag[0]:
                break
            if count and verdict.is_exact and verdict.cost < min(limit, IMPOSSIBLE):
                totals = sorted([*totals, verdict.cost])[:count]
                limit = limit_for(totals, count, below)
    return verdicts


def play_best(
    shelf: SolverShelf,
    objective: Objective,
    position: Position,
    move: int,
    seconds: float,
    stop: Stop,
) -> list[tuple[int, ...]] | None:
    """The games of a move's best tree, by candidate, or None if the time runs out."""
    with shelf.lent(objective) as solver, stop.after(seconds), suppress(Stopped):
        if (games := solver.games(position, move, stop)) is None:
            raise AuditError("A move has a proven total, yet no tree.", "opener_games")
        return list(games.values())
    return None
