"""The text of a user's file: a list, a strategy or some games."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from wordle_pipeline.base.errors import InputError
from wordle_pipeline.base.fetch import fetch
from wordle_pipeline.base.urls import STDIN, Location, locate, shown

MAX_BYTES = 64 * 2**20
# A list may have a million words, and a spreadsheet's export a million empty rows.
MAX_LINES = 2_000_000
# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKED = "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be", "utf-8"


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
