"""The solver that needs no compiler, against brute force."""

from itertools import product

import numpy as np
import pytest
from support import plain
from support.cases import Case

from wordle_pipeline.execution.stop import Stop, Stopped
from wordle_pipeline.scoring.rules import Mode
from wordle_pipeline.search.findings import Finding, Findings
from wordle_pipeline.search.game import IMPOSSIBLE, start
from wordle_pipeline.search.plain_solver import PlainSolver, rivals_of

OBJECTIVES = list(product(plain.MODES, ["even", "small", "zeros", "apart"], [False, True]))


def case_of(seed, *objective):
    return Case(*plain.random_lists(seed, 3 + seed % 3, 11, 9), *objective)


def true_costs(case, turns):
    return [case.cost(start(case.game, turns), guess) for guess in range(len(case.guesses))]


def settled(case, turns, count, stop=None, findings=None):
    findings = findings or Findings(range(len(case.guesses)))
    PlainSolver(case.game, case.mode, case.prices).settle(turns, findings, count, stop or Stop())
    return findings


@pytest.mark.parametrize(("mode", "weights", "allow_losses"), OBJECTIVES)
def test_the_plain_solver_equals_brute_force(mode, weights, allow_losses):
    for seed, turns in product(range(3), [0, 1, 2, 3, 4, 12]):
        case = case_of(seed, mode, weights, allow_losses)
        costs = true_costs(case, turns)
        assert settled(case, turns, 0).of == {g: Finding(c, True) for g, c in enumerate(costs)}

        best_three = settled(case, turns, 3)
        assert best_three.totals(3) == sorted(cost for cost in costs if cost < IMPOSSIBLE)[:3]
        assert not best_three.open(3)
        for guess, found in best_three.of.items():
            assert found.cost == costs[guess] if found.is_exact else found.cost <= costs[guess]


@pytest.mark.parametrize("turns", [1, 2, 3, 6])
@pytest.mark.parametrize("allow_losses", [False, True])
def test_no_move_costs_less_than_its_bound(turns, allow_losses):
    # In hard mode every guess is its own rival, and so has a bound.
    case = case_of(turns, Mode.HARD, "small", allow_losses)
    solver = PlainSolver(case.game, case.mode, case.prices)
    bounds = solver.move_bounds(tuple(range(len(case.solutions))), turns)
    costs = np.array(true_costs(case, turns))
    assert (bounds <= costs).all()
    assert (bounds == costs).all() or turns != 2


def test_no_guess_costs_less_than_its_rival():
    dominated = 0
    for seed, turns in product(range(12), [2, 3, 6]):
        case = case_of(seed, "normal", "small", True)
        costs, rivals = true_costs(case, turns), rivals_of(case.game)
        assert all(costs[rival] <= costs[guess] for guess, rival in enumerate(rivals))
        assert (rivals[rivals] == rivals).all()
        dominated += (rivals != np.arange(len(rivals))).sum()
    assert dominated > 50


def test_a_stop_keeps_what_is_proven():
    class Soon(Stop):
        checks = 0

        def check(self):
            self.checks += 1
            if self.checks > 12:
                raise Stopped

    case, findings = case_of(1, Mode.HARD), Findings(range(20))
    with pytest.raises(Stopped):
        settled(case, 6, 0, Soon(), findings)
    assert 0 < len(findings.of) < 20
    settled(case, 6, 0, findings=findings)
    assert [findings.of[guess].cost for guess in range(20)] == true_costs(case, 6)
