"""All that the compiled search works on: the scores, the legal guesses, and the memo's key.

Compiled code holds a position as its candidates, its turns, and the features that the guesses on
the way to it have *asked* about. A word's features are each letter in its place, and each copy of a
letter. A score says which of the guess's features the solution has, so the features asked and any
one candidate settle which guesses are legal.
"""

from typing import NamedTuple

import numpy as np

from wordle_pipeline.scoring.kernel import Integers
from wordle_pipeline.scoring.rules import Mode
from wordle_pipeline.search.compiled import compiled, helper, inlined, shared, small_helper
from wordle_pipeline.search.exact.memo import Memo, make_memo
from wordle_pipeline.search.exact.primitives import (
    WIDTH,
    aligned_zeros,
    load,
    lowest_bit,
    sorted_pairs,
    store,
)
from wordle_pipeline.search.game import ABSENT, Bits, Game, Indices, Mask, Numbers, room_to_focus
from wordle_pipeline.search.prices import Prices

# The modes, as compiled code knows them.
NORMAL, HARD, STRICT = map(list(Mode).index, (Mode.NORMAL, Mode.HARD, Mode.STRICT))

# 2**32 over the golden ratio, whose multiples are evenly scattered.
_SCATTERER = 0x9E3779B9


class Grid(NamedTuple):
    """The labels of some guesses against some candidates, laid out twice.

    `labels` goes by guess, to split a position. `cells` goes by candidate, to sweep many guesses at
    once. There each guess has a *column*, and a *stripe* is the 64 columns that fill one vector.
    The guesses that make the most buckets come first, so that a sweep meets the best ones early.
    """

    labels: Integers  # (guess index, candidate index) -> label
    guess_index: Indices  # guess -> its index in `labels`, or ABSENT if it has been dropped
    candidate_index: Numbers  # solution -> its index, if it is one of this grid's candidates
    cells: Integers  # candidate index * stride + column -> label, renumbered for each column
    stride: int
    guesses: Numbers  # column -> guess
    bucket_limits: Indices  # stripe -> the most buckets that any of its guesses makes
    holders: Bits  # (feature, stripe) -> the columns whose guesses have the feature
    allowed: Bits  # stripe -> the columns that are legal where the search starts
    undominated_stripes: int  # any guess beyond this many stripes has a rival within them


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
    last_seen: Indices  # label -> the stamp of the call that last met it; then the latest stamp


class Tuning(NamedTuple):
    """When each shortcut repays what it costs to set up. None of these changes an answer."""

    # A position is focused only if it has this many candidates, and candidates times moves.
    focus_size: int = 50
    focus_work: int = 100_000
    # This many moves are tried first, as their costs may well rule out all the rest.
    moves_before_focus: int = 4
    # A bucket is screened only if it has this many candidates, and a batch this many buckets.
    screen_size: int = 9
    least_batch: int = 32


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
    grid = _make_grid(
        labels=game.labels,
        guess_index=every_guess,
        candidate_index=every_solution,
        guess_at=every_guess,
        features=features,
        like=np.zeros(0, cell_type(game)),
        column_count=len(every_guess),
        undominated_count=len(every_guess),
        label_count=game.label_count,
        feature_count=int(features.max()) + 1,
    )
    return Layout(features, families_of(game.solutions), grid)


def cell_type(game: Game) -> np.dtype[np.integer]:
    """An item of a vector must be able to hold a count of buckets, as well as a label."""
    return np.min_scalar_type(game.label_count)


def features_of(words: Integers) -> Numbers:
    """Each word's features, as `scoring.rules` defines them, numbered from zero without gaps.

    >>> features_of(np.array([[0, 1], [1, 0], [1, 1]])).tolist()
    [[0, 3, 4, 5], [1, 2, 5, 4], [1, 3, 5, 6]]
    """
    letters, length = words.astype(np.int64), words.shape[1]
    places = np.broadcast_to(np.arange(length), words.shape)
    earlier_copies = np.zeros_like(letters)
    for place in range(length):
        earlier_copies[:, place + 1 :] += words[:, place + 1 :] == words[:, place, None]
    kinds = np.hstack([places, length + earlier_copies])
    codes = kinds * (letters.max() + 1) + np.hstack([letters, letters])
    numbers = np.cumsum(np.bincount(codes.ravel()) > 0) - 1
    return np.asarray(numbers[codes], np.uint32)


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


def allowing_only(grid: Grid, legal: Mask) -> Grid:
    """The same grid, with just some of its guesses allowed."""
    flags = np.zeros(len(grid.allowed) * WIDTH, np.bool_)
    flags[: len(grid.guesses)] = legal.take(grid.guesses)
    return grid._replace(allowed=np.packbits(flags, bitorder="little").view(np.int64))


