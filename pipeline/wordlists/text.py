"""Plain text: one word a line, many words a line, or delimited columns."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from wordle_pipeline.wordlists.entries import MAX_WORDS, Entry, Source, excerpt
from wordle_pipeline.wordlists.names import names_weights, names_words, plain
from wordle_pipeline.wordlists.spelling import Spelling, is_word
from wordle_pipeline.wordlists.table import (
    MAX_COLUMNS,
    SAMPLE_ROWS,
    TITLE_ROWS,
    Row,
    header_in_doubt,
    is_figure,
    parse_table,
)

_COMMENT = re.compile(r'(?:^|\s)#(?=[^"]*+(?:"[^"]*+"[^"]*+)*+$)|^\s*#')
_QUOTED = re.compile(r'"[^"]*"')
_DELIMITERS = {
    "\t": re.compile(r"\S\s*\t\s*\S"),
    ";": re.compile(";"),
    "|": re.compile(r"\|"),
    # A comma between digits belongs to the number.
    ",": re.compile(r"(?<!\d),|,(?!\d)"),
}
_TOKEN = re.compile(
    r"""(?:"([^",;]*)"|'([^\s,;]*)'|“([^”,;]*)”|‘([^\s,;]*)’|([^\s,;]+))(?![^\s,;])"""
)

Line = tuple[int, str]


def parse_text(text: str, source: Source) -> list[Entry]:
    lines = source.limited(_lines(text), allowance=TITLE_ROWS + 1)
    if not lines:
        return []
    sample = [(number, line[:5000]) for number, line in lines[:SAMPLE_ROWS]]
    delimiter = _delimiter(sample)
    if _is_table(list(_rows(sample, delimiter, source, strict=False)), source):
        if any(line.count(delimiter) > MAX_WORDS for _, line in lines):
            raise source.too_many()
        rows = list(_rows(lines, delimiter, source, strict=True))
        # Spreadsheets separate cells with semicolons where the comma is the decimal mark.
        return parse_table(rows, source, usual_point="," if delimiter == ";" else ".")
    return _words(lines, source)


def _lines(text: str) -> Iterator[Line]:
    for number, line in enumerate(io.StringIO(text), start=1):
        if "#" in line and (comment := _COMMENT.search(line, 0, 5000)):
            line = line[: comment.start()]
        if line.strip(",; \t\n") and not line.isspace() and not line.startswith("sep="):
            yield number, line.rstrip("\n")


def _delimiter(sample: Sequence[Line]) -> str:
    bare = [_QUOTED.sub("x", line) for _, line in sample]
    for delimiter, pattern in _DELIMITERS.items():
        if 2 * sum(pattern.search(line) is not None for line in bare) >= len(bare):
            return delimiter
    return " "


def _rows(lines: Sequence[Line], delimiter: str, source: Source, strict: bool) -> Iterator[Row]:
    texts = (" ".join(line.split()) if delimiter == " " else line.rstrip(" ") for _, line in lines)
    reader = csv.reader((text + "\n" for text in texts), delimiter=delimiter, skipinitialspace=True)
    start = 0
    try:
        for cells in reader:
            if strict and reader.line_num == len(lines) and cells and cells[-1].endswith("\n"):
                raise csv.Error("a quote is never closed")
            row = Row(lines[start][0], [cell.strip() for cell in cells])
            start = reader.line_num
            if any(row.cells):
                yield row
    except csv.Error as error:
        if strict:
            raise source.error(f"not valid CSV: {error}. Mend it.", lines[start][0]) from None


def _is_table(sample: Sequence[Row], source: Source) -> bool:
    """Whether the columns mean different things, or are all just words."""
    wide = [row for row in sample if len(row.filled) > 1]
    if not wide or len(wide[0].cells) > MAX_COLUMNS:
        return False
    if 3 * len(wide) >= len(sample):
        figures = Counter(at for r in wide for at, cell in enumerate(r.cells) if is_figure(cell))
        if 2 * max(figures.values(), default=0) > len(wide):
            return len(wide) > 1 or len(wide[0].filled) == 2
        if source.column or source.header:
            return True
    if source.header is False:
        return False

    cells = [cell for row in sample for cell in row.filled]
    if len(set(map(_length, cells))) > 1 or not all(map(is_word, cells)):
        return any(_is_header(row, sample[at + 1 :]) for at, row in enumerate(sample[:TITLE_ROWS]))
    if names_words(cells[0]) and len(wide) == len(sample) > 1:
        raise header_in_doubt(sample[0], source)
    return False


def _is_header(row: Row, below: Sequence[Row]) -> bool:
    """In a run of words of many lengths `answer` is just one more, so ask for a second sign."""
    if len(row.filled) < 2 or not any(map(names_words, row.filled)):
        return False
    lined_up = all(len(other.cells) == len(row.cells) for other in below)
    return any(map(names_weights, row.filled)) or (lined_up and len(below) > 0)


def _words(lines: Sequence[Line], source: Source) -> list[Entry]:
    sample = lines[:SAMPLE_ROWS]
    one_a_line = 2 * sum(len(_tokens(line, 2)) == 1 for _, line in sample) > len(sample)
    rows, room = [], MAX_WORDS + TITLE_ROWS + 1
    for number, line in lines:
        tokens = _tokens(line, room + 1)
        if (room := room - len(tokens)) < 0:
            raise source.too_many()
        # Among single words, `ice cream` is a phrase or a title, and not two more words.
        if len(tokens) > 1 and one_a_line and len(set(map(_length, tokens))) > 1:
            tokens = [line.strip(",; \t")]
        if tokens:
            rows.append(Row(number, tokens))
    body = rows[_header_rows(rows, source) :]
    return source.limited(Entry(token, row.line) for row in body for token in row.cells)


def _tokens(line: str, most: int) -> list[str]:
    if line.isalpha():
        return [line]
    tokens = (match[match.lastindex or 0].strip() for match in _TOKEN.finditer(line))
    return list(islice(filter(None, tokens), most))


def _header_rows(rows: Sequence[Row], source: Source) -> int:
    """How many rows at the top of a single column are its title and header."""
    if source.header is False or not rows:
        return 0
    sample = [word for row in rows[1:SAMPLE_ROWS] for word in row.cells[:1]]
    usual = Counter(map(_length, sample)).most_common(1)[0][0] if sample else None
    for at, row in enumerate(rows[: TITLE_ROWS + 1]):
        text = " ".join(row.cells)
        playable = is_word(row.cells[0]) and _length(row.cells[0]) == usual
        chosen = source.column and plain(text) == plain(source.column)
        if chosen or names_words(text):
            # Spreadsheets have headers and text files seldom do.
            expected = chosen or at > 0 or source.header or source.has_suffix(".csv", ".tsv")
            if playable and not expected:
                source.notice(f"read {excerpt(text)} as a word; --header reads it as a header.")
                return 0
            source.notice(f"read {excerpt(text)} as a header; --no-header reads it as a word.")
            return at + 1
        if playable:
            break
    if source.header:
        source.notice(f"read {excerpt(' '.join(rows[0].cells))} as a header.")
        return 1
    return 0


def _length(text: str) -> int:
    return len(Spelling().split(text))
