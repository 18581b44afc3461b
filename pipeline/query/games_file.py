"""A player's games, read from a file: one a line, or a spreadsheet's rows."""

import csv
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise
from typing import NamedTuple

from wordle_pipeline.base.errors import InputError, excerpt, first_few
from wordle_pipeline.base.progress import counted, notice
from wordle_pipeline.base.text_files import TextFile, lines_of
from wordle_pipeline.base.vocabulary import split_clues
from wordle_pipeline.query.given_strategy import check_legal
from wordle_pipeline.scoring.modes import Mode
from wordle_pipeline.wordlists.lists import WordLists
from wordle_pipeline.wordlists.names import named_for, plain
from wordle_pipeline.wordlists.source import TITLE_ROWS, Row

# A game a day for a century is 150,000 guesses, and a game for each of 14,855 words is 65,000.
MAX_GUESSES = 250_000
MAX_GAME = 1_000
# A spreadsheet can pad a row with 16,384 empty cells.
MAX_LINE = 100_000
MAX_OTHER_COLUMNS = 200
# In characters. A review repeats a game's other cells in the row of each guess.
MAX_OTHER_TEXT = 100_000_000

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
    # Those with a name that hold neither guesses nor the solution.
    others: Sequence[int]


class Entry(NamedTuple):
    """What a row says, before any of it is checked."""

    line: int
    guesses: list[str]
    # Empty where the last guess won.
    solution: str
    others: list[str]
    # Whether a turn's cell is empty though a later one is not.
    has_gap: bool
    # Whether it has cells beyond the header's.
    is_too_wide: bool


def read_games(
    file: TextFile, lists: WordLists, mode: Mode, skip_invalid: bool
) -> tuple[list[str], list[Played]]:
    """The names of the other columns, and the games. A bad row keeps its number from the rest."""
    columns, rows = _table(file, lists)
    entries = _entries(file, columns, rows)
    games, faults = [], []
    for number, entry in enumerate(entries, start=1):
        try:
            games.append(Played(number, entry.others, *_game(entry, lists, mode)))
        except InputError as error:
            faults.append(f"{file.name}, line {entry.line}: {error}")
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


def _entries(file: TextFile, columns: Columns, rows: Iterable[Row]) -> list[Entry]:
    """The rows that have guesses. The limits are applied here, before any slow work on words."""
    entries = []
    blank_rows = total_guesses = total_text = 0
    for row in rows:
        cells = [row.cell(column) for column in columns.guesses]
        if not any(cells):
            blank_rows += 1
            continue
        guesses = [split_clues(re.sub(r'["\[\]]', " ", cell)) for cell in cells]
        others = [row.cell(column) for column in columns.others]

        # A bad row with no words is kept too, to be reported, so it must count for something.
        count = max(sum(map(len, guesses)), 1)
        total_guesses += count
        if total_guesses > MAX_GUESSES:
            raise InputError(
                f"{file.name}: over the limit of {MAX_GUESSES:,} guesses, from line {row.line:,} "
                "on. Split it, and review each part."
            )
        total_text += count * sum(map(len, others))
        if total_text > MAX_OTHER_TEXT:
            raise InputError(
                f"{file.name}: the other columns, which are repeated for every guess, are over the "
                f"limit of {MAX_OTHER_TEXT:,} characters. Remove the long ones, or split the file."
            )

        entries.append(
            Entry(
                line=row.line,
                guesses=list(chain.from_iterable(guesses)),
                solution="" if columns.solution is None else row.cell(columns.solution),
                others=others,
                has_gap=any(later and not cell for cell, later in pairwise(guesses)),
                is_too_wide=bool(columns.names) and any(row.cells[len(columns.names) :]),
            )
        )
    if blank_rows:
        notice(f"{file.name}: passed over {counted(blank_rows, 'row')} with no guesses.")
    return entries


def _table(file: TextFile, lists: WordLists) -> tuple[Columns, Iterator[Row]]:
    """With no header, each line is one cell of guesses."""
    lines = lines_of(file, MAX_LINE)
    for number, line in enumerate(islice(lines, 2 * TITLE_ROWS), start=1):
        delimiter = max(",\t;|", key=line.count)
        _, names = next(_rows(file, [line], delimiter, 0, strict=False), (0, []))
        is_game = all(lists.spelling.normalise(name) in lists.guess_numbers for name in names)
        if not is_game and (columns := _columns(names, file)):
            rows = _rows(file, lines, delimiter, number, strict=True)
            return columns, (row for row in rows if any(row.cells) and row.cells != names)
    cells = (line.partition("#")[0].strip(",; \t") for line in lines_of(file, MAX_LINE))
    rows = (Row(number, [cell]) for number, cell in enumerate(cells, start=1) if cell)
    return Columns(names=(), guesses=[0], solution=None, others=()), rows


def _rows(
    file: TextFile, lines: Iterable[str], delimiter: str, above: int, strict: bool
) -> Iterator[Row]:
    # A quoted cell can run over several lines, and then it holds their ends.
    text, start = (f"{line}\n" for line in lines), above + 1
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
    solution = None if name is None else simple.index(name)
    used = {*guesses, solution}
    others = [column for column, heading in enumerate(names) if heading and column not in used]
    if len(others) > MAX_OTHER_COLUMNS:
        raise InputError(
            f"{file.name}: {len(others):,} other columns are over the limit of "
            f"{MAX_OTHER_COLUMNS}. Remove those that you do not need."
        )
    return Columns(names, guesses, solution, others)


def _game(entry: Entry, lists: WordLists, mode: Mode) -> tuple[str, list[str]]:
    if entry.is_too_wide:
        raise InputError("it has more cells than the header. Put quotes round the guesses.")
    if entry.has_gap:
        raise InputError("a guess is missing before the last. Fill it in.")
    if not entry.guesses:
        raise InputError("it has no guesses. Fill them in.")
    if len(entry.guesses) > MAX_GAME:
        raise InputError(
            f"it has {len(entry.guesses):,} guesses, over the limit of {MAX_GAME:,} a game. "
            "Give one game a line."
        )
    guesses = [lists.spelling.word(word) for word in entry.guesses]
    solution = lists.spelling.word(entry.solution or guesses[-1])
    unknown = [word for word in guesses if word not in lists.guess_numbers]
    if solution not in lists.guess_numbers and not _is_among(solution, lists.solutions):
        unknown.append(solution)
    if unknown:
        raise InputError(
            f"{excerpt(unknown[0])} is not a guess in this dataset. Check its spelling."
        )
    if solution in guesses[:-1]:
        raise InputError(f"the game goes on after {solution} has won it. Check the order.")
    check_legal(guesses, solution, 0, mode, lists.spelling)
    return solution, guesses


def _is_among(word: str, ordered: Sequence[str]) -> bool:
    place = bisect_left(ordered, word)
    return place < len(ordered) and ordered[place] == word
