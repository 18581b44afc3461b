"""Finding the two words that cost least if they are played in every game.

The guesses stand in a fixed order. A pair belongs to the earlier of its two, which is its *lead*.

As in `best_moves`, the work goes in rounds, where each worker has a queue and a slice of time.
"""

import time
from bisect import insort
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from wordle_pipeline.base.progress import progress
from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.search.best_moves import slice_seconds
from wordle_pipeline.search.findings import limit_for
from wordle_pipeline.search.game import ABSENT, IMPOSSIBLE, start
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.search import Search, SolverShelf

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


def settle_pairs(
    search: Search,
    objective: Objective,
    leads: Leads,
    record: Callable[[dict[int, Lead]], None],
    deadline: float,
) -> None:
    """Prove the best pairs, unless the time runs out. `record` is told the news of each task."""

    def take(_: int, found: dict[int, Lead]) -> None:
        leads.of |= found
        record(found)

    waiting, rounds, stalls = leads.open(), 0, 0
    with progress("First words of pairs", len(waiting)) as advance:
        while waiting and not (rounds and time.monotonic() >= deadline):
            lanes = min(search.pool.slots(), len(waiting))
            known = [(place, leads.of.get(leads.order[place], Lead())) for place in waiting]
            effort = leads.totals(), leads.count, slice_seconds(rounds, stalls, deadline)
            calls = [(objective, leads.order, n, known[n::lanes], *effort) for n in range(lanes)]
            search.pool.run(try_leads, search.shelf, calls, take)
            stalls = stalls + 1 if leads.of[leads.order[waiting[0]]] == known[0][1] else 0
            before, waiting, rounds = waiting, leads.open(), rounds + 1
            advance(len(before) - len(waiting))


def try_leads(
    shelf: SolverShelf,
    objective: Objective,
    order: Sequence[int],
    lane: int,
    queue: Sequence[tuple[int, Lead]],
    totals: list[int],
    count: int,
    seconds: float,
    stop: Stop,
) -> dict[int, Lead]:
    """Go on with the leads at some places in the order. `totals` are the lowest found so far."""
    first, totals, found = start(shelf.game, objective.max_guesses), list(totals), {}

    def limit() -> int:
        return limit_for(totals, count)

    with shelf.lent(objective, lane) as solver, stop.after(seconds):
        for place, known in queue:
            # Partners that were ruled out against a lower limit have to be tried again.
            tried = known.tried if known.limit >= limit() else 0
            lead, costs = order[place], dict(known.pairs)
            cheap = solver.pairs(first, lead, order[place + 1 :], tried, limit, stop)
            for tried, partner, cost in cheap:
                if partner != ABSENT and partner not in costs:
                    costs[partner] = cost
                    insort(totals, cost)
                found[lead] = Lead(limit(), tried, [p for p in costs.items() if p[1] < limit()])
            if stop.flag[0]:
                break
    return found
