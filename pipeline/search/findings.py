"""What is known so far of the cost of each move in a position.

A search adds to its `Findings` until they settle the moves that are wanted. They can start from a
stored table, and they end up as the relations from which the SQL makes the next one.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import pyarrow as pa

from wordle_pipeline.base.vocabulary import Row
from wordle_pipeline.scoring.rules import Mode
from wordle_pipeline.search.game import IMPOSSIBLE, Verdict
from wordle_pipeline.search.objective import ObjectiveOptions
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

    def contradicts(self, other: "Finding") -> bool:
        """Whether the two cannot both be true of one move."""
        lower, higher = sorted([self, other])
        return lower.is_exact and lower.cost < higher.cost

    def updated(self, verdict: Verdict, overran: bool) -> "Finding":
        """With a new verdict. The move `overran` if it used a whole slice, and is still open."""
        if verdict.is_exact:
            return Finding(verdict.cost, True)
        overruns, stalls = self.overruns, self.stalls
        if overran:
            overruns += 1
            stalls += 1
        if verdict.checkpoint != self.checkpoint:
            stalls = 0
        return Finding(max(self.cost, verdict.cost), False, verdict.checkpoint, overruns, stalls)


@dataclass
class Findings:
    """The moves in question, and the finding on each that has one."""

    moves: Sequence[int]
    of: dict[int, Finding] = field(default_factory=dict)

    def best(self, count: int) -> list[int]:
        """The proven moves of least cost; all of them for a count of 0."""
        known = self.of
        proven = [move for move in self.moves if move in known and known[move].is_exact]
        ranked = sorted((known[move].cost, move) for move in proven)
        return [move for cost, move in ranked if cost < IMPOSSIBLE][: count or None]

    def totals(self, count: int) -> list[int]:
        """The costs of the `best` moves."""
        return [self.of[move].cost for move in self.best(count)]

    def dearest(self, moves: Sequence[int]) -> int:
        """The highest proven cost among some moves, or 0."""
        return max(Findings(moves, self.of).totals(0), default=0)

    def open(self, count: int, below: int = 0) -> list[int]:
        """The unproven moves that could be among the best `count`, or tie, or be `below` a cost."""
        known, limit = self.of, limit_for(self.totals(count), count, below)
        return [
            move
            for move in self.moves
            if move not in known or (known[move].cost < limit and not known[move].is_exact)
        ]


def limit_for(totals: Sequence[int], count: int, below: int = 0) -> int:
    """The least cost that is outside the best `count` and not `below`, given the lowest totals.

    >>> limit_for([7, 9, 9], 2), limit_for([7], 2) == limit_for([7], 0) == IMPOSSIBLE
    (10, True)
    """
    return max(totals[count - 1] + 1, below) if 0 < count <= len(totals) else IMPOSSIBLE


# From stored tables.

STORED_FINDINGS = (
    "select opener, status, losses, lower_bound from opener_costs where mode = '{mode}'"
)


def stored_findings(
    rows: Iterable[Row], lists: WordLists, objective: ObjectiveOptions
) -> dict[int, Finding]:
    """From the rows of `STORED_FINDINGS`."""
    numbers, prices = lists.guess_numbers, prices_of(objective, lists)
    return {
        numbers[word]: Finding(
            IMPOSSIBLE if status == "impossible" else prices.cost(losses, bound),
            status != "bounded",
        )
        for word, status, losses, bound in rows
    }


def allowing_losses(
    sure: dict[int, Finding], lists: WordLists, objective: ObjectiveOptions
) -> dict[int, Finding]:
    """What the findings for a sure win prove of the same objective with losses allowed.

    [Sure wins when losses are allowed] A loss is priced above any total. So a move that can win
    every game costs just what it did, and any other costs at least that price. This fails if a
    solution of weight zero can be lost for nothing, or if the weights are rounded in another way.
    """
    prices = prices_of(objective, lists)
    before = prices_of(replace(objective, allow_losses=False), lists)
    if not prices.weights.all() or prices.scale != before.scale:
        return {}
    lost = Finding(prices.loss, False)
    return {move: found if found.cost < IMPOSSIBLE else lost for move, found in sure.items()}


# To the relations that the SQL reads.


def findings_table(rows: Iterable[tuple[str, Mode, Finding]], prices: Prices) -> pa.Table:
    """The relation `findings`: each opener's status and cost, with its losses and total."""
    openers, modes, findings = zip(*rows, strict=True)
    costs = [found.cost if found.cost < IMPOSSIBLE else None for found in findings]
    figures = [(None, None) if cost is None else prices.figures(cost) for cost in costs]
    losses, totals = zip(*figures, strict=True)
    return pa.table(
        {
            "opener": openers,
            "mode": modes,
            "status": [_status(found) for found in findings],
            "cost": pa.array(costs, pa.int64()),
            "losses": pa.array(losses, pa.int64()),
            "total": pa.array(totals, pa.int64()),
        }
    )


def _status(found: Finding) -> str:
    if found.cost >= IMPOSSIBLE:
        return "impossible"
    return "proven" if found.is_exact else "bounded"


def stakes_table(objective: ObjectiveOptions, lists: WordLists, turns: int) -> pa.Table:
    """The relation `stakes`: each solution's whole weight, and how a long game of it counts."""
    count, turns = len(lists.solutions), min(turns, IMPOSSIBLE)
    return pa.table(
        {
            "solution": pa.array(lists.solutions, pa.string()),
            "weight": prices_of(objective, lists).whole_weights,
            "is_weighted": [objective.weighted] * count,
            "turns": [turns] * count,
            "most_counted": [turns + 1 if objective.allow_losses else IMPOSSIBLE] * count,
        }
    )


def pairs_table(
    pairs: Iterable[tuple[int, int, int]],
    lists: WordLists,
    objective: ObjectiveOptions,
    is_proven: bool,
) -> pa.Table:
    """The relation `found`, from rows of (cost, word, word). The heavier solution goes first."""
    prices = prices_of(objective, lists)
    weights = dict(zip(lists.solutions, prices.weights.tolist(), strict=True))

    def ordered(words: Iterable[int]) -> list[str]:
        return sorted((lists.guesses[n] for n in words), key=lambda w: (-weights.get(w, 0), w))

    rows = sorted((*prices.figures(cost), *ordered(words), is_proven) for cost, *words in pairs)
    schema = pa.schema(
        {
            "losses": pa.int64(),
            "total": pa.int64(),
            "first_guess": pa.string(),
            "second_guess": pa.string(),
            "is_proven": pa.bool_(),
        }
    )
    return pa.table([[row[n] for row in rows] for n in range(len(schema))], schema=schema)
