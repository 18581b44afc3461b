"""All that the compiled search works on: a grid, the legal guesses, and the memo's key.

Compiled code holds a position as its candidates, its turns, and the features that the guesses on
the way to it have *asked* about. A word's features are each letter in its place, and each copy of a
letter. A score says which of the guess's features the solution has, so the features asked and any
one candidate settle which guesses are legal.
"""

from typing import NamedTuple

import numpy as np

from wordle_pipeline.scoring.kernel import Integers
from wordle_pipeline.scoring.rules import Mode
from wordle_pipeline.search.compiled import helper, inlined, small_helper
from wordle_pipeline.search.exact.grid import Grid, Labels, make_grid
from wordle_pipeline.search.exact.memo import Memo, make_memo
from wordle_pipeline.search.exact.primitives import (
    WIDTH,
    aligned_zeros,
    lowest_bit,
)
from wordle_pipeline.search.game import (
    Bits,
    Game,
    Indices,
    Mask,
    Numbers,
    features_of,
    room_to_focus,
)
from wordle_pipeline.search.prices import Prices

# The modes, as compiled code knows them.
NORMAL, HARD, STRICT = map(list(Mode).index, (Mode.NORMAL, Mode.HARD, Mode.STRICT))


class Layout(NamedTuple):
    """What depends on the words alone, so that all solvers of one game can share it."""

    features: Numbers
    families: Numbers
    grid: Grid


class Scratch(NamedTuple):
    """Working space, so that the inner loops allocate nothing."""

    key: Indices  # what `write_key` writes
    legal: Bits  # what `find_legal` finds: stripe -> its legal columns
    columns: Numbers  # the legal columns, listed
    found: Indices  # what a sweep finds: pairs of (guess, waste)
    starts: Indices  # in a sweep, each candidate -> where its cells start
    shares: Indices  # in a sweep, each candidate -> its share of the waste that is too much
    packed: Integers  # in a sweep, a stripe made of scattered columns
    counts: Integers  # in a sweep, each guess of the stripe -> how many buckets it makes
    is_candidate: Mask  # guess -> whether it is one; all false between uses
    family_sizes: Numbers  # family -> a count; all 0 between uses
    tallies: Numbers  # label -> a count; all 0 between uses
    labels: Numbers  # in a split, each candidate -> its label
    spots: Numbers  # in a split, each candidate -> where it goes
    last_seen: Indices  # label -> the stamp of the call that last met it; then the latest stamp


class Tuning(NamedTuple):
    """When each shortcut repays what it costs to set up. None of these changes an answer."""

    # A position is focused only if it has this many candidates, and candidates times moves.
    focus_size: int = 50
    focus_work: int = 200_000
    # This many moves are tried first, as their costs may well rule out all the rest.
    moves_before_focus: int = 4
    # A bucket is screened only if it has this many candidates, and one in so many of all of them.
    screen_size: int = 9
    screen_share: int = 80
    # A batch is made only if its buckets' sizes add up to so many times the position's.
    least_batch: int = 5


TUNING = Tuning()


class State(NamedTuple):
    # Focusing replaces these first two fields, and keeps the rest.
    grid: Grid
    room: int  # the bytes that further grids may take
    guess_of: Numbers  # solution -> the same word among the guesses
    features: Numbers  # guess -> its features
    families: Numbers  # (solution, place) -> its family
    mode: int
    weights: Indices  # solution -> its weight
    is_even: bool  # whether every weight is 1
    loss: int  # the price of a loss, or 0 if none is allowed
    scope: int  # a number for the set of guesses that are legal where the search starts
    asked: Indices  # feature -> how many of the guesses played since then have it
    stopped: Mask  # the flag of a `Stop`
    nodes: Indices  # one item: how many times a guess has split a position
    tuning: Tuning
    memo: Memo
    scratch: Scratch


