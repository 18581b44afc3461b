"""A player's games, read from a file: one a line, or a spreadsheet's rows."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from wordle_pipeline.base.errors import InputError, excerpt, first_few
from wordle_pipeline.base.progress import counted, notice
from wordle_pipeline.base.text_files import TextFile
from wordle_pipeline.base.vocabulary import split_clues
from wordle_pipeline.query.given_strategy import check_legal
from wordle_pipeline.scoring.modes import Mode
from wordle_pipeline.wordlists.lists import WordLists
from wordle_pipeline.wordlists.names import named_for, plain
from wordle_pipeline.wordlists.source import TITLE_ROWS, Row

_ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth"]
_TURN = re.compile(
    r"(?:guess|g|try|turn|word|attempt|row)? ?(\d\d?)(?:st|nd|rd|th)?(?: guess| word)?"
)
_SOLUTION = "solution", "answer", "word"


class Played(NamedTuple):
    number: int
    # The cells of the file's other columns.
    others: Sequence[str]
    solution: str
    guesses: Sequence[str]


class Columns(NamedTuple):
    names: Sequence[str]
    guesses: Sequence[int]
    solution: int | None

    @property
    def others(self) -> list[int]:
        used = {*self.guesses, self.solution}
        return [column for column, name in enumerate(self.names) if name and column not in used]


def read_games(
    file: TextFile, lists: WordLists, mode: Mode, skip_invalid: bool
) -> tuple[list[str], list[Played]]:
    """The names of the other columns, and the games. A bad row keeps its number from the rest."""
    columns, rows = _table(file, lists)
    if blank := len(rows) - len(rows := [r for r in rows if any(map(r.cell, columns.guesses))]):
        notice(f"{file.name}: passed over {counted(blank, 'row')} with no guesses.")
    games, faults = [], []
    for number, row in enumerate(rows, start=1):
        try:
            others = list(map(row.cell, columns.others))
            games.append(Played(number, others, *_game(row, columns, lists, mode)))
        except InputError as error:
            faults.append(f"{file.name}, line {row.line}: {error}")
    listed, bad = first_few(faults, "\n"), counted(len(faults), "bad row")
    if not (games or columns.names):
        raise InputError(
            f"{listed or f'{file.name} has no games.'}\nGive one game a line, with its solution "
            "last, or a header that names a column `guesses`, or columns `guess 1`, `guess 2`..."
        )
    if faults and not skip_invalid:
        raise InputError(f"{listed}\n{bad} in all. Fix the file, or pass --skip-invalid.")
    if not games:
        raise InputError(f"{listed}\n{file.name} has no games to review. Add some.".strip())
    if faults:
        notice(f"Skipped {bad}:\n{listed}")
    return [columns.names[column] for column in columns.others], games


def _table(file: TextFile, lists: WordLists) -> tuple[Columns, list[Row]]:
    """With no header, each line is one cell of guesses."""
    lines = file.text.split("\n")
    for at, line in enumerate(lines[: 2 * TITLE_ROWS]):
        delimiter = max(",\t;|", key=line.count)
        _, names = next(_rows(file, [line], delimiter, 0, strict=False), (0, []))
        is_game = all(lists.spelling.normalise(name) in lists.guess_numbers for name in names)
        if not is_game and (columns := _columns(names, file)):
            rows = _rows(file, lines[at + 1 :], delimiter, at + 1, strict=True)
            return columns, [row for row in rows if row.filled and row.cells != names]
    cells = (line.partition("#")[0].strip(",; \t") for line in lines)
    return Columns((), [0], None), [Row(n, [cell]) for n, cell in enumerate(cells, start=1) if cell]


def _rows(
    file: TextFile, lines: list[str], delimiter: str, above: int, strict: bool
) -> Iterator[Row]:
    text, start = io.StringIO("\n".join(lines)), above + 1
    reader = csv.reader(text, delimiter=delimiter, skipinitialspace=True, strict=strict)
    try:
        for cells in reader:
            yield Row(start, [cell.strip() for cell in cells])
            start = above + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{file.name}, line {start}: not valid CSV: {error}. Fix it.") from None


def _columns(names: Sequence[str], file: TextFile) -> Columns | None:
    simple = list(map(plain, names))
    for turn, ordinal in enumerate(_ORDINALS, start=1):
        simple = [re.sub(rf"^{ordinal}\b", str(turn), name) for name in simple]
    found = ((_TURN.fullmatch("1" if n == "opener" else n), at) for at, n in enumerate(simple))
    turns = sorted((int(match[1]), at) for match, at in found if match)
    # Beside a column for each guess, one named `guesses` holds their number.
    together = [at for at, name in enumerate(simple) if name in ("guesses", "guess")]
    is_by_turn = [turn for turn, _ in turns[:2]] == [1, 2]
    if not (guesses := [at for _, at in turns] if is_by_turn else together):
        return None
    if (
        [turn for turn, _ in turns] != [*range(1, len(turns) + 1)]
        if is_by_turn
        else len(guesses) > 1
    ):
        named = first_few([excerpt(names[at]) for at in guesses], limit=9)
        raise InputError(
            f"{file.name}: the columns {named} are not one for each turn. Rename them."
        )
    name = named_for("solutions", simple) or next((n for n in _SOLUTION if n in simple), None)
    if name is None:
        notice(f"{file.name} has no column `solution`, so each game's last guess is its solution.")
    return Columns(names, guesses, None if name is None else simple.index(name))


def _game(row: Row, columns: Columns, lists: WordLists, mode: Mode) -> tuple[str, list[str]]:
    if columns.names and any(row.cells[len(columns.names) :]):
        raise InputError("it has more cells than the header. Put quotes round the guesses.")
    cells = [split_clues(re.sub(r'["\[\]]', " ", row.cell(at))) for at in columns.guesses]
    if any(later and not cell for cell, later in pairwise(cells)):
        raise InputError("a guess is missing before the last. Fill it in.")
    guesses = [lists.spelling.word(word) for cell in cells for word in cell]
    if not guesses:
        raise InputError("it has no guesses. Fill them in.")
    stated = "" if columns.solution is None else row.cell(columns.solution)
    solution = lists.spelling.word(stated or guesses[-1])
    for word in [*guesses, solution]:
        if word not in lists.guess_numbers and (word in guesses or word not in lists.solutions):
            raise InputError(f"{word!r} is not a guess in this dataset. Check its spelling.")
    if solution in guesses[:-1]:
        raise InputError(f"the game goes on after {solution} has won it. Check the order.")
    check_legal(guesses, solution, 0, mode, lists.spelling)
    return solution, guesses
