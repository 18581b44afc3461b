"""Every worker on one position, each with a share of its moves.

They work in rounds, after each of which all go on from the least cost that any has found. Neither
that cost nor the preferred move depends on how the moves were shared, or when the rounds ended.
"""

from dataclasses import dataclass

import numpy as np

from wordle_pipeline.base.errors import NoTreeError
from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.search.exact.scanning import Scan
from wordle_pipeline.search.game import ABSENT, IMPOSSIBLE
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.position import Position
from wordle_pipeline.search.prices import prices_of
from wordle_pipeline.search.search import Search, SolverShelf

# Each round is longer than the last, so that in the end any move fits into one.
FIRST_ROUND_SECONDS = 0.4
GROWTH = 1.4


@dataclass(frozen=True)
class SharedPosition:
    """It must have at least three candidates and two turns."""

    search: Search
    objective: Objective
    must_win: bool
    position: Position

    def solved(self, limit: int = IMPOSSIBLE) -> Scan:
        """Its cost and a move that has it, or NoTreeError if that is not below `limit`."""
        found, seconds, shares = Scan(), FIRST_ROUND_SECONDS, self._shares()
        while any(shares):
            calls = [(*self._known(), limit, *lane, seconds) for lane in enumerate(shares)]
            results = self.search.spread("", scan_for, self.search.shelf, calls)
            for scan, _ in results:
                if scan.best != ABSENT and scan.least < limit:
                    found, limit = scan, scan.least
            shares, seconds = _evened([left for _, left in results]), seconds * GROWTH
        if found.best == ABSENT:
            raise NoTreeError("No move is within the limit.")
        return found

    def preferred(self, found: Scan) -> int:
        """Of the moves that tie with the one found, the likeliest candidate, then by word."""
        calls = [(*self._known(), found, *lane) for lane in enumerate(self._shares())]
        tied = self.search.spread("", break_tie, self.search.shelf, calls)
        game, candidates = self.search.game.get(), self.position.candidates
        weights = prices_of(self.objective, game).weights[candidates]
        own_weights = dict(zip(game.guess_of[candidates].tolist(), weights.tolist(), strict=True))
        return min(tied, key=lambda move: (-own_weights.get(move, -1), move))

    def _shares(self) -> list[list[int]]:
        """Guesses with the same useful letters have buckets in common, so they go together."""
        words, slots = self.search.words, self.search.pool.slots()
        useful = np.isin(words.guess_letters, words.solution_letters[self.position.candidates])
        lanes = (words.guess_letters * useful).sum(axis=1) % slots
        return [np.flatnonzero(lanes == lane).tolist() for lane in range(slots)]

    def _known(self) -> tuple[Objective, bool, Position]:
        return self.objective, self.must_win, self.position


def _evened(shares: list[list[int]]) -> list[list[int]]:
    """A worker that has finished takes every other move of the longest share.

    >>> _evened([[], [1, 2, 3], [4]])
    [[2], [1, 3], [4]]
    """
    for share in shares:
        if not share:
            longest = max(shares, key=len)
            share += longest[1::2]
            del longest[1::2]
    return shares


def scan_for(
    shelf: SolverShelf,
    objective: Objective,
    must_win: bool,
    position: Position,
    limit: int,
    lane: int,
    share: list[int],
    seconds: float,
    stop: Stop,
) -> tuple[Scan, list[int]]:
    with shelf.lent(objective, lane, must_win) as solver, stop.after(seconds):
        return solver.scan(position, limit, share, stop)


def break_tie(
    shelf: SolverShelf,
    objective: Objective,
    must_win: bool,
    position: Position,
    found: Scan,
    lane: int,
    share: list[int],
    stop: Stop,
) -> int:
    with shelf.lent(objective, lane, must_win) as solver:
        return solver.preferred(position, found, share, stop)
