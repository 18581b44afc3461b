"""An .xlsx workbook's sheets as CSV, so that no reader has to know about workbooks."""

import csv
import io
import warnings
from collections.abc import Iterable
from contextlib import closing
from datetime import datetime, time
from zipfile import ZipFile

from openpyxl import load_workbook

from wordle_pipeline.base.errors import InputError


def sheets_as_csv(data: bytes, most: int) -> dict[str, str]:
    """Each visible sheet that holds anything, by its title. A row's number is that of its line.

    A formula gives its saved value. The workbook may unpack to `most` bytes, and its sheets may
    come to as many characters.
    """
    try:
        # The library warns of each feature that it would lose on saving, and nothing is saved.
        with warnings.catch_warnings(action="ignore"):
            return _sheets(data, most)
    except InputError:
        raise
    # A damaged workbook fails in zipfile, zlib, the XML parser or anywhere in the library.
    except Exception:
        cause = "this is a zip archive, but not a sound .xlsx workbook."
        raise InputError(cause, "save it again as .xlsx", "as CSV") from None


def _sheets(data: bytes, most: int) -> dict[str, str]:
    with ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > most:
            raise _too_large()
    sheets = {}
    with closing(load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as workbook:
        for sheet in workbook.worksheets:
            if sheet.sheet_state != "visible":
                continue
            # Some programs state a size that is too small, and the rest would be left out.
            sheet.reset_dimensions()
            text = _as_csv(sheet.iter_rows(values_only=True), most)
            most -= len(text)
            if text.strip(',\n "'):
                sheets[sheet.title] = text
    return sheets


def _as_csv(rows: Iterable[Iterable[object]], most: int) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for row in rows:
        cells = ["" if value is None else _as_text(value) for value in row]
        writer.writerow(cells if any(cells) else [])
        if text.tell() > most:
            raise _too_large()
    return text.getvalue()


def _as_text(value: object) -> str:
    """
    >>> _as_text(datetime(2024, 5, 1)), _as_text("parse\\nclint")
    ('2024-05-01', 'parse clint')
    """
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return " ".join(str(value).splitlines())


def _too_large() -> InputError:
    return InputError("the workbook is over the limit of 64 MB, unpacked.", "save it as CSV")
