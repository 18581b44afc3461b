"""Finding a position's best moves: the likeliest are proven, and their costs rule out the rest.

A quick survey gives every move a first bound, and guesses which are best. Then the workers judge
the open moves in rounds, each only until its bound shows that it is not wanted. See [The best N]
in docs/lemmas.md.
"""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain

import numpy as np

from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.search.findings import Finding, Findings, limit_for
from wordle_pipeline.search.game import IMPOSSIBLE, Position, Verdict, blocks
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.prices import prices_of
from wordle_pipeline.search.sharing import (
    RECORDED,
    Rounds,
    Search,
    Slice,
    SolverShelf,
    by_letters,
    deal,
)

# When every move is wanted, the best so many are settled first.
SETTLED_FIRST = 100
# A worker bounds its moves in groups, each so many times as large as the last, up to a limit.
GROUP_GROWTH = 8
LARGEST_GROUP = 2048
# Each group has a cost of its own, so none is cut below this size to fit the time.
SMALL_GROUP = 64

# A move to be judged, its bound so far, and its checkpoint.
Queued = tuple[int, int, tuple[int, ...]]


@dataclass(frozen=True)
class Wanted:
    """The moves that a phase must prove: the best `count`, or all for 0, and any `below` a cost."""

    count: int
    below: int = 0
    # The phase leaves alone any move that costs this much.
    ceiling: int = IMPOSSIBLE

    def limit(self, totals: Sequence[int]) -> int:
        """The least cost that is not wanted, given the lowest that are proven."""
        return min(limit_for(totals, self.count, self.below), self.ceiling)

    def open(self, findings: Findings) -> list[int]:
        unproven = findings.open(self.count, self.below)
        return [move for move in unproven if findings.of[move].cost < self.ceiling]


@dataclass
class BestMoves:
    """Adds to the `findings` on a position's moves, until enough is known or time runs out."""

    search: Search
    objective: Objective
    position: Position
    findings: Findings
    # It is told the new findings as each task finishes.
    record: Callable[[dict[int, Finding]], None] = lambda _: None
    deadline: float = math.inf
    _rounds: Rounds = field(init=False)
    _is_surveyed: bool = False

    def __post_init__(self) -> None:
        self._rounds = Rounds(self.objective, RECORDED, self.deadline)

    def settle(self, count: int, label: str) -> None:
        """Prove the best `count` moves and their ties, or all for 0, unless the time runs out."""
        findings, first = self.findings, count or SETTLED_FIRST
        if not findings.open(count):
            return
        self._survey()

        def prove_likeliest(wanted: Wanted) -> None:
            def unproven() -> int:
                return min(len(wanted.open(findings)), first - len(findings.best(first)))

            self._phase(f"{label}, proving the likeliest", wanted, unproven)

        def contenders() -> int:
            # A hard one among them must not hold up the work that follows.
            return sum(not findings.of[move].overruns for move in findings.open(first))

        # The phases go at such different speeds that each needs its own estimate of the time left.
        if len(findings.moves) > first:
            # [Sure wins first] The exact cost of a move that loses games is slow to find.
            if loss := prices_of(self.objective, self.search.words).loss:
                prove_likeliest(Wanted(first, ceiling=loss))
            prove_likeliest(Wanted(first))
        if len(findings.moves) > first and not count:
            self._phase(f"{label}, settling the best {first}", Wanted(first), contenders)
        self._phase(label, Wanted(count), lambda: len(findings.open(count)))

    def prove(self, moves: Sequence[int], label: str) -> None:
        """Prove some moves, however much they cost."""
        replace(self, findings=Findings(moves, self.findings.of)).settle(0, label)

    def settle_ranks(self, moves: Sequence[int], label: str) -> None:
        """Prove every move that costs less than one of these, which must be proven themselves."""
        below = self.findings.dearest(moves)
        if below and self.findings.open(1, below):
            self._survey()
            self._phase(label, Wanted(1, below), lambda: len(self.findings.open(1, below)))

    def _survey(self) -> None:
        """Give every move a first bound, and put the likeliest to be best first."""
        if self._is_surveyed:
            return
        self._is_surveyed = True
        pool, known = self.search.pool, self.findings.of
        shares = deal(self.findings.moves, pool.slots())
        calls = [(self.objective, self.position, share) for share in shares]
        found: list[tuple[float, int, int]] = []
        pool.run(survey, self.search.shelf, calls, lambda _, some: found.extend(some))
        self.findings.moves = [move for _, move, _ in sorted(found)]
        self._note({move: Finding(bound, False) for _, move, bound in found if move not in known})

    def _phase(self, label: str, wanted: Wanted, remaining: Callable[[], int]) -> None:
        self._rounds.repeat(partial(self._round, wanted), remaining, label)

    def _round(self, wanted: Wanted) -> None:
        known = self.findings.of
        totals = self.findings.totals(wanted.count) if wanted.count else []
        limit = wanted.limit(totals)
        calls = []
        for worker, moves in enumerate(self._queues(wanted)):
            time_slice = self._rounds.slice_for(worker, known[moves[0]].stalls)
            queue = [(move, known[move].cost, known[move].checkpoint) for move in moves]
            calls.append((time_slice, self.position, queue, totals, wanted))

        def take(_: int, verdicts: dict[int, Verdict]) -> None:
            news = {}
            for move, verdict in verdicts.items():
                overran = len(verdicts) == 1 and verdict.cost < limit
                news[move] = known[move].updated(verdict, overran)
            self._note(news)

        self.search.pool.run(judge_in_turn, self.search.shelf, calls, take)

    def _queues(self, wanted: Wanted) -> list[list[int]]:
        """The open moves, dealt out to the workers."""
        waiting = wanted.open(self.findings)
        # Against a deadline, every other round puts the hard moves last, so that they neither block
        # the rest nor starve.
        if self.deadline < math.inf and self._rounds.finished % 2 == 0:
            waiting.sort(key=lambda move: self.findings.of[move].overruns)
        # While the limit can still fall, the likeliest moves must go first, whatever their letters.
        if wanted.count and not wanted.below:
            groups = [[move] for move in waiting]
        else:
            groups = by_letters(self.search.words, waiting)
        return [list(chain(*hand)) for hand in deal(groups, self.search.pool.slots())]

    def _note(self, news: dict[int, Finding]) -> None:
        self.findings.of |= news
        self.record(news)


