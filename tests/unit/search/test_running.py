"""How the searches behave as parts of a process: stopping, memory and the compile cache."""

import os
import subprocess
import sys
from threading import Timer

import pytest
from support import plain
from support.cases import solver_of
from support.searchers import search_of
from support.words import write_list

from wordle_pipeline.execution.stop import Stop, Stopped
from wordle_pipeline.scoring.rules import Mode
from wordle_pipeline.search.game import start
from wordle_pipeline.search.greedy import play_greedy
from wordle_pipeline.search.pairs import best_pairs, pair_floor
from wordle_pipeline.search.second_guesses import best_replies
from wordle_pipeline.search.starting import COMPILER_BYTES, memory_needed

pytestmark = pytest.mark.slow

CALLS = {
    "replies": lambda game, stop: best_replies(game, 0, stop),
    "floor": lambda game, stop: pair_floor(game, 5, stop),
    "pairs": lambda game, stop: best_pairs(game, 5, 0.0, 0, 1, stop),
    "greedy": lambda game, stop: play_greedy(game, start(game, 6), 0, "buckets", Mode.HARD, stop),
    "optimal": lambda game, stop: solver_of(game, "normal").games(start(game, 6), 0, stop),
}


@pytest.mark.parametrize("search", CALLS)
def test_a_stop_set_beforehand_is_honoured(original, search):
    stop = Stop()
    stop.set()
    with pytest.raises(Stopped):
        CALLS[search](original.game, stop)


def test_another_thread_can_stop_compiled_code(original):
    CALLS["optimal"](plain.game_of(["aa", "bb", "cc"], ["bb", "cc"]), Stop())  # compiles
    stop, game, qajaq = Stop(), original.game, original.guesses.index("qajaq")
    Timer(0.2, stop.set).start()
    with pytest.raises(Stopped):
        # The weakest opener of all leaves most of the list in this one bucket.
        solver_of(game, "normal").games(start(game, 6), qajaq, stop)


MEASURE_TWO_SOLVERS = """
import threading, time, psutil
from importlib.resources import files
from wordle_pipeline.scoring.kernel import encode
from wordle_pipeline.scoring.rules import Mode
from wordle_pipeline.search.game import IMPOSSIBLE, make_game
from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.search.game import after, start
from wordle_pipeline.search.exact.solver import Solver
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.prices import prices_of

def watch():
    while True:
        sizes.append(psutil.Process().memory_info().rss)
        time.sleep(0.002)

def search(guesses, solutions):
    game = make_game(*encode(guesses, solutions))
    solvers = [Solver(game, Mode.HARD, prices_of(Objective(), game)) for _ in range(2)]
    parts = after(game, start(game, 7), guesses.index("mamma"), Mode.HARD)
    for solver in solvers:
        # A long run would come to fill the memo.
        for array in solver._whole.memo[:2]:
            array.fill(0)
        solver.judge(parts[0], guesses.index("toile"), IMPOSSIBLE, Stop())
    time.sleep(0.05)

folder = files("wordle_pipeline.wordlists") / "bundled"
guesses, solutions = (
    (folder / f"original-{kind}.txt").read_text().split() for kind in ("guesses", "solutions")
)
few = ["mamma", "toile", *solutions[:300]]
search(few, few)
sizes = [psutil.Process().memory_info().rss]
threading.Thread(target=watch, daemon=True).start()
search(guesses, solutions)
print(max(sizes) - sizes[0])
"""


def test_the_memory_estimate_is_enough_and_not_far_more(original):
    growth = int(subprocess.check_output([sys.executable, "-c", MEASURE_TWO_SOLVERS]))
    estimate = memory_needed(original.search.words, threads=2)
    assert 0.5 < growth / (estimate - COMPILER_BYTES) < 1


SMALL_SEARCH = """
from wordle_pipeline.scoring.kernel import encode
from wordle_pipeline.scoring.rules import Mode
from wordle_pipeline.search.game import make_game
from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.search.second_guesses import best_replies
words = ["aa", "bb", "cc"]
print(len(best_replies(make_game(*encode(words, words)), 0, Stop())))
"""


def run_with_cache_in(folder, script):
    only_there = {
        "NUMBA_CACHE_DIR": str(folder),
        "NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator",
    }
    command = [sys.executable, "-c", script]
    return subprocess.check_output(command, env=os.environ | only_there, text=True).strip()


def test_searches_without_a_folder_for_the_cache(tmp_path):
    (tmp_path / "file").touch()
    assert run_with_cache_in(tmp_path / "file" / "cache", SMALL_SEARCH) == "2"


def test_searches_when_the_cache_cannot_be_written(tmp_path):
    full_disk = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
    assert run_with_cache_in(tmp_path, full_disk + SMALL_SEARCH) == "2"
    assert not list(tmp_path.rglob("*.nbc"))


EVERY_SEARCH = """
from numba.core.event import install_recorder
from wordle_pipeline.app.main import run

with install_recorder("numba:compile") as compiles:
    everything = ["--with", "all,opener-costs,pair-costs", "--prove", "2", "--openers", "mamma"]
    assert not run(["build", "--direct", "--guesses", "words.txt", *everything])
    assert not run(["suggest", "mamma:BBBBB", "--by", "avg_guesses", "--mode", "hard"])
print(len(compiles.buffer))
"""


def test_the_first_search_compiles_every_other(original):
    search_of(["aa"], ["aa"]).game.get()
    write_list("words.txt", ["mamma", *original.solutions[::5]])
    output = subprocess.check_output([sys.executable, "-c", EVERY_SEARCH], text=True)
    assert output.split()[-1] == "0"


@pytest.mark.parametrize("kind", ["*.nbi", "*.nbc"])
def test_a_damaged_cache_is_mended(tmp_path, kind):
    run_with_cache_in(tmp_path, SMALL_SEARCH)
    files = list(tmp_path.rglob(kind))
    assert files
    for path in files:
        path.write_bytes(b"")
    assert run_with_cache_in(tmp_path, SMALL_SEARCH) == "2"
    assert all(path.stat().st_size for path in files)


def test_code_compiled_for_another_processor_does_not_count(tmp_path, monkeypatch):
    script = tmp_path / "compiling.py"
    script.write_text(
        "from wordle_pipeline.search.compiled import compile_once\n"
        "def run(): print('compiled')\n"
        "compile_once('it', 'kind', run)"
    )
    command = f"import runpy; runpy.run_path({str(script)!r})"
    assert [run_with_cache_in(tmp_path, command) for _ in range(2)] == ["compiled", ""]
    monkeypatch.setenv("NUMBA_CPU_NAME", "generic")
    assert run_with_cache_in(tmp_path, command) == "compiled"
