"""Small games in which the true cost of every move is known."""

import random

import numpy as np

from support import plain
from wordle_pipeline.search.game import IMPOSSIBLE
from wordle_pipeline.search.position import Verdict, after, start


class Case:
    """Two lists in one mode."""

    def __init__(self, guesses, solutions, mode):
        self.guesses, self.solutions, self.mode = guesses, solutions, mode
        self.game = plain.game_of(guesses, solutions)

    def words(self, position):
        """A position's candidates and legal guesses."""
        candidates = tuple(self.solutions[number] for number in position.candidates)
        return candidates, tuple(self.guesses[number] for number in np.flatnonzero(position.legal))

    def cost(self, position, guess):
        if position.turns < 1:
            return IMPOSSIBLE
        cost = plain.cost_with(
            self.guesses[guess], self.mode, *self.words(position), position.turns
        )
        return min(cost, IMPOSSIBLE)

    def moves(self, turn_limits):
        """Every legal guess with its cost: at the start, and after the weakest opener."""
        weakest = min(self.guesses, key=lambda word: len(plain.split(word, self.solutions)))
        for turns in turn_limits:
            first = start(self.game, turns)
            later = after(self.game, first, self.guesses.index(weakest), self.mode)
            for position in [first, *later]:
                for guess in np.flatnonzero(position.legal).tolist():
                    yield position, guess, self.cost(position, guess)


def family(original, word, mode):
    solutions = plain.look_alikes(word, original.solutions, 13)
    guesses = sorted({*solutions, *random.Random(word).sample(original.guesses, 9)})
    return Case(guesses, solutions, mode)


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
