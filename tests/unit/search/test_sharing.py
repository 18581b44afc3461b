"""One bucket's moves, shared among any number of workers."""

import random
from itertools import product

import pytest
from support import plain
from support.cases import family
from support.searchers import optimal_games, search_of, share_every_bucket

from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.search import trees
from wordle_pipeline.search.game import IMPOSSIBLE, start
from wordle_pipeline.search.objective import Objective

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("mode", plain.MODES)
@pytest.mark.parametrize(
    ("word", "weights", "allow_losses"),
    [
        ("batch", "even", False),
        ("taste", "small", False),
        *(("shake", w, True) for w in plain.WEIGHTS),
    ],
)
def test_any_number_of_workers_finds_the_exhaustive_cost_and_tree(
    original, monkeypatch, word, weights, allow_losses, mode
):
    case = family(original, word, mode, weights, allow_losses)
    flags = {"weighted": True, "allow_losses": allow_losses}
    lists, shared = (case.guesses, case.solutions), share_every_bucket(monkeypatch)
    opener = min(case.guesses, key=lambda guess: len(plain.split(guess, case.solutions)))
    for turns, threads in product([3, 4, 5, 14], [1, 3]):
        search = search_of(*lists, threads, case.game.weights)
        expected = plain.shortest_games(*lists, opener, mode, turns, case.stakes)
        assert optimal_games(search, opener, mode, turns, **flags) == expected
        move = start(case.game, turns), case.guesses.index(opener)
        objective = Objective(mode=mode, max_guesses=10**30, **flags)
        assert trees.cost_with(search, objective, *move) == case.cost(*move)
    assert shared


@pytest.mark.parametrize("mode", plain.MODES)
def test_sharing_changes_no_tree_of_a_real_list(original, monkeypatch, mode):
    words = sorted(random.Random(0).sample(original.solutions, 400))
    opener = min(words, key=lambda word: len(plain.split(word, words)))
    expected = optimal_games(search_of(words, words), opener, mode, 6)
    shared = share_every_bucket(monkeypatch)
    assert optimal_games(search_of(words, words, 4), opener, mode, 6) == expected
    assert max(len(position.candidates) for position in shared) > 100


def test_a_share_that_is_stopped_has_not_finished(original):
    case, stop = family(original, "batch", "normal"), Stop()
    stop.set()
    scan, left = case.solver().scan(start(case.game, 6), IMPOSSIBLE, [1, 3], stop)
    assert (scan.least, left) == (IMPOSSIBLE, [1, 3])
