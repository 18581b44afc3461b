"""Word lists with columns: find the header, the words and the weights."""

import math
from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import NamedTuple

from wordle_pipeline.errors import InputError, first_few
from wordle_pipeline.progress import counted
from wordle_pipeline.wordlists.entries import Entry, Source, excerpt
from wordle_pipeline.wordlists.names import names_weights, names_words, plain
from wordle_pipeline.wordlists.spelling import is_word
from wordle_pipeline.wordlists.weights import is_number, with_weights

# A title may take this many rows above the header.
TITLE_ROWS = 10
# This many rows are enough to tell what a column holds.
SAMPLE_ROWS = 200
# Rows wider than this are runs of words, not records.
MAX_COLUMNS = 100


class Row(NamedTuple):
    line: int | None
    cells: Sequence[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


def parse_table(rows: Sequence[Row], source: Source, usual_point: str = ".") -> list[Entry]:
    """Read rows of which none is wholly empty."""
    header = Row(None, [])
    if (at := _find_header(rows, source)) is not None:
        header = rows[at]
        rows = [row for row in rows[at + 1 :] if row.cells != header.cells]
        title = f", below {counted(at, 'title row')}" if at else ""
        text = excerpt(", ".join(header.filled))
        source.notice(f"read {text} as a header{title}; --no-header reads it as data.")
    elif titles := len(list(takewhile(_is_title, rows[:TITLE_ROWS]))):
        source.notice(f"read {excerpt(rows[0].filled[0])} as a title.")
        rows = rows[titles:]
    if not rows:
        return []
    _check_width(header, rows, source)

    words = _word_column(header, rows, source)
    weights = _weight_column(header, rows, words, source)
    listed = [row for row in rows if row.cell(words)]
    if len(listed) < len(rows):
        source.notice(f"passed over {counted(len(rows) - len(listed), 'row')} with no word.")
    entries = [Entry(row.cell(words), row.line) for row in listed]
    found = f"words are in column {_label(header, words)}"
    if weights is None or not any(row.cell(weights) for row in listed):
        hint = "" if source.weight_column else "; --weight-column can name some"
        source.notice(f"{found}, with no weights{hint}.")
        return entries
    source.notice(f"{found}, and weights in column {_label(header, weights)}.")
    cells = [row.cell(weights) for row in listed]
    return _without_total(with_weights(entries, cells, source, usual_point), source)


def _find_header(rows: Sequence[Row], source: Source) -> int | None:
    if source.header is False:
        return None
    top = rows[: TITLE_ROWS + 1]
    chosen = {plain(name) for name in (source.column, source.weight_column) if name}

    def known_names(row: Row) -> int:
        names = [cell for cell in row.filled if not is_number(cell)]
        return sum(plain(n) in chosen or names_words(n) or names_weights(n) for n in names)

    first_data = next(
        (at for at, row in enumerate(top) if len(row.filled) > 1 and _has_figure(row)), len(top)
    )
    wide = [at for at, row in enumerate(top[:first_data]) if len(row.filled) > 1]
    # From the surest sign to the least. Above the first figure, the last wide row is a header
    # in any language.
    for at, row in enumerate(top):
        if known_names(row) > 1:
            return at
    if first_data < len(top) and wide:
        if named := [at for at in wide if known_names(top[at])]:
            return named[-1]
        _check_not_playable(top[wide[-1]], top[first_data], source)
        return wide[-1]
    if named := [at for at in wide if known_names(top[at])]:
        return named[0]
    # A data frame's export leaves its index column unnamed.
    if (
        len(top[0].cells) > 1
        and not top[0].cells[0]
        and not _has_figure(top[0])
        and first_data == 1
    ):
        return 0
    return 0 if source.header else None


def _check_not_playable(header: Row, data: Row, source: Source) -> None:
    """Unknown names may as well be a word whose weight is missing, as in `cigar,n/a`."""
    pairs = zip(header.cells, data.cells, strict=False)
    if not source.header and any(is_word(a) and is_word(b) and len(a) == len(b) for a, b in pairs):
        raise header_in_doubt(header, source)


def header_in_doubt(row: Row, source: Source) -> InputError:
    text = excerpt(", ".join(row.filled))
    message = f"{text} may be a header or playable words. Say which with --header or --no-header."
    return source.error(message, row.line)


def _is_title(row: Row) -> bool:
    return len(row.filled) == 1 and " " in row.filled[0]


def _has_figure(row: Row) -> bool:
    return any(map(is_figure, row.filled))


def is_figure(cell: str) -> bool:
    """Whether a cell is a number, a date or the like."""
    return cell[:1].isdigit() or is_number(cell)


def _check_width(header: Row, rows: Sequence[Row], source: Source) -> None:
    """An unquoted decimal comma would otherwise cut a weight short, unnoticed."""
    for row in rows if header.cells else ():
        if any(row.cells[len(header.cells) :]):
            raise source.error(
                f"{excerpt(', '.join(row.filled))} has more cells than the header. "
                "Put quotes round any cell that holds the separator.",
                row.line,
            )


def _word_column(header: Row, rows: Sequence[Row], source: Source) -> int:
    if source.column:
        return _chosen_column(source.column, "--column", header, rows, source)
    named = [name for name in header.cells if names_words(name)]
    if len(named) == 1:
        return header.cells.index(named[0])
    if for_role := source.pick_for_role(named):
        return header.cells.index(for_role)
    wordy = _columns_of(is_word, rows)
    if len(wordy) != 1:
        choices = first_few([_label(header, column) for column in wordy])
        doubt = f"columns {choices} could each hold the words" if wordy else "no column holds words"
        raise source.error(f"{doubt}. Choose one with --column, by name or number.")
    return wordy[0]


def _weight_column(header: Row, rows: Sequence[Row], words: int, source: Source) -> int | None:
    if source.weight_column == "none":
        return None
    if source.weight_column:
        return _chosen_column(source.weight_column, "--weight-column", header, rows, source)
    if header.cells:
        columns = [column for column, name in enumerate(header.cells) if names_weights(name)]
    else:
        numeric = _columns_of(is_number, rows)
        columns = [column for column in numeric if column > words or not _counts_up(column, rows)]
    columns = [column for column in columns if column != words]
    if len(columns) > 1:
        raise source.error(
            f"columns {first_few([_label(header, column) for column in columns])} could each hold "
            "the weights. Choose one with --weight-column, or pass --weight-column none."
        )
    return columns[0] if columns else None


def _chosen_column(name: str, flag: str, header: Row, rows: Sequence[Row], source: Source) -> int:
    names = [plain(cell) for cell in header.cells]
    if names.count(plain(name)) == 1:
        return names.index(plain(name))
    numbers = [str(column + 1) for column in range(max(len(row.cells) for row in rows))]
    if name in numbers:
        return numbers.index(name)
    choices = first_few([excerpt(cell) for cell in header.filled] or numbers, limit=20)
    raise source.error(f"{flag} {name!r} names no single column. Choose from {choices}.")


def _columns_of(kind: Callable[[str], bool], rows: Sequence[Row]) -> list[int]:
    """The columns in which most of the filled cells are of this kind."""
    sample = rows[:SAMPLE_ROWS]
    columns = (
        [cell for row in sample if (cell := row.cell(column))]
        for column in range(min(MAX_COLUMNS, max(len(row.cells) for row in sample)))
    )
    return [at for at, cells in enumerate(columns) if len(cells) < 2 * sum(map(kind, cells))]


def _counts_up(column: int, rows: Sequence[Row]) -> bool:
    """Whether a column merely numbers the rows, in whatever order they now stand."""
    cells = {row.cell(column).rstrip(".") for row in rows}
    return any(cells == set(map(str, range(start, start + len(rows)))) for start in (0, 1))


def _without_total(entries: list[Entry], source: Source) -> list[Entry]:
    """Drop a spreadsheet's closing sum, which passes for the five-letter word `total`."""
    *body, last = entries
    total = sum(entry.weight or 0 for entry in body)
    is_total = last.text.lower().rstrip(":") in ("total", "sum") and len(body) > 1
    if is_total and math.isclose(last.weight or 0, total):
        source.notice(f"read the last row, {excerpt(last.text)}, as the sum of the others.")
        return body
    return entries


def _label(header: Row, column: int) -> str:
    return excerpt(header.cell(column)) if header.cell(column) else str(column + 1)
