"""The build's own searches, on plain lists of words."""

from functools import partial

from support.cases import as_if_large
from wordle_pipeline.base.errors import NoTreeError
from wordle_pipeline.execution.pool import Shared
from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.execution.workers import Threads
from wordle_pipeline.scoring.kernel import make_lexicon
from wordle_pipeline.search import trees
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.playing import play_optimal
from wordle_pipeline.search.starting import make_search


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


def share_every_bucket(monkeypatch):
    """Make every bucket that can be shared too hard for one task. Returns those that were."""
    positions, solved, after = [], trees.SharedPosition.solved, Stop.after

    def note(self, *limit):
        positions.append(self.position)
        return solved(self, *limit)

    def at_once(stop, seconds):
        if not seconds:
            stop.set()
        return after(stop, seconds)

    monkeypatch.setattr(Stop, "after", at_once)
    monkeypatch.setattr(trees.SharedPosition, "solved", note)
    monkeypatch.setattr(trees, "SHARING", trees.SHARING._replace(first_seconds=1e-4))
    monkeypatch.setattr(trees, "LARGE_BUCKET", 3)
    monkeypatch.setattr(trees, "PATIENCE_SECONDS", 0)
    as_if_large(monkeypatch)
    return positions
