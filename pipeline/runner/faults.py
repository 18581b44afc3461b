"""Telling a transient fault from a lasting one, and saying what to do about each."""

import errno
import os

import duckdb

from wordle_pipeline.base.errors import StageError, WordleError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_NO_ACCESS = (errno.EACCES, errno.EPERM, errno.EROFS, errno.ENOTDIR, errno.EISDIR)
_FROM_OUTSIDE = (OSError, duckdb.IOException, duckdb.TransactionException, duckdb.FatalException)


def explained(stage: str, error: Exception) -> WordleError:
    """The error to report for a stage's unexpected one. Only a StageError is retried."""
    kind, remedy = _diagnose(error)
    cause = str(error) if kind is StageError and str(error) else f"{type(error).__name__}: {error}"
    return kind(
        f"The {stage} stage failed: {cause}\n"
        f"Readers still see the last good build, and finished work is kept. {remedy}"
    )


def _diagnose(error: Exception) -> tuple[type[WordleError], str]:
    # By name, as only a cluster's user has loaded `distributed`.
    if type(error).__name__ == "KilledWorker":
        return StageError, "Workers died running one task. Read their logs, and build again."
    if isinstance(error, MemoryError | duckdb.OutOfMemoryException):
        return StageError, "Free some memory or use fewer --workers, and build again."
    if not isinstance(error, _FROM_OUTSIDE):
        return WordleError, "This is a bug. WORDLE_DEBUG=1 prints the traceback, for a report."
    # DuckDB and PyArrow give the system's reason as text only.
    if any(os.strerror(number) in str(error) for number in _NO_ACCESS):
        return WordleError, "Make that path one that this user can write to, and build again."
    if any(os.strerror(number) in str(error) for number in _NO_ROOM):
        return StageError, "Free some disk space, and build again."
    return StageError, "Check the disk and the network, and build again."
