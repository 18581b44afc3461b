"""An answer is rows and notes. A note is what the user should know beside the rows.

The public methods return the rows and tell the notes. A note that is told goes to the logger
`wordle_pipeline`, unless a front end is collecting them with `heard`.
"""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from enum import Enum, auto
from typing import Generic, NamedTuple, TypeVar

from wordle_pipeline.base.errors import tellable
from wordle_pipeline.base.remedies import KEYWORDS, Remedy, Wording, worded

Rows = TypeVar("Rows")

log = logging.getLogger("wordle_pipeline")
_collected: ContextVar[list["Note"] | None] = ContextVar("collected", default=None)


class Topic(Enum):
    """What a note is about, so that a front end can place it, or leave it out, unread."""

    # Which dataset the answer rests on, and what it takes the hidden word to be.
    GROUNDS = auto()
    # What the totals mean, and what was done to any weights.
    OBJECTIVE = auto()
    # The candidates that are left, or why there is none.
    CANDIDATES = auto()
    # How the question was read, where that is not just as it was put.
    READING = auto()
    # Rows of a user's file that were left out.
    SKIPPED = auto()
    NOT_WON = auto()
    NO_SURE_WIN = auto()
    NO_PRICE = auto()
    # A rank is not proven. The remedy is the command that would settle it.
    UNSETTLED = auto()
    OTHER = auto()


@dataclass(frozen=True)
class Note:
    """As text it names any option by its keyword, and `worded` puts it in other terms."""

    text: str
    remedies: Sequence[Remedy] = ()
    topic: Topic = Topic.OTHER

    def __str__(self) -> str:
        return self.worded(KEYWORDS)

    def worded(self, wording: Wording) -> str:
        return tellable(worded(self.text, self.remedies, wording))


class Answer(NamedTuple, Generic[Rows]):
    rows: Rows
    notes: Sequence[Note] = ()

    def told(self) -> Rows:
        """Tell the notes, and return the rows."""
        for note in self.notes:
            tell(note)
        return self.rows


def tell(note: Note) -> None:
    if (collected := _collected.get()) is not None:
        collected.append(note)
    else:
        log.info("%s", str(note), extra={"note": note})


def note_in(record: logging.LogRecord) -> Note:
    """For a handler that has its own wording."""
    return getattr(record, "note", None) or Note(record.getMessage())


@contextmanager
def heard() -> Iterator[list[Note]]:
    """Collect the notes that this thread tells, in place of logging them."""
    notes: list[Note] = []
    token = _collected.set(notes)
    try:
        yield notes
    finally:
        _collected.reset(token)
