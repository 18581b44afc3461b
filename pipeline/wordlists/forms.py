"""The forms that a word list takes, and the one rule that reads them all.

The file is parsed into records. The words are the one field that holds words, or every cell if
there are no fields. Each word becomes an entry, with its line and any weight.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import dropwhile, islice
from typing import Any, NamedTuple

from wordle_pipeline.base.errors import Choose, InputError, Remedy, Use, excerpt, first_few
from wordle_pipeline.base.notes import counted
from wordle_pipeline.base.text_files import TextFile, place
from wordle_pipeline.wordlists.columns import (
    MAX_COLUMNS,
    Source,
    find_header,
    has_columns,
    label,
    named_for,
    names_words,
    plain,
    word_column,
)
from wordle_pipeline.wordlists.records import (
    SAMPLE_ROWS,
    SAMPLE_WIDTH,
    Bare,
    Object,
    Row,
    Table,
    Value,
    as_cell,
    has_suffix,
    is_figure,
    is_json,
    is_number,
    is_script,
    mostly,
    read_json,
    read_table,
    rows_of_objects,
    script_arrays,
    values_in,
    without_repeats,
)
from wordle_pipeline.wordlists.spelling import Spelling, can_be_tile
from wordle_pipeline.wordlists.weights import (
    IGNORE_WEIGHTS,
    decimal_mark,
    ends_in_total,
    number,
    weight_column,
)

MAX_WORDS = 1_000_000


class Entry(NamedTuple):
    """A word as the file spells it, or with a `fault`, whatever stands in a word's place."""

    text: str
    line: int | None = None
    weight: float | None = None
    fault: str | None = None


class Records(NamedTuple):
    """A list's rows, and what its form says about them."""

    rows: Sequence[Row]
    # The form may settle some options. For example, a JSON array of words has no header.
    source: Source
    # Without columns, every cell is a word.
    has_columns: bool
    names: Sequence[str] = ()
    usual_decimal_mark: str = "."

    @property
    def has_two_lists(self) -> bool:
        """Whether the file has one list for the guesses and another for the solutions."""
        has_two_columns = self.has_columns and sum(map(names_words, self.names)) > 1
        return self.source.is_by_role or has_two_columns


def records_of(file: TextFile, source: Source) -> Records:
    """The rows below any header."""
    # Counting separators first keeps a file of tiny words from filling the memory.
    if max(map(file.text.count, "\n,;\t|")) > 8 * MAX_WORDS:
        raise _too_many_words(source)
    return _below_header(_records(file, source))


def entries_in(records: Records) -> list[Entry]:
    """Any that is not a word, or has a bad weight, is an error unless such entries are skipped."""
    source = records.source
    if records.has_columns and records.rows:
        return _valid_entries(_entries_in_column(records), source)
    if sum(len(row.filled) for row in records.rows) > MAX_WORDS:
        raise _too_many_words(source)
    entries = [_entry(cell, row.line, source) for row in records.rows for cell in row.filled]
    return _valid_entries(entries, source)


def _too_many_words(source: Source) -> InputError:
    return source.error("over the limit of a million words", "shorten the list")


def _records(file: TextFile, source: Source) -> Records:
    if is_json(file):
        nodes = read_json(file)
        # JSON lines are read as the items of one array.
        return _json_records(nodes if len(nodes) == 1 else [nodes], source)
    if is_script(file):
        arrays = script_arrays(file)
        names, source = _choose_lists(list(arrays), source)
        nodes = []
        for name in names:
            nodes += read_json(TextFile(file.name, arrays[name].text), arrays[name].line)
        return _json_records(nodes, source)
    return _text_records(file, source)


# From records to entries


