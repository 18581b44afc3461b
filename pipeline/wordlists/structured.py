"""JSON and JavaScript: arrays of words, objects of arrays, and objects of word to frequency."""

import json
from collections.abc import Mapping
from typing import Any

from wordle_pipeline.errors import InputError, first_few
from wordle_pipeline.wordlists.entries import Entry, Source, excerpt
from wordle_pipeline.wordlists.javascript import find_arrays
from wordle_pipeline.wordlists.names import names_words, plain
from wordle_pipeline.wordlists.table import MAX_COLUMNS, Row, parse_table
from wordle_pipeline.wordlists.weights import with_weights

MAX_DEPTH = 20


class _Object(tuple[tuple[str, Any], ...]):
    """A JSON object as its pairs, since a dict would hide repeated keys."""


def parse_json(text: str, source: Source) -> list[Entry]:
    try:
        value = json.loads(text, object_pairs_hook=_Object, parse_int=float)
    except RecursionError:
        raise _too_deep(source) from None
    except json.JSONDecodeError as error:
        # Single quotes, comments and a trailing comma are JavaScript's, and harmless.
        if error.msg != "Extra data" and text.rstrip().endswith(("]", "}")):
            arrays = find_arrays(text, source)
            if arrays and not any(item.fault for items in arrays.values() for item in items):
                return _from_arrays(arrays, source)
        if error.msg == "Extra data" and text[error.pos :].strip() == ";":
            return parse_json(text[: error.pos], source)
        rest = excerpt(text[max(0, error.pos - 1) : error.pos + 41].strip())
        message = f"not valid JSON at {rest} ({error.msg}). Mend it, or list one word a line."
        raise source.error(message, error.lineno) from None
    source.decimal = "point"
    return _entries(value, source, depth=1)


def parse_javascript(text: str, source: Source) -> list[Entry]:
    if arrays := find_arrays(text, source):
        return _from_arrays(arrays, source)
    raise source.error("found no array of quoted words. Save the list as one word a line.")


def _from_arrays(arrays: Mapping[str, list[Entry]], source: Source) -> list[Entry]:
    return source.limited(entry for name in _choose(list(arrays), source) for entry in arrays[name])


def _entries(value: Any, source: Source, depth: int) -> list[Entry]:
    if depth > MAX_DEPTH:
        raise _too_deep(source)
    if isinstance(value, _Object):
        return _object_entries(value, source, depth)
    items = source.limited(value)
    if items and all(isinstance(item, _Object) for item in items):
        names = list(dict.fromkeys(key for item in items for key, _ in item))[:MAX_COLUMNS]
        rows = [[_cell(record.get(name)) for name in names] for record in map(dict, items)]
        return _table([names, *rows], source, header=True)
    if items and all(isinstance(item, list) for item in items):
        if any(isinstance(cell, float) for cell in items[-1]):
            return _table([[_cell(cell) for cell in row] for row in items], source, header=None)
        return source.limited(e for item in items for e in _entries(item, source, depth + 1))
    return [
        Entry(item.strip()) if isinstance(item, str) else Entry(_cell(item), fault="is not text")
        for item in items
        if item != ""
    ]


def _object_entries(pairs: _Object, source: Source, depth: int) -> list[Entry]:
    inner = [(key, value) for key, value in pairs if isinstance(value, list | _Object)]
    if inner:
        chosen = _choose([key for key, _ in inner], source)
        values = (value for key, value in inner if key in chosen)
        return source.limited(e for value in values for e in _entries(value, source, depth + 1))
    entries = source.limited(Entry(key.strip()) for key, _ in pairs)
    if source.weight_column == "none":
        return entries
    return with_weights(entries, [_cell(value) for _, value in pairs], source)


def _choose(names: list[str], source: Source) -> set[str]:
    """Which of a file's arrays to read."""
    if source.column and (named := {n for n in names if plain(n) == plain(source.column)}):
        return named
    # Dictionaries are often split by word length or by first letter.
    if len(names) == 1 or all(name.isdecimal() or len(name) == 1 for name in names):
        return set(names)
    wordy = [name for name in names if names_words(name)]
    name = source.pick_for_role(names) or (wordy[0] if wordy == ["words"] else None)
    if name is None or source.column:
        choices = first_few([excerpt(name) for name in names], limit=20)
        raise source.error(f"holds several lists: {choices}. Choose one with --column.")
    source.notice(f"took the {source.role} from {excerpt(name)}; --column can choose another.")
    return {name}


def _table(rows: list[list[str]], source: Source, header: bool | None) -> list[Entry]:
    filled = [Row(None, cells) for cells in rows if any(cells)]
    source.header = header
    return parse_table(filled, source) if filled else []


def _cell(value: Any) -> str:
    if isinstance(value, list | _Object):
        return "[…]"
    if isinstance(value, str):
        return value.strip()
    return "" if value is None else json.dumps(value).removesuffix(".0")


def _too_deep(source: Source) -> InputError:
    return source.error(f"JSON nested more than {MAX_DEPTH} deep. Save a flat array of words.")
