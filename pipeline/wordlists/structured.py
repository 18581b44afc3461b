"""The layout of JSON or a script: arrays of words, words with weights, rows or records."""

from collections.abc import Sequence
from dataclasses import replace

from wordle_pipeline.base.errors import excerpt, first_few
from wordle_pipeline.wordlists.bare_words import bare_layout
from wordle_pipeline.wordlists.literals import ARRAY, OBJECT, Value, pairs
from wordle_pipeline.wordlists.names import named_for, plain
from wordle_pipeline.wordlists.source import Layout, Row, Source
from wordle_pipeline.wordlists.table import MAX_COLUMNS, is_table, table_layout
from wordle_pipeline.wordlists.weights import with_weights


def structured_layout(lists: dict[str, Value], source: Source) -> Layout:
    """Go down through the wrapping, a level at a time, until the values hold the words."""
    inner, notes, is_by_role = list(lists.items()), [], False
    while inner:
        names = list(dict.fromkeys(name for name, _ in inner))
        if named := [name for name in names if name and plain(name) == plain(source.column or "")]:
            names, source = named, replace(source, column=None)
        # Dictionaries are often split by word length or by first letter.
        elif len(names) > 1 and not all(name.isdecimal() or len(name) == 1 for name in names):
            names, is_by_role = [_list_for_role(names, source)], True
            choice = f"took the {source.role} from {excerpt(names[0])}"
            notes.append(source.note(choice, "--column can choose another"))
        values = [value for name, value in inner if name in names]
        inner = [(name, value) for name, value in _parts(values, source) if value.items is not None]
    layout = _layout_of(values, source)
    return layout._replace(
        notes=[*notes, *layout.notes], is_by_role=is_by_role or layout.is_by_role
    )


def _parts(values: Sequence[Value], source: Source) -> list[tuple[str, Value]]:
    """What these values wrap, by name. An array wraps only arrays that hold no words themselves."""
    if _all(values, OBJECT):
        return [(key.text, part) for value in values for key, part in pairs(value, source)]
    items = _items(values)
    is_wrapping = _all(items, ARRAY) and all(cell.items is not None for cell in _items(items))
    return [("", item) for item in items if is_wrapping]


def _list_for_role(names: list[str], source: Source) -> str:
    name = named_for(source.role, names) or ("words" if "words" in names else None)
    if name is None or source.column:
        choices = first_few([excerpt(name) for name in names], limit=20)
        raise source.error(f"holds several lists: {choices}", "Choose one with --column.")
    return name


def _layout_of(values: Sequence[Value], source: Source) -> Layout:
    if _all(values, OBJECT):
        listed = (pair for value in values for pair in pairs(value, source))
        rows = [Row(key.line, [key.text, _cell(weight)]) for key, weight in listed]
        return with_weights(Layout(rows, 0), 1, source) if source.is_weighed else Layout(rows, 0)
    items = source.limited(_items(values), allowance=1)
    if _all(items, OBJECT):
        records = [{key.text: _cell(cell) for key, cell in pairs(item, source)} for item in items]
        names = list(dict.fromkeys(name for record in records for name in record))[:MAX_COLUMNS]
        cells = ([record.get(name, "") for name in names] for record in records)
        return table_layout(
            list(map(Row, (item.line for item in items), cells)), source, names=names
        )
    if not _all(items, ARRAY):
        return Layout([Row(item.line, [item.text]) for item in items])
    rows = [Row(item.line, list(map(_cell, item.items or ()))) for item in items]
    rows = [row for row in rows if row.filled]
    return table_layout(rows, source) if is_table(rows, source) else bare_layout(rows, source)


def _all(values: Sequence[Value], kind: str) -> bool:
    return len(values) > 0 and all(value.text is kind for value in values)


def _items(values: Sequence[Value]) -> list[Value]:
    return [item for value in values for item in value.items or ()]


def _cell(value: Value) -> str:
    return "" if value.text == "null" and type(value.text) is not str else value.text