def _below_header(records: Records) -> Records:
    """Take any header's names, and leave out the header and the titles above it."""
    rows, source = records.rows, records.source
    if records.names:
        return records

    titles = find_header(rows, source, records.has_columns)
    if titles is not None:
        header, below = rows[titles], rows[titles + 1 :]
        choice = f"read {excerpt(', '.join(header.filled))} as a header"
        if titles > 0:
            choice += f", below {counted(titles, 'title row')}"
        source.tell(choice, Use("header", False, "if it is data"))
        if records.has_columns:
            below = list(without_repeats(header, below))
        return records._replace(rows=below, names=header.cells)

    if records.has_columns and rows and _is_title(rows[0]):
        source.tell(f"read {excerpt(rows[0].filled[0])} as a title")
        return records._replace(rows=list(dropwhile(_is_title, rows)))
    return records


def _is_title(row: Row) -> bool:
    return len(row.filled) == 1 and " " in row.filled[0]


def _entries_in_column(records: Records) -> list[Entry]:
    names, source = records.names, records.source
    words = word_column(names, records.rows, source)
    rows = _rows_with_words(records.rows, words, source)
    if len(rows) > MAX_WORDS:
        raise _too_many_words(source)
    weights = weight_column(names, rows, words, source)
    if names:
        _refuse_long_rows(rows, len(names), words, weights, source)

    found = f"words are in column {label(names, words)}"
    if weights is None:
        if source.role == "solutions" and source.weight_column != "none":
            source.tell(f"{found}, with no weights", Choose("a column of them", "weight_column"))
        else:
            source.tell(f"{found}, with no weights")
        return [_entry(row.cell(words), row.line, source) for row in rows]
    source.tell(f"{found}, and weights in column {label(names, weights)}")
    point = decimal_mark(rows, words, weights, source, records.usual_decimal_mark)
    return [_weighted_entry(row, words, weights, point, source) for row in rows]


def _rows_with_words(rows: Sequence[Row], words: int, source: Source) -> list[Row]:
    # A row that lacks an earlier cell has its word one column too soon, and would be passed over.
    usual_length = source.usual_length(row.cell(words) for row in rows[:SAMPLE_ROWS])
    for line, cells in rows:
        is_one_short = words > 1 and len(cells) == words
        if is_one_short and source.is_word(cells[-1]) and source.tiles(cells[-1]) == usual_length:
            raise source.error("a cell is missing before the word", "fill it in", line=line)

    kept = [row for row in rows if row.cell(words)]
    if len(kept) < len(rows):
        source.tell(f"passed over {counted(len(rows) - len(kept), 'row')} with no word")
    if ends_in_total(kept, words):
        source.tell("read the last row as the sum of the others")
        kept.pop()
    return kept


def _refuse_long_rows(
    rows: Sequence[Row], width: int, words: int, weights: int | None, source: Source
) -> None:
    """An unquoted comma would otherwise cut a weight short, or move a word along, unnoticed."""
    # Nothing can move the first column, so a note after it may run on.
    uses_later_column = words > 0 or (weights is not None and weights > 0)
    for row in rows:
        for cell in row.cells[width:]:
            if cell and (uses_later_column or is_number(cell)):
                cause = f"{excerpt(', '.join(row.filled))} has more cells than the header"
                remedy = "put quotes round any cell with the separator"
                raise source.error(cause, remedy, line=row.line)


def _entry(text: str, line: int, source: Source) -> Entry:
    if source.is_word(text):
        return Entry(str(text), line)
    fault = "is not a quoted word" if isinstance(text, Bare) else "is not a word"
    return Entry(text, line, fault=fault)


def _weighted_entry(row: Row, words: int, weights: int, point: str, source: Source) -> Entry:
    text, cell = row.cell(words), row.cell(weights)
    # A word that is dropped for its length has no use for its weight.
    if not source.keeps(text):
        return _entry(text, row.line, source)
    if not cell:
        return Entry(text, row.line, fault="has no weight")
    weight = number(cell, point)
    if weight is None:
        return Entry(text, row.line, fault=f"has the weight {excerpt(cell)}, not a number")
    if not 0 <= weight < math.inf:
        fault = "negative" if weight < 0 else "not finite"
        cause = f"the weight {excerpt(cell)} of {excerpt(text)} is {fault}"
        raise source.error(cause, "make it a number from zero up", IGNORE_WEIGHTS, line=row.line)
    # The weight may be written -0.
    return Entry(str(text), row.line, abs(weight))


