"""Getting ready to search: the memory checked, the words scored and the code compiled.

`make setup` runs this module, so that no question has to wait for the compiler.
"""

from dataclasses import replace
from functools import partial
from itertools import product

from wordle_pipeline.base.errors import InputError, Remedy, Use
from wordle_pipeline.base.notes import size
from wordle_pipeline.base.vocabulary import TURNS
from wordle_pipeline.execution.machine import default_workers, free_memory
from wordle_pipeline.execution.pool import Pool, Shared, Spread, spread
from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.scoring.kernel import Lexicon, encode
from wordle_pipeline.scoring.rules import Mode
from wordle_pipeline.search.compiled import compile_once, compiled_mark
from wordle_pipeline.search.exact.solver import Solver
from wordle_pipeline.search.exact.state import cell_type
from wordle_pipeline.search.game import (
    BLOCK_PAIRS,
    IMPOSSIBLE,
    MEMO_BYTES,
    Game,
    label_type,
    make_game,
    room_to_focus,
    start,
)
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.pairs import best_pairs
from wordle_pipeline.search.prices import prices_of
from wordle_pipeline.search.second_guesses import best_replies
from wordle_pipeline.search.sharing import Search, SolverShelf

# How much memory a search needs, and so how many threads can run one.

# What Numba needs to compile the searches.
COMPILER_BYTES = 400 * 2**20


def memory_needed(words: Lexicon, threads: int, turns: int = TURNS) -> int:
    """An upper estimate, in bytes, for one `Game` and any search running on each thread."""
    (guesses, length), solutions = map(int, words.guess_letters.shape), len(words.solutions)
    features = 2 * length * (int(words.guess_letters.max()) + 1)
    matrix = guesses * solutions * label_type(solutions + 1, length).itemsize
    per_word = (guesses + solutions) * (200 + 16 * length)
    block = 40 * max(BLOCK_PAIRS, solutions)
    # A grid is two copies of the matrix, with a bit for each guess and feature.
    grid = 2 * matrix + guesses * features // 8
    # The exact search needs the most. All solvers share one grid. Each makes smaller ones while it
    # has room, and holds a position's moves and buckets for each turn. Every turn rules out a
    # candidate, and asks about a new feature.
    path = min(turns, solutions, features) * 40 * (guesses + solutions)
    solver = room_to_focus(matrix) + MEMO_BYTES + per_word + path
    return COMPILER_BYTES + matrix + grid + per_word + block + threads * solver


def search_threads(
    words: Lexicon, workers: int | None, turns: int = TURNS, searches: int = 1
) -> int:
    """The threads asked for, or else as many as fit, with so many `searches` on each.

    Raises an InputError if there is too little memory for them.
    """
    shared = memory_needed(words, 0, turns)
    each = memory_needed(words, searches, turns) - shared
    needed, free = shared + each * (workers or 1), free_memory()
    if needed > free:
        fitting = (free - shared) // each
        remedy: Remedy = (
            Use("workers", fitting) if fitting > 0 else "free some, or use shorter lists"
        )
        raise InputError(
            f"Searching {len(words.guesses):,} × {len(words.solutions):,} words needs an estimated "
            f"{size(needed)} of memory, and {size(free)} is available.",
            remedy,
        )
    return default_workers(each, shared) if workers is None else workers


# The words scored, and the code compiled.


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
    solver.bounds(first, [0], IMPOSSIBLE, Stop())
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
