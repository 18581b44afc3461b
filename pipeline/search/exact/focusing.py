"""Narrowing the grid to one position, without the guesses that cannot matter there.

In normal mode a dominated guess is dropped, since splitting a set further never raises the sum of
its buckets' costs. In hard mode it may yet be the better move, as it restricts less. But its rival
is legal wherever it is, so a sweep for the least waste can leave it out. Strict mode promises
neither. A dropped guess is still tried where it is a candidate.
"""

import numpy as np

from wordle_pipeline.search.compiled import compiled, shared
from wordle_pipeline.search.exact.features import undominated
from wordle_pipeline.search.exact.grid import subgrid
from wordle_pipeline.search.exact.state import NORMAL, STRICT, State, find_legal, list_legal
from wordle_pipeline.search.game import Indices, Mask, Numbers


@shared
def is_focused(state: State, rows: Numbers) -> bool:
    return len(rows) == len(state.grid.labels[0]) < len(state.guess_of)


@shared
def pays_to_focus(state: State, rows: Numbers, move_count: int) -> bool:
    """Whether a position with so many moves to try deserves a grid of its own, and has the room."""
    tuning, size = state.tuning, len(rows)
    is_large = tuning.focus_rows <= size < state.grid.labels.shape[1]
    return is_large and size * move_count >= tuning.focus_work and _bytes(state, rows) <= state.room


@compiled
def focused(state: State, rows: Numbers, wanted: Indices) -> State:
    """The state for one position and all below it. The `wanted` guesses can still be tried."""
    grid = state.grid
    find_legal(state, rows[0])
    legal = np.empty(len(grid.guesses), np.uint32)
    legal = legal[: list_legal(state.scratch.legal, len(grid.allowed), legal)]
    for number, column in enumerate(legal):
        legal[number] = grid.guesses[column]

    guesses, count = np.empty(len(grid.line_of), np.int64), 0
    is_listed, leads = np.zeros(len(guesses), np.bool_), _leaders(state, rows, legal)
    for number, guess in enumerate(legal):
        if leads[number]:
            count = _add(guesses, count, is_listed, guess)
    leaders = count
    if state.mode != NORMAL:
        for guess in legal:
            count = _add(guesses, count, is_listed, guess)
    columns = count
    for row in rows:
        count = _add(guesses, count, is_listed, state.guess_of[row])
    for guess in wanted:
        count = _add(guesses, count, is_listed, guess)

    sizes = columns, leaders, len(state.scratch.tallies)
    narrow = subgrid(grid, state.features, rows, guesses[:count], *sizes)
    return State(narrow, state.room - _bytes(state, rows), *state[2:])


@shared
def _add(guesses: Indices, count: int, is_listed: Mask, guess: np.integer) -> int:
    if is_listed[guess]:
        return count
    guesses[count], is_listed[guess] = guess, True
    return count + 1


@compiled
def _leaders(state: State, rows: Numbers, guesses: Numbers) -> Mask:
    if state.mode == STRICT:
        return np.ones(len(guesses), np.bool_)
    holders, matters = np.zeros_like(state.asked), np.zeros(len(state.asked), np.bool_)
    for row in rows:
        for feature in state.features[state.guess_of[row]]:
            holders[feature] += 1
            # A feature that all hold tells nothing, though hard mode may come to require it.
            matters[feature] = holders[feature] < len(rows) or state.mode != NORMAL
    return undominated(state.features, matters, guesses)


@shared
def _bytes(state: State, rows: Numbers) -> int:
    """The most that a position's grid takes, with the quads that `batches` makes of it."""
    lines, buckets = len(state.grid.labels), min(len(rows), len(state.scratch.tallies))
    return lines * (2 * len(rows) * state.grid.cells.itemsize + 10 * (len(rows) // 4 + buckets))
