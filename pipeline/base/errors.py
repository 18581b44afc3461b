"""Expected failures. Each message gives the cause and the remedy."""

import re
from collections.abc import Sequence

# Control codes, and the marks that reorder a line. A newline is left, as messages have their own.
_CONTROLS = r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"
# Anything shorter could not be a secret, and replacing it would garble messages.
_SHORTEST_SECRET = 6

# Secrets from the environment, each with what to say in its place.
_concealed: dict[str, str] = {}


class WordleError(Exception):
    """Any expected failure. The command exits with status 1."""

    def __init__(self, message: str) -> None:
        # Messages quote users' text, and reach terminals and logs by many routes.
        super().__init__(tellable(message))


class InputError(WordleError, ValueError):
    """A bad list, word, clue or option. The command exits with status 2."""


class ColoursError(InputError):
    """No word at all, in the lists or not, gives these colours."""


NO_SURE_WIN = "Raise --max-guesses, or add --allow-losses for the best chance of a win."


class NoTreeError(WordleError):
    """No strategy is sure to win in the turns left."""


class AuditError(WordleError):
    """A build's own output failed a check, so it was not published."""

    def __init__(self, message: str, table: str | None = None) -> None:
        super().__init__(message)
        self.table = table


class DamagedError(WordleError):
    """A published build's files are not as they were written."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause}\nRun the build again to replace it, or `wordle rollback`.")
        self.cause = cause


class StageError(WordleError):
    """A transient fault from outside, such as a full disk. Only these are retried."""


def first_few(items: Sequence[object], separator: str = ", ", limit: int = 5) -> str:
    """Name the start of a long list, and count the rest.

    >>> first_few("abcdefg")
    'a, b, c, d, e, and 2 more'
    """
    shown = [str(item) for item in items[:limit]]
    if len(items) > limit:
        shown.append(f"and {len(items) - limit:,} more")
    return separator.join(shown)


def printable(text: str) -> str:
    r"""Spell out what a terminal would obey rather than show, in a way that JSON reads back.

    >>> print(printable("\x1b[2Jécole"))
    \u001b[2Jécole
    """
    return re.sub(_CONTROLS, lambda control: f"\\u{ord(control[0]):04x}", text)


def conceal(secret: str, stand_in: str) -> None:
    """Keep a value out of every later error and notice in this process."""
    if len(secret) >= _SHORTEST_SECRET:
        _concealed[secret] = stand_in


def tellable(message: str) -> str:
    """A message with no secrets in it, and nothing that a terminal would obey."""
    for secret in sorted(_concealed, key=len, reverse=True):
        message = message.replace(secret, _concealed[secret])
    return printable(message)


def excerpt(text: str) -> str:
    """Quote users' text for a message: short, and with invisible characters spelled out."""
    return repr(text if len(text) <= 40 else text[:40] + "…")
