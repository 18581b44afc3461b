"""Setting a search up for a game, and narrowing its grid to one position."""

from threading import Lock
from weakref import WeakKeyDictionary

import numpy as np

from wordle_pipeline.search.exact.branching import list_moves
from wordle_pipeline.search.exact.features import features_of, undominated
from wordle_pipeline.search.exact.grid import Grid, subgrid, whole_grid
from wordle_pipeline.search.exact.state import NORMAL, STRICT, State
from wordle_pipeline.search.game import IMPOSSIBLE, Game, Indices, Mask, Numbers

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


def is_among(guesses: Numbers | Indices, others: Numbers) -> Mask:
    """`np.isin`, without its overhead."""
    flags = np.zeros(max(guesses.max(initial=0), others.max()) + 1, np.bool_)
    flags[others] = True
    return flags.take(guesses)


def focused(state: State, rows: Numbers) -> State:
    """The state for one position and all below it, on a grid of only what matters there.

    In normal mode a dominated guess is dropped, since splitting a set further never raises the
    sum of its buckets' costs. In hard mode it may yet be the better move, as it restricts less. But
    its rival is legal wherever it is, so a sweep for the least waste can leave it out. Strict mode
    promises neither. A dropped guess is still tried where it is a candidate.
    """
    guesses = list_moves(state, rows, IMPOSSIBLE)[0][:, 0].astype(np.uint32)
    if state.stopped[0]:
        return state
    # A candidate that this grid has dropped already has a rival in it.
    guesses = guesses[is_among(guesses, state.grid.guesses)]
    leads = _leaders(state, rows, guesses)
    kept = guesses[leads] if state.mode == NORMAL else np.append(guesses[leads], guesses[~leads])
    grid = subgrid(state.grid, state.features, rows, kept, int(leads.sum()))
    return state._replace(grid=grid)


def _leaders(state: State, rows: Numbers, guesses: Numbers) -> Mask:
    """Some guesses among which every one of `guesses` has an equal or a better."""
    if state.mode == STRICT:
        return np.ones(len(guesses), np.bool_)
    holders = np.bincount(state.features[state.guess_of[rows]].ravel(), None, len(state.asked))
    # A feature that every candidate holds tells nothing, though hard mode may come to require it.
    matters = (holders > 0) & ((holders < len(rows)) | (state.mode != NORMAL))
    return undominated(state.features, matters, guesses)
