"""The fast scorer: a block of guesses against all solutions at once, and the block's measures.

It works in *codes*, which hold a score's digits in base 3 so that five letters fit one byte.
`to_scores` turns codes into the decimal scores that users see.

This is `sql/macros/statistics.sql` for lists that are never stored; a test holds the two equal.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.integer[Any]]

# Blocks of about this many pairs keep the kernel's working arrays in the processor's cache.
BLOCK_PAIRS = 150_000
# Scoring by parts pays if they number no more than this share of the guesses.
MOST_PARTS = 0.125


Floats = NDArray[np.float64]


def encode(*lists: Sequence[Sequence[str]]) -> list[Integers]:
    """Number the letters of some word lists in one alphabet: a (word, position) array for each.

    >>> [words.tolist() for words in encode(["ab", "ca"], ["cc"])]
    [[[0, 1], [2, 0]], [[2, 2]]]
    """
    alphabet = sorted(set(chain.from_iterable(chain(*lists))))
    numbers = {letter: number for number, letter in enumerate(alphabet)}
    kind = np.min_scalar_type(len(alphabet))
    return [
        np.fromiter(map(numbers.__getitem__, chain(*words)), kind).reshape(len(words), -1)
        for words in lists
    ]


def score_codes(guesses: Integers, solutions: Integers) -> Integers:
    """The (guess, solution) matrix of codes, in the narrowest type that holds them.

    >>> to_scores(score_codes(*encode(["berth"], ["frail", "berth"]))).tolist()
    [[100, 22222]]
    """
    by_position = np.ascontiguousarray(solutions.T)
    # Count only the letters that these guesses use: a whole alphabet can run to thousands.
    letters, letter_rows = np.unique(guesses, return_inverse=True)
    copies = np.zeros((len(letters), len(solutions)), np.uint8)
    for position in by_position:
        copies += letters[:, None] == position

    codes = np.zeros((len(guesses), len(solutions)), np.min_scalar_type(3 ** len(by_position)))
    step = max(1, BLOCK_PAIRS // len(solutions))
    for start in range(0, len(guesses), step):
        block = slice(start, start + step)
        _fill(codes[block], guesses[block], by_position, copies[letter_rows[block].T])
    return codes


def _fill(codes: Integers, guesses: Integers, by_position: Integers, copies: Integers) -> None:
    """Score one block. `copies[p, g, s]` counts guess g's letter at p in solution s."""
    green = guesses.T[:, :, None] == by_position[:, None, :]
    for position in range(len(by_position)):
        # A letter shows when the solution has more copies of it than are spoken for: by the
        # guess's earlier copies, whatever their colour, and by its later copies that are green.
        same = guesses == guesses[:, position, None]
        earlier = same[:, :position].sum(axis=1, dtype=np.uint8)[:, None]
        shown = copies[position] > earlier
        repeats = np.flatnonzero(same[:, position + 1 :].any(axis=1))
        if len(repeats):
            later = green[position + 1 :, repeats] & same[repeats, position + 1 :].T[:, :, None]
            spoken_for = earlier[repeats] + later.sum(axis=0, dtype=np.uint8)
            shown[repeats] = copies[position, repeats] > spoken_for
        shown |= green[position]
        codes *= 3
        codes += shown.view(np.uint8)
        codes += green[position].view(np.uint8)


def block_scorer(guesses: Integers, solutions: Integers) -> Callable[[slice], Integers]:
    """A function that gives `score_codes` for any block of these guesses.

    A letter's tiles do not depend on the guess's other letters. So a code is a sum, with one part
    for each letter, such as `_e_e_` of `jewel`. Many guesses share few parts, each scored once.
    """
    places = np.arange(guesses.shape[1])
    same = guesses[:, :, None] == guesses[:, None, :]
    # A part is named by its letter and a bit for each of its places. Later copies add nothing: 0.
    is_first = same.argmax(axis=2) == places
    names = is_first * (guesses.astype(np.int64) << len(places) | same @ (1 << places))
    distinct, parts = np.unique(names, return_inverse=True)
    # With a large alphabet, few are shared, and their codes would take much memory.
    if MOST_PARTS * len(guesses) < len(distinct):
        return lambda block: score_codes(guesses[block], solutions)

    no_letter = int(max(guesses.max(), solutions.max())) + 1
    is_there = (distinct[:, None] >> places & 1).astype(np.bool_)
    part_letters = np.where(is_there, distinct[:, None] >> len(places), no_letter)
    part_codes = score_codes(part_letters, solutions)

    def score(block: slice) -> Integers:
        first, *others = parts[block].T
        codes: Integers = part_codes[first]
        for part in others:
            codes += part_codes[part]
        return codes

    return score


