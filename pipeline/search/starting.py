"""Getting ready to search: the memory checked, the words scored and the code compiled.

`make setup` runs this module, so that no question has to wait for the compiler.
"""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import product

from wordle_pipeline.base.progress import notice
from wordle_pipeline.execution.pool import Pool, Spread, spread
from wordle_pipeline.execution.shared import Shared
from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.scoring.kernel import encode
from wordle_pipeline.scoring.lexicon import Lexicon
from wordle_pipeline.scoring.modes import Mode
from wordle_pipeline.search.compiled import cache_file
from wordle_pipeline.search.exact.grid import lane_type
from wordle_pipeline.search.exact.solver import Solver
from wordle_pipeline.search.game import IMPOSSIBLE, Game, make_game
from wordle_pipeline.search.memory import check_search_memory
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.pairs import best_pairs
from wordle_pipeline.search.position import start
from wordle_pipeline.search.prices import prices_of
from wordle_pipeline.search.replies import best_replies
from wordle_pipeline.search.search import Search, SolverShelf


def make_search(words: Shared[Lexicon], pool: Pool, keeping: Spread | None = None) -> Search:
    """`keeping` is a build's way to spread tasks, which keeps their results for a resume."""
    game = Shared(partial(_load_game, words))
    shelf = Shared(partial(SolverShelf, game))
    return Search(words.get(), game, shelf, pool, keeping or partial(spread, pool))


def _load_game(shared: Shared[Lexicon]) -> Game:
    words = shared.get()
    # Checked here as well as before the build, because a cluster's worker has its own memory.
    check_search_memory(words, threads=1)
    game = make_game(words.guess_letters, words.solution_letters, words.weights)
    _compile_for(game)
    return game


def _compile_for(game: Game) -> None:
    """Compile every search at once. Left to itself, Numba would pause at each one's first use."""
    kinds = game.guesses.dtype, game.labels.dtype, lane_type(game)
    if (done := cache_file("-".join(["compiled", *map(str, kinds)]))) is None:
        notice(
            "Compiling the search. To keep the result, set NUMBA_CACHE_DIR to a writable folder."
        )
    elif not done.exists():
        notice("Compiling the search. This is slow, and happens only once.")
        small = _small_game()
        _run_every_search(
            replace(
                small,
                **{
                    name: getattr(small, name).astype(kinds[0])
                    for name in ("guesses", "solutions", "spellings")
                },
                labels=small.labels.astype(kinds[1]),
                label_count=max(game.label_count, small.label_count),
            )
        )
        with suppress(OSError):
            done.touch()


def _small_game() -> Game:
    words = list(product("abcdefg", repeat=2))
    [letters] = encode(words)
    return make_game(letters, letters)


def _run_every_search(game: Game) -> None:
    solver, first = Solver(game, Mode.NORMAL, prices_of(Objective(), game)), start(game, 9)
    solver.games(first, 0, Stop())
    next(solver.pairs(first, 0, [1], 0, lambda: IMPOSSIBLE, Stop()))
    best_replies(game, 0, Stop())
    best_pairs(game, 1, 0.0, 0, 1, Stop())


if __name__ == "__main__":
    _compile_for(_small_game())