@compiled
def subgrid(
    grid: Grid,
    features: Numbers,
    candidates: Numbers,
    guesses: Indices,
    column_count: int,
    undominated_count: int,
    label_count: int,
) -> Grid:
    """A copy of a grid, for some of its candidates and guesses.

    Only the first `column_count` guesses get columns, and so are swept. Each of those has a rival
    among the first `undominated_count`.
    """
    candidate_index = np.empty_like(grid.candidate_index)
    old_indices = np.empty_like(candidates)
    for index, candidate in enumerate(candidates):
        old_indices[index] = grid.candidate_index[candidate]
        candidate_index[candidate] = index

    guess_index = np.empty_like(grid.guess_index)
    guess_index[:] = ABSENT
    labels = np.empty((len(guesses), len(candidates)), grid.labels.dtype)
    for number, guess in enumerate(guesses):
        guess_index[guess] = number
        old_number = grid.guess_index[guess]
        for index in range(len(candidates)):
            labels[number, index] = grid.labels[old_number, old_indices[index]]
    return _make_grid(
        labels,
        guess_index,
        candidate_index,
        guesses,
        features,
        grid.cells,
        column_count,
        undominated_count,
        label_count,
        len(grid.holders),
    )


@compiled
def _make_grid(
    labels: Integers,
    guess_index: Indices,
    candidate_index: Numbers,
    guess_at: Indices,
    features: Numbers,
    like: Integers,
    column_count: int,
    undominated_count: int,
    label_count: int,
    feature_count: int,
) -> Grid:
    """Lay the labels out in cells of the type of `like`. `guess_at` is `guess_index` reversed."""
    size, stripes = labels.shape[1], _stripes_for(column_count)
    # An odd number of stripes keeps one stripe's vectors from competing for a set of the cache.
    stride = (stripes | 1) * WIDTH
    cells = aligned_zeros(size * stride, like)
    guesses = np.empty(column_count, np.uint32)
    bucket_limits = np.zeros(stripes, np.int64)
    allowed = np.zeros(stripes, np.int64)
    holders = np.zeros((feature_count, stripes), np.int64)

    order = _most_buckets_first(labels[:column_count], undominated_count, label_count)
    indices = _scattered(size)
    new_labels = np.empty(label_count, np.int64)
    # A column's cells lie far apart. Filling a stripe in one place first is three times as quick.
    draft = aligned_zeros(size * WIDTH, like)
    for column in range(column_count):
        number, bucket_count = order[column, 0], 0
        stripe, item = divmod(column, WIDTH)
        # Labels are renumbered in the order in which they are met, so the common ones are low.
        new_labels[:] = label_count
        for index in indices:
            # A new label takes the next number. An `if` here would often be mispredicted.
            label = min(new_labels[labels[number, index]], bucket_count)
            new_labels[labels[number, index]] = label
            draft[np.uint64(index * WIDTH + item)] = label
            bucket_count += label == bucket_count
        if item == WIDTH - 1 or column == column_count - 1:
            for vector in range(size):
                store(cells, vector * stride + stripe * WIDTH, load(draft, vector * WIDTH))
        guesses[column] = guess_at[number]
        bucket_limits[stripe] = max(bucket_limits[stripe], bucket_count)
        allowed[stripe] |= 1 << item
        for slot in range(features.shape[1]):
            holders[features[guess_at[number], slot], stripe] |= 1 << item
    return Grid(
        labels,
        guess_index,
        candidate_index,
        cells,
        stride,
        guesses,
        bucket_limits,
        holders,
        allowed,
        _stripes_for(undominated_count),
    )


@shared
def _stripes_for(column_count: int) -> int:
    return (column_count + WIDTH - 1) // WIDTH


@compiled
def _most_buckets_first(labels: Integers, undominated_count: int, label_count: int) -> Indices:
    """Pairs of (guess index, sort key), in order. The undominated guesses go before all others."""
    pairs = np.empty((len(labels), 2), np.int64)
    is_met = np.empty(label_count, np.uint8)
    for number in range(len(labels)):
        is_met[:] = 0
        for index in range(labels.shape[1]):
            is_met[labels[number, index]] = 1
        key = label_count if number < undominated_count else 2 * label_count
        for label in range(label_count):
            key -= is_met[label]
        pairs[number, 0], pairs[number, 1] = number, key
    return sorted_pairs(pairs)


@compiled
def _scattered(count: int) -> Numbers:
    """The numbers up to `count`, shuffled. Neighbouring words are alike, and so a poor sample."""
    pairs = np.empty((count, 2), np.int64)
    for index in range(count):
        pairs[index, 0], pairs[index, 1] = index, index * _SCATTERER >> 24 & 255
    pairs = sorted_pairs(pairs)
    indices = np.empty(count, np.uint32)
    for index in range(count):
        indices[index] = pairs[index, 0]
    return indices