def _valid_entries(entries: list[Entry], source: Source) -> list[Entry]:
    invalid = [entry for entry in entries if entry.fault]
    if not invalid:
        return entries
    count = counted(len(invalid), "invalid entry", "invalid entries")
    if source.skip_invalid:
        source.tell(f"skipped {count}: {first_few([excerpt(entry.text) for entry in invalid])}")
        return [entry for entry in entries if not entry.fault]

    lines = [
        f"{place(source.name, entry.line)}: {excerpt(entry.text)} {entry.fault}"
        for entry in invalid[:5]
    ]
    # The other invalid entries are words whose weights are at fault.
    not_words = [entry.text for entry in invalid if not source.is_word(entry.text)]
    summary = f"{count} in all. {source.spelling.rule}" if not_words else f"{count} in all."
    cause = "\n".join([*lines, summary])
    if source.advice:
        raise InputError(cause, source.advice)
    remedies: list[Remedy] = ["fix the list"]
    # Skipping is no remedy where it would lose most of the list.
    if 2 * len(invalid) <= len(entries):
        remedies.append(Use("skip_invalid"))
    if len(not_words) < len(invalid):
        remedies.append(IGNORE_WEIGHTS)
    if not_words:
        remedies += _ways_to_read_as_words(not_words[:1000], source.spelling)
    raise InputError(cause, *remedies)


def _ways_to_read_as_words(texts: Sequence[str], spelling: Spelling) -> list[Remedy]:
    characters = set("".join(texts) + spelling.alphabet)
    alphabet = "".join(sorted(character for character in characters if not character.isalpha()))
    if " " in alphabet:
        return [Use("column", "1", "if only the start of each line is a word")]
    if alphabet and all(map(can_be_tile, alphabet)):
        wider = replace(spelling, alphabet=alphabet)
        if all(map(wider.is_word, texts)):
            return [Use("alphabet", alphabet, "if those characters are tiles")]
    return []


# Lists in plain text

_IN_DOUBLE_QUOTES = r'"([^",;]*)"|“([^”,;]*)”'
_IN_SINGLE_QUOTES = r"'([^\s,;]*)'|‘([^\s,;]*)’"


def _text_records(file: TextFile, source: Source) -> Records:
    unsplit = Table(file)
    sample = [line for _, line in unsplit.sample_lines()]
    if _is_hunspell(sample, source):
        source.tell("read a Hunspell dictionary's stems, uninflected")
        rows = [Row(line, [_stem(text)]) for line, text in islice(unsplit.lines(), 1, None)]
        return Records(rows, replace(source, header=False), has_columns=False)

    table = read_table(
        file,
        digits_are_tiles=any(map(str.isdecimal, source.spelling.alphabet)),
        may_have_definitions=source.column == "1",
        # In a table of all words, only the used ones may have a second cell.
        may_have_short_rows=bool(source.known),
    )
    top = table.sample_rows()
    has_column_named_all = bool(top) and "all" in top[0].cells
    if source.column == "all" and not has_column_named_all:
        rows = _rows_of_words(table, source)
        return Records(rows, replace(source, column=None), has_columns=False)
    if has_columns(top, source):
        # Spreadsheets separate cells with semicolons where the comma is the decimal mark.
        point = "," if table.delimiter == ";" else "."
        return Records(list(table.rows()), source, has_columns=True, usual_decimal_mark=point)
    rows = _rows_of_words(table, source)
    _refuse_definitions(rows, sample, source)
    return Records(rows, source, has_columns=False)


def _is_hunspell(sample: Sequence[str], source: Source) -> bool:
    """Such a dictionary opens with a count, and a slash parts each stem from its affix codes."""
    first = sample[0].strip() if sample else ""
    if not first.isdecimal() or source.is_word(first):
        return False
    has_codes = "/" not in source.spelling.alphabet and any("/" in line for line in sample)
    return has_codes or has_suffix(source.name, ".dic")


def _stem(line: str) -> str:
    """
    >>> _stem("house/MS"), _stem("house po:noun")
    ('house', 'house')
    """
    return re.split(r"[/\t]| \w\w:", line)[0].strip()


