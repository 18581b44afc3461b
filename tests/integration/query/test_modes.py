"""`Mode` defines the rules. Here its SQL and compiled forms are held to it, on every short word."""

from itertools import product

import numpy as np
import pytest
from support import plain
from support.words import is_legal, marks

import wordle_pipeline as wp
from wordle_pipeline.scoring.rules import Mode
from wordle_pipeline.search.game import legal_after
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.prices import prices_of

WORDS = ["".join(letters) for letters in product("abc", repeat=3)]
GAME = plain.game_of(WORDS, WORDS)
PLAYS = list(product(range(len(WORDS)), repeat=2))


def defined(mode, guess, solution):
    legal = legal_after(GAME, np.ones(len(WORDS), np.bool_), guess, solution, mode)
    return [word for word, is_allowed in zip(WORDS, legal, strict=True) if is_allowed]


@pytest.mark.parametrize("mode", Mode)
def test_the_definition_is_the_rule_that_players_know(mode):
    for guess, solution in PLAYS:
        clue = WORDS[guess], marks(WORDS[guess], WORDS[solution])
        assert defined(mode, guess, solution) == [w for w in WORDS if is_legal(w, [clue], mode)]


@pytest.mark.parametrize("mode", Mode)
def test_the_sql_form(built, mode):
    built(WORDS)
    query = """
        select list(word order by word) as legal
        from (select *, guess || ':' || pattern(score) as clue from scores), words
        where is_legal(word, clue, mode := ?)
        group by guess, solution
        order by guess, solution
    """
    with wp.open_dataset() as data:
        found = data.sql(query, [str(mode)])["legal"].to_pylist()
    assert found == [defined(mode, *play) for play in PLAYS]


@pytest.mark.slow
def test_the_compiled_form():
    import numba

    from wordle_pipeline.search.exact.solver import layout_of
    from wordle_pipeline.search.exact.state import (
        find_legal,
        list_legal,
        make_state,
        play,
        take_back,
    )

    @numba.njit
    def legal_guesses(state, guess, solution):
        play(state, guess)
        find_legal(state, solution)
        take_back(state, guess)
        count = list_legal(state.scratch.legal, len(state.grid.allowed), state.scratch.columns)
        return state.grid.guesses[state.scratch.columns[:count]]

    for mode in Mode:
        state = make_state(GAME, mode, prices_of(Objective(), GAME), layout_of(GAME))
        for pair in PLAYS:
            assert sorted(WORDS[n] for n in legal_guesses(state, *pair)) == defined(mode, *pair)


def test_an_unknown_mode_is_no_mode():
    with pytest.raises(wp.InputError, match="Unknown mode 'harder'"):
        Mode("harder")
