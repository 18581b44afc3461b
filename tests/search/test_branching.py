"""The recursion's contract. A whole tree can come out right by luck even when this is broken."""

import random

import numpy as np
import pytest
from search import plain

from wordle_pipeline.search.branching import least_cost
from wordle_pipeline.search.game import Stop
from wordle_pipeline.search.grid import make_grid
from wordle_pipeline.search.memo import make_memo
from wordle_pipeline.search.narrowing import RULES

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("mode", plain.MODES)
@pytest.mark.parametrize("word", ["batch", "credo", "flair", "shake", "taste", "wound"])
def test_one_memo_serves_any_turns_legal_guesses_and_limit(original, word, mode):
    rng = random.Random(word)
    solutions = tuple(plain.look_alikes(word, original.solutions, 12))
    guesses = tuple(sorted({*solutions, *rng.sample(original.guesses, 8)}))
    rows, columns = np.arange(len(solutions)), np.arange(len(guesses))
    grid = make_grid(plain.game_of(guesses, solutions), rows, columns, RULES[mode], Stop())
    memo = make_memo(len(rows), len(columns))

    for turns in (3, 5, 2, 4):
        for legal in (solutions, guesses):
            cost = plain.least_cost(mode, solutions, legal, turns)
            # Rising limits make each search start from the bound that the last one stored.
            for limit in range(2 * len(rows), turns * len(rows) + 2):
                found = least_cost(grid, memo, rows, np.isin(guesses, legal), turns, limit)
                assert min(cost, limit) <= found <= cost
