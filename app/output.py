"""Printing rows as a table, CSV or JSON."""

from __future__ import annotations

import csv
import json
import math
import os
import re
import shutil
import sys
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import chain, islice, zip_longest
from typing import TYPE_CHECKING, Any, Literal

from rich.cells import cell_len

from wordle_pipeline.base.errors import printable
from wordle_pipeline.base.notes import counted
from wordle_pipeline.scoring.measures import MEASURES

if TYPE_CHECKING:
    import pyarrow as pa

Format = Literal["table", "csv", "json"]
Cells = Sequence[Any]

BAR_WIDTH = 40
# Columns are sized to fit this many rows. Any more are printed as they come.
MEASURED_ROWS = 20_000
_FORMULA = re.compile(r"(?![-+][\d.,]*$)[-+=@]")
_MAIN_MEASURES = ("bucket_count", "expected_information")
# Bold white on grey, black on yellow, and black on green.
_TILE_STYLES = {"B": "1;37;48;5;59", "Y": "1;30;43", "G": "1;30;42"}


def print_arrow(table: pa.Table, style: Format) -> None:
    # Only a command that has a table waits for PyArrow.
    from wordle_pipeline.app.cells import rows_of

    print_rows(table.column_names, rows_of(table), style)


def inert(table: pa.Table) -> pa.Table:
    """For a user's cells in CSV: an apostrophe before any that a spreadsheet would run."""

    def text(cell: Any) -> Any:
        return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell

    columns = [list(map(text, column.to_pylist())) for column in table.columns]
    return table.from_arrays(columns, names=list(map(text, table.column_names)))


def print_ranking(table: pa.Table, style: Format) -> None:
    """Beside exact totals, every measure would push the answer off the screen."""
    if style == "table" and "avg_guesses" in table.column_names:
        table = table.drop_columns([name for name in MEASURES if name not in _MAIN_MEASURES])
    print_arrow(table, style)


def print_records(records: Sequence[Mapping[str, Any]], style: Format) -> None:
    print_rows(list(records[0]) if records else [], (list(r.values()) for r in records), style)


def print_rows(columns: Sequence[str], rows: Iterable[Cells], style: Format) -> None:
    {"table": _print_table, "csv": _print_csv, "json": _print_json}[style](columns, rows)
    sys.stdout.flush()


def print_tree(decisions: Sequence[Mapping[str, Any]]) -> None:
    """A decision tree as an outline: each line has a score, then the guess that answers it."""
    for row in decisions:
        depth, pattern = row["turn"] - decisions[0]["turn"], row["clues"].rpartition(":")[2]
        tiles = pattern if os.environ.get("NO_COLOR") else _tiles(pattern)
        lead = f"{' ' * (len(pattern) + 1) * (depth - 1)}  {tiles} " if depth else ""
        print(f"{lead}{row['guess']}  {row['candidates']:,}{_regret(row)}")


def _regret(row: Mapping[str, Any]) -> str:
    if not (best := row.get("optimal_guess")):
        return ""
    if row["guesses_lost"] is None:
        return f"  ← {best} is sure to win"
    games = f"{counted(row['games_lost'], 'game')} and " if row.get("games_lost") else ""
    return f"  ← {best} saves {games}{counted(row['guesses_lost'], 'guess', 'guesses')}"


def bars(counts: Sequence[int]) -> list[str]:
    """
    >>> [len(bar) for bar in bars([200, 100, 1, 0])]
    [40, 20, 1, 0]
    """
    most = max(counts, default=0) or 1
    return ["█" * math.ceil(BAR_WIDTH * count / most) for count in counts]


def _print_csv(columns: Sequence[str], rows: Iterable[Cells]) -> None:
    writer, on_terminal = csv.writer(sys.stdout, lineterminator="\n"), sys.stdout.isatty()
    for row in chain([columns] if columns else [], rows):
        cells = (_dumps(v) if isinstance(v, bool | list | dict) else v for v in row)
        # CSV has no escapes, so a file gets the text as it is.
        writer.writerow(printable(v) if on_terminal and isinstance(v, str) else v for v in cells)


def _print_json(columns: Sequence[str], rows: Iterable[Cells]) -> None:
    keys: list[str] = []
    for name in columns:
        # A query may give two columns one name, and an object would keep only the last.
        while name in keys:
            name += "_"
        keys.append(name)
    separator = "["
    for row in rows:
        sys.stdout.write(f"{separator}\n  {_dumps(dict(zip(keys, row, strict=True)))}")
        separator = ","
    print("[]" if separator == "[" else "\n]")


def _dumps(value: Any) -> str:
    return printable(json.dumps(_jsonable(value), ensure_ascii=False, default=str))


def _jsonable(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _jsonable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_jsonable(item) for item in value]
    if isinstance(value, Decimal):
        return int(value) if value == int(value) else float(value)
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _print_table(columns: Sequence[str], rows: Iterable[Cells]) -> None:
    """Rich's own tables take seconds over a whole word list, and cut long cells short."""
    rest = iter(rows)
    first = list(islice(rest, MEASURED_ROWS))
    body = [list(map(_text, row)) for row in first]
    numeric = [any(_is_number(row[at]) for row in first) for at in range(len(columns))]
    header = [list(map(_text, columns))]

    def widths() -> list[int]:
        return [max(map(cell_len, column)) for column in zip(*header, *body, strict=True)]

    if (
        sys.stdout.isatty()
        and sum(widths()) + 2 * len(columns) > shutil.get_terminal_size().columns
    ):
        halves = (name.replace("_", "_\n", 1).split("\n") for name in header[0])
        header = [list(line) for line in zip_longest(*halves, fillvalue="")]
    sizes = widths()
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and "pattern" in columns
    lines = chain(header, body, (list(map(_text, row)) for row in rest))
    for number, line in enumerate(lines if columns else []):
        cells = []
        for name, text, size, right in zip(columns, line, sizes, numeric, strict=True):
            padding = " " * (size - cell_len(text))
            if colour and name == "pattern" and number >= len(header):
                text = _tiles(text)
            cells.append(padding + text if right else text + padding)
        print("  ".join(cells).rstrip())


def _tiles(pattern: str) -> str:
    if not set(pattern) <= _TILE_STYLES.keys():
        return pattern
    return "".join(f"\x1b[{_TILE_STYLES[mark]}m{mark}\x1b[0m" for mark in pattern)


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def _text(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.4f}" if value == 0 or 1e-4 <= abs(value) < 1e15 else f"{value:.2e}"
    if isinstance(value, list):
        return " ".join(map(_text, value))
    text = str(value)
    return text if text.isprintable() else repr(text)[1:-1]
