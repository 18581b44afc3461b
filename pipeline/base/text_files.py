"""The text of a user's file, such as a list, a strategy or some games, wherever it is kept."""

import gzip
import io
import os
import re
import select
import sys
import time
import zlib
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from wordle_pipeline.base.errors import InputError, WordleError
from wordle_pipeline.base.urls import STDIN, Location, locate, shown

MAX_BYTES = 64 * 2**20
# A list may have a million words, and a spreadsheet's export a million empty rows.
MAX_LINES = 2_000_000
# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKED = "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be", "utf-8"


# How long a file may take to arrive, so that a stalled source cannot hang a nightly build.
FETCH_SECONDS = 120


class TextFile(NamedTuple):
    """It is read just once, as it may be a pipe. Every line ends with a newline alone."""

    name: str
    text: str


File = str | PathLike[str] | TextFile


def file_name(location: Location) -> str:
    return "standard input" if location == STDIN else shown(location)


def read_file(
    given: File, encoding: str | None = None, remedy: str = "Save it as UTF-8."
) -> TextFile:
    """The `remedy` is for text in another encoding."""
    if isinstance(given, TextFile):
        return given
    location = locate(given if isinstance(given, str) else Path(given))
    name, data = file_name(location), fetch(location, MAX_BYTES)
    if data.startswith(b"\x1f\x8b") and len(data) <= MAX_BYTES:
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"{name}: damaged gzip data ({error}). Fetch it again.") from None
    if len(data) > MAX_BYTES:
        raise InputError(f"{name}: over the limit of 64 MB, uncompressed. Shorten it.")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError(f"{name}: this is a workbook or a zip archive. Save it as CSV.")

    encoding = _encoding_of(data, encoding)
    try:
        text = data.decode(encoding)
    except LookupError:
        raise InputError(f"Unknown --encoding {encoding!r}. Try a name such as cp1252.") from None
    except ValueError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(f"{name}, line {line}: not {encoding.upper()} text. {remedy}") from None
    if "\0" in text:
        raise InputError(f"{name}: holds NUL bytes, so it is not {encoding.upper()} text. {remedy}")
    # Joined files keep their byte order marks in the middle, and DOS tools end with Ctrl-Z.
    text = text.replace("\ufeff", "").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    if re.match(r"\s*<(!doctype|html|head|body|\?xml|!--)", text, re.IGNORECASE):
        raise InputError(
            f"{name} is a web page. Use the address of the raw file, and check that it needs no "
            "sign-in."
        )
    return TextFile(name, text)


def lines_of(file: TextFile, longest: int) -> Iterator[str]:
    """The lines of a file of games, one at a time and without their ends.

    Too many lines are an error at once, and one of over `longest` characters is when it is reached.
    """
    if file.text.count("\n", 0, -1) + 1 > MAX_LINES:
        raise InputError(f"{file.name}: over the limit of {MAX_LINES:,} lines. Shorten it.")
    for number, match in enumerate(re.finditer(r"(?m)^.*", file.text), start=1):
        if match.end() - match.start() > longest:
            raise InputError(
                f"{file.name}, line {number}: over the limit of {longest:,} characters a line. "
                "Give one game a line."
            )
        yield match[0]


def _encoding_of(data: bytes, requested: str | None) -> str:
    if marked := [name for name in _MARKED if data.startswith("\ufeff".encode(name))]:
        return marked[0]
    if b"\0" in data:
        # Any even run of bytes decodes as UTF-16, so ask for a newline or for plain ASCII too.
        likely = "utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"
        start = data[:4096].decode(likely, "replace")
        return requested or (likely if "\n" in start or start.isascii() else "utf-8")
    # One --encoding covers both lists, and only one of them may need it. Text in another
    # encoding is next to never valid UTF-8 by chance.
    is_utf8 = not data.isascii() and data.decode(errors="ignore").encode() == data
    return "utf-8" if is_utf8 else requested or "utf-8"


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
