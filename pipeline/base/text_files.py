"""The text of a user's file, such as a list, a strategy or some games, wherever it is kept.

`read_file` fetches the bytes, unpacks them and decodes them. What the text means is up to others.
"""

import gzip
import io
import os
import re
import select
import sys
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from wordle_pipeline.base.errors import Choose, InputError, Remedy, WordleError, excerpt, first_few
from wordle_pipeline.base.notes import notice
from wordle_pipeline.base.urls import STDIN, Location, locate, shown

MAX_BYTES = 64 * 2**20
# A list may have a million words, and a spreadsheet's export a million empty rows.
MAX_LINES = 2_000_000
# How long a file may take to arrive, so that a stalled source cannot hang a nightly build.
FETCH_SECONDS = 120

_GZIP_START = b"\x1f\x8b"
_ZIP_START = b"PK\x03\x04"
_OLD_WORKBOOK_START = b"\xd0\xcf\x11\xe0"
_NAMED_SHEET = re.compile(r"(.+\.xls[xm])#(.+)", re.IGNORECASE)
_WEB_PAGE = re.compile(r"\s*<(!doctype|html|head|body|\?xml|!--)", re.IGNORECASE)
_BYTE_ORDER_MARK = "\ufeff"
# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKED_ENCODINGS = "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be", "utf-8"


class TextFile(NamedTuple):
    """A file that has been read, as a pipe can be only once. Lines end with a newline alone."""

    name: str
    text: str


File = str | PathLike[str] | TextFile


def read_file(
    given: File,
    encoding: str | None = None,
    remedies: Sequence[Remedy] = ("save it as UTF-8",),
    is_wanted: Callable[[TextFile], bool] = lambda sheet: True,
) -> TextFile:
    """Read a path, a URL, or `-` for standard input.

    The `encoding` is for text that is not Unicode. If it cannot be decoded, the error offers these
    `remedies`. A workbook gives the one sheet that `is_wanted`, as CSV, unless its path names one,
    as in `games.xlsx#2024`.
    """
    if isinstance(given, TextFile):
        return given
    location = locate(given if isinstance(given, str) else Path(given))
    name, sheet = file_name(location), None
    if isinstance(location, Path) and (parts := _NAMED_SHEET.fullmatch(location.name)):
        location, sheet = location.with_name(parts[1]), parts[2]
    data = _unpacked(name, _fetch(location))
    if data.startswith(_ZIP_START):
        return _one_sheet(name, data, sheet, is_wanted)
    text = _decoded(name, data, _encoding_of(data, encoding), remedies)
    if _WEB_PAGE.match(text):
        raise InputError(
            f"{name} is a web page.",
            "use the address of the raw file, and check that it needs no sign-in",
        )
    return TextFile(name, text)


def lines_of(file: TextFile, longest: int) -> Iterator[str]:
    """The lines of a file of games, one at a time and without their ends.

    Too many lines are an error at once, and one of over `longest` characters is when it is reached.
    """
    if file.text.count("\n", 0, -1) + 1 > MAX_LINES:
        raise error_in(file.name, f"over the limit of {MAX_LINES:,} lines", "shorten it")
    for number, match in enumerate(re.finditer(r"(?m)^.*", file.text), start=1):
        if match.end() - match.start() > longest:
            cause = f"over the limit of {longest:,} characters a line"
            raise error_in(file.name, cause, "give one game a line", line=number)
        yield match[0]


# Naming a file in a message


def file_name(location: Location) -> str:
    return "standard input" if location == STDIN else shown(location)


def place(name: str, line: int | None) -> str:
    return name if line is None else f"{name}, line {line}"


def error_in(name: str, cause: str, *remedies: Remedy, line: int | None = None) -> InputError:
    """
    >>> print(error_in("a.csv", "a quote is never closed", "fix it", line=3))
    a.csv, line 3: a quote is never closed. Fix it.
    """
    return InputError(f"{place(name, line)}: {cause}.", *remedies)


# Fetching the bytes


def _fetch(location: Location) -> bytes:
    """Stop soon after the limit, so that a file that is too big is known without reading it all."""
    if isinstance(location, Path):
        return _from_file(location)
    if location == STDIN:
        return _from_stdin()
    # Only a URL waits for fsspec to load.
    from wordle_pipeline.base.remote import Remote

    return Remote(location).read("", MAX_BYTES, FETCH_SECONDS)


