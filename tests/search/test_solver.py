"""The solver against an exhaustive search."""

import random

import numpy as np
import pytest
from search import plain

from wordle_pipeline.search.game import IMPOSSIBLE, Stop
from wordle_pipeline.search.position import Verdict, after, start
from wordle_pipeline.search.solver import Solver

pytestmark = pytest.mark.slow


class Case:
    """Two small lists in one mode, with the true cost of any guess in any position."""

    def __init__(self, guesses, solutions, mode):
        self.guesses, self.solutions, self.mode = guesses, solutions, mode
        self.game = plain.game_of(guesses, solutions)

    def cost(self, position, guess):
        if position.turns < 1:
            return IMPOSSIBLE
        candidates = tuple(self.solutions[number] for number in position.candidates)
        legal = tuple(self.guesses[number] for number in np.flatnonzero(position.legal))
        cost = plain.cost_with(self.guesses[guess], self.mode, candidates, legal, position.turns)
        return min(cost, IMPOSSIBLE)

    def moves(self, turn_limits):
        """Every legal guess at the start, and in each position after the weakest opener."""
        weakest = min(self.guesses, key=lambda word: len(plain.split(word, self.solutions)))
        for turns in turn_limits:
            first = start(self.game, turns)
            for position in [
                first,
                *after(self.game, first, self.guesses.index(weakest), self.mode),
            ]:
                for guess in np.flatnonzero(position.legal).tolist():
                    yield position, guess, self.cost(position, guess)


def family(original, word, mode, size=13):
    solutions = plain.look_alikes(word, original.solutions, size)
    guesses = sorted({*solutions, *random.Random(word).sample(original.guesses, 9)})
    return Case(guesses, solutions, mode)


def check(verdict, cost, limit):
    assert min(cost, limit) <= verdict.cost <= cost
    assert verdict.is_exact or cost >= limit
    assert not verdict.is_exact or verdict == Verdict(cost, True)
    assert verdict.is_exact or verdict.cost < IMPOSSIBLE


def check_every_move(case):
    solver = Solver(case.game, case.mode)
    rng = random.Random(0)
    for position, guess, cost in case.moves([4, 10**30, 2, 5, 3, 1]):
        assert solver.bound(position, guess) <= cost
        near = min(cost, 4 * len(position.candidates))
        limits = [near - 3, near - 1, near, near + 1, IMPOSSIBLE]
        for limit in limits if rng.random() < 0.7 else reversed(limits):
            check(solver.judge(position, guess, limit, Stop()), cost, limit)


@pytest.mark.parametrize("mode", plain.MODES)
@pytest.mark.parametrize("length", [2, 3, 5, 7, 15])
@pytest.mark.parametrize("seed", range(2))
def test_every_move_on_random_lists(seed, length, mode):
    check_every_move(Case(*plain.random_lists(seed, length, 12 if length == 2 else 15, 8), mode))


@pytest.mark.parametrize("mode", plain.MODES)
@pytest.mark.parametrize("word", ["batch", "shake", "taste", "wound"])
def test_every_move_on_look_alikes(original, word, mode):
    check_every_move(family(original, word, mode))


@pytest.mark.parametrize("mode", plain.MODES)
@pytest.mark.parametrize("turns", [3, 4, 10**30])
def test_games_equal_the_exhaustive_search(original, mode, turns):
    case = family(original, "shake", mode)
    solver = Solver(case.game, mode)
    for guess, word in enumerate(case.guesses):
        expected = plain.optimal_games(case.guesses, case.solutions, word, mode, turns)
        games = solver.games(start(case.game, turns), guess, Stop())
        assert games == (expected and dict(enumerate(expected)))


@pytest.mark.parametrize("mode", plain.MODES)
def test_a_fresh_solver_carries_on_from_a_checkpoint(original, mode):
    case = family(original, "taste", mode)
    stopped = Stop()
    stopped.set()
    for position, guess, cost in case.moves([3, 5]):
        verdict = Solver(case.game, mode).judge(position, guess, IMPOSSIBLE, stopped)
        assert verdict.cost <= cost
        for limit in (min(cost, 50) - 2, min(cost, 50), IMPOSSIBLE):
            solver = Solver(case.game, mode)
            verdict = solver.judge(position, guess, limit, Stop(), verdict.checkpoint)
            check(verdict, cost, limit)
