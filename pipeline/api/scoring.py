"""Scores of single words."""

import re

from wordle_pipeline.base.arguments import typed
from wordle_pipeline.base.errors import InputError
from wordle_pipeline.base.vocabulary import SQUARES, WORD_LENGTHS, Letters
from wordle_pipeline.scoring import reference
from wordle_pipeline.wordlists.spelling import Spelling, make_spelling

_DIGITS = str.maketrans("BYG", "012")


@typed
def score(
    guess: str,
    solution: str,
    *,
    letters: Letters = "grapheme",
    locale: str | None = None,
    fold: str | None = None,
    alphabet: str | None = None,
) -> int:
    """One digit a letter: 0 grey, 1 yellow, 2 green. The options are those of `wordle build`.

    >>> score("BERTH", "frail"), score("école", "ecole", fold="é=e")
    (100, 22222)
    """
    spelling = make_spelling(letters, locale, fold, alphabet)
    return reference.score(*spelling.same_length(guess, solution))


@typed
def pattern(marks: int | str, length: int | None = None) -> str:
    """A score as text, like the macro. An integer lacks its leading greys, so give the words'
    length unless it is five.

    >>> pattern(100), pattern(100, 6), pattern("⬛🟨🟩")
    ('BBYBB', 'BBBYBB', 'BYG')
    """
    digits = str(marks).strip().upper().translate(SQUARES).translate(_DIGITS)
    if length is None:
        length = len(digits) if isinstance(marks, str) else 5
    if length not in WORD_LENGTHS:
        raise InputError(f"A score has from 2 to 15 tiles, not {length!r}.")
    tiles = digits if isinstance(marks, str) else digits.zfill(length)
    if not re.fullmatch(f"[012]{{{length}}}", tiles):
        raise InputError(
            f"{marks!r} is not a score of {length} tiles. Each tile is B, Y or G, or 0, 1 or 2, "
            "or a coloured square. For words of another length, pass `length`."
        )
    return reference.pattern(int(tiles), length)


def score_row(guess: str, solution: str, spelling: Spelling) -> dict[str, int | str]:
    played, hidden = spelling.same_length(guess, solution)
    marks = reference.score(played, hidden)
    words = {"guess": "".join(played), "solution": "".join(hidden)}
    return {**words, "score": marks, "pattern": reference.pattern(marks, len(played))}
