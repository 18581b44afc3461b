"""What every search is given: the words, their scored game, and a way to spread tasks."""

from dataclasses import dataclass
from functools import cache, partial

from wordle_pipeline.execution.pool import Pool, Spread, spread
from wordle_pipeline.execution.shared import Shared
from wordle_pipeline.lookahead.memory import check_search_memory
from wordle_pipeline.progress import notice
from wordle_pipeline.scoring.lexicon import Lexicon
from wordle_pipeline.search.compiled import on_first_compile
from wordle_pipeline.search.game import Game, make_game


@dataclass(frozen=True)
class Searcher:
    words: Lexicon
    game: Shared[Game]
    pool: Pool
    spread: Spread


def make_searcher(words: Shared[Lexicon], pool: Pool, keeping: Spread | None = None) -> Searcher:
    """`keeping` is a build's way to spread tasks, which keeps their results for a resume."""
    game = Shared(partial(_load_game, words))
    return Searcher(words.get(), game, pool, keeping or partial(spread, pool))


def _load_game(shared: Shared[Lexicon]) -> Game:
    words = shared.get()
    # Checked here as well as before the build, because a cluster's worker has its own memory.
    sizes = len(words.guesses), len(words.solutions), words.guess_letters.shape[1]
    check_search_memory(*sizes, threads=1, letter_count=int(words.guess_letters.max()) + 1)
    _announce_compiling()
    return make_game(words.guess_letters, words.solution_letters)


@cache
def _announce_compiling() -> None:
    on_first_compile(lambda: notice("Compiling the search. This is slow, and happens only once."))
