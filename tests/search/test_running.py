"""How the searches behave as parts of a process: stopping, memory and the compile cache."""

import subprocess
import sys
import tracemalloc
from threading import Timer

import pytest
from search import plain
from search.assembled import optimal_games

from wordle_pipeline.search.game import Stop, Stopped, memory_needed
from wordle_pipeline.search.greedy import play_greedy
from wordle_pipeline.search.optimal import solve_bucket
from wordle_pipeline.search.pairs import best_pairs, pair_floor
from wordle_pipeline.search.replies import best_replies

pytestmark = pytest.mark.slow

CALLS = {
    "replies": lambda game, stop: best_replies(game, 0, stop),
    "floor": lambda game, stop: pair_floor(game, 5, stop),
    "pairs": lambda game, stop: best_pairs(game, 5, 0.0, 0, 1, stop),
    "greedy": lambda game, stop: play_greedy(game, 0, "buckets", "hard", stop),
    "optimal": lambda game, stop: solve_bucket(game, 0, 0, "normal", 6, stop),
}


@pytest.mark.parametrize("search", CALLS)
def test_a_stop_set_beforehand_is_honoured(original, search):
    stop = Stop()
    stop.set()
    with pytest.raises(Stopped):
        CALLS[search](original.game, stop)


def test_another_thread_can_stop_compiled_code(original):
    CALLS["optimal"](plain.game_of(["aa", "bb", "cc"], ["bb", "cc"]), Stop())  # compiles
    stop = Stop()
    Timer(0.5, stop.set).start()
    with pytest.raises(Stopped):
        # The weakest opener of all leaves most of the list in this one bucket.
        solve_bucket(original.game, original.guesses.index("qajaq"), 0, "normal", 6, stop)


def test_the_memory_estimate_covers_a_search(original):
    tracemalloc.start()
    game = plain.game_of(original.guesses, original.solutions)
    optimal_games(game, original.guesses.index("salet"), "hard", 6)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < memory_needed(len(original.guesses), len(original.solutions), 5, threads=1)


SEARCH_AND_COUNT_COMPILES = """
import sys
from wordle_pipeline.scoring.kernel import encode
from wordle_pipeline.search.game import Stop, make_game
assert "numba" not in sys.modules

from numba.core.event import install_recorder
from wordle_pipeline.search.optimal import solve_bucket
words = [first + second for first in "abcdefg" for second in "abcdefg"]
with install_recorder("numba:compile") as compiles:
    assert solve_bucket(make_game(*encode(words, words)), 0, 0, "hard", 9, Stop())
print(len(compiles.buffer))
"""


def test_a_second_process_compiles_nothing():
    command = [sys.executable, "-c", SEARCH_AND_COUNT_COMPILES]
    subprocess.check_output(command)
    assert subprocess.check_output(command, text=True).strip() == "0"
