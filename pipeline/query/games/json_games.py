"""Games in JSON, as a table: a row for each game, with the plain values around it as its cells."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from wordle_pipeline.base.text_files import TextFile, error_in
from wordle_pipeline.base.vocabulary import split_clues
from wordle_pipeline.query.games.columns import check_width
from wordle_pipeline.query.games.entries import Words
from wordle_pipeline.query.games.names import names_guesses
from wordle_pipeline.wordlists.records import (
    Object,
    Row,
    Value,
    as_cell,
    is_date,
    is_figure,
    read_json,
    values_in,
)

# In characters. The game's own record takes about 400, so this is a game a day for a century.
MAX_JSON = 16_000_000


class Record(NamedTuple):
    line: int
    cells: dict[str, str]


def json_table(file: TextFile, words: Words) -> tuple[list[str], list[Row]]:
    """The names of the columns, and the rows."""
    if len(file.text) > MAX_JSON:
        cause = f"JSON of over the limit of {MAX_JSON:,} characters"
        raise error_in(file.name, cause, "split it, and review each part")
    records = _records_in(read_json(file), file.name, words)
    if not records:
        remedy = 'give each as an array of its guesses, or as {"guesses": [...], "solution": ...}'
        raise error_in(file.name, "found no games in its JSON", remedy)
    names = list(dict.fromkeys(name for record in records for name in record.cells))
    check_width(file.name, len(names) - 2)
    return names, [Row(line, [cells.get(name, "") for name in names]) for line, cells in records]


def _records_in(node: Any, file: str, words: Words, is_item: bool = False) -> list[Record]:
    if isinstance(node, Object):
        return _records_in_object(node, file, words, is_item)
    if isinstance(node, Value) or _is_one_game(node):
        cell = _as_cell(node, words)
        has_words = any(map(words.is_guess, split_clues(cell))) and words.are_in(cell)
        return [Record(next(values_in(node)).line, {"guesses": cell})] if has_words else []
    return [record for item in node for record in _records_in(item, file, words, is_item=True)]


def _records_in_object(node: Object, file: str, words: Words, is_item: bool) -> list[Record]:
    """It is a game if one of its fields has guesses. Otherwise its fields go with those inside."""
    own, inner = {}, []
    for key, part in node:
        if is_figure(key.text) or is_date(key.text):
            found = _records_in(part, file, words, is_item=True)
            inner += [Record(line, {"label": key.text} | cells) for line, cells in found]
        elif isinstance(part, Value) or _is_one_game(part) or _has_turns(key, part):
            own[key.text] = _as_cell(part, words)
        elif found := _records_in(part, file, words):
            inner += found
        elif isinstance(part, Object):
            own = {name.text: as_cell(cell) for name, cell in part if isinstance(cell, Value)} | own

    check_width(file, len(own) - 2)
    if inner:
        return [Record(line, own | cells) for line, cells in inner]
    arrays = {key.text for key, part in node if not isinstance(part, Value)}
    is_game = any(
        words.are_in(cell) if name in arrays or is_item else names_guesses(name)
        for name, cell in own.items()
        if not (cell == "false" and name not in arrays)
    )
    return [Record(node[0][0].line, own)] if is_game else []


def _is_one_game(node: Any) -> bool:
    """Whether it is an array with at most one word in each item."""
    if isinstance(node, Object) or not all(isinstance(item, Value) for item in node):
        return False
    return all(len(split_clues(item.text)) <= 1 for item in node)


def _has_turns(key: Value, part: Sequence[Any]) -> bool:
    """Whether the guesses are objects, such as of a word and its colours."""
    return names_guesses(key.text) and all(isinstance(item, Object) for item in part)


def _as_cell(node: Any, words: Words) -> str:
    if isinstance(node, Value):
        return as_cell(node)
    firsts = [
        next(filter(words.could_be_word, map(as_cell, values_in(item))), "?")
        if isinstance(item, Object)
        else as_cell(item)
        for item in node
    ]
    return " ".join(firsts).strip()
