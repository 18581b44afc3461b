"""Sweeps against plain counting, on lists large enough to reach every way of counting."""

import random

import numpy as np
import pytest
from support import plain
from support.cases import Case

from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.search.exact.branching import list_moves
from wordle_pipeline.search.exact.focusing import focused, layout_of
from wordle_pipeline.search.exact.solver import Solver
from wordle_pipeline.search.exact.state import make_state
from wordle_pipeline.search.game import IMPOSSIBLE
from wordle_pipeline.search.position import Position, Verdict, after, start

pytestmark = pytest.mark.slow


def real_words(original, mode):
    solutions = original.solutions[::4]
    return Case(sorted({*solutions, *original.guesses[::12]}), solutions, mode)


def long_words(_original, mode):
    """Words with over 256 buckets each, so that labels take two bytes."""
    rng = random.Random(0)
    words = sorted({"".join(rng.choices("abcdefgh", k=7)) for _ in range(700)} | {"aaaaaaa"})
    case = Case(words, words[1:], mode)
    assert case.game.label_count > 256
    return case


def merits_in(game, position):
    labels = game.labels[:, position.candidates]
    merits = {guess: len(set(labels[guess].tolist())) for guess in np.flatnonzero(position.legal)}
    for guess in game.guess_of[position.candidates]:
        merits[guess] += 1
    return merits


def searches(case):
    """The largest buckets of a weak and a strong opener, and a small one, each ready to sweep."""
    game = case.game
    features, grid = layout_of(game)
    for opener in (grid.guesses[-1], grid.guesses[0]):
        search = make_state(game, case.mode, features, grid, 0)
        search.asked[features[opener]] = 1
        parts = after(game, start(game, 6), opener, case.mode)
        parts.sort(key=lambda part: -len(part.candidates))
        for position in [part for part in parts if len(part.candidates) > 2][:12]:
            yield search, position.candidates.astype(np.uint32), merits_in(game, position)


@pytest.mark.parametrize("mode", plain.MODES)
@pytest.mark.parametrize("lists", [real_words, long_words])
def test_moves_are_the_legal_guesses_with_enough_merit(original, lists, mode):
    for search, rows, merits in searches(lists(original, mode)):
        top = max(merits.values())
        for needed in (2, max(2, top - 3), top, top + 1):
            moves = list_moves(search, rows, 3 * len(rows) - needed + 1)[0].tolist()
            assert dict(moves) == {
                guess: merit for guess, merit in merits.items() if merit >= needed
            }
            assert moves == sorted(moves, key=lambda move: -move[1])


@pytest.mark.parametrize("mode", plain.MODES)
def test_a_guess_left_out_of_the_lead_has_a_rival_in_it(original, mode):
    case = real_words(original, mode)
    for search, rows, merits in list(searches(case))[::5]:
        grid = focused(search, rows).grid
        leading = case.game.labels[grid.guesses[: 64 * grid.leading]][:, rows].astype(int)
        for guess in [guess for guess, merit in merits.items() if merit > 1][::7]:
            joint = np.sort(256 * leading + case.game.labels[guess, rows])
            splits_further = (np.diff(joint) > 0) & (np.diff(joint // 256) == 0)
            assert not splits_further.any(axis=1).all()
            assert mode == "normal" or guess in grid.guesses


def test_a_guess_may_make_as_many_buckets_as_a_byte_has_values():
    words = [f"{number:08b}" for number in range(256)]
    game = plain.game_of(words, words)
    assert layout_of(game)[1].ceilings.max() == game.label_count == 256


@pytest.mark.parametrize("mode", plain.MODES)
def test_two_byte_labels_give_the_exhaustive_cost(original, mode):
    case = long_words(original, mode)
    solver = Solver(case.game, mode)
    for word in case.solutions[::200]:
        alike = plain.look_alikes(word, case.solutions, 12)
        legal = np.isin(case.guesses, [*alike, "aaaaaaa"])
        position = Position(np.flatnonzero(np.isin(case.solutions, alike)), legal, 4)
        for guess in np.flatnonzero(legal):
            verdict = solver.judge(position, guess, IMPOSSIBLE, Stop())
            assert verdict == Verdict(case.cost(position, guess), True)