def _rows_of_words(table: Table, source: Source) -> list[Row]:
    """Split each line at spaces, commas and semicolons alike."""
    sample = [line for _, line in islice(table.lines(), SAMPLE_ROWS)]
    pattern = _word_pattern(sample, source)
    single_words = [line for line in sample if len(_words_in(line[:SAMPLE_WIDTH], pattern)) == 1]
    is_one_a_line = 2 * len(single_words) > len(sample)
    rows = []
    for line, text in table.lines():
        cells = _words_in(text, pattern)
        # Among single words, `ice cream` is a phrase or a title, and not two more words.
        if is_one_a_line and len(cells) > 1 and len(set(map(source.tiles, cells))) > 1:
            cells = [text.strip(",; \t")]
        if cells:
            rows.append(Row(line, cells))
    return rows


def _word_pattern(sample: Sequence[str], source: Source) -> re.Pattern[str]:
    """Matches a word with any quotes round it. The group that matches holds just the word."""
    forms = [_IN_DOUBLE_QUOTES]
    # Where an apostrophe is a tile, it is a quote only if most lines are in quotes.
    is_tile = any(mark in source.spelling.alphabet for mark in "'‘’")
    if not is_tile or mostly(r"^\s*['‘].*['’]\W*$", sample):
        forms.append(_IN_SINGLE_QUOTES)
    forms.append(r"([^\s,;]+)")
    return re.compile(rf"(?:{'|'.join(forms)})(?![^\s,;])")


def _words_in(line: str, pattern: re.Pattern[str]) -> list[str]:
    if line.isalpha():
        return [line]
    words = (match[match.lastindex or 0].strip() for match in pattern.finditer(line))
    return [word for word in words if word]


def _refuse_definitions(rows: Sequence[Row], sample: Sequence[str], source: Source) -> None:
    """A dictionary has many words a line too, but only the first of each belongs to its list."""
    wide = [row.cells for row in rows[:SAMPLE_ROWS] if len(row.cells) > 1]
    heads = [cells[0] for cells in wide]
    rest = [word for cells in wide for word in cells[1:]]
    usual_length = source.usual_length(heads)
    of_other_lengths = [word for word in rest if source.tiles(word) != usual_length]
    if len(wide) < 2 or 3 * len(of_other_lengths) <= len(rest):
        return
    # Where all the rest are dropped for their length, as in `flour noun`, both readings agree.
    if not any(source.keeps(word) for row in rows for word in row.cells[1:]):
        return

    is_set_off = mostly(r"^[^\s,;:|]+(\t|[:,;|]| [-–—=] ) *[^\s,;]+ [^\s,;]", sample)
    is_in_capitals = "".join(heads).isupper() and not "".join(rest).isupper()
    # Prose repeats its small words, and a list has no reason to.
    is_prose = max(Counter(rest).values()) > 2
    is_one_length = set(map(source.tiles, heads)) == {usual_length}
    if is_set_off or is_in_capitals or is_prose or is_one_length:
        raise source.error(
            f"each line's first word, such as {excerpt(heads[0])}, is unlike the rest of it",
            Use("column", "1", "for just the first words"),
            Use("column", "all", "for every word"),
        )


# Lists in JSON and scripts


def _json_records(nodes: list[Any], source: Source) -> Records:
    """Go down through the arrays and objects that wrap a list, to the values that hold words."""
    while _are_all(nodes, Object) and not _are_records(nodes, source):
        pairs = [pair for node in nodes for pair in node]
        if _are_keyed_by_word(pairs, source):
            return _keyed_records(pairs, source)
        inner = [(key.text, part) for key, part in pairs if not isinstance(part, Value)]
        if not inner:
            return _mapping_records(pairs, source)
        names, source = _choose_lists(list(dict(inner)), source)
        chosen = set(names)
        nodes = [part for name, part in inner if name in chosen]

    items = nodes if _are_all(nodes, Object) else [item for node in nodes for item in node]
    if _are_all(items, Object):
        names, rows = rows_of_objects(items, MAX_COLUMNS)
        return Records(rows, source, has_columns=True, names=names)
    if not _are_all(items, list):
        rows = [Row(_line_of(item), [as_cell(item)]) for item in items]
        return Records(rows, replace(source, header=False), has_columns=False)
    if not any(isinstance(part, Value) for item in items for part in item):
        return _json_records(items, source)
    rows = [Row(_line_of(item[0]), list(map(as_cell, item))) for item in items if item]
    return Records(rows, source, has_columns(rows[:SAMPLE_ROWS], source))


