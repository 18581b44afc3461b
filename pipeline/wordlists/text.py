"""The records of plain text: one word a line, many words a line, or delimited columns."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from wordle_pipeline.base.errors import excerpt
from wordle_pipeline.wordlists.header import has_columns
from wordle_pipeline.wordlists.source import SAMPLE_ROWS, Records, Row, Source

# A # after a space starts a comment, unless an odd number of quotes is still to come.
_COMMENT = r'^\s*#{0}|\s#{0}(?=[^"]*(?:"[^"]*"[^"]*)*$)'
_WORD = r"""(?:"([^",;]*)"|“([^”,;]*)”{}|([^\s,;]+))(?![^\s,;])"""
_IN_SINGLE_QUOTES = r"|'([^\s,;]*)'|‘([^\s,;]*)’"

Line = tuple[int, str]


def text_records(text: str, source: Source) -> Records:
    sample = [(n, line[:5000]) for n, line in islice(_lines(text), SAMPLE_ROWS)]
    first = sample[0][1].strip() if sample else ""
    # A Hunspell dictionary opens with a count, and a slash parts each stem from its affix codes.
    has_codes = "/" not in source.spelling.alphabet and any("/" in line for _, line in sample)
    if first.isdecimal() and not source.is_word(first) and (has_codes or source.has_suffix(".dic")):
        source.tell("read a Hunspell dictionary's stems, uninflected")
        stems = (Row(n, [re.split(r"[/\t]| \w\w:", line)[0].strip()]) for n, line in _lines(text))
        return Records([*stems][1:], False, replace(source, header=False))
    delimiter = _delimiter(sample, source)
    width = Counter(line.count(delimiter) for _, line in sample).most_common(1) or [(0, 0)]
    lines = list(_lines(text, delimiter, width[0][0] * (delimiter != " ")))
    top = list(_rows([(n, line[:5000]) for n, line in lines[:SAMPLE_ROWS]], delimiter))
    if source.column == "all" and not any("all" in row.cells for row in top[:1]):
        return Records(_words(lines, source), False, replace(source, column=None))
    if has_columns(top, source):
        # Spreadsheets separate cells with semicolons where the comma is the decimal mark.
        point = "," if delimiter == ";" else "."
        return Records(list(_rows(lines, delimiter, source)), True, source, point=point)
    _refuse_head_words(rows := _words(lines, source), sample, source)
    return Records(rows, False, source)


def _mostly(pattern: str, lines: Sequence[Line]) -> bool:
    return 2 * sum(re.search(pattern, line) is not None for _, line in lines) >= len(lines)


def _lines(text: str, delimiter: str = ",", width: int = 0) -> Iterator[Line]:
    """No comment takes cells that a line needs for the usual `width`, as in `Word,Game #,Count`."""
    # Lists of past answers number their games: `Wordle #986 groin`.
    is_numbered = _mostly(r"#\d", list(enumerate(text[:5000].splitlines())))
    comment = re.compile(_COMMENT.format(r"(?!\d)" * is_numbered))
    for number, line in enumerate(io.StringIO(text), start=1):
        if "#" in line and (found := comment.search(line, 0, 5000)):
            kept, is_name = line[: found.start()], line.startswith(f"#{delimiter}")
            if not ((kept or is_name) and kept.count(delimiter) < width <= line.count(delimiter)):
                line = kept
        if line.strip(",; \t\n") and not line.isspace() and not line.startswith("sep="):
            yield number, line.rstrip("\n")


def _delimiter(sample: Sequence[Line], source: Source) -> str:
    bare = [(number, re.sub(r'"[^"]*"', "x", line)) for number, line in sample]
    # A definition's own commas part nothing.
    if source.column == "1" and _mostly(r"^[^\s,;|]+ +[^\s,;|]", bare):
        return " "
    # A comma between digits belongs to the number, unless digits are tiles.
    comma = "," if re.search(r"\d", source.spelling.alphabet) else r"(?<!\d),|,(?!\d)"
    patterns = {"\t": r"\S\s*\t\s*\S", ";": ";", "|": r"\|", ",": comma}
    return next((mark for mark, pattern in patterns.items() if _mostly(pattern, bare)), " ")


