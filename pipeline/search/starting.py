"""Getting ready to search: the memory checked, the words scored and the code compiled.

`make setup` runs this module, so that no question has to wait for the compiler.
"""

from dataclasses import replace
from functools import partial
from itertools import product

from wordle_pipeline.execution.pool import Pool, Shared, Spread, spread
from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.scoring.kernel import Lexicon, encode
from wordle_pipeline.scoring.modes import Mode
from wordle_pipeline.search.compiled import compile_once, compiled_mark
from wordle_pipeline.search.exact.solver import Solver
from wordle_pipeline.search.exact.state import cell_type
from wordle_pipeline.search.game import IMPOSSIBLE, Game, make_game, start
from wordle_pipeline.search.memory import search_threads
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.pairs import best_pairs
from wordle_pipeline.search.prices import prices_of
from wordle_pipeline.search.search import Search, SolverShelf
from wordle_pipeline.search.second_guesses import best_replies


def make_search(words: Shared[Lexicon], pool: Pool, keeping: Spread | None = None) -> Search:
    """`keeping` is a build's way to spread tasks, which keeps their results for a resume."""
    game = Shared(partial(_load_game, words))
    shelf = Shared(partial(SolverShelf, game))
    return Search(words.get(), game, shelf, pool, keeping or partial(spread, pool))


def _load_game(shared: Shared[Lexicon]) -> Game:
    words = shared.get()
    # Checked here as well as before the build, because a cluster's worker has its own memory.
    search_threads(words, workers=1)
    game = make_game(words.guess_letters, words.solution_letters, words.weights)
    _compile_for(game)
    return game


def _compile_for(game: Game) -> None:
    """Compile every search at once. Left to itself, Numba would pause at each one's first use."""
    compile_once("the search", kind_of(game), lambda: _run_every_search(small_like(game)))


def is_compiled_for(game: Game) -> bool:
    mark = compiled_mark(kind_of(game), _compile_for)
    return mark is not None and mark.exists()


def kind_of(game: Game) -> str:
    """Games of one kind share their compiled code."""
    return f"{game.guesses.dtype}-{game.labels.dtype}-{cell_type(game)}"


def small_like(game: Game) -> Game:
    small, letters = _small_game(), ("guesses", "solutions", "spellings")
    return replace(
        small,
        **{name: getattr(small, name).astype(game.guesses.dtype) for name in letters},
        labels=small.labels.astype(game.labels.dtype),
        label_count=max(game.label_count, small.label_count),
    )


def _small_game() -> Game:
    words = list(product("abcdefg", repeat=2))
    [letters] = encode(words)
    return make_game(letters, letters)


def _run_every_search(game: Game) -> None:
    solver, first = Solver(game, Mode.NORMAL, prices_of(Objective(), game)), start(game, 9)
    solver.games(first, 0, Stop())
    next(solver.pairs(first, 0, [1], 0, lambda: IMPOSSIBLE, Stop()))
    for each in (game, replace(game, weights=range(len(game.solutions)))):
        best_replies(each, 0, Stop())
        best_pairs(each, 1, 0.0, 0, 1, Stop())


def get_ready() -> None:
    """Compile the search for the usual kind of game if need be, and load it."""
    _compile_for(_small_game())
    _run_every_search(_small_game())


if __name__ == "__main__":
    get_ready()
