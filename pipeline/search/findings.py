"""What is known so far of the cost of each move in a position, and which moves are still open."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from wordle_pipeline.search.game import IMPOSSIBLE
from wordle_pipeline.search.position import Verdict


class Finding(NamedTuple):
    """A `Verdict` on one move, with a record of how hard the move has been."""

    cost: int
    is_exact: bool
    checkpoint: tuple[int, ...] = ()
    # How often it has had a whole slice of time to itself, and not been settled.
    overruns: int = 0
    # How many of those in a row left its checkpoint where it was.
    stalls: int = 0

    def contradicts(self, other: "Finding") -> bool:
        lower, higher = sorted([self, other])
        return lower.is_exact and lower.cost < higher.cost

    def updated(self, verdict: Verdict, overran: bool) -> "Finding":
        if verdict.is_exact:
            return Finding(verdict.cost, True)
        stalls = self.stalls + overran if verdict.checkpoint == self.checkpoint else 0
        cost = max(self.cost, verdict.cost)
        return Finding(cost, False, verdict.checkpoint, self.overruns + overran, stalls)


@dataclass
class Findings:
    moves: Sequence[int]
    of: dict[int, Finding] = field(default_factory=dict)

    def best(self, count: int) -> list[int]:
        """The proven moves of least cost; all of them for a count of 0."""
        found = ((move, self.of.get(move)) for move in self.moves)
        proven = (move for move, f in found if f and f.is_exact and f.cost < IMPOSSIBLE)
        return sorted(proven, key=lambda move: (self.of[move].cost, move))[: count or None]

    def totals(self, count: int) -> list[int]:
        return [self.of[move].cost for move in self.best(count)]

    def dearest(self, moves: Sequence[int]) -> int:
        """The highest proven cost among some moves, or 0."""
        return max(Findings(moves, self.of).totals(0), default=0)

    def open(self, count: int, below: int = 0) -> list[int]:
        """The unproven moves that could be among the best `count`, or tie, or be `below` a cost."""
        limit, unknown = limit_for(self.totals(count), count, below), Finding(0, False)
        findings = ((move, self.of.get(move, unknown)) for move in self.moves)
        return [move for move, found in findings if not found.is_exact and found.cost < limit]


def limit_for(totals: Sequence[int], count: int, below: int = 0) -> int:
    """The least cost that is outside the best `count` and not `below`, given the lowest totals.

    >>> limit_for([7, 9, 9], 2), limit_for([7], 2) == limit_for([7], 0) == IMPOSSIBLE
    (10, True)
    """
    return max(totals[count - 1] + 1, below) if 0 < count <= len(totals) else IMPOSSIBLE
