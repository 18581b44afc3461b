"""Expected failures. Each gives its cause in a sentence, and its remedies as data."""

import re
from collections.abc import Sequence
from typing import Self

from wordle_pipeline.base.remedies import FLAGS, KEYWORDS, Raise, Remedy, Use, Wording, worded

# Control codes, and the marks that reorder a line. A newline is left, as messages have their own.
_CONTROLS = r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"
# Anything shorter could not be a secret, and replacing it would garble messages.
_SHORTEST_SECRET = 6

# The remedies for a game that no strategy is sure to win.
NO_SURE_WIN = Raise("max_guesses"), Use("allow_losses", purpose="for the best chance of a win")

# Secrets from the environment, each with what to say in its place.
_concealed: dict[str, str] = {}


class WordleError(Exception):
    """Any expected failure. The command exits with status 1.

    As text it names any option by its keyword, and `worded` puts it in another front end's terms.
    """

    def __init__(self, cause: str, *remedies: Remedy) -> None:
        # Messages quote users' text, and reach terminals and logs by many routes.
        self.cause, self.remedies = tellable(cause), remedies
        super().__init__(self.cause, *remedies)

    def __str__(self) -> str:
        return self.worded(KEYWORDS)

    def worded(self, wording: Wording) -> str:
        return tellable(worded(self.text, self.remedies, wording))

    @property
    def text(self) -> str:
        """All that it says before its remedies."""
        return self.cause

    def after(self, lead: str) -> Self:
        """The same error, with something before its cause, such as the line that it is about."""
        return type(self)(f"{lead} {self.cause}", *self.remedies)


class InputError(WordleError, ValueError):
    """A bad list, word, clue or option. The command exits with status 2."""


class ColoursError(InputError):
    """No word at all, in the lists or not, gives these colours."""


class NoTreeError(WordleError):
    """No strategy is sure to win in the turns left."""


class AuditError(WordleError):
    """A build's own output failed a check, so it was not published."""

    def __init__(self, cause: str, *remedies: Remedy, table: str | None = None) -> None:
        super().__init__(cause, *remedies)
        self.table = table


class DamagedError(WordleError):
    """A published build's files are not as they were written."""

    @property
    def text(self) -> str:
        return f"{self.cause}\nRun the build again to replace it, or `wordle rollback`."


class StageError(WordleError):
    """A transient fault from outside, such as a full disk. Only these are retried."""


def with_flags(error: BaseException) -> str:
    """Any error's message as the command line gives it, which is also how records keep it."""
    return error.worded(FLAGS) if isinstance(error, WordleError) else tellable(str(error))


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
