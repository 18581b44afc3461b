"""An objective in whole numbers, so that the solver has one figure to minimise: the *cost*.

Each guess of a game costs its solution's weight. A lost game takes one guess more than the turns
that were left, and also costs its weight times the price of a loss. That price is above any total
of guesses, so the least cost has the fewest losses, and then the fewest guesses. See
[One number is enough] in docs/lemmas.md.
"""

import math
from collections.abc import Sequence, Sized
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from wordle_pipeline.search.game import IMPOSSIBLE, Indices
from wordle_pipeline.search.objective import ObjectiveOptions

HEAVIEST = 10**6
# Ten to a higher power is no float.
_HIGHEST_POWER = 308


class Weighed(Protocol):
    """Word lists, in any of their forms."""

    @property
    def solutions(self) -> Sized: ...

    @property
    def weights(self) -> Sequence[float] | None: ...


@dataclass(frozen=True, eq=False)
class Prices:
    # Each solution's whole weight is its number here, times `unit`. Smaller numbers overflow later.
    weights: Indices
    unit: int = 1
    # The price of a loss, or 0 if none is allowed.
    loss: int = 0
    # What the list's weights were multiplied by, before they were rounded.
    scale: float = 1.0

    @property
    def is_even(self) -> bool:
        return bool((self.weights == 1).all())

    @property
    def is_plain(self) -> bool:
        return self.is_even and not self.loss

    @property
    def whole_weights(self) -> Indices:
        return self.weights * self.unit

    def figures(self, cost: int) -> tuple[int, int]:
        """The losses and the total guesses that make up a cost.

        >>> prices = Prices(np.array([1, 2]), unit=10, loss=100)
        >>> prices.figures(207), prices.cost(20, 70)
        ((20, 70), 207)
        """
        losses, total = divmod(cost, self.loss) if self.loss else (0, cost)
        return losses * self.unit, total * self.unit

    def cost(self, losses: int, total: int) -> int:
        return (losses * self.loss + total) // self.unit


def prices_of(objective: ObjectiveOptions, lists: Weighed) -> Prices:
    """Weights are scaled by a power of ten if they must be. If all are zero, all count the same."""
    count, weights = len(lists.solutions), lists.weights if objective.weighted else None
    given = np.array(weights if weights and any(weights) else [1.0] * count)
    room = math.log10(HEAVIEST) - math.log10(given.max(initial=0) or 1)
    power = min(math.floor(room), _HIGHEST_POWER)
    # No game outlasts its candidates by more than the guess being judged.
    longest = min(objective.max_guesses, count + 1) + 1
    while True:
        # No positive weight becomes zero. `sql/macros/whole_weight.sql` rounds in the same way.
        whole = np.maximum(np.floor(given * 10.0**power + 0.5), given > 0).astype(np.int64)
        unit = int(np.gcd.reduce(whole)) or 1
        weight = int(whole.sum()) // unit
        loss = weight * longest + 1 if objective.allow_losses else 0
        has_spare_zeros = power > 0 and unit % 10 == 0
        if not has_spare_zeros and weight * (loss + longest) < IMPOSSIBLE:
            return Prices(whole // unit, unit, loss, 10.0**power)
        power -= 1


def describe(objective: ObjectiveOptions, lists: Weighed) -> str:
    """The objective in a sentence, and what was done to the weights."""
    text, scale = objective.sentence, prices_of(objective, lists).scale
    if objective.weighted and not any(lists.weights or ()):
        return f"{text} These weights are all zero, so each counts as one."
    if objective.weighted and (scale != 1 or any(weight % 1 for weight in lists.weights or ())):
        text += f" Totals count each weight times {scale:,.15g}, rounded to a whole number."
    return text
