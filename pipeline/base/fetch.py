"""A user's file's bytes: from a file, a URL or standard input."""

import os
import select
import sys
import time
from pathlib import Path

from wordle_pipeline.base.errors import InputError, WordleError
from wordle_pipeline.base.urls import STDIN, Location

# How long a file may take to arrive, so that a stalled source cannot hang a nightly build.
FETCH_SECONDS = 120


def fetch(location: Location, limit: int) -> bytes:
    """Up to one byte more than `limit`, by which the caller knows that there is more."""
    if isinstance(location, Path):
        return _from_file(location, limit)
    if location == STDIN:
        return _from_stdin(limit)
    # Only a URL waits for fsspec to load.
    from wordle_pipeline.base.remote import Remote

    return Remote(location).read("", limit, FETCH_SECONDS)


def _from_file(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(limit + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {path}: {reason}. Check the path.") from None


def _from_stdin(limit: int) -> bytes:
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError("The file `-` is standard input, and nothing is piped in. Pipe it in.")
    data, deadline = bytearray(), time.monotonic() + FETCH_SECONDS
    while len(data) <= limit:
        if not select.select([sys.stdin], [], [], max(deadline - time.monotonic(), 0))[0]:
            raise WordleError(
                f"Standard input has not ended after {FETCH_SECONDS} s. Check what feeds it, or "
                "save its output and give the file."
            )
        if not (chunk := os.read(sys.stdin.fileno(), 2**16)):
            break
        data += chunk
    return bytes(data)
