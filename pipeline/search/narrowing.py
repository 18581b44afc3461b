"""Which guesses each mode allows after a clue."""

import numpy as np

from wordle_pipeline.scoring.kernel import Integers
from wordle_pipeline.search.compiled import compiled
from wordle_pipeline.search.game import Mask
from wordle_pipeline.vocabulary import Mode

NORMAL, HARD, STRICT = range(3)
RULES: dict[Mode, int] = {"normal": NORMAL, "hard": HARD, "strict": STRICT}


@compiled
def still_legal(
    legal: Mask, spellings: Integers, guess: Integers, solution: Integers, rule: int
) -> Mask:
    """Narrow `legal` by the clue that a guess gets from a solution, both given as letters.

    `spellings` is (position, word), so that each test is one vectorised sweep over the words.
    """
    if rule == NORMAL:
        return legal
    legal = legal.copy()
    for position, letter in enumerate(guess):
        green = letter == solution[position]
        if green or rule == STRICT:
            for word in range(len(legal)):
                legal[word] &= (spellings[position, word] == letter) == green

        # A letter's count is checked once, at its first copy.
        if _copies(guess, letter, position):
            continue
        played = _copies(guess, letter, len(guess))
        shown = min(played, _copies(solution, letter, len(guess)))
        # A grey copy gives away the exact count, which only strict mode enforces.
        exact = rule == STRICT and shown < played
        if shown or exact:
            _require_copies(legal, spellings, letter, shown, shown if exact else len(guess))
    return legal


@compiled
def _copies(word: Integers, letter: int, end: int) -> int:
    """How often a letter occurs before position `end`."""
    copies = 0
    for position in range(end):
        copies += word[position] == letter
    return copies


@compiled
def _require_copies(legal: Mask, spellings: Integers, letter: int, fewest: int, most: int) -> None:
    copies = np.zeros(len(legal), np.uint8)
    for position in range(len(spellings)):
        for word in range(len(legal)):
            copies[word] += spellings[position, word] == letter
    # Comparing bytes with bytes fits eight times as many words in a vector.
    low, high = np.uint8(fewest), np.uint8(most)
    for word in range(len(legal)):
        legal[word] &= (copies[word] >= low) & (copies[word] <= high)
