"""A list's weights: which column holds them, and how its numbers are written.

A number is a weight only if its column is named as one, or if it is the only other thing on the
line. A whole column is read with one decimal mark, as `1.234` alone could mean two things.
"""

import math
import re
from collections.abc import Sequence
from functools import lru_cache

from wordle_pipeline.base.errors import Choose, Use, first_few
from wordle_pipeline.wordlists.columns import (
    Source,
    chosen_column,
    columns_of,
    label,
    names_weights,
)
from wordle_pipeline.wordlists.records import Bare, Row, is_number

IGNORE_WEIGHTS = Use("weight_column", "none", "to ignore the weights")

# For each decimal mark, the mark that may group thousands, and the form that a number then has.
_GROUP_MARKS = {".": ",", ",": "."}
_FORMS = {
    point: re.compile(rf"[-+]?(?:[1-9]\d{{0,2}}(?:[{group}]\d{{3}})+|\d*)(?:[{point}]\d*)?")
    for point, group in _GROUP_MARKS.items()
}
# These marks group thousands too, and are never a decimal mark.
_OTHER_GROUP_MARKS = re.compile(r"(?<=\d)['’_\s](?=\d{3}(?!\d))")
_DIGITS_TO_NINES = str.maketrans("012345678", "9" * 9)


def weight_column(
    names: Sequence[str], rows: Sequence[Row], words: int, source: Source
) -> int | None:
    """The column of weights, if there is one, given the column of `words`."""
    if source.weight_column == "none" or source.role != "solutions" or not rows:
        return None
    if source.weight_column:
        return chosen_column(source.weight_column, "weight_column", names, rows, source)
    columns = _named_as_weights(names, rows, words) if names else _lone_numbers(rows, words)
    if len(columns) > 1:
        labels = first_few([label(names, column) for column in columns])
        cause = f"columns {labels} could each hold the weights"
        raise source.error(cause, Choose("one", "weight_column"), IGNORE_WEIGHTS)
    return columns[0] if columns else None


def _named_as_weights(names: Sequence[str], rows: Sequence[Row], words: int) -> list[int]:
    named = [column for column, name in enumerate(names) if names_weights(name)]
    return [column for column in named if column != words and any(row.cell(column) for row in rows)]


def _lone_numbers(rows: Sequence[Row], words: int) -> list[int]:
    """The columns beside the words and any numbering of the rows, if all of them hold numbers."""
    others = [
        column
        for column in columns_of(bool, rows)
        if column > words or (column < words and not _numbers_the_rows(column, rows))
    ]
    # Half is enough, so that in a list of two words one bad weight is reported.
    numeric = columns_of(is_number, rows, share=0.49)
    return others if set(others) <= set(numeric) else []


def _numbers_the_rows(column: int, rows: Sequence[Row]) -> bool:
    """Whether a column is like `701.`, or counts the rows, in whatever order they now stand."""
    cells = {row.cell(column) for row in rows}
    for start in (0, 1):
        if cells == {str(count) for count in range(start, start + len(rows))}:
            return True
    return all(cell.endswith(".") for cell in cells)


def ends_in_total(rows: Sequence[Row], words: int) -> bool:
    """A spreadsheet's closing sum would pass for the five-letter word `total`."""
    if len(rows) < 3 or rows[-1].cell(words).lower().rstrip(":") not in ("total", "sum"):
        return False
    for column, cell in enumerate(rows[-1].cells):
        for point in _FORMS:
            total = number(cell, point)
            if total is None:
                continue
            above = sum(number(row.cell(column), point) or 0 for row in rows[:-1])
            if math.isclose(total, above):
                return True
    return False


def decimal_mark(rows: Sequence[Row], words: int, weights: int, source: Source, usual: str) -> str:
    """The decimal mark of the `weights`. A cell that fits only one, such as 0,5, settles it.

    `usual` is the mark to expect in this kind of file.
    """
    if source.decimal:
        return "." if source.decimal == "point" else ","
    # For each mark, a cell that fits it alone: among the words that are kept, and among the rest.
    among_kept: dict[str, str] = {}
    among_dropped: dict[str, str] = {}
    doubtful: Row | None = None
    # Misreading every weight alike would only rescale them. Beside whole numbers it does harm.
    has_whole_numbers = any(row.cell(weights).isdecimal() for row in rows)
    for row in rows:
        cell = row.cell(weights)
        if isinstance(cell, Bare) or ("." not in cell and "," not in cell):
            continue
        # Past a sign and a leading zero, the digits' values do not matter. So few cells differ.
        fitting = _marks_that_fit(cell[:2] + cell[2:].translate(_DIGITS_TO_NINES))
        is_kept = source.keeps(row.cell(words))
        if len(fitting) == 1:
            examples = among_kept if is_kept else among_dropped
            examples.setdefault(fitting[0], cell)
        elif fitting and is_kept and (has_whole_numbers or usual not in cell):
            doubtful = doubtful or row

    if len(among_kept) > 1:
        cause = (
            f"the weights mix decimal points and commas ({among_kept['.']} and {among_kept[',']})"
        )
        raise source.error(cause, "write them all one way")
    marks = list(among_kept or among_dropped)
    if len(marks) == 1:
        return marks[0]
    if doubtful:
        raise source.error(
            f"the weight {doubtful.cell(weights)} is ambiguous: its mark may group thousands",
            Use("decimal", "point", "if a half is written 0.5"),
            Use("decimal", "comma", "if it is 0,5"),
            line=doubtful.line,
        )
    return usual


@lru_cache(maxsize=1024)
def _marks_that_fit(cell: str) -> list[str]:
    return [point for point in _FORMS if number(cell, point) is not None]


def number(cell: str, point: str) -> float | None:
    """A cell's value, if it is a number with this decimal mark.

    >>> number("1.234,5", ","), number("1 200", "."), number("50%", "."), number("0,5", ".")
    (1234.5, 1200.0, 0.5, None)
    """
    # JSON's own numbers have a point, whatever the text in its strings has.
    if isinstance(cell, Bare):
        point = "."
    if cell.replace(point, "", 1).isdecimal():
        return float(cell.replace(",", "."))
    if not is_number(cell):
        return None
    text = _OTHER_GROUP_MARKS.sub("", cell.lower().replace("−", "-").replace("∞", "inf"))
    digits = text.removesuffix("%").strip()
    is_spelled_out = "nan" in digits or "inf" in digits
    before_exponent = digits.partition("e")[0]
    if not is_spelled_out and not _FORMS[point].fullmatch(before_exponent):
        return None
    value = float(digits.replace(_GROUP_MARKS[point], "").replace(point, "."))
    return value / 100 if text.endswith("%") else value
