"""Breaking ties in large positions, against an exhaustive search."""

import numpy as np
import pytest
from support import plain
from support.cases import Case, as_if_large, family

from wordle_pipeline.execution.stop import Stop, Stopped
from wordle_pipeline.search.exact import ties
from wordle_pipeline.search.exact.state import heaviest_first, make_layout, make_state
from wordle_pipeline.search.game import IMPOSSIBLE, Position, start

pytestmark = pytest.mark.slow

OBJECTIVES = [("even", False), ("small", False), ("zeros", True)]


@pytest.fixture(autouse=True)
def _large(monkeypatch):
    as_if_large(monkeypatch)


def state_of(case):
    return make_state(case.game, case.mode, case.prices, make_layout(case.game))


@pytest.mark.parametrize("mode", plain.MODES)
@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize("enough_ties", [2, 99])
def test_every_optimal_move_is_a_contender(monkeypatch, enough_ties, objective, mode):
    monkeypatch.setattr(ties, "ENOUGH_TIES", enough_ties)
    rng, left_out, tied = np.random.default_rng(0), 0, 0
    for seed in range(4):
        case = Case(*plain.random_lists(seed, 3, 24, 12), mode, *objective)
        state, every_guess = state_of(case), np.ones(len(case.guesses), np.bool_)
        for size in (4, 6, 9):
            position = Position(np.sort(rng.choice(12, size, replace=False)), every_guess, 4)
            candidates = heaviest_first(state, position.candidates)
            useful = plain.useful(*reversed(case.words(position)))
            costs = {word: case.cost(position, case.guesses.index(word)) for word in useful}
            least = min(costs.values())
            optimal = {word for word, cost in costs.items() if cost == least}

            too_low = ties.find_contenders(state, candidates, 4, least)
            assert (too_low.cost, len(too_low.moves)) == (least, 0)
            found = ties.find_contenders(state, candidates, 4, IMPOSSIBLE)
            assert found.cost == least
            assert optimal <= {case.guesses[guess] for guess in found.moves[:, 0]}
            left_out += len(useful) - len(found.moves)
            tied += len(optimal) > 1
    assert left_out
    assert tied


@pytest.mark.parametrize("mode", plain.MODES)
@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize("word", ["batch", "shake"])
def test_games_with_ever_fewer_turns_equal_the_exhaustive_search(
    original, monkeypatch, word, objective, mode
):
    monkeypatch.setattr(ties, "KEPT_POSITIONS", 5)
    case = family(original, word, mode, *objective)
    solver = case.solver()
    for guess, opener in enumerate(case.guesses):
        for turns in (7, 5, 4, 3, 6):
            lists = case.guesses, case.solutions
            expected = plain.optimal_games(*lists, opener, mode, turns, case.stakes)
            games = solver.games(start(case.game, turns), guess, Stop())
            assert games == (expected and dict(enumerate(expected)))


def test_a_stop_leaves_no_contenders(original):
    case, stop = family(original, "batch", "normal"), Stop()
    state = state_of(case)._replace(stopped=stop.flag)
    stop.set()
    with pytest.raises(Stopped):
        ties.find_contenders(state, heaviest_first(state, np.arange(9)), 5, IMPOSSIBLE)
