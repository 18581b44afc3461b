"""The layout of plain text: one word a line, many words a line, or delimited columns."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from wordle_pipeline.wordlists.bare_words import bare_layout, refuse_head_words
from wordle_pipeline.wordlists.source import MAX_WORDS, Layout, Row, Source
from wordle_pipeline.wordlists.table import SAMPLE_ROWS, TITLE_ROWS, is_table, table_layout

# A # after a space starts a comment, unless an odd number of quotes is still to come.
_COMMENT = r'(?:^\s*#{0}|\s#{0}(?=[^"]*(?:"[^"]*"[^"]*)*$))'
_TOKEN = r"""(?:"([^",;]*)"|“([^”,;]*)”{}|([^\s,;]+))(?![^\s,;])"""
_IN_SINGLE_QUOTES = r"|'([^\s,;]*)'|‘([^\s,;]*)’"

Line = tuple[int, str]


def text_layout(text: str, source: Source) -> Layout:
    lines = source.limited(_lines(text), allowance=TITLE_ROWS + 1)
    sample = [(number, line[:5000]) for number, line in lines[:SAMPLE_ROWS]]
    if not lines:
        return Layout([])
    if _is_hunspell(sample, source):
        stems = [Row(n, [re.split(r"[/\t]| \w\w:", line)[0].strip()]) for n, line in lines[1:]]
        return Layout(stems, notes=[source.note("read a Hunspell dictionary's stems, uninflected")])
    delimiter = _delimiter(sample, source)
    top = list(_rows(sample, delimiter, source, strict=False))
    if source.column == "all" and not any("all" in row.cells for row in top[:1]):
        return bare_layout(_words(lines, source), replace(source, column=None))
    if is_table(top, source):
        if any(line.count(delimiter) > MAX_WORDS for _, line in lines):
            raise source.too_many()
        # Spreadsheets separate cells with semicolons where the comma is the decimal mark.
        point = "," if delimiter == ";" else "."
        return table_layout(list(_rows(lines, delimiter, source, strict=True)), source, point)
    rows = _words(lines, source)
    is_set_off = _mostly(r"^[^\s,;:|]+(\t|[:,;|]| [-–—=] ) *[^\s,;]+ [^\s,;]", sample)
    refuse_head_words(rows, is_set_off, source)
    return bare_layout(rows, source)


def _mostly(pattern: str, lines: Sequence[Line]) -> bool:
    return 2 * sum(re.search(pattern, line) is not None for _, line in lines) >= len(lines)


def _lines(text: str) -> Iterator[Line]:
    # Lists of past answers number their games: `Wordle #986 groin`.
    is_numbered = _mostly(r"#\d", list(enumerate(text[:5000].splitlines())))
    comment = re.compile(_COMMENT.format(r"(?!\d)" * is_numbered))
    for number, line in enumerate(io.StringIO(text), start=1):
        if "#" in line and (found := comment.search(line, 0, 5000)):
            line = line[: found.start()]
        if line.strip(",; \t\n") and not line.isspace() and not line.startswith("sep="):
            yield number, line.rstrip("\n")


def _is_hunspell(sample: Sequence[Line], source: Source) -> bool:
    """It opens with a count, and a slash parts each stem from its affix codes."""
    has_codes = "/" not in source.spelling.alphabet and any("/" in line for _, line in sample)
    is_count = sample[0][1].strip().isdecimal() and not source.is_word(sample[0][1].strip())
    return is_count and (has_codes or source.has_suffix(".dic"))


def _delimiter(sample: Sequence[Line], source: Source) -> str:
    bare = [(number, re.sub(r'"[^"]*"', "x", line)) for number, line in sample]
    # A definition's own commas part nothing.
    if source.column == "1" and _mostly(r"^[^\s,;|]+ +[^\s,;|]", bare):
        return " "
    # A comma between digits belongs to the number, unless digits are tiles.
    comma = "," if re.search(r"\d", source.spelling.alphabet) else r"(?<!\d),|,(?!\d)"
    patterns = {"\t": r"\S\s*\t\s*\S", ";": ";", "|": r"\|", ",": comma}
    return next((mark for mark, pattern in patterns.items() if _mostly(pattern, bare)), " ")


def _rows(lines: Sequence[Line], delimiter: str, source: Source, strict: bool) -> Iterator[Row]:
    if delimiter == " ":
        # Unlike in CSV, a stray quote must not run on into the next lines.
        cut = ((n, re.findall(r'"([^"]*)"(?!\S)|(\S+)', line)) for n, line in lines)
        yield from (Row(n, [(a or b).strip().rstrip(":") for a, b in cells]) for n, cells in cut)
        return
    texts = (line.rstrip(" ") + "\n" for _, line in lines)
    reader, start = csv.reader(texts, delimiter=delimiter, skipinitialspace=True), 0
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
            raise source.error(f"not valid CSV: {error}", "Fix it.", lines[start][0]) from None


def _words(lines: Sequence[Line], source: Source) -> list[Row]:
    sample = lines[:SAMPLE_ROWS]
    # Where an apostrophe is a tile, it is a quote only if most lines are in quotes.
    is_quote = not {*"'‘’"} & {*source.spelling.alphabet} or _mostly(r"^\s*['‘].*['’]\W*$", sample)
    token = re.compile(_TOKEN.format(_IN_SINGLE_QUOTES * is_quote))

    def cut(line: str, most: int) -> list[str]:
        tokens = (match[match.lastindex or 0].strip() for match in token.finditer(line))
        return [line] if line.isalpha() else list(islice(filter(None, tokens), most))

    one_a_line = 2 * sum(len(cut(line, 2)) == 1 for _, line in sample) > len(sample)
    rows, room = [], MAX_WORDS + TITLE_ROWS + 1
    for number, line in lines:
        tokens = cut(line, room + 1)
        if (room := room - len(tokens)) < 0:
            raise source.too_many()
        # Among single words, `ice cream` is a phrase or a title, and not two more words.
        if len(tokens) > 1 and one_a_line and len(set(map(source.tiles, tokens))) > 1:
            tokens = [line.strip(",; \t")]
        if tokens:
            rows.append(Row(number, tokens))
    return rows