@cache
def _scores() -> Integers:
    """Each code of up to eight letters, as a score. Longer codes take two look-ups."""
    return np.asarray(sum(np.arange(3**8) // 3**place % 3 * 10**place for place in range(8)))


def to_scores(codes: Integers) -> NDArray[np.int64]:
    """Respell base-3 codes as decimal scores."""
    if codes.max(initial=0) < 3**8:
        return np.asarray(_scores()[codes], np.int64)
    high, low = np.divmod(codes, 3**8)
    return to_scores(high) * 10**8 + to_scores(low)


@dataclass(frozen=True, eq=False)
class Lexicon:
    guesses: Sequence[str]
    solutions: Sequence[str]
    guess_letters: Integers
    solution_letters: Integers
    # Cuts a word into its letters.
    split: Callable[[str], Sequence[str]]
    weights: Sequence[float] | None


def make_lexicon(
    guesses: Sequence[str],
    solutions: Sequence[str],
    split: Callable[[str], Sequence[str]] = list,
    weights: Sequence[float] | None = None,
) -> Lexicon:
    guess_letters, solution_letters = encode(list(map(split, guesses)), list(map(split, solutions)))
    return Lexicon(guesses, solutions, guess_letters, solution_letters, split, weights)


def entropy(chances: NDArray[Any]) -> float:
    """The bits in learning which of some outcomes is the true one.

    >>> entropy(np.array([0.5, 0.25, 0.25, 0]))
    1.5
    """
    possible = chances[chances > 0]
    return abs(float(possible @ np.log2(possible)))


def measure(codes: Integers, weights: Floats | None) -> dict[str, NDArray[Any]]:
    """Each measure as an array with one value for each row of `codes`."""
    guess_count, solution_count = codes.shape
    owners, sizes, bucket_weights = _buckets(codes, weights)
    starts = np.searchsorted(owners, np.arange(guess_count))
    bucket_count = np.diff(starts, append=len(sizes))

    def information(shares: Floats) -> Floats:
        terms = shares * np.log2(shares, where=shares > 0, out=np.zeros_like(shares))
        return np.abs(np.add.reduceat(terms, starts))

    expected = information(sizes / solution_count)
    weighted = expected
    if bucket_weights is not None:
        weighted = information(bucket_weights / np.add.reduceat(bucket_weights, starts)[owners])
    return {
        "bucket_count": bucket_count,
        "min_bucket": np.minimum.reduceat(sizes, starts),
        "avg_bucket": solution_count / bucket_count,
        "max_bucket": np.maximum.reduceat(sizes, starts),
        "singleton_count": np.add.reduceat(sizes == 1, starts),
        "expected_remaining": np.add.reduceat(sizes * sizes, starts) / solution_count,
        "expected_information": expected,
        "weighted_information": weighted,
    }


def _buckets(codes: Integers, weights: Floats | None) -> tuple[Integers, Integers, Any]:
    """For each bucket, in order of guess: the guess's row, its size, and its weight if any."""
    span = int(codes.max()) + 1
    keys = (codes + span * np.arange(len(codes))[:, None]).ravel()
    slots = None
    # A counter for every code is fastest, until long words have far more codes than solutions.
    if span > 8 * codes.shape[1]:
        slots, keys = np.unique(keys, return_inverse=True)
    sizes = np.bincount(keys)
    used = np.flatnonzero(sizes)
    owners = (used if slots is None else slots) // span
    if weights is None:
        return owners, sizes[used], None
    return owners, sizes[used], np.bincount(keys, np.tile(weights, len(codes)))[used]
