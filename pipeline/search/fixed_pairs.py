"""Finding the two words that cost least if they are played in every game.

As in `best_moves`, the work goes in rounds, where each worker has a queue and a slice of time.
"""

import time
from bisect import insort
from collections.abc import Callable, Sequence

from wordle_pipeline.base.progress import progress
from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.search.best_moves import slice_seconds
from wordle_pipeline.search.findings import limit_for
from wordle_pipeline.search.game import ABSENT
from wordle_pipeline.search.leads import Lead, Leads
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.position import start
from wordle_pipeline.search.search import Search, SolverShelf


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
