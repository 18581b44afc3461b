"""The records of JSON, JSON lines or a script's arrays. Nothing is run."""

import re
from dataclasses import replace
from typing import Any

from wordle_pipeline.base.errors import excerpt, first_few
from wordle_pipeline.wordlists.header import has_columns
from wordle_pipeline.wordlists.literals import TOKEN, Pairs, Value, parsed, script_arrays
from wordle_pipeline.wordlists.names import named_for, names_words, plain
from wordle_pipeline.wordlists.source import MAX_COLUMNS, SAMPLE_ROWS, Bare, Records, Row, Source
from wordle_pipeline.wordlists.weights import is_figure

_SUFFIXES = ".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx"
_SCRIPT = re.compile(
    r"""export\s+default\s*[\[{] | import\s[^\n]*["'] | ["']use\ strict
      | (?:export\s+)?(?:const|let|var)[ \t]+[\w$][^=\n]*= | [\w$.]+\s*=\s*[\[{]""",
    re.VERBOSE,
)


def nested_records(text: str, source: Source) -> Records | None:
    """Go down through the wrapping until the values hold the words. None for any other text."""
    start = next((t.start() for t in TOKEN.finditer(text) if t.lastgroup != "comment"), 0)
    if text.startswith(("[", "{"), start):
        values = parsed(text, source)
        return _unwrapped(values if len(values) == 1 else [values], source)
    if source.has_suffix(*_SUFFIXES) or _SCRIPT.match(text, start):
        arrays = script_arrays(text, source)
        names, source = _chosen(list(arrays), source)
        values = [value for name in names for value in parsed(arrays[name], source)]
        return _unwrapped(values, source)
    return None


def _unwrapped(values: list[Any], source: Source) -> Records:
    while _all(values, Pairs) and not _are_records(values, source):
        pairs = [pair for value in values for pair in value]
        if not (inner := [(key.text, part) for key, part in pairs if type(part) is not Value]):
            # If the keys are not the words, they are numbers or dates, and never weights.
            skip = 2 * sum(source.is_word(key.text) for key, _ in pairs) < len(pairs)
            rows = [Row(key.line, [key.text, _cell(part)][skip:]) for key, part in pairs]
            return Records(rows, True, replace(source, column="1", header=False))
        chosen, source = _chosen([*dict(inner)], source)
        values = [part for name, part in inner if name in chosen]
    items = values if _all(values, Pairs) else [item for value in values for item in value]
    if _all(items, list) and all(type(cell) is not Value for item in items for cell in item):
        return _unwrapped(items, source)
    return _records(items, source)


def _records(items: list[Any], source: Source) -> Records:
    """An array's items are objects, rows or words."""
    if _all(items, Pairs):
        records = [(p[0][0].line, {key.text: _cell(part) for key, part in p}) for p in items if p]
        names = [*dict.fromkeys(name for _, record in records for name in record)][:MAX_COLUMNS]
        rows = [Row(line, [record.get(name, "") for name in names]) for line, record in records]
        return Records(rows, True, source, names)
    if not _all(items, list):
        rows = [Row(getattr(item, "line", 1), [_cell(item)]) for item in items]
        return Records(rows, False, replace(source, header=False))
    rows = [Row(getattr(item[0], "line", 1), [*map(_cell, item)]) for item in items if item]
    return Records(rows, has_columns(rows[:SAMPLE_ROWS], source), source)


def _are_records(objects: list[Any], source: Source) -> bool:
    """Their keys name fields if they recur beside text, or if one says that it holds the word."""
    pairs = [(key.text, _cell(part)) for each in objects for key, part in each]
    keys, wordy = [key for key, _ in pairs], [key for key, cell in pairs if source.is_word(cell)]
    if len(objects) > 1 and len(set(keys)) < len(keys) and wordy:
        return True
    if any(type(part) is not Value for _, part in objects[0]):
        return named_for(source.role, keys) in wordy
    return len(set(keys)) <= MAX_COLUMNS and any(map(names_words, wordy))


def _chosen(names: list[str], source: Source) -> tuple[set[str], Source]:
    """Which of some named lists to read."""
    if named := {name for name in names if name and plain(name) == plain(source.column or "")}:
        return named, replace(source, column=None)
    # Dictionaries are often split by word length or by first letter, and answers by date.
    if len(names) == 1 or all(is_figure(name) or len(name) == 1 for name in names):
        return set(names), source
    name = named_for(source.role, names) or "words"
    if name not in names or source.column:
        choices = first_few([excerpt(name) for name in names], limit=20)
        raise source.error(f"holds several lists: {choices}", "Choose one with --column.")
    source.tell(f"took the {source.role} from {excerpt(name)}", "--column can choose another")
    return {name}, replace(source, is_by_role=True)


def _all(values: list[Any], kind: type) -> bool:
    return {type(value) for value in values} == {kind}


def _cell(value: Any) -> str:
    text = value.text if type(value) is Value else Bare("{…}" if type(value) is Pairs else "[…]")
    return "" if isinstance(text, Bare) and text == "null" else text
