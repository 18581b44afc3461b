"""What is known so far of the best fixed pairs.

The guesses stand in a fixed order. A pair belongs to the earlier of its two, which is its *lead*.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from wordle_pipeline.search.findings import limit_for
from wordle_pipeline.search.game import IMPOSSIBLE

# By partner.
Costs = dict[int, int]


class Lead(NamedTuple):
    """Of the partners that it has tried, every one that costs less than `limit` is listed."""

    limit: int = IMPOSSIBLE
    tried: int = 0
    # Rows of (partner, cost).
    pairs: Sequence[tuple[int, int]] = ()


@dataclass
class Leads:
    order: Sequence[int]
    count: int
    of: dict[int, Lead] = field(default_factory=dict)

    def best(self) -> list[tuple[int, int, int]]:
        """The best `count` pairs so far and their ties: rows of (cost, lead, partner)."""
        pairs = sorted((c, lead, p) for lead, known in self.of.items() for p, c in known.pairs)
        limit = limit_for([cost for cost, *_ in pairs], self.count)
        return [pair for pair in pairs if pair[0] < limit]

    def totals(self) -> list[int]:
        return [cost for cost, *_ in self.best()][: self.count]

    def open(self) -> list[int]:
        """The places in the order of the leads that could still have one of the best pairs."""
        limit = limit_for(self.totals(), self.count)
        known = (self.of.get(lead, Lead()) for lead in self.order)
        last = len(self.order) - 1
        return [n for n, lead in enumerate(known) if lead.limit < limit or lead.tried < last - n]

    def take_in(self, pairs: Sequence[tuple[int, int, int]], are_best: bool) -> bool:
        """Add rows of (cost, word, word) from elsewhere, unless they contradict what is known.

        If they `are_best`, no other pair is among the best `count`, or ties with them.
        """
        place, theirs = {g: n for n, g in enumerate(self.order)}, defaultdict[int, Costs](dict)
        for cost, *words in pairs:
            lead, partner = sorted(words, key=place.__getitem__)
            theirs[lead][partner] = cost
        limit = limit_for(sorted(cost for cost, *_ in pairs), self.count) if are_best else 0
        merged = {}
        for number, lead in enumerate(self.order):
            known, partners = self.of.get(lead, Lead()), len(self.order) - 1 - number
            ours, our_limit = dict(known.pairs), known.limit if known.tried == partners else 0
            if _denies(ours, our_limit, theirs[lead]) or _denies(theirs[lead], limit, ours):
                return False
            proven = (limit, partners) if limit > our_limit else known[:2]
            merged[lead] = Lead(*proven, [*(ours | theirs[lead]).items()])
        self.of = merged
        return True


def _denies(costs: Costs, limit: int, others: Costs) -> bool:
    """Whether a whole list of the costs below a limit rules out any of some others."""
    return any(costs.get(partner, max(limit, cost)) != cost for partner, cost in others.items())
