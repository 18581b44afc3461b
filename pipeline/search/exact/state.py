"""All that the compiled search works with, and how it tells one position from another.

Compiled code holds a position as its candidates (`rows`), its turns, and the features that the
guesses on the way to it have asked about, from which the legal guesses follow. The rows always run
from the heaviest to the lightest, which the bounds rely on.
"""

from typing import NamedTuple

import numpy as np

from wordle_pipeline.scoring.kernel import Integers
from wordle_pipeline.scoring.modes import Mode
from wordle_pipeline.search.compiled import helper, small_helper
from wordle_pipeline.search.exact.grid import Grid
from wordle_pipeline.search.exact.lanes import LANES, aligned_zeros, lowest_bit
from wordle_pipeline.search.exact.memo import Memo, make_memo
from wordle_pipeline.search.game import Bits, Game, Indices, Mask, Numbers, room_to_focus
from wordle_pipeline.search.prices import Prices

# The modes, as compiled code knows them.
NORMAL, HARD, STRICT = map(list(Mode).index, (Mode.NORMAL, Mode.HARD, Mode.STRICT))


class Scratch(NamedTuple):
    """Working space, so that the inner loops allocate nothing."""

    key: Indices
    legal: Bits  # stripe -> columns
    starts: Indices  # where each row in hand starts
    columns: Numbers  # the legal columns, listed
    packed: Integers  # a stripe made of scattered columns
    counts: Integers  # lane -> buckets
    is_candidate: Mask  # over the guesses; all false between uses
    family_sizes: Numbers  # family -> a count; all 0 between uses
    tallies: Numbers  # label -> a count; all 0 between uses
    last_seen: Indices  # label -> a stamp; then the latest stamp
    shares: Indices  # row in hand -> its weight, as a share of what a sweep may waste
    found: Indices  # what a sweep finds: rows of (guess, waste)


class Tuning(NamedTuple):
    """When each way of saving time repays what it costs to set up. None changes an answer."""

    # A grid of its own is for a position with so many candidates, and candidates times moves ...
    focus_rows: int = 50
    focus_work: int = 100_000
    # ... once so many moves have been tried, which may well rule out the rest by their waste.
    probes: int = 4
    # A batch is for buckets of so many candidates, if there are so many of them.
    screen_rows: int = 9
    least_batch: int = 32


TUNING = Tuning()


class State(NamedTuple):
    grid: Grid
    room: int  # the bytes that narrower grids may take
    guess_of: Numbers  # solution -> the same word among the guesses
    features: Numbers  # guess -> its features
    families: Numbers  # (solution, place) -> its family
    mode: int
    weights: Indices  # solution -> its weight
    is_even: bool  # every weight is 1
    loss: int  # the price of a loss, or 0 if none is allowed
    scope: int  # names the set of guesses that are legal where the search starts
    asked: Indices  # feature -> how many of the guesses since then hold it
    stopped: Mask  # the flag of a `Stop`
    nodes: Indices  # one item: how many times a guess has split a position
    tuning: Tuning
    memo: Memo
    scratch: Scratch


def make_state(
    game: Game, mode: Mode, prices: Prices, features: Numbers, families: Numbers, grid: Grid
) -> State:
    guesses, solutions = len(game.guesses), len(game.solutions)
    scratch = Scratch(
        key=np.zeros(4 + solutions + guesses, np.int64),
        legal=np.zeros_like(grid.allowed),
        starts=np.zeros(solutions + 4, np.int64),
        columns=np.zeros(guesses + LANES, np.uint32),
        packed=aligned_zeros(solutions * LANES, grid.cells),
        counts=aligned_zeros(LANES, grid.cells),
        is_candidate=np.zeros(guesses, np.bool_),
        family_sizes=np.zeros(game.solutions.size, np.uint32),
        tallies=np.zeros(game.label_count, np.uint32),
        last_seen=np.zeros(game.label_count + 1, np.int64),
        shares=np.zeros(solutions + 4, np.int64),
        found=np.zeros((guesses, 2), np.int64),
    )
    return State(
        grid=grid,
        room=room_to_focus(game.labels.nbytes),
        guess_of=game.guess_of.astype(np.uint32),
        features=features,
        families=families,
        mode=list(Mode).index(mode),
        weights=prices.weights,
        is_even=prices.is_even,
        loss=prices.loss,
        scope=0,
        asked=np.zeros(len(grid.holders), np.int64),
        stopped=np.zeros(1, np.bool_),
        nodes=np.zeros(1, np.int64),
        tuning=TUNING,
        memo=make_memo(solutions),
        scratch=scratch,
    )


