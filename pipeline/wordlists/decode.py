"""From a file's bytes to its text."""

import codecs
import gzip
import io
import re
import zlib
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from wordle_pipeline.base.errors import InputError
from wordle_pipeline.base.urls import STDIN, Location, locate, shown
from wordle_pipeline.wordlists.fetch import fetch
from wordle_pipeline.wordlists.source import Source

MAX_BYTES = 64 * 2**20

# UTF-32's little-endian mark starts with UTF-16's, so it must be tried first.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}


def read_text(location: Location, source: Source) -> str:
    """The list's text, with every line ending as a newline."""
    text = decode(fetch(location, MAX_BYTES), source)
    if re.match(r"\s*<(!doctype|html|head|body|\?xml|!--)", text, re.IGNORECASE):
        raise InputError(
            f"{source.name} is a web page. Use the address of the raw file, "
            "and check that it needs no sign-in."
        )
    return text


class TextFile(NamedTuple):
    """A file of games. It is read just once, as it may be a pipe."""

    name: str
    text: str


def read_file(given: str | PathLike[str] | TextFile) -> TextFile:
    if isinstance(given, TextFile):
        return given
    location = locate(given if isinstance(given, str) else Path(given))
    source = Source(list_name(location), advice="Save it as UTF-8.")
    return TextFile(source.name, read_text(location, source))


def list_name(location: Location) -> str:
    return "standard input" if location == STDIN else shown(location)


def decode(data: bytes, source: Source) -> str:
    if data.startswith(b"\x1f\x8b") and len(data) <= MAX_BYTES:
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise source.error(f"damaged gzip data ({error})", "Fetch it again.") from None
    if len(data) > MAX_BYTES:
        raise source.error("over the limit of 64 MB, uncompressed", "Shorten the list.")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise source.error("this is a workbook or a zip archive", "Save the list as CSV.")

    chosen = _choose_encoding(data, source.encoding)
    remedy = "Name its encoding with --encoding, such as --encoding cp1252, or save it as UTF-8."
    try:
        text = data.decode(chosen)
    except LookupError:
        raise InputError(f"Unknown --encoding {chosen!r}. Try a name such as cp1252.") from None
    except ValueError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise source.error(f"not {chosen.upper()} text", remedy, line) from None
    if "\0" in text:
        raise source.error(f"holds NUL bytes, so it is not {chosen.upper()} text", remedy)
    # Joined files keep their byte order marks in the middle, and DOS tools end with Ctrl-Z.
    return text.replace("\ufeff", "").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def _choose_encoding(data: bytes, requested: str | None) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return encoding
    if b"\0" in data:
        return requested or _unmarked_utf16(data) or "utf-8"
    # One --encoding covers both lists, and only one of them may need it. Text in another
    # encoding is next to never valid UTF-8 by chance.
    if requested and (data.isascii() or not _is_utf8(data)):
        return requested
    return "utf-8"


def _unmarked_utf16(data: bytes) -> str | None:
    """Any even run of bytes decodes as UTF-16, so ask for a newline or for plain ASCII too."""
    encoding = "utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"
    start = data[:4096].decode(encoding, errors="replace")
    return encoding if "\n" in start or start.isascii() else None


def _is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True
