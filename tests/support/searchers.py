"""The build's own searches, on plain lists of words."""

from functools import partial

from wordle_pipeline.base.errors import NoTreeError
from wordle_pipeline.execution.shared import Shared
from wordle_pipeline.execution.threads import Threads
from wordle_pipeline.scoring.lexicon import make_lexicon
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.starting import make_search
from wordle_pipeline.search.strategies import play_optimal


def search_of(guesses, solutions, threads=2, weights=None):
    words = Shared(partial(make_lexicon, guesses, solutions, weights=weights))
    return make_search(words, Threads(threads))


def optimal_games(search, opener, mode, turns, **flags):
    """Each solution's game in order, or None if no tree fits."""
    try:
        [games] = play_optimal(
            search, opener, Objective(mode=mode, max_guesses=turns, **flags)
        ).values()
    except NoTreeError:
        return None
    return [games[solution] for solution in sorted(games)]
