"""What is known so far of the cost of each move in a position, and which moves are still open."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import pyarrow as pa

from wordle_pipeline.scoring.modes import Mode
from wordle_pipeline.search.game import IMPOSSIBLE
from wordle_pipeline.search.objective import ObjectiveOptions
from wordle_pipeline.search.position import Verdict
from wordle_pipeline.search.prices import Prices, prices_of
from wordle_pipeline.wordlists.lists import WordLists


class Finding(NamedTuple):
    """A `Verdict` on one move, with a record of how hard the move has been."""

    cost: int
    is_exact: bool
    checkpoint: tuple[int, ...] = ()
    # How often it has had a whole slice of time to itself, and not been settled.
    overruns: int = 0
    # How many of those in a row left its checkpoint where it was.
    stalls: int = 0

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

    def open(self, count: int) -> list[int]:
        """The moves that are not proven, and could still be among the best `count`, or tie."""
        limit, unknown = limit_for(self.totals(count), count), Finding(0, False)
        findings = ((move, self.of.get(move, unknown)) for move in self.moves)
        return [move for move, found in findings if not found.is_exact and found.cost < limit]


def limit_for(totals: Sequence[int], count: int) -> int:
    """The least cost that puts a move outside the best `count`, given the lowest proven totals.

    >>> limit_for([7, 9, 9], 2), limit_for([7], 2) == limit_for([7], 0) == IMPOSSIBLE
    (10, True)
    """
    return totals[count - 1] + 1 if 0 < count <= len(totals) else IMPOSSIBLE


def findings_table(rows: Iterable[tuple[str, Mode, Finding]], prices: Prices) -> pa.Table:
    """The relation `findings`, from which `sql/tables/opener_costs.sql` works out the ranks."""
    openers, modes, findings = zip(*rows, strict=True)
    statuses = [
        "impossible" if f.cost >= IMPOSSIBLE else "proven" if f.is_exact else "bounded"
        for f in findings
    ]
    costs = [f.cost if f.cost < IMPOSSIBLE else None for f in findings]
    figures = ((None, None) if cost is None else prices.figures(cost) for cost in costs)
    losses, totals = (pa.array(column, pa.int64()) for column in zip(*figures, strict=True))
    known = {"cost": pa.array(costs, pa.int64()), "losses": losses, "total": totals}
    return pa.table({"opener": openers, "mode": modes, "status": statuses, **known})


def stakes_table(objective: ObjectiveOptions, lists: WordLists, turns: int) -> pa.Table:
    """The relation `stakes`: each solution's whole weight, and how a long game of it counts."""
    count, turns = len(lists.solutions), min(turns, IMPOSSIBLE)
    return pa.table(
        {
            "solution": pa.array(lists.solutions, pa.string()),
            "weight": prices_of(objective, lists).whole_weights,
            "turns": [turns] * count,
            "most_counted": [turns + 1 if objective.allow_losses else IMPOSSIBLE] * count,
        }
    )
