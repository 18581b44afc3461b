"""Finding a position's best moves: the likeliest are proven, and their totals rule out the rest.

The work goes in rounds. In each, every worker takes a queue of open moves and a slice of time, and
returns what it found. So all the workers finish together however uneven the moves are, results are
recorded as they come, and a deadline needs nothing more than a short last slice.
"""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from wordle_pipeline.base.errors import AuditError
from wordle_pipeline.base.progress import progress
from wordle_pipeline.execution.stop import Stop, Stopped
from wordle_pipeline.search.findings import Finding, Findings, limit_for
from wordle_pipeline.search.game import IMPOSSIBLE, Position, Verdict, blocks
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.prices import prices_of
from wordle_pipeline.search.search import Search, SolverShelf

# Slices start short, so that workers soon share their totals, and grow to this. A kill loses one.
FIRST_SLICE_SECONDS = 0.5
SLICE_SECONDS = 20.0
# However little time is left, there is one slice of this, so that every run makes progress.
SHORTEST_SLICE_SECONDS = 0.05
# When every move is wanted, this many are settled first.
LEADERS = 100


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
            raise AuditError("A move has a proven total, yet no tree.", table="opener_games")
        return list(games.values())
    return None


def slice_seconds(rounds: int, stalls: int, deadline: float) -> float:
    """Work that a slice was too short to advance gets twice as long the next time."""
    seconds = min(FIRST_SLICE_SECONDS * 1.5 ** min(rounds, 99), SLICE_SECONDS) * 2.0**stalls
    return min(seconds, max(deadline - time.monotonic(), SHORTEST_SLICE_SECONDS))


@dataclass
class BestMoves:
    search: Search
    objective: Objective
    position: Position
    findings: Findings
    # Told the new findings as each task finishes.
    record: Callable[[dict[int, Finding]], None] = lambda _: None
    after_round: Callable[[], None] = lambda: None
    deadline: float = math.inf
    _rounds: int = 0
    _is_surveyed: bool = False

    def settle(self, count: int, label: str) -> None:
        """Prove the best `count` moves and their ties, or all for 0, unless the time runs out."""
        findings, leaders = self.findings, count or LEADERS
        if not findings.open(count):
            return
        self._survey()

        def unproven() -> int:
            return min(len(findings.open(leaders)), leaders - len(findings.best(leaders)))

        def rivals() -> int:
            # A hard one among them must not hold up the work that follows.
            return sum(not findings.of[move].overruns for move in findings.open(leaders))

        # The phases go at such different speeds that each needs its own estimate of the time left.
        if len(findings.moves) > leaders:
            self._phase(f"{label}, proving the likeliest", leaders, unproven)
        if len(findings.moves) > leaders and not count:
            self._phase(f"{label}, settling the best {leaders}", leaders, rivals)
        self._phase(label, count, lambda: len(findings.open(count)))

    def settle_ranks(self, moves: Sequence[int], label: str) -> None:
        """Prove some moves, and then every move that costs less than one of them."""
        named = replace(self, findings=Findings(moves, self.findings.of))
        named.settle(0, f"{label}, the named ones")
        below = self.findings.dearest(moves)
        if below and self.findings.open(1, below):
            self._survey()
            self._phase(label, 1, lambda: len(self.findings.open(1, below)), below)

    def _survey(self) -> None:
        """Give every move a first bound, and put the likeliest first."""
        if self._is_surveyed:
            return
        self._is_surveyed = True
        moves, known, lanes = self.findings.moves, self.findings.of, self._lanes()
        calls = [(self.objective, self.position, moves[lane::lanes]) for lane in range(lanes)]
        found: list[tuple[float, int, int]] = []
        self.search.pool.run(survey, self.search.shelf, calls, lambda _, r: found.extend(r))
        self.findings.moves = [move for _, move, _ in sorted(found)]
        self._note({m: Finding(b, False) for _, m, b in found if m not in known})

    def _phase(self, label: str, count: int, remaining: Callable[[], int], below: int = 0) -> None:
        if not (left := remaining()) or self._is_late():
            return
        with progress(label, left) as advance:
            while left and not self._is_late():
                self._round(count, below)
                self.after_round()
                before, left = left, remaining()
                advance(before - left)

    def _round(self, count: int, below: int) -> None:
        findings, lanes = self.findings, self._lanes()
        waiting = findings.open(count, below)
        # Against a deadline, every other round passes over the hard moves, so that they neither
        # block the rest nor starve.
        if self.deadline < math.inf and self._rounds % 2 == 0:
            waiting.sort(key=lambda move: findings.of[move].overruns)
        # Where the limit is still falling, the likeliest must go first.
        groups = self._by_letters(waiting) if below or not count else [[move] for move in waiting]
        queues = [[*chain(*groups[lane::lanes])] for lane in range(min(lanes, len(groups)))]
        totals = findings.totals(count) if count else []
        calls = [
            (
                *(self.objective, self.position, lane),
                [(move, findings.of[move].cost, findings.of[move].checkpoint) for move in queue],
                *(totals, count, below),
                slice_seconds(self._rounds, findings.of[queue[0]].stalls, self.deadline),
            )
            for lane, queue in enumerate(queues)
        ]
        limit = limit_for(totals, count, below)

        def take(_: int, verdicts: dict[int, Verdict]) -> None:
            is_alone = len(verdicts) == 1
            self._note(
                {
                    move: findings.of[move].updated(verdict, is_alone and verdict.cost < limit)
                    for move, verdict in verdicts.items()
                }
            )

        self.search.pool.run(judge_in_turn, self.search.shelf, calls, take)
        self._rounds += 1

    def _by_letters(self, moves: list[int]) -> list[list[int]]:
        """Moves of the same letters share their all-grey bucket, which is often the hardest."""
        groups = defaultdict[frozenset[int], list[int]](list)
        for move, letters in zip(
            moves, self.search.words.guess_letters[moves].tolist(), strict=True
        ):
            groups[frozenset(letters)].append(move)
        return list(groups.values())

    def _note(self, news: dict[int, Finding]) -> None:
        self.findings.of |= news
        self.record(news)

    def _lanes(self) -> int:
        return min(self.search.pool.slots(), len(self.findings.moves))

    def _is_late(self) -> bool:
        return self._rounds > 0 and time.monotonic() >= self.deadline
