"""From a file's records to its entries, by one rule.

The words are the one field that holds words. A number is a weight only if its column is named as
one, or it is the only other thing on the line. Anything else is refused, with the flag that settles
it.
"""

import math
from collections.abc import Sequence
from itertools import dropwhile
from typing import NamedTuple

from wordle_pipeline.base.errors import excerpt, first_few
from wordle_pipeline.base.progress import counted
from wordle_pipeline.wordlists.header import columns_of, find_header
from wordle_pipeline.wordlists.names import named_for, names_weights, names_words, plain
from wordle_pipeline.wordlists.nested import nested_records
from wordle_pipeline.wordlists.source import SAMPLE_ROWS, Bare, Row, Source
from wordle_pipeline.wordlists.text import text_records
from wordle_pipeline.wordlists.weights import decimal_mark, ends_in_total, is_number, number

MAX_WORDS = 1_000_000


class Entry(NamedTuple):
    """A word as the file spells it, or with a `fault`, whatever stands in a word's place."""

    text: str
    line: int | None = None
    weight: float | None = None
    fault: str | None = None


def entries_of(text: str, source: Source) -> tuple[list[Entry], bool]:
    """Also whether the file has one list for the guesses and another for the solutions."""
    # Counting separators first keeps a file of tiny words from filling the memory.
    if max(map(text.count, "\n,;\t|")) <= 8 * MAX_WORDS:
        records = nested_records(text, source) or text_records(text, source)
        entries, names = _entries(*records)
        if len(entries) <= MAX_WORDS:
            return entries, records.source.is_by_role or sum(map(names_words, names)) > 1
    raise source.error("over the limit of a million words", "Shorten the list.")


def _entries(
    rows: Sequence[Row], has_columns: bool, source: Source, names: Sequence[str], point: str
) -> tuple[list[Entry], Sequence[str]]:
    if not names and (at := find_header(rows, source, has_columns)) is not None:
        names, title = rows[at].cells, f", below {counted(at, 'title row')}" * bool(at)
        choice = f"read {excerpt(', '.join(rows[at].filled))} as a header{title}"
        source.tell(choice, "--no-header reads it as data")
        rows = [row for row in rows[at + 1 :] if row.cells != names or not has_columns]
    elif has_columns and not names and rows and _is_title(rows[0]):
        source.tell(f"read {excerpt(rows[0].filled[0])} as a title")
        rows = list(dropwhile(_is_title, rows))
    if not (has_columns and rows):
        return [_entry(cell, row, None, point, source) for row in rows for cell in row.filled], ()

    words = _word_column(names, rows, source)
    usual = source.usual_length(row.cell(words) for row in rows[:SAMPLE_ROWS])
    for line, cells in rows:
        if (
            len(cells) == words > 1
            and source.is_word(cells[-1])
            and source.tiles(cells[-1]) == usual
        ):
            raise source.error("a cell is missing before the word", "Fill it in.", line)
    if others := len(rows) - len(rows := [row for row in rows if row.cell(words)]):
        source.tell(f"passed over {counted(others, 'row')} with no word")
    if ends_in_total(rows, words):
        source.tell("read the last row as the sum of the others")
        rows.pop()
    weights = _weight_column(names, rows, words, source)
    # An unquoted comma would otherwise cut a weight short, or move a word along, unnoticed.
    for row in rows if names else ():
        if any((words or weights or is_number(cell)) and cell for cell in row.cells[len(names) :]):
            cause = f"{excerpt(', '.join(row.filled))} has more cells than the header"
            raise source.error(cause, "Put quotes round any cell with the separator.", row.line)
    found = f"words are in column {_label(names, words)}"
    if weights is None:
        is_wanted = source.role == "solutions" and source.weight_column != "none"
        source.tell(f"{found}, with no weights", "--weight-column can name some" * is_wanted)
    else:
        source.tell(f"{found}, and weights in column {_label(names, weights)}")
        point = decimal_mark(rows, words, weights, source, point)
    return [_entry(row.cell(words), row, weights, point, source) for row in rows], names


