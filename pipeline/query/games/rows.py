"""Entries from the rows of a table, once its columns are known."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise

from wordle_pipeline.base.notes import counted, notice
from wordle_pipeline.query.games.columns import Columns
from wordle_pipeline.query.games.entries import Entry, Words
from wordle_pipeline.query.games.names import names_game, names_result, names_turn, names_win
from wordle_pipeline.wordlists.records import Row, is_date, is_flag, is_yes

_MOMENT = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d")
_LOSS = re.compile(r"x(?:/\d+)?\*?|l|fail(?:ed|ure)?|los[est]|loss|dnf|in.progress|playing")


def entries_in_rows(
    file: str, columns: Columns, rows: Iterable[Row], words: Words
) -> Iterator[Entry]:
    """The rows that have guesses."""
    results = [place for place, name in enumerate(columns.other_names) if names_result(name)]
    wins = [place for place, name in enumerate(columns.other_names) if names_win(name)]
    blank_rows = 0
    for row in rows:
        cells = [row.cell(column) for column in columns.guesses]
        if all(map(words.is_nothing, cells)):
            blank_rows += 1
            continue
        guesses, patterns = zip(*map(words.in_cell, cells), strict=True)
        solution = "" if columns.solution is None else row.cell(columns.solution)
        others = [row.cell(column) for column in columns.others]
        entry = Entry(row.line, [*chain(*guesses)], [*chain(*patterns)], others=others)
        entry.solution = "" if words.is_nothing(solution) else solution

        has_lost_mark = any(_LOSS.fullmatch(others[place].lower()) for place in results)
        is_not_won = any(is_flag(others[place]) and not is_yes(others[place]) for place in wins)
        entry.is_lost = has_lost_mark or is_not_won
        if any(row.cells[len(columns.names) :]):
            entry.fault = "it has more cells than the header. Put quotes round the guesses."
        elif any(later and not cell for cell, later in pairwise(guesses)):
            entry.fault = "a guess is missing before the last. Fill it in."
        yield entry
    if blank_rows:
        notice(f"{file}: passed over {counted(blank_rows, 'row')} with no guesses.")


def mark_turns(names: Sequence[str], entries: list[Entry], words: Words) -> list[int]:
    """Give entries of one guess each their turn, colours and key, from the other columns.

    Returns the columns that were of the turn, and so say nothing of a whole game.
    """
    turns, colours, keys = [], [], []
    for column, name in enumerate(names):
        cells = [entry.others[column] for entry in entries]
        if all(map(words.pattern, cells)):
            colours.append(column)
        elif _counts_turns(name, cells):
            turns.append(column)
        elif is_date(cells[0]) or names_game(name) or _is_shared_id(name, cells):
            keys.append(column)
    # A log may have its newest guess first.
    if timed := [c for c in keys if all(_MOMENT.match(entry.others[c]) for entry in entries)]:
        entries.sort(key=lambda entry: entry.others[timed[0]])

    key = [""] * len(keys)
    for entry in entries:
        # A date may stand in its game's first row alone, and may have a time after it.
        cells = [re.sub(r"[T ]\d\d?:\d.*", "", entry.others[column]) for column in keys]
        entry.key = key = [cell or above for cell, above in zip(cells, key, strict=True)]
        entry.turn = int(entry.others[turns[0]]) if turns else None
        entry.patterns += [words.pattern(entry.others[column]) for column in colours[:1]]
    return turns + colours


def _is_shared_id(name: str, cells: Sequence[str]) -> bool:
    """An id that no two rows share is the row's, and not its game's."""
    return name.lower().endswith("id") and len(set(cells)) < len(cells)


def _counts_turns(name: str, cells: Sequence[str]) -> bool:
    if not all(cell.isdecimal() and len(cell) < 5 for cell in cells):
        return False
    numbers = list(map(int, cells))
    runs = all(turn in (1, before + 1) for before, turn in pairwise([0, *numbers]))
    starts_again = any(turn < before for before, turn in pairwise(numbers))
    return names_turn(name) or (runs and starts_again)
