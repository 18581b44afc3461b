"""From a file's text to its records: rows of cells, each with the line that it came from.

Word lists, past answers and games are all read here. This module knows how files are written, and
nothing of what their cells mean. `read_table` reads plain or delimited text. `read_json` and
`script_arrays` read nested values, and `rows_of_objects` makes a table of those.
"""

import csv
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from wordle_pipeline.base.errors import InputError, excerpt
from wordle_pipeline.base.text_files import TextFile, error_in, lines_of

# A header may have this many rows above it.
TITLE_ROWS = 10
# A file's form is judged by this many rows, and by this many characters of each.
SAMPLE_ROWS = 200
SAMPLE_WIDTH = 5000


# Rows and cells

_NUMBER = re.compile(
    r"[-+−]?(?:[.,]?\d[\d.,'’_\s]*(?:e[-+]?\d+)?\s*%?|nan|inf|infinity|∞)", re.IGNORECASE
)


_MONTH = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
_DATE = re.compile(
    rf"""(?:\w+,?\s)?  # The day of the week
        (?: \d{{1,4}}[-/.]\d\d?[-/.]\d | \d\d?\w{{0,2}}[-\s](?:{_MONTH})\b
          | (?:{_MONTH})\.?\s\d )""",
    re.IGNORECASE | re.VERBOSE,
)
_BLANKS = {"", "-", "--", "–", "—", ".", "n/a", "#n/a", "na", "nan", "nat", "none", "null"}
_YESES = {
    *("1", "1.0", "true", "t", "yes", "y", "x", "✓", "✔", "✔️", "✅", "☑", "used", "past"),
    *("ja", "oui", "wahr", "vrai"),
}
_NOES = {
    *("0", "0.0", "false", "f", "no", "n", "✗", "❌", "☐", "nein", "non", "falsch", "faux"),
    *("never", "unused", "not used", "not yet", "tbd", "available", "remaining"),
}


