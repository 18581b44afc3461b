"""A player's games, read from a file: one a line, or a spreadsheet's rows."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from wordle_pipeline.base.errors import InputError, Remedy, Use, excerpt, first_few
from wordle_pipeline.base.notes import Note, Topic, counted, notice, tell
from wordle_pipeline.base.text_files import TextFile, error_in, place
from wordle_pipeline.base.vocabulary import split_clues
from wordle_pipeline.scoring.rules import Mode, check_legal
from wordle_pipeline.wordlists.columns import named_for, plain
from wordle_pipeline.wordlists.lists import WordLists
from wordle_pipeline.wordlists.records import Row, Table, read_table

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
_SOLUTION_NAMES = "solution", "answer", "word"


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


# With no header, each line is one cell of guesses.
_NO_HEADER = Columns(names=(), guesses=[0], solution=None, others=())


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
    """The names of the other columns, and the games.

    A bad row is an `InputError`, unless it is skipped. The later games then keep their numbers.
    """
    table = read_table(
        file, is_header=lambda names: _is_header(names, lists), longest_line=MAX_LINE
    )
    if table.header is None:
        columns, rows = _NO_HEADER, _whole_lines(table)
    else:
        columns, rows = _columns(table.header.cells, file), table.rows()

    games, faults = [], []
    # Each fault says how to mend its row. An option that could mend some is offered just once.
    remedies: list[Remedy] = []
    for number, entry in enumerate(_entries(file, columns, rows), start=1):
        try:
            solution, guesses = _game(entry, lists, mode)
        except InputError as error:
            faults.append(f"{place(file.name, entry.line)}: {error.cause}")
            remedies += [remedy for remedy in error.remedies if remedy not in remedies]
        else:
            games.append(Played(number, entry.others, solution, guesses))

    listed = first_few(faults, "\n")
    bad_rows = counted(len(faults), "bad row")
    if not games and table.header is None:
        cause = listed or f"{file.name} has no games."
        raise InputError(
            f"{cause}\nGive one game a line, with its solution last, or a header that names a "
            "column `guesses`, or columns `guess 1`, `guess 2` and so on.",
            *remedies,
        )
    if faults and not skip_invalid:
        cause = f"{listed}\n{bad_rows} in all."
        raise InputError(cause, "fix the file", *remedies, Use("skip_invalid"))
    if not games:
        cause = f"{listed}\n{file.name} has no games to review.".strip()
        raise InputError(cause, "add some", *remedies)
    if faults:
        tell(Note(f"Skipped {bad_rows}:\n{listed}", remedies, Topic.SKIPPED))
    return [columns.names[column] for column in columns.others], games


# The columns


def _is_header(names: Sequence[str], lists: WordLists) -> bool:
    # `guess` and `first` are words too, so a row of nothing but words is a game.
    if all(lists.spelling.normalise(name) in lists.guess_numbers for name in names):
        return False
    return bool(_turn_columns(names) or _whole_game_columns(names))


def _columns(names: Sequence[str], file: TextFile) -> Columns:
    guesses = _guess_columns(names, file)
    solution = _solution_column(names)
    if solution is None:
        notice(f"{file.name} has no column `solution`, so each game's last guess is its solution.")
    used = {*guesses, solution}
    others = [column for column, name in enumerate(names) if name and column not in used]
    if len(others) > MAX_OTHER_COLUMNS:
        cause = f"{len(others):,} other columns are over the limit of {MAX_OTHER_COLUMNS}"
        raise error_in(file.name, cause, "remove those that you do not need")
    return Columns(names, guesses, solution, others)


def _guess_columns(names: Sequence[str], file: TextFile) -> list[int]:
    # Beside a column for each turn, one named `guesses` holds their number.
    if by_turn := _turn_columns(names):
        columns = [column for _, column in by_turn]
        is_clear = [turn for turn, _ in by_turn] == list(range(1, len(by_turn) + 1))
    else:
        columns = _whole_game_columns(names)
        is_clear = len(columns) == 1
    if not is_clear:
        named = first_few([excerpt(names[column]) for column in columns], limit=9)
        raise error_in(file.name, f"the columns {named} are not one for each turn", "rename them")
    return columns


def _turn_columns(names: Sequence[str]) -> list[tuple[int, int]]:
    """Each turn with its column, in order. There are none unless the first two turns have one."""
    turns = map(_turn_named, names)
    by_turn = sorted((turn, column) for column, turn in enumerate(turns) if turn is not None)
    first_two = [turn for turn, _ in by_turn[:2]]
    return by_turn if first_two == [1, 2] else []


def _turn_named(name: str) -> int | None:
    """
    >>> [_turn_named(name) for name in ("Opener", "Second guess", "g3", "4th", "Date")]
    [1, 2, 3, 4, None]
    """
    words = plain(name).split()
    if words == ["opener"]:
        return 1
    if words and words[0] in _ORDINALS:
        words[0] = str(_ORDINALS.index(words[0]) + 1)
    match = _TURN.fullmatch(" ".join(words))
    return int(match[1]) if match else None


def _whole_game_columns(names: Sequence[str]) -> list[int]:
    return [column for column, name in enumerate(names) if plain(name) in ("guesses", "guess")]


def _solution_column(names: Sequence[str]) -> int | None:
    plain_names = [plain(name) for name in names]
    for name in (named_for("solutions", plain_names), *_SOLUTION_NAMES):
        if name is not None and name in plain_names:
            return plain_names.index(name)
    return None


# The rows


def _whole_lines(table: Table) -> Iterator[Row]:
    for number, line in table.lines():
        # A line of guesses has no other use for a #, so any starts a comment.
        cell = line.partition("#")[0].strip(",; \t")
        if cell:
            yield Row(number, [cell])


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
            cause = f"over the limit of {MAX_GUESSES:,} guesses, from line {row.line:,} on"
            raise error_in(file.name, cause, "split it, and review each part")
        total_text += count * sum(map(len, others))
        if total_text > MAX_OTHER_TEXT:
            cause = (
                "the other columns, which are repeated for every guess, are over the limit of "
                f"{MAX_OTHER_TEXT:,} characters"
            )
            raise error_in(file.name, cause, "remove the long ones", "split the file")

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


def _game(entry: Entry, lists: WordLists, mode: Mode) -> tuple[str, list[str]]:
    """A row's solution and guesses, if they make a game that could have been played."""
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
    check_legal(guesses, solution, 0, mode, lists.spelling.split)
    return solution, guesses


def _is_among(word: str, ordered: Sequence[str]) -> bool:
    index = bisect_left(ordered, word)
    return index < len(ordered) and ordered[index] == word
