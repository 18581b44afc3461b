"""Sharing a search among workers: what every search is given, and how a long one goes in rounds.

In each round, every worker gets some of the open work and a *slice* of time, and returns what it
has found when the time is up. So the workers finish together however uneven the work is, each round
starts from the best that any of them has found, and a deadline needs only a short last slice.
`best_moves`, `fixed_pairs` and `trees` each say what their work is, and how to deal it out.
"""

import math
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

from wordle_pipeline.base.notes import progress
from wordle_pipeline.execution.pool import Pool, Shared, Spread
from wordle_pipeline.execution.stop import Stop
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


# Rounds.

T = TypeVar("T")

# However little time is left, there is one slice of this, so that every run makes progress.
SHORTEST_SLICE_SECONDS = 0.05


class Pace(NamedTuple):
    """Slices start short, so that workers soon share what they find, and grow with each round."""

    first_seconds: float
    growth: float
    longest_seconds: float


# For work that is recorded after each slice. A kill loses one slice, so they must stay short.
RECORDED = Pace(first_seconds=0.5, growth=1.5, longest_seconds=20.0)


class Slice(NamedTuple):
    """One worker's time in one round."""

    objective: Objective
    must_win: bool
    worker: int
    seconds: float

    @contextmanager
    def solver(self, shelf: SolverShelf, stop: Stop) -> Iterator[Solver]:
        """The worker's solver. The stop is set when the time is up."""
        with (
            shelf.lent(self.objective, self.worker, self.must_win) as solver,
            stop.after(self.seconds),
        ):
            yield solver


@dataclass
class Rounds:
    objective: Objective
    pace: Pace
    deadline: float = math.inf
    # As `SolverShelf.lent` takes it.
    must_win: bool = False
    finished: int = 0

    def repeat(
        self, play_round: Callable[[], None], remaining: Callable[[], int], label: str = ""
    ) -> None:
        """Play rounds until no work remains or the deadline has passed. A label shows progress."""
        left = remaining()
        if not left or self._is_late():
            return
        with progress(label, left) if label else nullcontext(lambda _: None) as advance:
            while left and not self._is_late():
                play_round()
                self.finished += 1
                before, left = left, remaining()
                advance(before - left)

    def slice_for(self, worker: int, stalls: int = 0) -> Slice:
        """A worker's slice of this round.

        `stalls` is how many slices in a row have been too short to advance its work. Each doubles
        the time, so that in the end any step of a search fits.
        """
        # The power is limited only so that it cannot overflow.
        grown = self.pace.first_seconds * self.pace.growth ** min(self.finished, 99)
        wanted = min(grown, self.pace.longest_seconds) * 2.0**stalls
        available = max(self.deadline - time.monotonic(), SHORTEST_SLICE_SECONDS)
        return Slice(self.objective, self.must_win, worker, min(wanted, available))

    def _is_late(self) -> bool:
        return self.finished > 0 and time.monotonic() >= self.deadline


def deal(items: Sequence[T], workers: int) -> list[Sequence[T]]:
    """Deal items out like cards, so that every worker starts near the front. No hand is empty.

    >>> deal("abcde", 2), deal("a", 2)
    (['ace', 'bd'], ['a'])
    """
    return [items[worker::workers] for worker in range(min(workers, len(items)))]


def by_letters(words: Lexicon, moves: Sequence[int]) -> list[list[int]]:
    """The moves in groups that have the same letters, each group where its first move was.

    Such moves share their all-grey bucket, which is often the hardest. So one solver should get all
    of a group.
    """
    groups = defaultdict[frozenset[int], list[int]](list)
    for move, letters in zip(moves, words.guess_letters[list(moves)].tolist(), strict=True):
        groups[frozenset(letters)].append(move)
    return list(groups.values())
