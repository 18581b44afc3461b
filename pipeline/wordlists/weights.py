"""Numbers as spreadsheets write them, read a column at a time."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache

from wordle_pipeline.wordlists.entries import Entry, Source, excerpt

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


def with_weights(
    entries: Sequence[Entry], cells: Sequence[str], source: Source, usual_point: str = "."
) -> list[Entry]:
    """Give each entry the weight in its cell. `usual_point` is the format's usual decimal mark."""
    point = _decimal_mark(entries, cells, source, usual_point)
    weighted = []
    for entry, cell in zip(entries, cells, strict=True):
        weight = _parse(cell, point)
        if weight is None:
            problem = f"has the weight {excerpt(cell)}, not a number" if cell else "has no weight"
            fault = f"{problem} (--weight-column none ignores weights)"
            weighted.append(entry._replace(fault=fault))
        elif weight < 0 or not math.isfinite(weight):
            kind = "negative" if weight < 0 else "not finite"
            raise source.error(
                f"the weight {excerpt(cell)} of {excerpt(entry.text)} is {kind}. Make it a number "
                "from zero up, or ignore weights with --weight-column none.",
                entry.line,
            )
        else:
            weighted.append(Entry(entry.text, entry.line, abs(weight), entry.fault))
    return weighted


def _decimal_mark(
    entries: Sequence[Entry], cells: Sequence[str], source: Source, usual_point: str
) -> str:
    """One cell that can be read only one way, such as 0,5, settles the whole column."""
    if source.decimal:
        return {"point": ".", "comma": ","}[source.decimal]
    certain: dict[str, str] = {}
    doubtful = None
    # Misreading every weight alike would only rescale them. Beside whole numbers it does harm.
    has_whole = any(map(str.isdecimal, cells))
    for entry, cell in zip(entries, cells, strict=True):
        if "." in cell or "," in cell:
            # Only the layout of the digits matters, and a column has few layouts.
            fitting = _marks_that_fit(cell[:2] + cell[2:].translate(_ANY_DIGIT))
            if len(fitting) == 1:
                certain.setdefault(fitting[0], cell)
            elif fitting and (has_whole or usual_point not in cell):
                doubtful = doubtful or (cell, entry.line)
    if len(certain) > 1:
        raise source.error(
            f"the weights mix decimal points and commas ({certain['.']} and {certain[',']}). "
            "Write them all one way."
        )
    if doubtful and not certain:
        raise source.error(
            f"the weight {doubtful[0]} is ambiguous: its mark may group thousands or start "
            "decimals. Name the decimal mark with --decimal point or --decimal comma.",
            doubtful[1],
        )
    return next(iter(certain), usual_point)


@lru_cache(maxsize=1024)
def _marks_that_fit(cell: str) -> list[str]:
    return [point for point in _CONVENTIONS if _parse(cell, point) is not None]


def _parse(cell: str, point: str) -> float | None:
    """
    >>> _parse("1.234,5", ","), _parse("1 200", "."), _parse("50%", "."), _parse("0,5", ".")
    (1234.5, 1200.0, 0.5, None)
    """
    if cell.replace(point, "", 1).isdecimal():
        return float(cell.replace(",", "."))
    if not is_number(cell):
        return None
    text = _ODD_GROUPING.sub("", cell.lower().replace("−", "-").replace("∞", "inf"))
    number = text.removesuffix("%").strip()
    group, form = _CONVENTIONS[point]
    if "n" not in number and not form.fullmatch(number.partition("e")[0]):
        return None
    value = float(number.replace(group, "").replace(point, "."))
    return value / 100 if text.endswith("%") else value