def _rows(lines: Sequence[Line], delimiter: str, source: Source | None = None) -> Iterator[Row]:
    """Without a `source` to name, these are just a sample, which may end in the midst of a cell."""
    if delimiter == " ":
        # Unlike in CSV, a stray quote must not run on into the next lines.
        cut = ((n, re.findall(r'"([^"]*)"(?!\S)|(\S+)', line)) for n, line in lines)
        yield from (Row(n, [(a or b).strip().rstrip(":") for a, b in cells]) for n, cells in cut)
        return
    texts = (line.rstrip(" ") + "\n" for _, line in lines)
    reader, start = csv.reader(texts, delimiter=delimiter, skipinitialspace=True), 0
    try:
        for cells in reader:
            if source and reader.line_num == len(lines) and cells and cells[-1].endswith("\n"):
                raise csv.Error("a quote is never closed")
            if any(cells := [cell.strip() for cell in cells]):
                yield Row(lines[start][0], cells)
            start = reader.line_num
    except csv.Error as error:
        if source:
            raise source.error(f"not valid CSV: {error}", "Fix it.", lines[start][0]) from None


def _words(lines: Sequence[Line], source: Source) -> list[Row]:
    sample = lines[:SAMPLE_ROWS]
    # Where an apostrophe is a tile, it is a quote only if most lines are in quotes.
    is_quote = not {*"'‘’"} & {*source.spelling.alphabet} or _mostly(r"^\s*['‘].*['’]\W*$", sample)
    word, rows = re.compile(_WORD.format(_IN_SINGLE_QUOTES * is_quote)), []

    def cut(line: str) -> list[str]:
        found = (match[match.lastindex or 0].strip() for match in word.finditer(line))
        return [line] if line.isalpha() else list(filter(None, found))

    one_a_line = 2 * sum(len(cut(line[:5000])) == 1 for _, line in sample) > len(sample)
    for number, line in lines:
        cells = cut(line)
        # Among single words, `ice cream` is a phrase or a title, and not two more words.
        is_phrase = len(cells) > 1 and one_a_line and len(set(map(source.tiles, cells))) > 1
        rows += [Row(number, [line.strip(",; \t")] if is_phrase else cells)] * bool(cells)
    return rows


def _refuse_head_words(rows: Sequence[Row], sample: Sequence[Line], source: Source) -> None:
    """A dictionary has many words a line too, but only the first of each belongs to its list."""
    wide = [row.cells for row in rows[:SAMPLE_ROWS] if len(row.cells) > 1]
    heads, rest = [cells[0] for cells in wide], [word for cells in wide for word in cells[1:]]
    usual = source.usual_length(heads)
    is_mixed = len(wide) > 1 and 3 * sum(source.tiles(word) != usual for word in rest) > len(rest)
    # Where --length drops all the rest, as with `flour noun`, both readings agree.
    if not is_mixed or not any(source.keeps(word) for row in rows for word in row.cells[1:]):
        return
    is_set_off = _mostly(r"^[^\s,;:|]+(\t|[:,;|]| [-–—=] ) *[^\s,;]+ [^\s,;]", sample)
    is_capital = "".join(heads).isupper() and not "".join(rest).isupper()
    # Prose repeats its small words, and a list has no reason to.
    is_prose = max(Counter(rest).values()) > 2
    if is_set_off or is_capital or is_prose or set(map(source.tiles, heads)) == {usual}:
        cause = f"each line's first word, such as {excerpt(heads[0])}, is unlike the rest of it"
        remedy = "Pass --column 1 for just the first words, or --column all for every word."
        raise source.error(cause, remedy)
