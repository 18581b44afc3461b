"""Focusing: a shortcut for a position with many candidates and many moves to try.

It gives the position a grid of its own: a copy of just its candidates' labels, without the guesses
that cannot matter there. Every sweep below that position then has less to go through.
"""

import numpy as np

from wordle_pipeline.search.compiled import compiled, shared
from wordle_pipeline.search.exact.grid import Labels, make_grid
from wordle_pipeline.search.exact.primitives import WIDTH, sorted_pairs
from wordle_pipeline.search.exact.state import (
    NORMAL,
    STRICT,
    State,
    find_legal,
    list_legal,
)
from wordle_pipeline.search.game import Indices, Mask, Numbers


@shared
def pays_to_focus(state: State, candidates: Numbers, move_count: int) -> bool:
    """Whether a position with so many moves to try deserves a grid of its own, and has the room."""
    tuning, size = state.tuning, len(candidates)
    is_large = tuning.focus_size <= size < state.grid.labels.shape[1]
    is_much_work = size * move_count >= tuning.focus_work
    return is_large and is_much_work and _bytes_to_focus(state, candidates) <= state.room


@shared
def _bytes_to_focus(state: State, candidates: Numbers) -> int:
    """The most that a position's own grid takes."""
    return 2 * len(state.grid.labels) * len(candidates) * state.grid.cells.itemsize


@compiled
def focused(state: State, candidates: Numbers, wanted: Indices) -> State:
    """The state for one position and all below it. The `wanted` guesses can still be tried."""
    grid = state.grid
    find_legal(state, candidates[0])
    legal = np.empty(len(grid.guesses), np.uint32)
    legal = legal[: list_legal(state.scratch.legal, len(grid.allowed), legal)]
    for number, column in enumerate(legal):
        legal[number] = grid.guesses[column]

    guesses = np.empty(len(grid.guess_index), np.int64)
    is_listed = np.zeros(len(guesses), np.bool_)
    # Given a plain 0, Numba would compile `make_grid` a second time, just for that constant.
    count = int(np.int64(0))
    is_kept = undominated(state, candidates, legal)
    for number, guess in enumerate(legal):
        if is_kept[number]:
            count = _add(guesses, count, is_listed, guess)
    undominated_count = count

    # [Dominance in hard mode] A dominated guess may yet be the best move, as it forbids less.
    if state.mode != NORMAL:
        for guess in legal:
            count = _add(guesses, count, is_listed, guess)
    column_count = count

    # Only a candidate can win its own game, so it is tried even if it is dominated.
    for candidate in candidates:
        count = _add(guesses, count, is_listed, state.guess_of[candidate])
    for guess in wanted:
        count = _add(guesses, count, is_listed, guess)

    narrow = make_grid(
        Labels(grid.labels, grid.guess_index, grid.candidate_index),
        candidates,
        guesses[:count],
        column_count,
        undominated_count,
        state.features,
        len(grid.holders),
        len(state.scratch.tallies),
        grid.cells,
    )
    return State(narrow, state.room - _bytes_to_focus(state, candidates), *state[2:])


@shared
def _add(guesses: Indices, count: int, is_listed: Mask, guess: np.integer) -> int:
    """Add a guess to a list of so many, unless it is there already. Returns the new count."""
    if is_listed[guess]:
        return count
    guesses[count] = guess
    is_listed[guess] = True
    return count + 1


@compiled
def undominated(state: State, candidates: Numbers, guesses: Numbers) -> Mask:
    """Which guesses to keep, so that each of the others has a rival among them.

    A *rival* has all of a guess's features that matter for these candidates, and so tells apart
    every two that the guess does. See [Dominance in normal mode] and [Dominance in hard mode].
    """
    if state.mode == STRICT:
        return np.ones(len(guesses), np.bool_)
    return _without_rivals(state.features, features_that_matter(state, candidates), guesses)


@compiled
def features_that_matter(state: State, candidates: Numbers) -> Mask:
    holder_counts = np.zeros_like(state.asked)
    matters = np.zeros(len(state.asked), np.bool_)
    for candidate in candidates:
        for feature in state.features[state.guess_of[candidate]]:
            holder_counts[feature] += 1
            # A feature that all hold tells nothing, though hard mode may come to require it.
            matters[feature] = holder_counts[feature] < len(candidates) or state.mode != NORMAL
    return matters


@compiled
def _without_rivals(features: Numbers, matters: Mask, guesses: Numbers) -> Mask:
    # Guesses with the fewest idle features go first, so a rival can only be among those kept.
    order = np.zeros((len(guesses), 2), np.int64)
    for number, guess in enumerate(guesses):
        order[number, 0] = number
        for slot in range(features.shape[1]):
            # Adding the boolean spares an `if`, which the processor would often mispredict.
            order[number, 1] += not matters[features[guess, slot]]
    order = sorted_pairs(order)

    is_kept = np.zeros(len(guesses), np.bool_)
    # Each of these sets has a bit for each guess that has been kept, 64 to an integer.
    holders = np.zeros((len(matters), len(guesses) // WIDTH + 1), np.int64)
    rivals = np.zeros(holders.shape[1], np.int64)
    kept_count = 0
    for number in order[:, 0]:
        guess, chunks = guesses[number], kept_count // WIDTH + 1
        for chunk in range(chunks):
            rivals[chunk] = -1
        for slot in range(features.shape[1]):
            feature = features[guess, slot]
            if matters[feature]:
                for chunk in range(chunks):
                    rivals[chunk] &= holders[feature, chunk]
        any_rival = 0
        for chunk in range(chunks):
            any_rival |= rivals[chunk]
        if not any_rival:
            is_kept[number] = True
            for slot in range(features.shape[1]):
                holders[features[guess, slot], kept_count // WIDTH] |= 1 << kept_count % WIDTH
            kept_count += 1
    return is_kept
