"""The names that people give to columns and arrays, and what they say about the contents."""

import re
from collections.abc import Sequence
from typing import Literal

Role = Literal["guesses", "solutions"]

_FOR_ROLE: dict[Role, re.Pattern[str]] = {
    "guesses": re.compile(r"guess|allowed|valid|accepted|herring"),
    "solutions": re.compile(r"solution|answer|target|secret"),
}
_WORDS = re.compile(
    r"(?:(?:allowed|valid|possible|wordle) ?)?(?:word|guess|solution|answer)(?:e?s)?(?: ?list)?"
    r"|terms?|lemma|token|targets?|wort|wörter|mots?|palabras?|palavras?|parola|kelime|слово"
)
_WEIGHTS = re.compile(
    r"(?:(?:word|raw|relative|total) ?)?"
    r"(?:fr[eé][qc]\w*|counts?|weights?|prob|probability|occurrences?|häufigkeit|anzahl|gewicht)"
    r"(?: .*)?"
)


def plain(name: str) -> str:
    """
    >>> plain(" Word_Count (2022)")
    'word count 2022'
    """
    return " ".join(re.findall(r"[^\W_]+", name.lower()))


def names_words(name: str) -> bool:
    return _WORDS.fullmatch(plain(name)) is not None


def names_weights(name: str) -> bool:
    return _WEIGHTS.fullmatch(plain(name)) is not None


def named_for(role: Role, names: Sequence[str]) -> str | None:
    """The one name that clearly stands for this role's list, if there is just one."""
    fitting = [
        name
        for name in names
        if [known for known, hint in _FOR_ROLE.items() if hint.search(name.lower())] == [role]
    ]
    return fitting[0] if len(fitting) == 1 else None
