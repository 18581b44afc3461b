"""A game, which is two word lists scored, and the positions that play on it can reach.

Words are numbers here: a guess or a solution is its place in its own list. A position's *cost* is
the least that playing a game for each of its candidates comes to. `prices` says how games are
counted: in the plain case, a cost is their guesses.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from wordle_pipeline.base.errors import InputError
from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.scoring.kernel import Integers, Lexicon, block_scorer, entropy, score_codes
from wordle_pipeline.scoring.rules import Mode

Indices = NDArray[np.int64]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
# Numbers of words, for compiled code. Being unsigned spares Numba its test for a negative index.
Numbers = NDArray[np.uint32]
# A set, with a bit for each possible member.
Bits = NDArray[np.int64]

# Stands for a word that is missing from the other list.
ABSENT = -1
# The cost of a position that cannot be solved in time. Every other cost is less. Four times
# this still fits 64 bits, so it can be added to another, or stored with two bits to spare.
IMPOSSIBLE = 2**61 - 1
# The most that one solver spends on remembering positions.
MEMO_BYTES = 128 * 2**20
# Long jobs go in blocks of about this many (guess, solution) pairs. That keeps their working
# arrays small and lets them notice a stop within milliseconds.
BLOCK_PAIRS = 2_000_000


@dataclass(frozen=True, eq=False)
class Game:
    """Two word lists, scored. No search writes to it, so threads can share one.

    A *label* names a bucket: two solutions have the same label under a guess exactly when they
    give it the same score, and labels sort as scores do. Unlike the codes of long words, labels
    are always small enough to index an array of counters.
    """

    guesses: Integers  # (guess, place) -> letter
    solutions: Integers  # (solution, place) -> letter
    spellings: Integers  # (place, guess) -> letter
    labels: Integers  # (guess, solution) -> label
    label_count: int
    guess_of: Indices  # solution -> the same word among the guesses, or ABSENT
    weights: Sequence[float] | None  # the solutions', or None if they count the same

    def codes(self, guess: int) -> Integers:
        """The kernel's code for one guess against each solution."""
        return score_codes(self.guesses[guess, None], self.solutions).ravel()

    def chances(self, candidates: Indices) -> Floats:
        """How likely each is to be the solution. If all weigh nothing, they are equally likely."""
        weights = self._weight_array[candidates]
        if not weights.any():
            return np.full(len(candidates), 1 / len(candidates))
        return weights / float(weights.sum())

    @cached_property
    def earlier_copies(self) -> Integers:
        """(guess, place) -> how often the guess has that place's letter before it."""
        same = self.guesses[:, :, None] == self.guesses[:, None, :]
        return np.asarray(np.tril(same, -1).sum(axis=2, dtype=np.uint8))

    @cached_property
    def letter_count(self) -> int:
        return int(max(self.guesses.max(), self.solutions.max())) + 1

    @cached_property
    def _weight_array(self) -> Floats:
        return np.array(self.weights or [1] * len(self.solutions), np.float64)


def make_game(
    guesses: Integers, solutions: Integers, weights: Sequence[float] | None = None
) -> Game:
    """Score two lists of distinct words, given as the letter arrays of `kernel.encode`."""
    guess_count, length = guesses.shape
    labels = np.empty((guess_count, len(solutions)), label_type(len(solutions), length))
    score = block_scorer(guesses, solutions)
    for block in blocks(guess_count, len(solutions)):
        codes = score(block)
        labels[block] = codes if codes.itemsize == 1 else _dense_ranks(codes)

    guess_numbers = {word.tobytes(): number for number, word in enumerate(guesses)}
    guess_of = [guess_numbers.get(word.tobytes(), ABSENT) for word in solutions]
    return Game(
        guesses=np.array(guesses, order="C"),
        solutions=np.array(solutions, order="C"),
        spellings=np.array(guesses.T, order="C"),
        labels=labels,
        label_count=int(labels.max()) + 1,
        guess_of=np.array(guess_of, np.int64),
        weights=weights,
    )


def label_type(solution_count: int, length: int) -> np.dtype[np.integer]:
    return np.dtype(np.min_scalar_type(min(3**length, solution_count) - 1))


def _dense_ranks(codes: Integers) -> Integers:
    """Renumber each guess's codes from zero without gaps, keeping their order.

    >>> _dense_ranks(np.array([[700, 5, 700, 30]])).tolist()
    [[2, 0, 2, 1]]
    """
    order = np.argsort(codes, axis=1, kind="stable")
    ascending = np.take_along_axis(codes, order, axis=1)
    rises = np.diff(ascending, axis=1, prepend=ascending[:, :1]) > 0
    ranks = np.empty_like(codes)
    np.put_along_axis(ranks, order, rises.cumsum(axis=1, dtype=codes.dtype), axis=1)
    return ranks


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