def _mapping_records(pairs: Sequence[tuple[Value, Value]], source: Source) -> Records:
    """An object maps words to their weights, or else numbers or dates to words."""
    word_keys = [key for key, _ in pairs if source.is_word(key.text)]
    if 2 * len(word_keys) >= len(pairs):
        rows = [Row(key.line, [key.text, as_cell(value)]) for key, value in pairs]
    else:
        rows = [Row(key.line, [as_cell(value)]) for key, value in pairs]
    return Records(rows, replace(source, column="1", header=False), has_columns=True)


def _are_keyed_by_word(pairs: Sequence[tuple[Value, Any]], source: Source) -> bool:
    """Whether the keys are past answers, with facts about each, and not the names of lists."""
    if all(isinstance(part, Value) for _, part in pairs):
        return False
    keys = sum(source.knows(key.text) for key, _ in pairs)
    inner = {value.text for _, part in pairs for value in values_in(part)}
    # A name such as `words` is a word too, but it stands over at least one more.
    return 2 * keys > len(pairs) and keys > sum(map(source.knows, inner))


def _keyed_records(pairs: Sequence[tuple[Value, Any]], source: Source) -> Records:
    """A row for each key. Of an array, such as of a word's dates, it has the first item."""
    objects = []
    for key, part in pairs:
        facts = part[0] if type(part) is list and part else part
        if not isinstance(facts, Object):
            facts = [(Value("used", key.line), facts)] if isinstance(facts, Value) else []
        objects.append(Object([(Value("", key.line), key), *facts]))
    names, rows = rows_of_objects(objects, MAX_COLUMNS)
    return Records(rows, replace(source, column="1"), has_columns=True, names=names)


def _are_records(objects: Sequence[Object], source: Source) -> bool:
    """Whether some objects' keys name fields, and are neither words nor the names of lists."""
    pairs = [(key.text, as_cell(part)) for each in objects for key, part in each]
    keys = [key for key, _ in pairs]
    keys_of_words = [key for key, cell in pairs if source.is_word(cell)]
    do_keys_recur = len(objects) > 1 and len(set(keys)) < len(keys)
    if do_keys_recur and keys_of_words:
        return True
    # Otherwise a key must say that its value is the word.
    if any(not isinstance(part, Value) for _, part in objects[0]):
        return named_for(source.role, keys) in keys_of_words
    return len(set(keys)) <= MAX_COLUMNS and any(map(names_words, keys_of_words))


def _choose_lists(names: list[str], source: Source) -> tuple[list[str], Source]:
    """Which of some named lists to read, and the source with what that choice has settled."""
    wanted = plain(source.column or "")
    chosen = [name for name in names if name and plain(name) == wanted]
    if chosen:
        return chosen, replace(source, column=None)
    # Dictionaries are often split by word length or by first letter, and answers by date.
    if len(names) == 1 or all(is_figure(name) or len(name) == 1 for name in names):
        return names, source
    name = named_for(source.role, names) or "words"
    if name not in names or source.column:
        choices = first_few([excerpt(name) for name in names], limit=20)
        raise source.error(f"holds several lists: {choices}", Choose("one", "column"))
    source.tell(f"took the {source.role} from {excerpt(name)}", Choose("another list", "column"))
    return [name], replace(source, is_by_role=True)


def _are_all(nodes: Sequence[Any], kind: type) -> bool:
    return {type(node) for node in nodes} == {kind}


def _line_of(node: Any) -> int:
    return node.line if isinstance(node, Value) else 1