@small_helper
def weigh(state: State, rows: Numbers) -> int:
    if state.is_even:
        return len(rows)
    weight = 0
    for row in rows:
        weight += state.weights[row]
    return weight


@small_helper
def ask(state: State, guess: int, times: int) -> None:
    """Play a guess, with `times` 1, or take it back, with -1."""
    if state.mode != NORMAL:
        for feature in state.features[guess]:
            state.asked[feature] += times


@small_helper
def find_legal(state: State, solution: int) -> None:
    """Put in `scratch.legal` the columns that are legal where `solution` is a candidate."""
    legal, grid = state.scratch.legal, state.grid
    for stripe in range(len(grid.allowed)):
        legal[stripe] = grid.allowed[stripe]
    held = state.features[state.guess_of[solution]]
    if state.mode == HARD:
        for feature in held:
            if state.asked[feature]:
                _intersect(legal, grid.holders[feature], 0)
    elif state.mode == STRICT:
        for number in range(len(state.asked)):
            if state.asked[number]:
                flip = -1
                for feature in held:
                    flip = 0 if feature == number else flip
                _intersect(legal, grid.holders[number], flip)


@small_helper
def _intersect(bits: Bits, others: Bits, flip: int) -> None:
    for word in range(len(others)):
        bits[word] &= others[word] ^ flip


@small_helper
def list_legal(legal: Bits, stripes: int, columns: Numbers) -> int:
    """Write out the legal columns of the first so many stripes, and say how many there are."""
    count = 0
    for stripe in range(stripes):
        bits = legal[stripe]
        while bits:
            columns[count] = stripe * LANES + lowest_bit(bits)
            count += 1
            bits &= bits - 1
    return count


@small_helper
def write_key(state: State, rows: Numbers, turns: int) -> int:
    """Put in `scratch.key` all that a position's cost depends on, and return its length.

    It names words as the game does, so an entry serves every grid and every opener.
    """
    key = state.scratch.key
    # Each guess worth making rules out a candidate, so turns beyond their number change nothing.
    key[1] = state.scope << 32 | min(turns, len(rows))
    width = 12 if len(state.guess_of) <= 2**12 else 21 if len(state.guess_of) <= 2**21 else 32
    length = _pack(rows, width, key, 2)
    legality = 0
    if state.mode == HARD:
        # Every candidate holds the required features, so a bit for each of one's own names them.
        for feature in state.features[state.guess_of[rows[0]]]:
            legality = 2 * legality + (state.asked[feature] > 0)
    elif state.mode == STRICT:
        legality = _list_legal_guesses(state, rows[0])
        length = _pack(state.scratch.columns[:legality], 32, key, length)
    key[0] = legality << 32 | len(rows)
    return length


@helper
def _list_legal_guesses(state: State, solution: int) -> int:
    find_legal(state, solution)
    columns = state.scratch.columns
    count = list_legal(state.scratch.legal, len(state.grid.allowed), columns)
    for number in range(count):
        columns[number] = state.grid.guesses[columns[number]]
    return count


@small_helper
def _pack(numbers: Numbers, width: int, key: Indices, length: int) -> int:
    """Add numbers of `width` bits to a key of some length, and return its new length."""
    word, used = 0, 0
    for number in numbers:
        if used + width > 64:
            key[length] = word
            length, word, used = length + 1, 0, 0
        word |= int(np.int64(number)) << used
        used += width
    key[length] = word
    return length + 1
