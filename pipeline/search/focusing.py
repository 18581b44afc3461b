"""Setting a search up for a game, and narrowing its grid to one position."""

from threading import Lock
from weakref import WeakKeyDictionary

import numpy as np

from wordle_pipeline.search.branching import list_moves
from wordle_pipeline.search.features import features_of, undominated
from wordle_pipeline.search.game import IMPOSSIBLE, Game, Mask, Numbers
from wordle_pipeline.search.grid import Grid, part_of, whole_grid
from wordle_pipeline.search.state import NORMAL, STRICT, Search

# With fewer candidates, or fewer candidates times moves, a search is over too soon to repay a grid.
FOCUS_ROWS = 50
FOCUS_WORK = 100_000

_layouts: WeakKeyDictionary[Game, tuple[Numbers, Grid]] = WeakKeyDictionary()
_laying_out = Lock()


def layout_of(game: Game) -> tuple[Numbers, Grid]:
    """A game's features and whole grid, made once and shared by every thread."""
    with _laying_out:
        if game not in _layouts:
            features = features_of(game.guesses)
            _layouts[game] = features, whole_grid(game, features)
        return _layouts[game]


def pays_to_focus(row_count: int, move_count: int) -> bool:
    """Whether a position with so many candidates and moves to try deserves a grid of its own."""
    return row_count >= FOCUS_ROWS and row_count * move_count >= FOCUS_WORK


def is_among(guesses: Numbers, others: Numbers) -> Mask:
    """`np.isin`, without its overhead."""
    flags = np.zeros(max(guesses.max(initial=0), others.max()) + 1, np.bool_)
    flags[others] = True
    return flags.take(guesses)


def focused(search: Search, rows: Numbers) -> Search:
    """A search for one position and all below it, on a grid of only what matters there.

    In normal mode a dominated guess is dropped, since splitting a set further never raises the
    sum of its parts' costs. In hard mode it may yet be the better move, as it restricts less. But
    its rival is legal wherever it is, so a sweep for the best merit can leave it out. Strict mode
    promises neither. A dropped guess is still tried where it is a candidate.
    """
    guesses = list_moves(search, rows, IMPOSSIBLE)[0][:, 0].copy()
    if search.stopped[0]:
        return search
    # A candidate that this grid has dropped already has a rival in it.
    guesses = guesses[is_among(guesses, search.grid.guesses)]
    leads = _leaders(search, rows, guesses)
    kept = guesses[leads] if search.rule == NORMAL else np.append(guesses[leads], guesses[~leads])
    grid = part_of(search.grid, search.features, rows, kept, int(leads.sum()))
    return search._replace(grid=grid)


def _leaders(search: Search, rows: Numbers, guesses: Numbers) -> Mask:
    """Some guesses among which every one of `guesses` has an equal or a better."""
    if search.rule == STRICT:
        return np.ones(len(guesses), np.bool_)
    holders = np.bincount(search.features[search.guess_of[rows]].ravel(), None, len(search.asked))
    # A feature that every candidate holds tells nothing, though hard mode may come to require it.
    matters = (holders > 0) & ((holders < len(rows)) | (search.rule != NORMAL))
    return undominated(search.features, matters, guesses)