def require_winnable(game: Game) -> None:
    """Raises an InputError if some solution is not a guess."""
    if (game.guess_of == ABSENT).any():
        raise InputError("A strategy must be able to guess every solution. Add them as guesses.")


def buckets(game: Game, guess: int, solutions: Indices) -> list[Indices]:
    """Split some solutions by the score that they give a guess, in score order."""
    labels = game.labels[guess][solutions]
    order = labels.argsort(kind="stable")
    labels, solutions = labels[order], solutions[order]
    [lasts] = (labels[1:] != labels[:-1]).nonzero()
    edges = [0, *(lasts + 1).tolist(), len(solutions)]
    return [solutions[first:end] for first, end in pairwise(edges)]


def bits_of(game: Game, guess: int, candidates: Indices) -> tuple[float, float]:
    """A guess's expected information: with the candidates equally likely, and by their weights."""
    labels = game.labels[guess, candidates]
    even = entropy(np.bincount(labels) / len(candidates))
    if game.weights is None:
        return even, even
    return even, entropy(np.bincount(labels, game.chances(candidates)))


# Positions.


@dataclass(frozen=True, eq=False)
class Position:
    """Where a game stands after some clues. Every candidate must be a legal guess."""

    candidates: Indices  # solution numbers, sorted
    legal: Mask  # over the guesses
    turns: int  # how many are left


@dataclass(frozen=True)
class Verdict:
    """What a search has shown of a move's cost, which includes the move itself."""

    cost: int  # never above the true cost, and IMPOSSIBLE only if no tree fits
    is_exact: bool
    checkpoint: tuple[int, ...] = ()  # lets any solver carry on from here; empty when exact


def start(lists: Game | Lexicon, turns: int) -> Position:
    """The position before the first guess."""
    return Position(np.arange(len(lists.solutions)), np.ones(len(lists.guesses), np.bool_), turns)


def after(game: Game, position: Position, guess: int, mode: Mode) -> list[Position]:
    """A position for each bucket that the guess leaves unsolved, in score order."""
    return [
        Position(
            bucket, legal_after(game, position.legal, guess, bucket[0], mode), position.turns - 1
        )
        for bucket in buckets(game, guess, position.candidates)
        if game.guess_of[bucket[0]] != guess
    ]


def legal_after(game: Game, legal: Mask, guess: int, solution: int, mode: Mode) -> Mask:
    """Narrow `legal` by the clue that a guess gets from a solution."""
    if mode == Mode.NORMAL:
        return legal
    played = game.guesses[guess]
    in_words = _features_held(game.spellings, played)
    in_solution = _features_held(game.solutions[solution, :, None], played)
    return legal & np.asarray(mode.allows(in_words, in_solution).all(axis=0), np.bool_)


def _features_held(spellings: Integers, guess: Integers) -> Mask:
    """For each of the guess's features, which of some words hold it."""
    copies = (spellings == guess[:, None, None]).view(np.uint8).sum(axis=1, dtype=np.uint8)
    earlier_copies = np.tril(guess == guess[:, None], -1).sum(axis=1, dtype=np.uint8)
    return np.vstack([spellings == guess[:, None], copies > earlier_copies[:, None]])


# Playing a strategy out.

# For each solution, the guesses played.
Plays = dict[int, tuple[int, ...]]
# Picks the next guess from the candidates, the legal guesses and the guesses so far.
Chooser = Callable[[Indices, Mask, tuple[int, ...]], int]


def play_out(
    game: Game, position: Position, first: int, mode: Mode, choose: Chooser, stop: Stop
) -> Plays:
    """Each candidate's game, if `first` is played and `choose` picks every later guess."""
    games: Plays = {}
    # A stack rather than recursion: in hard mode one game can be as long as the list.
    pending: list[tuple[tuple[int, ...], Indices, Mask]]
    pending = [((first,), position.candidates, position.legal)]
    while pending:
        played, candidates, legal = pending.pop()
        for bucket in buckets(game, played[-1], candidates):
            stop.check()
            solution = int(bucket[0])
            word = int(game.guess_of[solution])
            if len(bucket) == 1:
                games[solution] = played if word == played[-1] else (*played, word)
            else:
                narrowed = legal_after(game, legal, played[-1], solution, mode)
                guess = choose(bucket, narrowed, played)
                pending.append(((*played, guess), bucket, narrowed))
    return dict(sorted(games.items()))


# Keeping memory in bounds. `starting` adds these up.


def blocks(count: int, pairs_each: int) -> Iterator[slice]:
    """Cut `count` items into blocks of about BLOCK_PAIRS pairs."""
    step = max(1, BLOCK_PAIRS // pairs_each)
    return (slice(start, start + step) for start in range(0, count, step))


def room_to_focus(matrix_bytes: int) -> int:
    """The most that one solver spends on copies of parts of the matrix."""
    return 2 * matrix_bytes + 100 * 2**20
