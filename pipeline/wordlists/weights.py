"""Numbers as spreadsheets write them, read a column at a time."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache

from wordle_pipeline.wordlists.source import Bare, Row, Source

_NUMBER = re.compile(
    r"[-+−]?(?:[.,]?\d[\d.,'’_\s]*(?:e[-+]?\d+)?\s*%?|nan|inf|infinity|∞)", re.IGNORECASE
)
_ANY_DIGIT = str.maketrans("012345678", "9" * 9)
_ODD_GROUPING = re.compile(r"(?<=\d)['’_\s](?=\d{3}(?!\d))")
# For each decimal mark: the other mark, which may group thousands, and the digits' form.
_CONVENTIONS = {
    point: (
        group,
        re.compile(rf"[-+]?(?:[1-9]\d{{0,2}}(?:[{group}]\d{{3}})+|\d*)(?:[{point}]\d*)?"),
    )
    for point, group in (".,", ",.")
}


def is_number(text: str) -> bool:
    return _NUMBER.fullmatch(text) is not None


def is_figure(cell: str) -> bool:
    """Whether a cell is a number, a date or the like."""
    return cell.removeprefix("#")[:1].isdigit() or is_number(cell)


def ends_in_total(rows: Sequence[Row], words: int) -> bool:
    """A spreadsheet's closing sum passes for the five-letter word `total`."""
    if len(rows) < 3 or rows[-1].cell(words).lower().rstrip(":") not in ("total", "sum"):
        return False
    return any(
        math.isclose(total, sum(number(row.cell(column), point) or 0 for row in rows[:-1]))
        for column, cell in enumerate(rows[-1].cells)
        for point in _CONVENTIONS
        if (total := number(cell, point)) is not None
    )


def decimal_mark(rows: Sequence[Row], words: int, column: int, source: Source, usual: str) -> str:
    """Of a column of weights. A cell that can be read only one way, such as 0,5, settles it."""
    if source.decimal:
        return "." if source.decimal == "point" else ","
    # Cells that fit one mark, among the words that are kept and among the others.
    certain: dict[bool, dict[str, str]] = {True: {}, False: {}}
    doubtful = None
    # Misreading every weight alike would only rescale them. Beside whole numbers it does harm.
    has_whole = any(row.cell(column).isdecimal() for row in rows)
    for row in rows:
        if ("." in (cell := row.cell(column)) or "," in cell) and not isinstance(cell, Bare):
            # Only the layout of the digits matters, and a column has few layouts.
            fitting = _marks_that_fit(cell[:2] + cell[2:].translate(_ANY_DIGIT))
            is_kept = source.keeps(row.cell(words))
            if len(fitting) == 1:
                certain[is_kept].setdefault(fitting[0], cell)
            elif fitting and is_kept and (has_whole or usual not in cell):
                doubtful = doubtful or row
    if len(marks := certain[True]) > 1:
        cause = f"the weights mix decimal points and commas ({marks['.']} and {marks[',']})"
        raise source.error(cause, "Write them all one way.")
    marks = marks or certain[False]
    if doubtful and len(marks) != 1:
        cause = f"the weight {doubtful.cell(column)} is ambiguous: its mark may group thousands"
        remedy = "Name the decimal mark with --decimal point or --decimal comma."
        raise source.error(cause, remedy, doubtful.line)
    return min(marks) if len(marks) == 1 else usual


@lru_cache(maxsize=1024)
def _marks_that_fit(cell: str) -> list[str]:
    return [point for point in _CONVENTIONS if number(cell, point) is not None]


def number(cell: str, point: str) -> float | None:
    """
    >>> number("1.234,5", ","), number("1 200", "."), number("50%", "."), number("0,5", ".")
    (1234.5, 1200.0, 0.5, None)
    """
    # JSON's own numbers have a point, whatever the text in its strings has.
    point = "." if isinstance(cell, Bare) else point
    if cell.replace(point, "", 1).isdecimal():
        return float(cell.replace(",", "."))
    if not is_number(cell):
        return None
    text = _ODD_GROUPING.sub("", cell.lower().replace("−", "-").replace("∞", "inf"))
    digits = text.removesuffix("%").strip()
    group, form = _CONVENTIONS[point]
    if "n" not in digits and not form.fullmatch(digits.partition("e")[0]):
        return None
    value = float(digits.replace(group, "").replace(point, "."))
    return value / 100 if text.endswith("%") else value
