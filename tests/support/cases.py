"""Small games in which the true cost of every move is known."""

import math
import random

import numpy as np

from support import plain
from wordle_pipeline.scoring.rules import Mode
from wordle_pipeline.search.exact import proof, state
from wordle_pipeline.search.exact.solver import Solver
from wordle_pipeline.search.game import IMPOSSIBLE, Verdict, after, start
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.prices import prices_of


def solver_of(game, mode):
    """For the plain objective."""
    return Solver(game, Mode(mode), prices_of(Objective(), game))


class Case:
    """Two lists under one objective."""

    def __init__(self, guesses, solutions, mode, weights="even", allow_losses=False):
        self.guesses, self.solutions, self.mode = guesses, solutions, mode
        self.stakes = plain.Stakes(plain.random_weights(weights, solutions), allow_losses)
        self.game = plain.game_of(guesses, solutions, [w for _, w in self.stakes.weights])
        objective = Objective(weighted=True, allow_losses=allow_losses, max_guesses=10**30)
        self.prices = prices_of(objective, self.game)

    def solver(self):
        return Solver(self.game, self.mode, self.prices)

    def words(self, position):
        """A position's candidates and legal guesses."""
        candidates = tuple(self.solutions[number] for number in position.candidates)
        return candidates, tuple(self.guesses[number] for number in np.flatnonzero(position.legal))

    def cost(self, position, guess):
        words, turns = self.words(position), position.turns
        if turns < 1:
            cost = plain.least_cost(self.mode, *words, 0, self.stakes)
        else:
            cost = plain.cost_with(self.guesses[guess], self.mode, *words, turns, self.stakes)
        return self.priced(cost)

    def priced(self, cost):
        """A cost from `plain`, in the solver's units."""
        return IMPOSSIBLE if cost == math.inf else self.prices.cost(*divmod(cost, plain.LOSS))

    def moves(self, turn_limits):
        """Every legal guess with its cost: at the start, and after the weakest opener."""
        weakest = min(self.guesses, key=lambda word: len(plain.split(word, self.solutions)))
        for turns in turn_limits:
            first = start(self.game, turns)
            later = after(self.game, first, self.guesses.index(weakest), self.mode)
            for position in [first, *later]:
                for guess in np.flatnonzero(position.legal).tolist():
                    yield position, guess, self.cost(position, guess)


def family(original, word, mode, *objective):
    solutions = plain.look_alikes(word, original.solutions, 13)
    guesses = sorted({*solutions, *random.Random(word).sample(original.guesses, 9)})
    return Case(guesses, solutions, mode, *objective)


def check(verdict, cost, limit):
    """Check the verdict of a search that was not stopped."""
    check_sound(verdict, cost)
    assert verdict.is_exact or verdict.cost >= limit


def check_sound(verdict, cost):
    if verdict.is_exact:
        assert verdict == Verdict(cost, True, ())
    else:
        assert verdict.cost <= min(cost, IMPOSSIBLE - 1)
        assert {type(number) for number in (verdict.cost, *verdict.checkpoint)} == {int}


def as_if_large(monkeypatch, **tuning):
    """Make small games take the ways that only large ones would."""
    eager = state.Tuning(
        focus_size=3, focus_work=1, moves_before_focus=1, screen_size=3, least_batch=0
    )
    monkeypatch.setattr(state, "TUNING", eager._replace(**tuning))
    monkeypatch.setattr(proof, "OUTRIGHT_SIZE", 0)
