"""Objectives as whole numbers."""

import random
from types import SimpleNamespace

import pytest

from wordle_pipeline.search.game import IMPOSSIBLE
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.prices import describe, prices_of

WEIGHTED, BOTH = Objective(weighted=True), Objective(weighted=True, allow_losses=True)


def lists(*weights):
    return SimpleNamespace(solutions=weights, weights=weights)


@pytest.mark.parametrize(
    ("weights", "scale", "whole"),
    [
        ((3, 0, 10**6), 1, [3, 0, 10**6]),
        ((10, 20), 1, [10, 20]),
        ((1, 0.1), 10, [10, 1]),
        ((91 * 0.1, 3), 10, [91, 30]),
        ((1 / 3, 1), 10**6, [333_333, 10**6]),
        ((4e9, 1e9, 5), 1e-4, [400_000, 100_000, 1]),
        ((1e299, 1e298), 1e-293, [10**6, 10**5]),
        ((1e-300, 2e-300), 1e300, [1, 2]),
        ((0, 0), 1, [1, 1]),
    ],
)
def test_whole_weights_stay_and_others_are_scaled(weights, scale, whole):
    prices = prices_of(WEIGHTED, lists(*weights))
    assert (prices.scale, prices.whole_weights.tolist()) == (pytest.approx(scale), whole)
    assert ("rounded" in describe(WEIGHTED, lists(*weights))) == (scale != 1)


def test_rounding_is_told_even_at_a_scale_of_one():
    assert "rounded" in describe(WEIGHTED, lists(900_000.4, 7))


def test_weights_count_only_if_asked():
    assert prices_of(Objective(), lists(5, 7)).whole_weights.tolist() == [1, 1]


@pytest.mark.parametrize("turns", [1, 6, 10**30])
@pytest.mark.parametrize("count", [10, 3158, 200_000])
def test_losing_every_game_overflows_nothing(count, turns):
    rng = random.Random(count)
    heavy = lists(*(rng.randint(999_000, 10**6) for _ in range(count)))
    objective = Objective(weighted=True, allow_losses=True, max_guesses=turns)
    prices = prices_of(objective, heavy)
    weight = int(prices.whole_weights.sum())
    worst = weight, weight * (min(turns, count + 1) + 1)
    assert prices.cost(*worst) < IMPOSSIBLE < 2**63 // 4
    assert prices.figures(prices.cost(*worst)) == worst
    assert (prices.scale == 1) == (count == 10) == ("rounded" not in describe(objective, heavy))


def test_equal_weights_of_a_million_are_never_scaled():
    prices = prices_of(BOTH, lists(*[10**6] * 15_000))
    assert (prices.scale, prices.unit, prices.is_even) == (1, 10**6, True)
