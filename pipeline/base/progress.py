"""Telling the user what is going on: notices, and progress on standard error."""

import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from wordle_pipeline.base.answers import Note, log, tell
from wordle_pipeline.base.errors import tellable
from wordle_pipeline.base.remedies import Remedy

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
