"""Expected failures. Each message gives the cause and the remedy."""

from collections.abc import Sequence


class WordleError(Exception):
    """Any expected failure. The command exits with status 1."""


class InputError(WordleError, ValueError):
    """A bad list, word, clue or option. The command exits with status 2."""


class AuditError(WordleError):
    """A build's own output failed a check, so it was not published."""


class StageError(WordleError):
    """A fault from outside, such as a full disk, that may pass. Only these are retried."""


def first_few(items: Sequence[object], separator: str = ", ", limit: int = 5) -> str:
    """Name the start of a long list, and count the rest.

    >>> first_few("abcdefg")
    'a, b, c, d, e, and 2 more'
    """
    shown = [str(item) for item in items[:limit]]
    if len(items) > limit:
        shown.append(f"and {len(items) - limit:,} more")
    return separator.join(shown)