# The workers' tasks.


def survey(
    shelf: SolverShelf, objective: Objective, position: Position, moves: Sequence[int], stop: Stop
) -> list[tuple[float, int, int]]:
    """[Waste] For each move: an estimate that is lower for better ones, the move, and a bound."""
    game, prices = shelf.game, prices_of(objective, shelf.game)
    candidates = position.candidates
    weights = prices.weights[candidates]
    weight = int(weights.sum())
    own_weights = np.zeros(len(game.guesses), np.int64)
    own_weights[game.guess_of[candidates]] = weights

    found: list[tuple[float, int, int]] = []
    for block in blocks(len(moves), 8 * max(len(candidates), game.label_count)):
        stop.check()
        some = np.array(moves[block])
        # Each bucket of each move gets a number, so that one call can add up all of them.
        labels = game.labels[some].take(candidates, axis=1)
        numbers = (labels + game.label_count * np.arange(len(some))[:, None]).ravel()
        repeated_weights = np.tile(weights, len(some))
        sums, heaviest = np.zeros((2, len(some) * game.label_count), np.int64)
        np.add.at(sums, numbers, repeated_weights)
        np.maximum.at(heaviest, numbers, repeated_weights)

        waste = weight - heaviest.reshape(len(some), -1).sum(axis=1)
        bounds = 2 * weight + waste - own_weights[some]
        if prices.loss and position.turns == 2:
            # Whatever is wasted is lost.
            estimates = bounds = bounds + waste * prices.loss
        elif prices.loss and position.turns == 1:
            # Every game but the guess's own is lost, and counts as two guesses.
            estimates = bounds = weight + (weight - own_weights[some]) * (1 + prices.loss)
        else:
            # Of the cheap measures, this puts the truly best moves nearest the front.
            estimates = -np.sqrt(sums.reshape(len(some), -1)).sum(axis=1)
        found += zip(estimates.tolist(), some.tolist(), bounds.tolist(), strict=True)
    return found


def judge_in_turn(
    shelf: SolverShelf,
    time_slice: Slice,
    position: Position,
    queue: Sequence[Queued],
    totals: list[int],
    wanted: Wanted,
    stop: Stop,
) -> dict[int, Verdict]:
    """Judge a queue of moves until the time is up. `totals` are the lowest costs proven so far."""
    verdicts: dict[int, Verdict] = {}
    limit = wanted.limit(totals)
    with time_slice.solver(shelf, stop) as solver:
        for group in _groups(queue, time_slice.seconds):
            # Most moves need no search, and those are far quicker to rule out together.
            moves = [move for move, bound, _ in group if bound < limit]
            bounds = dict.fromkeys(moves, 0)
            if verdicts and moves and limit < IMPOSSIBLE:
                bounds.update(zip(moves, solver.bounds(position, moves, limit, stop), strict=True))

            for move, earlier_bound, checkpoint in group:
                if earlier_bound >= limit:
                    continue
                if bounds[move] >= limit:
                    verdicts[move] = Verdict(bounds[move], bounds[move] == IMPOSSIBLE, checkpoint)
                elif not (verdicts and stop.flag[0]):
                    verdict = verdicts[move] = solver.judge(position, move, limit, stop, checkpoint)
                    if wanted.count and verdict.is_exact and verdict.cost < limit:
                        totals = sorted([*totals, verdict.cost])[: wanted.count]
                        limit = wanted.limit(totals)
            if stop.flag[0]:
                break
    return verdicts


def _groups(queue: Sequence[Queued], seconds: float) -> Iterator[Sequence[Queued]]:
    """The queue in groups that grow as far as the time allows.

    They start small, so that even a short slice settles some moves. None is much larger than the
    time that is left can judge, since a move that the slice does not reach is bounded again.

    >>> [len(group) for group in _groups(range(3000), seconds=math.inf)]
    [1, 8, 64, 512, 2048, 367]
    >>> [len(group) for group in _groups(range(200), seconds=0)]
    [1, 8, 64, 64, 63]
    """
    deadline = time.monotonic() + seconds
    start, size = 0, 1
    while start < len(queue):
        began = time.monotonic()
        yield queue[start : start + size]
        ended = time.monotonic()
        start += size
        seconds_each = (ended - began) / size
        size = min(size * GROUP_GROWTH, LARGEST_GROUP)
        while size > SMALL_GROUP and ended + size * seconds_each > deadline:
            size //= 2
