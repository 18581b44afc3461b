"""The rules of the game: what a score is, and which guesses each mode allows after a clue.

Audits and tests compare everything else with these definitions.

A word of n letters has 2n *features*: each letter in its place ("e comes third"), and each copy of
a letter ("there is a second e"). A score says exactly which of the guess's features the solution
holds. A mode is a rule about each of those, and a word is legal if it passes for them all.
`sql/macros/allows.sql` and the compiled solver say the same in other ways.
"""

from collections.abc import Callable, Hashable, Sequence
from enum import StrEnum
from typing import Any, NoReturn

from wordle_pipeline.base.errors import Check, InputError

# Scores.

GREY, YELLOW, GREEN = 0, 1, 2


def score(guess: Sequence[str], solution: Sequence[str]) -> int:
    """One decimal digit a letter, first letter most significant.

    >>> score("berth", "frail")
    100
    >>> score("geese", "those")  # the green e uses up the solution's only copy
    22
    """
    pairs = list(zip(guess, solution, strict=True))
    unmatched = [wanted for played, wanted in pairs if played != wanted]
    total = 0
    for played, wanted in pairs:
        digit = GREY
        if played == wanted:
            digit = GREEN
        elif played in unmatched:
            digit = YELLOW
            unmatched.remove(played)
        total = total * 10 + digit
    return total


def pattern(score: int, length: int) -> str:
    """
    >>> pattern(100, 5)
    'BBYBB'
    """
    return "".join("BYG"[int(digit)] for digit in str(score).zfill(length))


def marks(guess: Sequence[str], solution: Sequence[str]) -> str:
    """The pattern that a guess gets."""
    return pattern(score(guess, solution), len(guess))


# Modes.


class Mode(StrEnum):
    NORMAL = "normal"
    HARD = "hard"
    STRICT = "strict"

    def allows(self, in_word: Any, in_solution: Any) -> Any:
        """Whether a word passes for one feature of the guess. Takes booleans, or arrays of them.

        >>> [mode.allows(in_word=True, in_solution=False) for mode in Mode]
        [True, True, False]
        """
        match self:
            case Mode.NORMAL:
                return in_word | True
            case Mode.HARD:
                return in_word >= in_solution
            case Mode.STRICT:
                return in_word == in_solution

    def allows_after(
        self, guess: Sequence[str], solution: Sequence[str], word: Sequence[str]
    ) -> bool:
        """Whether a word is legal after a guess has been played against a solution.

        >>> [mode.allows_after("light", "night", "tight") for mode in Mode]
        [True, True, True]
        >>> [mode.allows_after("light", "night", "light") for mode in Mode]
        [True, True, False]
        """
        held, shown = features(word), features(solution)
        return all(self.allows(each in held, each in shown) for each in features(guess))

    @classmethod
    def _missing_(cls, value: object) -> NoReturn:
        raise InputError(f"Unknown mode {value!r}. Choose from {', '.join(cls)}.")


def features(word: Sequence[Hashable]) -> set[Hashable]:
    """
    >>> features("eel") == {(0, "e"), (1, "e"), (2, "l"), ("copy", 0, "e"), ("copy", 1, "e"),
    ...                     ("copy", 0, "l")}
    True
    """
    copies = {("copy", word[:place].count(letter), letter) for place, letter in enumerate(word)}
    return {*enumerate(word), *copies}


def check_legal(
    game: Sequence[str],
    solution: str,
    first: int,
    mode: Mode,
    split: Callable[[str], Sequence[str]],
) -> None:
    """Raise an `InputError` that names the first illegal guess of a game, and the clue it breaks.

    The guesses before the one at index `first` give clues, but are not checked. `split` gives a
    word's letters.
    """
    if mode == Mode.NORMAL:
        return
    hidden = split(solution)
    in_solution = features(hidden)
    # What the clues so far demand, gathered so that no guess is compared with every earlier one.
    required: set[Hashable] = set()
    forbidden: set[Hashable] = set()
    for turn, word in enumerate(game):
        letters = split(word)
        held = features(letters)
        is_legal = required <= held and forbidden.isdisjoint(held)
        if turn >= first and not is_legal:
            earlier = next(
                guess for guess in game if not mode.allows_after(split(guess), hidden, letters)
            )
            clue = f"{earlier}:{marks(split(earlier), hidden)}"
            raise InputError(f"{word} is illegal in {mode} mode after {clue}.", Check("mode"))
        required |= held & in_solution
        if mode == Mode.STRICT:
            forbidden |= held - in_solution