def _from_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {path}: {reason}.", "check the path") from None


def _from_stdin() -> bytes:
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError("The file `-` is standard input, and nothing is piped in.", "pipe it in")
    data = bytearray()
    deadline = time.monotonic() + FETCH_SECONDS
    while len(data) <= MAX_BYTES:
        seconds_left = max(deadline - time.monotonic(), 0)
        ready, _, _ = select.select([sys.stdin], [], [], seconds_left)
        if not ready:
            raise WordleError(
                f"Standard input has not ended after {FETCH_SECONDS} s.",
                "check what feeds it",
                "save its output and give the file",
            )
        chunk = os.read(sys.stdin.fileno(), 2**16)
        if not chunk:
            break
        data += chunk
    return bytes(data)


# From bytes to text


def _unpacked(name: str, data: bytes) -> bytes:
    if data.startswith(_GZIP_START) and len(data) <= MAX_BYTES:
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise error_in(name, f"damaged gzip data ({error})", "fetch it again") from None
    if len(data) > MAX_BYTES:
        raise error_in(name, "over the limit of 64 MB, uncompressed", "shorten it")
    if data.startswith(_OLD_WORKBOOK_START):
        cause = "this is an old workbook, or one with a password"
        raise error_in(name, cause, "save it as .xlsx with no password", "as CSV")
    return data


def _one_sheet(
    name: str, data: bytes, chosen: str | None, is_wanted: Callable[[TextFile], bool]
) -> TextFile:
    # Only a workbook waits for openpyxl to load.
    from wordle_pipeline.base.workbooks import sheets_as_csv

    try:
        sheets = sheets_as_csv(data, MAX_BYTES)
    except InputError as error:
        raise error.after(f"{name}:") from None
    if chosen is not None:
        titles = [title for title in sheets if title.lower() == chosen.lower()]
    else:
        wanted = [title for title, text in sheets.items() if is_wanted(TextFile(name, text))]
        titles = wanted or list(sheets)
    if len(titles) == 1:
        if chosen is None and len(sheets) > 1:
            notice(f"{name}: read the sheet {excerpt(titles[0])}, and none of the others.")
        return TextFile(name, sheets[titles[0]])
    if not sheets:
        return TextFile(name, "")
    titles = titles or list(sheets)
    cause = f"it has the sheets {first_few([excerpt(title) for title in titles], limit=20)}"
    example = f"{Path(name).name.partition('#')[0]}#{titles[0]}"
    raise error_in(name, cause, f"name one after a #, as in {example!r}", "save one as CSV")


def _encoding_of(data: bytes, requested: str | None) -> str:
    for encoding in _MARKED_ENCODINGS:
        if data.startswith(_BYTE_ORDER_MARK.encode(encoding)):
            return encoding
    if b"\0" in data:
        return requested or _unmarked_utf16(data) or "utf-8"
    # One encoding is requested for both lists, and only one of them may need it. Text in another
    # encoding is next to never valid UTF-8 by chance.
    if not data.isascii() and data.decode(errors="ignore").encode() == data:
        return "utf-8"
    return requested or "utf-8"


def _unmarked_utf16(data: bytes) -> str | None:
    is_little_endian = data[1::2].count(0) > data[::2].count(0)
    encoding = "utf-16-le" if is_little_endian else "utf-16-be"
    # Any even run of bytes decodes as UTF-16, so ask for a newline or for plain ASCII too.
    start = data[:4096].decode(encoding, "replace")
    return encoding if "\n" in start or start.isascii() else None


def _decoded(name: str, data: bytes, encoding: str, remedies: Sequence[Remedy]) -> str:
    try:
        text = data.decode(encoding)
    except LookupError:
        remedy = Choose("one such as cp1252", "encoding")
        raise InputError(f"Unknown encoding {encoding!r}.", remedy) from None
    except ValueError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise error_in(name, f"not {encoding.upper()} text", *remedies, line=line) from None
    if "\0" in text:
        raise error_in(name, f"holds NUL bytes, so it is not {encoding.upper()} text", *remedies)
    # Joined files keep their byte order marks in the middle, and DOS tools end with Ctrl-Z.
    text = text.replace(_BYTE_ORDER_MARK, "").rstrip("\x1a")
    return text.replace("\r\n", "\n").replace("\r", "\n")
