"""From a file's text to its entries, by two pure functions: decide the layout, and parse by it."""

import math
from typing import NamedTuple

from wordle_pipeline.base.errors import excerpt
from wordle_pipeline.wordlists.literals import CONSTANT, find_literals
from wordle_pipeline.wordlists.source import Bare, Layout, Row, Source
from wordle_pipeline.wordlists.structured import structured_layout
from wordle_pipeline.wordlists.text import text_layout
from wordle_pipeline.wordlists.weights import number


class Entry(NamedTuple):
    """A word as the file spells it, or with a `fault`, whatever stands in a word's place."""

    text: str
    line: int | None = None
    weight: float | None = None
    fault: str | None = None


def decide_layout(text: str, source: Source) -> Layout:
    literals = find_literals(text, source)
    return text_layout(text, source) if literals is None else structured_layout(literals, source)


def parse(layout: Layout, source: Source) -> list[Entry]:
    return source.limited(
        _entry(cell, row, layout, source)
        for row in layout.rows
        for cell in (row.cells if layout.words is None else [row.cell(layout.words)])
        if cell
    )


def _entry(text: str, row: Row, layout: Layout, source: Source) -> Entry:
    if not source.is_word(text):
        unquoted = "is not text" if CONSTANT.fullmatch(text) else "is not a quoted word"
        return Entry(text, row.line, fault=unquoted if isinstance(text, Bare) else "is not a word")
    # A word that --length drops has no use for its weight.
    if layout.weights is None or not source.keeps(text):
        return Entry(str(text), row.line)
    cell = row.cell(layout.weights)
    if (weight := number(cell, layout.point)) is None:
        problem = f"has the weight {excerpt(cell)}, not a number" if cell else "has no weight"
        return Entry(text, row.line, fault=f"{problem} (--weight-column none ignores weights)")
    if weight < 0 or not math.isfinite(weight):
        kind = "negative" if weight < 0 else "not finite"
        remedy = "Make it a number from zero up, or ignore weights with --weight-column none."
        cause = f"the weight {excerpt(cell)} of {excerpt(text)} is {kind}"
        raise source.error(cause, remedy, row.line)
    return Entry(str(text), row.line, abs(weight))
