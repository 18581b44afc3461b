"""Two word lists in the form that the kernel takes. A word's number is its place in its list."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from wordle_pipeline.scoring.kernel import Integers, encode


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
