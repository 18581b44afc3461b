"""The definition of a score. Audits and tests compare everything else with it."""

from collections.abc import Sequence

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
