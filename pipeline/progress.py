"""Telling the user what is going on: notices through `logging`, and progress on standard error."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from wordle_pipeline.errors import printable

log = logging.getLogger("wordle_pipeline")

SECONDS_BETWEEN_LINES = 5


def notice(message: str) -> None:
    log.info("%s", printable(message))


def counted(count: int, noun: str, plural: str = "") -> str:
    """
    >>> counted(1, "word"), counted(2315, "word"), counted(2, "guess", "guesses")
    ('1 word', '2,315 words', '2 guesses')
    """
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[], None]]:
    """Yield a function to call after each of `total` steps: a bar on a terminal, else log lines."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import Progress, TimeElapsedColumn

        columns = (*Progress.get_default_columns()[:-1], TimeElapsedColumn())
        with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task(label, total=total)
            yield lambda: bar.advance(task)
        return

    done, last_line = 0, time.monotonic()

    def advance() -> None:
        nonlocal done, last_line
        done += 1
        if time.monotonic() - last_line >= SECONDS_BETWEEN_LINES:
            notice(f"{label}: {done:,} of {total:,}")
            last_line = time.monotonic()

    notice(f"{label}: {counted(total, 'task')}")
    yield advance
