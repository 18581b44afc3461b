"""What the user is told: an answer's notes, notices, and progress on standard error.

A note is what the user should know beside an answer's rows. The public methods return the rows and
tell the notes. A note that is told goes to the logger `wordle_pipeline`, unless a front end is
collecting them with `heard`.
"""

import logging
import sys
import time
from collections import deque
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from enum import Enum, auto
from typing import Generic, NamedTuple, TypeVar

from wordle_pipeline.base.errors import KEYWORDS, Remedy, Wording, tellable, worded

Rows = TypeVar("Rows")

log = logging.getLogger("wordle_pipeline")
_collectors: ContextVar[tuple[tuple[Container["Topic"], list["Note"]], ...]]
_collectors = ContextVar("collectors", default=())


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
    # Why a turn of a review cost what it did. Such a note is a `Reason`.
    REASON = auto()
    # What a review comes to: a game's total, or the costliest habit in a file of games.
    VERDICT = auto()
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


class Habit(Enum):
    """A way to lose guesses or games. Each value ends the sentence "The costliest habit is…"."""

    OPENER = "opening with a weaker word"
    RULED_OUT = "playing letters that the clues had ruled out"
    NO_TRY = "playing a word that cannot be the answer, when it is time to try one that can"
    ONE_AT_A_TIME = "trying the words that fit one at a time, when another would tell them apart"
    LESS_LIKELY = "trying a less likely word first"
    DOUBLE_LETTER = "playing a letter twice, when new letters would tell more"
    WEAK_SPLIT = "playing a word that rules out less than another would"


@dataclass(frozen=True, kw_only=True)
class Reason(Note):
    topic: Topic = Topic.REASON
    turn: int
    # None if the turn cost nothing.
    habit: Habit | None
    # Whether no turn of its game cost more, and it cost something.
    is_costliest: bool = False


class Answer(NamedTuple, Generic[Rows]):
    rows: Rows
    notes: Sequence[Note] = ()

    def told(self) -> Rows:
        """Tell the notes, and return the rows."""
        for note in self.notes:
            tell(note)
        return self.rows


def tell(note: Note) -> None:
    for topics, notes in reversed(_collectors.get()):
        if note.topic in topics:
            notes.append(note)
            return
    log.info("%s", str(note), extra={"note": note})


def note_in(record: logging.LogRecord) -> Note:
    """For a handler that has its own wording."""
    return getattr(record, "note", None) or Note(record.getMessage())


@contextmanager
def heard(topics: Container[Topic] = frozenset(Topic)) -> Iterator[list[Note]]:
    """Collect the notes on these topics that this thread tells, in place of logging them."""
    notes: list[Note] = []
    token = _collectors.set((*_collectors.get(), (topics, notes)))
    try:
        yield notes
    finally:
        _collectors.reset(token)


# Notes that are told while the work goes on.

# Its lines pass on to `log`. They are of no use once the work is done.
_progress_log = log.getChild("progress")

SECONDS_BETWEEN_LINES = 5
RECENT_REPORTS = 20


def notice(text: str, *remedies: Remedy) -> None:
    """Tell a note at once, as it is of no use after the work that follows it."""
    tell(Note(text, remedies))


def counted(count: int, noun: str, plural: str = "") -> str:
    """
    >>> counted(1, "word"), counted(2315, "word"), counted(2, "guess", "guesses")
    ('1 word', '2,315 words', '2 guesses')
    """
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def with_and(items: Sequence[str]) -> str:
    """
    >>> with_and("U"), with_and("UE"), with_and("UEA")
    ('U', 'U and E', 'U, E and A')
    """
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def size(count: int) -> str:
    """
    >>> size(15_600_000), size(2_500_000_000)
    ('15.6 MB', '2.5 GB')
    """
    return f"{count / 1e9:,.1f} GB" if count >= 1e9 else f"{count / 1e6:.1f} MB"


def duration(seconds: float) -> str:
    """
    >>> duration(42), duration(600), duration(9000)
    ('42 s', '10 min', '2.5 h')
    """
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:,.1f} h"


@contextmanager
def progress(label: str, total: int, work: str = "") -> Iterator[Callable[[int], None]]:
    """Yield a function to tell how many more of `total` are done.

    A terminal gets a bar. Anything else gets a line that names any `work`, then one now and then.
    """
    # The times and counts of the latest reports. Work gets easier or harder as it goes, and the
    # first task may have had to compile, so the estimate goes by the spans between these alone.
    reports = deque[tuple[float, int]](maxlen=RECENT_REPORTS)

    def report(more: int) -> str:
        reports.append((time.monotonic(), more + (reports[-1][1] if reports else 0)))
        (then, before), (now, done) = reports[0], reports[-1]
        if not before < done < total:
            return f"{done:,} of {total:,}"
        left = (total - done) * (now - then) / (done - before)
        return f"{done:,} of {total:,}, about {duration(left)} left"

    if sys.stderr.isatty():
        # Rich is slow to load, and a log has no use for it.
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TimeElapsedColumn

        columns = ("{task.description}", BarColumn(20), TimeElapsedColumn(), "{task.fields[news]}")
        with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task(label, total=total, news="")
            yield lambda more: bar.update(task, advance=more, news=report(more))
        return

    last_line = time.monotonic()

    def advance(more: int) -> None:
        nonlocal last_line
        news = report(more)
        if time.monotonic() - last_line >= SECONDS_BETWEEN_LINES:
            _progress_log.info("%s", tellable(f"{label}: {news}"))
            last_line = time.monotonic()

    if work:
        _progress_log.info("%s", tellable(f"{label}: {work}"))
    yield advance