def make_state(game: Game, mode: Mode, prices: Prices, layout: Layout) -> State:
    """The state at the start of a game, with an empty memo."""
    guesses, solutions, grid = len(game.guesses), len(game.solutions), layout.grid
    scratch = Scratch(
        key=np.zeros(4 + solutions + guesses, np.int64),
        legal=np.zeros_like(grid.allowed),
        columns=np.zeros(guesses + WIDTH, np.uint32),
        found=np.zeros((guesses, 2), np.int64),
        starts=np.zeros(solutions + 4, np.int64),
        shares=np.zeros(solutions + 4, np.int64),
        packed=aligned_zeros(solutions * WIDTH, grid.cells),
        counts=aligned_zeros(WIDTH, grid.cells),
        is_candidate=np.zeros(guesses, np.bool_),
        family_sizes=np.zeros(game.solutions.size, np.uint32),
        tallies=np.zeros(game.label_count, np.uint32),
        labels=np.zeros(solutions, np.uint32),
        spots=np.zeros(solutions, np.uint32),
        last_seen=np.zeros(game.label_count + 1, np.int64),
    )
    return State(
        grid=grid,
        room=room_to_focus(game.labels.nbytes),
        guess_of=game.guess_of.astype(np.uint32),
        features=layout.features,
        families=layout.families,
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


def heaviest_first(state: State, candidates: Indices) -> Numbers:
    """A position's candidates, as compiled code takes them."""
    return candidates[np.argsort(-state.weights[candidates], kind="stable")].astype(np.uint32)


@small_helper
def weigh(state: State, candidates: Numbers) -> int:
    if state.is_even:
        return len(candidates)
    weight = 0
    for candidate in candidates:
        weight += state.weights[candidate]
    return weight


@inlined
def labels_of(state: State, guess: int) -> Integers:
    """A guess's label for each of the grid's candidates, by their index."""
    labels: Integers = state.grid.labels[state.grid.guess_index[guess]]
    return labels


# The legal guesses.


@small_helper
def play(state: State, guess: int) -> None:
    if state.mode != NORMAL:
        for feature in state.features[guess]:
            state.asked[feature] += 1


@small_helper
def take_back(state: State, guess: int) -> None:
    if state.mode != NORMAL:
        for feature in state.features[guess]:
            state.asked[feature] -= 1


@small_helper
def find_legal(state: State, solution: int) -> None:
    """Put in `scratch.legal` the columns that are legal where `solution` is a candidate."""
    legal, grid = state.scratch.legal, state.grid
    for stripe in range(len(grid.allowed)):
        legal[stripe] = grid.allowed[stripe]
    held = state.features[state.guess_of[solution]]
    if state.mode == HARD:
        # A guess must have each feature that the solution is known to have.
        for feature in held:
            if state.asked[feature]:
                _intersect(legal, grid.holders[feature], 0)
    elif state.mode == STRICT:
        # It must also lack each feature that the solution is known to lack.
        for feature in range(len(state.asked)):
            if state.asked[feature]:
                flip = -1
                for own in held:
                    flip = 0 if own == feature else flip
                _intersect(legal, grid.holders[feature], flip)


@small_helper
def _intersect(bits: Bits, others: Bits, flip: int) -> None:
    """Keep the bits that are in `others`, or with a `flip` of -1, those that are not."""
    for stripe in range(len(others)):
        bits[stripe] &= others[stripe] ^ flip


@small_helper
def list_legal(legal: Bits, stripes: int, columns: Numbers) -> int:
    """Write out the legal columns of the first so many stripes, and say how many there are."""
    count = 0
    for stripe in range(stripes):
        bits = legal[stripe]
        while bits:
            columns[count] = stripe * WIDTH + lowest_bit(bits)
            count += 1
            bits &= bits - 1
    return count


# The memo's key.


@small_helper
def write_key(state: State, candidates: Numbers, turns: int) -> int:
    """[The memo] Put in `scratch.key` all that a position's cost depends on. Returns its length.

    It numbers words as the game does, so an entry serves every grid and every opener.
    """
    key, solution_count = state.scratch.key, len(state.guess_of)
    # [Idle guesses and spare turns]
    key[1] = state.scope << 32 | min(turns, len(candidates))
    bits_each = 12 if solution_count <= 2**12 else 21 if solution_count <= 2**21 else 32
    length = _pack(candidates, bits_each, key, 2)
    legality = 0
    if state.mode == HARD:
        # Every candidate has all the required features. So a bit for each feature of the first
        # candidate is enough to say which they are.
        for feature in state.features[state.guess_of[candidates[0]]]:
            legality <<= 1
            if state.asked[feature]:
                legality |= 1
    elif state.mode == STRICT:
        # Few guesses are legal in strict mode, so the key has their number, and lists them.
        legality = _list_legal_guesses(state, candidates[0])
        length = _pack(state.scratch.columns[:legality], 32, key, length)
    key[0] = legality << 32 | len(candidates)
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
def _pack(numbers: Numbers, bits_each: int, key: Indices, length: int) -> int:
    """Add some numbers to a key of some length, several to an item. Returns its new length."""
    item, used = 0, 0
    for number in numbers:
        if used + bits_each > 64:
            key[length] = item
            length += 1
            item, used = 0, 0
        item |= int(np.int64(number)) << used
        used += bits_each
    key[length] = item
    return length + 1


# Laying out a game.


def make_layout(game: Game) -> Layout:
    features = features_of(game.guesses)
    every_guess = np.arange(len(game.guesses))
    every_solution = np.arange(len(game.solutions), dtype=np.uint32)
    grid = make_grid(
        source=Labels(game.labels, every_guess, every_solution),
        candidates=every_solution,
        guesses=every_guess,
        column_count=len(every_guess),
        undominated_count=len(every_guess),
        features=features,
        feature_count=int(features.max()) + 1,
        label_count=game.label_count,
        like=np.zeros(0, cell_type(game)),
    )
    return Layout(features, families_of(game.solutions), grid)


def cell_type(game: Game) -> np.dtype[np.integer]:
    """An item of a vector must be able to hold a count of buckets, as well as a label."""
    return np.min_scalar_type(game.label_count)


def families_of(words: Integers) -> Numbers:
    """For each word and place, a number that it shares with the words that differ only there.

    >>> families_of(np.array([[0, 1], [1, 0], [1, 1]])).tolist()
    [[0, 3], [1, 4], [0, 4]]
    """
    families = np.empty(words.shape, np.uint32)
    for place in range(words.shape[1]):
        blanked = words.copy()
        blanked[:, place] = 0
        first: dict[bytes, int] = {}
        numbered = enumerate(blanked, place * len(words))
        families[:, place] = [first.setdefault(word.tobytes(), n) for n, word in numbered]
    return families
