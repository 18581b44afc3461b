"""What the search hands to `sql/tables/`, which works out the totals and ranks."""

from collections.abc import Iterable

import pyarrow as pa

from wordle_pipeline.scoring.modes import Mode
from wordle_pipeline.search.findings import Finding
from wordle_pipeline.search.game import IMPOSSIBLE
from wordle_pipeline.search.objective import ObjectiveOptions
from wordle_pipeline.search.prices import Prices, prices_of
from wordle_pipeline.wordlists.lists import WordLists


def findings_table(rows: Iterable[tuple[str, Mode, Finding]], prices: Prices) -> pa.Table:
    """The relation `findings`: each opener's status and cost, with its losses and total."""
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
