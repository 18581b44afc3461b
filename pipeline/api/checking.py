"""Checking a certificate."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path

from wordle_pipeline.base.arguments import typed
from wordle_pipeline.base.errors import InputError, WordleError
from wordle_pipeline.base.options import too_small
from wordle_pipeline.base.progress import progress
from wordle_pipeline.certificates import checker
from wordle_pipeline.execution.machine import default_workers


@typed
def check(folder: str | PathLike[str], *, workers: int | None = None) -> list[str]:
    """Verify a certificate, and return what it proves, in lines. Otherwise raise a WordleError.

    This runs the installed checker, and never the folder's copy.
    """
    if not Path(folder).is_dir():
        raise InputError(f"There is no folder {folder}. Give one that `wordle certify` wrote.")
    if workers == 0:
        raise too_small("workers", 1)
    try:
        return list(
            map(checker.safe, checker.check(Path(folder), workers or default_workers(), _shown))
        )
    except checker.RefusedError as refusal:
        raise WordleError(checker.safe(f"Not verified: {refusal}.")) from None


def _shown(tasks: range) -> Iterator[int]:
    with progress("Checking the claims", tasks.stop - tasks.start) as advance:
        for task in tasks:
            yield task
            advance(min(tasks.step, tasks.stop - task))