def _entry(text: str, row: Row, weights: int | None, point: str, source: Source) -> Entry:
    line = row.line
    if not source.is_word(text):
        return Entry(text, line, fault=f"is not a {'quoted ' * isinstance(text, Bare)}word")
    # A word that --length drops has no use for its weight.
    if weights is None or not source.keeps(text):
        return Entry(str(text), line)
    if (weight := number(cell := row.cell(weights), point)) is None:
        problem = f"has the weight {excerpt(cell)}, not a number" if cell else "has no weight"
        return Entry(text, line, fault=f"{problem} (--weight-column none ignores weights)")
    if not 0 <= weight < math.inf:
        kind = "negative" if weight < 0 else "not finite"
        remedy = "Make it a number from zero up, or ignore weights with --weight-column none."
        raise source.error(f"the weight {excerpt(cell)} of {excerpt(text)} is {kind}", remedy, line)
    return Entry(str(text), line, abs(weight))


def _is_title(row: Row) -> bool:
    return len(row.filled) == 1 and " " in row.filled[0]


def _word_column(names: Sequence[str], rows: Sequence[Row], source: Source) -> int:
    if source.column:
        return _chosen_column(source.column, "--column", names, rows, source)
    named = [name for name in names if names_words(name)]
    if name := named[0] if len(named) == 1 else named_for(source.role, named):
        return names.index(name)
    # Beside `Mar 01 2024 Day 986`, past answers are the column with the most known words.
    spell, wordy = source.spelling.normalise, columns_of(source.is_word, rows)
    found = {at: {spell(row.cell(at)) for row in rows if source.known} for at in wordy}
    counts = {at: sum(word in source.known for word in words) for at, words in found.items()}
    if len(wordy := [at for at in wordy if counts[at] == max(counts.values())]) != 1:
        choices = first_few([_label(names, column) for column in wordy])
        doubt = f"columns {choices} could each hold the words" if wordy else "no column holds words"
        raise source.error(doubt, "Choose one with --column, by name or number, or --column all.")
    return wordy[0]


def _weight_column(
    names: Sequence[str], rows: Sequence[Row], words: int, source: Source
) -> int | None:
    if source.weight_column == "none" or source.role != "solutions" or not rows:
        return None
    if source.weight_column:
        return _chosen_column(source.weight_column, "--weight-column", names, rows, source)
    if names:
        columns = [at for at, name in enumerate(names) if names_weights(name) and at != words]
        columns = [at for at in columns if any(row.cell(at) for row in rows)]
    else:
        filled = columns_of(bool, rows)
        others = [at for at in filled if at > words or (at < words and not _numbers_rows(at, rows))]
        columns = others if {*others} <= {*columns_of(is_number, rows, 0.49)} else []
    if len(columns) > 1:
        choices = first_few([_label(names, column) for column in columns])
        remedy = "Choose one with --weight-column, or pass --weight-column none."
        raise source.error(f"columns {choices} could each hold the weights", remedy)
    return columns[0] if columns else None


def _chosen_column(
    choice: str, flag: str, names: Sequence[str], rows: Sequence[Row], source: Source
) -> int:
    if (plain_names := list(map(plain, names))).count(plain(choice)) == 1:
        return plain_names.index(plain(choice))
    numbers = [str(column + 1) for column in range(max(len(row.cells) for row in rows))]
    if choice in numbers:
        return numbers.index(choice)
    choices = first_few([excerpt(name) for name in names if name] or numbers, limit=20)
    raise source.error(f"{flag} {choice!r} names no single column", f"Choose from {choices}.")


def _numbers_rows(column: int, rows: Sequence[Row]) -> bool:
    """Whether a column is like `701.`, or counts the rows, in whatever order they now stand."""
    cells = {row.cell(column) for row in rows}
    counts = (set(map(str, range(start, start + len(rows)))) for start in (0, 1))
    return cells in counts or all(cell.endswith(".") for cell in cells)


def _label(names: Sequence[str], column: int) -> str:
    return excerpt(names[column]) if any(names[column : column + 1]) else str(column + 1)