class Row(NamedTuple):
    line: int
    cells: Sequence[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


class Bare(str):
    """A cell that JSON or a script has outside quotes, such as 1.5 or false."""


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def is_figure(cell: str) -> bool:
    """Whether a cell is a number, a date or the like."""
    return cell.removeprefix("#")[:1].isdigit() or is_number(cell)


def is_date(cell: str) -> bool:
    """
    >>> [is_date(cell) for cell in ("2024-05-01", "1/5/24", "Wed, May 1", "1st May", "1.5", "may")]
    [True, True, True, True, False, False]
    """
    return _DATE.match(cell) is not None


def is_month(text: str) -> bool:
    return re.fullmatch(_MONTH, text.lower().rstrip(".")) is not None


def is_blank(cell: str) -> bool:
    """Whether a cell is empty, or holds what people and programs write for nothing."""
    return cell.lower() in _BLANKS


def is_flag(cell: str) -> bool:
    return is_yes(cell) or cell.lower() in _NOES


def is_yes(cell: str) -> bool:
    return cell.lower() in _YESES


def has_suffix(name: str, *suffixes: str) -> bool:
    return name.lower().removesuffix(".gz").endswith(suffixes)


# Plain and delimited text

# A line's number, and its text without the newline.
Line = tuple[int, str]


@dataclass(frozen=True)
class Table:
    """A file of text, and how its lines are split. Each method goes through the file afresh."""

    file: TextFile
    # A space stands for any run of spaces.
    delimiter: str = " "
    # How many delimiters most lines have.
    usual_delimiters: int = 0
    header: Row | None = None
    longest_line: int | None = None

    def lines(self) -> Iterator[Line]:
        """The lines that hold anything, without their comments."""
        # Lists of past answers number their games: `Wordle #986 groin`.
        is_numbered = mostly(r"#\d", self.file.text[:SAMPLE_WIDTH].splitlines())
        hash_mark = re.compile(r"(?:^\s*|\s)#(?!\d)" if is_numbered else r"(?:^\s*|\s)#")
        for number, line in self.raw_lines():
            if "#" in line:
                line = self._without_comment(line, hash_mark)
            is_empty = line.isspace() or not line.strip(",; \t")
            # Excel may name the delimiter in a line such as `sep=;`.
            if not is_empty and not line.startswith("sep="):
                yield number, line

    def rows(self) -> Iterator[Row]:
        """The rows that hold anything, below any header."""
        if self.header is None:
            return self._split(self.lines())
        # Here a cell may hold any text, so there are no comments, and quotes must be in order.
        below = islice(self.raw_lines(), self.header.line, None)
        rows = _csv_rows(self.file.name, below, self.delimiter, is_strict=True)
        return without_repeats(self.header, rows)

    def sample_lines(self) -> list[Line]:
        return [(number, line[:SAMPLE_WIDTH]) for number, line in islice(self.lines(), SAMPLE_ROWS)]

    def sample_rows(self) -> list[Row]:
        return _until_fault(self._split(self.sample_lines()))

    def raw_lines(self) -> Iterator[Line]:
        if self.longest_line is not None:
            return enumerate(lines_of(self.file, self.longest_line), start=1)
        return enumerate((match[0] for match in re.finditer(r"(?m)^.*", self.file.text)), start=1)

    def _without_comment(self, line: str, hash_mark: re.Pattern[str]) -> str:
        """No comment takes cells that its line needs, as it would in `Word,Game #,Count`."""
        kept = line[: _comment_start(line, hash_mark)]
        if not kept and not line.startswith(f"#{self.delimiter}"):
            return ""
        if kept.count(self.delimiter) < self.usual_delimiters <= line.count(self.delimiter):
            return line
        return kept

    def _split(self, lines: Iterable[Line]) -> Iterator[Row]:
        if self.delimiter == " ":
            return (Row(number, _split_at_spaces(line)) for number, line in lines)
        trimmed = ((number, line.rstrip(" ")) for number, line in lines)
        return _csv_rows(self.file.name, trimmed, self.delimiter)


def read_table(
    file: TextFile,
    *,
    is_header: Callable[[Sequence[str]], bool] | None = None,
    longest_line: int | None = None,
    digits_are_tiles: bool = False,
    may_have_definitions: bool = False,
    may_have_short_rows: bool = False,
) -> Table:
    """Find how a file's lines are split into cells.

    If `is_header` knows the names in a line near the top, that line shows the delimiter. Otherwise
    it is the one that most lines have. With a `longest_line`, the limits of `lines_of` apply.

    >>> table = read_table(TextFile("a.csv", "# Mine\\ncigar;1,5\\nrebut;2"))
    >>> list(table.rows())
    [Row(line=2, cells=['cigar', '1,5']), Row(line=3, cells=['rebut', '2'])]
    """
    unsplit = Table(file, longest_line=longest_line)
    if is_header is not None:
        # Each title may have a blank line after it.
        for number, line in islice(unsplit.raw_lines(), 2 * TITLE_ROWS):
            delimiter = max(",\t;|", key=line.count)
            for row in _until_fault(_csv_rows(file.name, [(number, line)], delimiter)):
                if is_header(row.cells):
                    return Table(file, delimiter, header=row, longest_line=longest_line)

    sample = [line for _, line in unsplit.sample_lines()]
    if may_have_short_rows:
        sample = [line for line in sample if not line.isalpha()]
    delimiter = _usual_delimiter(sample, digits_are_tiles, may_have_definitions)
    if delimiter == " " or not sample:
        return unsplit
    [(usual, _)] = Counter(line.count(delimiter) for line in sample).most_common(1)
    return Table(file, delimiter, usual, longest_line=longest_line)


def without_repeats(header: Row, rows: Iterable[Row]) -> Iterator[Row]:
    """Files that were joined have their header again in the middle."""
    return (row for row in rows if row.cells != header.cells)


def mostly(pattern: str, lines: Sequence[str]) -> bool:
    """Whether at least half of the lines have a match."""
    matching = [line for line in lines if re.search(pattern, line)]
    return 2 * len(matching) >= len(lines)


def _usual_delimiter(
    sample: Sequence[str], digits_are_tiles: bool, may_have_definitions: bool
) -> str:
    unquoted = [re.sub(r'"[^"]*"', "x", line) for line in sample]
    # In `flour milled wheat, for bread`, the comma is part of the definition.
    if may_have_definitions and mostly(r"^[^\s,;|]+ +[^\s,;|]", unquoted):
        return " "
    # A comma between digits belongs to the number, unless digits are tiles.
    comma = "," if digits_are_tiles else r"(?<!\d),|,(?!\d)"
    # A tab at either end of a line parts nothing.
    trimmed = [line.strip() for line in unquoted]
    for delimiter, pattern in {"\t": r"\t", ";": ";", "|": r"\|", ",": comma}.items():
        if mostly(pattern, trimmed):
            return delimiter
    return " "


def _until_fault(rows: Iterator[Row]) -> list[Row]:
    """A part of a file may end in the midst of a quoted cell, though the whole file is sound."""
    found = []
    with suppress(InputError):
        for row in rows:
            found.append(row)
    return found


def _comment_start(line: str, hash_mark: re.Pattern[str]) -> int:
    """Where the first mark outside quotes is, or else where the line ends."""
    quotes_to_come = line.count('"', 0, SAMPLE_WIDTH)
    counted_to = 0
    for mark in hash_mark.finditer(line, 0, SAMPLE_WIDTH):
        quotes_to_come -= line.count('"', counted_to, mark.start())
        counted_to = mark.start()
        if mark.start() == 0 or quotes_to_come % 2 == 0:
            return mark.start()
    return len(line)


def _split_at_spaces(line: str) -> list[str]:
    """Unlike in CSV, a stray quote does not run on into the next lines."""
    cells = re.findall(r'"([^"]*)"(?!\S)|(\S+)', line)
    return [(quoted or plain).strip().rstrip(":") for quoted, plain in cells]


def _csv_rows(
    name: str, lines: Iterable[Line], delimiter: str, is_strict: bool = False
) -> Iterator[Row]:
    # A quoted cell can run over several lines. These are the numbers of the current row's.
    numbers: list[int] = []
    has_ended = False

    def texts() -> Iterator[str]:
        nonlocal has_ended
        for number, line in lines:
            numbers.append(number)
            yield line + "\n"
        has_ended = True

    reader = csv.reader(texts(), delimiter=delimiter, skipinitialspace=True, strict=is_strict)
    try:
        for untrimmed in reader:
            cells = [cell.strip() for cell in untrimmed]
            if any(cells):
                yield Row(numbers[0], cells)
            if has_ended:
                raise csv.Error("a quote is never closed")
            numbers.clear()
    except csv.Error as error:
        raise error_in(name, f"not valid CSV: {error}", "fix it", line=numbers[0]) from None


# JSON and scripts

_TOKEN = re.compile(
    r"""(?P<comment> (?://|\#)[^\n]* | /\*.*?(?:\*/|\Z) )
      | (?P<string> "(?:[^"\\\n]|\\.)*" | '(?:[^'\\\n]|\\.)*' | `(?:[^`\\]|\\.)*` )
      | [\w$.+-]+ | [^\s,]""",
    re.DOTALL | re.VERBOSE,
)
_SCRIPT_SUFFIXES = ".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx"
_SCRIPT_START = re.compile(
    r"""export\s+default\s*[\[{] | import\s[^\n]*["'] | ["']use\ strict
      | (?:export\s+)?(?:const|let|var)[ \t]+[\w$][^=\n]*= | [\w$.]+\s*=\s*[\[{]""",
    re.VERBOSE,
)


class Value(NamedTuple):
    """Some text, such as a key, a string or a number, and the line on which it starts."""

    text: str
    line: int


class Object(list[tuple[Value, Any]]):
    """An object's keys with their values. A dict would hide repeated keys."""


def is_json(file: TextFile) -> bool:
    return file.text.startswith(("[", "{"), _start_of_code(file.text))


def is_script(file: TextFile) -> bool:
    if has_suffix(file.name, *_SCRIPT_SUFFIXES):
        return True
    return _SCRIPT_START.match(file.text, _start_of_code(file.text)) is not None


def read_json(file: TextFile, first_line: int = 1) -> list[Any]:
    """The arrays and objects at the top of a file: one in JSON, and many in JSON lines.

    An array is a list, an object is an `Object`, and all else in them is a `Value`. The JSON may be
    as people save it, with comments, single quotes, bare keys and stray commas.
    """
    strict, values = _as_strict_json(file.text, first_line)

    def restored(node: Any) -> Any:
        if isinstance(node, str):
            return values[int(node)]
        if isinstance(node, dict):
            return Object((values[int(key)], restored(part)) for key, part in node.items())
        return list(map(restored, node))

    try:
        found = restored(json.loads(strict))
    except RecursionError:
        raise error_in(file.name, "JSON that is nested too deep", "save a flat array") from None
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        remedy = "check that the file is not cut short"
        raise error_in(file.name, "not valid JSON", remedy, line=line) from None
    for node in found:
        if isinstance(node, Value) and node.text != ";":
            cause = f"not valid JSON at {excerpt(node.text)}"
            raise error_in(file.name, cause, "fix it", line=node.line)
    return [node for node in found if not isinstance(node, Value)]


def script_arrays(file: TextFile) -> dict[str, Value]:
    """The text of each array that has a string in it, by name. Nothing is run.

    They are left for `read_json`, as the arrays that are not wanted may hold code.
    """
    arrays: dict[str, Value] = {}
    name, is_declared = "default", False
    depth, start, has_string = 0, 0, False
    line_at = _line_counter(file.text, 1)
    for token in _TOKEN.finditer(file.text):
        if token.lastgroup == "comment":
            continue
        if depth == 0:
            start, has_string = token.start(), False
            # A declared name holds until its `=`, past any type such as `: string[]`.
            if token[0] == "=":
                is_declared = False
            elif not is_declared and re.search(r"[\w$]", token[0]):
                is_declared = name in ("const", "let", "var")
                name = token[0].strip("\"'")
        elif token.lastgroup == "string":
            has_string = True

        if token[0] == "[":
            depth += 1
        elif token[0] == "]" and depth > 0:
            depth -= 1
            if depth == 0 and has_string:
                key = f"{name}@{len(arrays) + 1}" if name in arrays else name
                arrays[key] = Value(file.text[start : token.end()], line_at(start))

    if depth > 0 or not arrays:
        cause = "a bracket is never closed" if depth > 0 else "found no array of quoted words"
        raise error_in(file.name, cause, "save the list as one word a line")
    return arrays


def rows_of_objects(objects: Sequence[Object], max_columns: int) -> tuple[list[str], list[Row]]:
    """The objects' keys, as the names of columns, and a row for each object that is not empty."""
    objects = [pairs for pairs in objects if pairs]
    keys = dict.fromkeys(key.text for pairs in objects for key, _ in pairs)
    names = list(keys)[:max_columns]
    rows = []
    for pairs in objects:
        cells = {key.text: as_cell(part) for key, part in pairs}
        first_key, _ = pairs[0]
        rows.append(Row(first_key.line, [cells.get(name, "") for name in names]))
    return names, rows


def values_in(node: Any) -> Iterator[Value]:
    """All that a node holds at any depth, but for the keys."""
    if isinstance(node, Value):
        yield node
    else:
        for part in (part for _, part in node) if isinstance(node, Object) else node:
            yield from values_in(part)


def as_cell(node: Any) -> str:
    """A null is an empty cell. An array or an object is shown only by its brackets."""
    if isinstance(node, Value):
        is_null = isinstance(node.text, Bare) and node.text == "null"
        return "" if is_null else node.text
    return Bare("{…}" if isinstance(node, Object) else "[…]")


def _start_of_code(text: str) -> int:
    starts = (token.start() for token in _TOKEN.finditer(text) if token.lastgroup != "comment")
    return next(starts, 0)


def _as_strict_json(text: str, first_line: int) -> tuple[str, list[Value]]:
    """One array that `json` can parse, in which each key and value is its place in a list.

    The list keeps what `json` would lose: the line of each, and how a number was written.
    """
    values: list[Value] = []
    line_at = _line_counter(text, first_line)

    def rewritten(token: re.Match[str]) -> str:
        if token.lastgroup == "comment":
            return "\n" * token[0].count("\n")
        if token[0] in ("[", "{", ":"):
            return token[0]
        if token[0] in ("]", "}"):
            return token[0] + ","
        value = _unquoted(token[0]) if token.lastgroup == "string" else Bare(token[0])
        values.append(Value(value, line_at(token.start())))
        return f'"{len(values) - 1}",'

    # Each value is given a comma, whether or not it had one, and then the spare ones go.
    with_commas = f"[{_TOKEN.sub(rewritten, text)}]"
    return re.sub(r",(?=\s*[],}:])", "", with_commas), values


def _line_counter(text: str, first_line: int) -> Callable[[int], int]:
    """Gives the line of a position. They must come in order, so that no text is counted twice."""
    line, counted_to = first_line, 0

    def line_at(position: int) -> int:
        nonlocal line, counted_to
        line += text.count("\n", counted_to, position)
        counted_to = position
        return line

    return line_at


def _unquoted(literal: str) -> str:
    # JavaScript has two escapes that JSON lacks.
    text = literal[1:-1].replace("\\'", "'").replace("\\x", "\\u00")
    if "\\" in text:
        with suppress(ValueError):
            text = json.loads(f'"{text}"')
    return text.strip()
