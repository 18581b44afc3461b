"""Which columns of a table of games hold the guesses, and which the solution.

A column is known by its name where that is a usual one, and otherwise by its cells.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

from wordle_pipeline.base.errors import Choose, InputError, Use, excerpt, first_few
from wordle_pipeline.base.notes import notice
from wordle_pipeline.base.text_files import error_in
from wordle_pipeline.query.games.entries import Entry, GamesOptions, Words
from wordle_pipeline.query.games.names import (
    may_name_solution,
    names_guesses,
    names_solution,
    numbered_columns,
    usual_turn_columns,
)
from wordle_pipeline.wordlists.columns import Source, chosen_column, plain
from wordle_pipeline.wordlists.records import Row, is_figure, is_flag

MAX_OTHER_COLUMNS = 200


@dataclass(frozen=True)
class Columns:
    names: Sequence[str]
    guesses: Sequence[int]
    solution: int | None
    # Those with a name that hold neither guesses nor the solution.
    others: Sequence[int]

    @property
    def other_names(self) -> list[str]:
        return [self.names[column] for column in self.others]


@dataclass(frozen=True)
class Sample:
    """A table's names and its first rows."""

    file: str
    names: Sequence[str]
    rows: Sequence[Row]
    words: Words

    def named(self, is_name: Callable[[str], bool]) -> list[int]:
        return [column for column, name in enumerate(self.names) if is_name(name)]

    def mostly(self, kind: Callable[[str], bool], column: int) -> bool:
        """Whether over half of a column's filled cells are of some kind."""
        cells = [row.cell(column) for row in self.rows]
        filled = [cell for cell in cells if not self.words.is_nothing(cell)]
        return 2 * sum(map(kind, filled)) > len(filled)

    def has_marks(self, column: int) -> bool:
        """Whether it holds numbers, dates or flags. `false` is a word, but seldom the answer."""

        def is_mark(cell: str) -> bool:
            return is_flag(cell) or (is_figure(cell) and not self.words.are_in(cell))

        return self.mostly(is_mark, column)

    def has_guesses(self, column: int) -> bool:
        return self.mostly(self.words.are_in, column) and not self.has_marks(column)

    def has_whole_games(self, column: int) -> bool:
        return any(len(self.words.in_cell(row.cell(column))[0]) > 1 for row in self.rows)

    def chosen(self, choice: str, option: str) -> int:
        header = [Row(0, self.names)]
        return chosen_column(choice.strip(), option, self.names, header, Source(self.file))


def find_columns(sample: Sample, options: GamesOptions) -> Columns:
    if options.guess_column:
        guesses = [sample.chosen(name, "guess_column") for name in options.guess_column.split(",")]
    else:
        guesses = _guess_columns(sample)
    if options.solution_column == "none":
        solution = None
    elif options.solution_column:
        solution = sample.chosen(options.solution_column, "solution_column")
    else:
        solution = _named_solution_column(sample, guesses)

    others = [column for column in sample.named(bool) if column not in (*guesses, solution)]
    check_width(sample.file, len(others))
    return Columns(sample.names, guesses, solution, others)


def check_width(file: str, others: int) -> None:
    if others > MAX_OTHER_COLUMNS:
        cause = f"{others:,} other columns are over the limit of {MAX_OTHER_COLUMNS}"
        raise error_in(file, cause, "remove those that you do not need")


def _guess_columns(sample: Sample) -> list[int]:
    names = sample.names

    def error(cause: str, columns: Iterable[int]) -> InputError:
        named = first_few([excerpt(names[column]) for column in columns], limit=9)
        return error_in(sample.file, cause.format(named), Choose("the right ones", "guess_column"))

    runs = [run for run in numbered_columns(names).values() if sample.has_guesses(run[0][1])]
    if by_turn := usual_turn_columns(names) or list(chain(*runs)):
        columns = [column for _, column in by_turn]
        if [turn for turn, _ in by_turn] != list(range(1, len(by_turn) + 1)):
            raise error("the columns {} are not one for each turn", columns)
        return columns

    # A column named `guesses` may hold their number.
    named = [column for column in sample.named(names_guesses) if not sample.has_marks(column)]
    columns = named or _unnamed_guess_columns(sample)
    if not columns:
        raise error("none of the columns {} holds guesses", range(len(names)))
    if len(columns) > 1:
        raise error("the columns {} could each hold the guesses", columns)
    return columns


def _unnamed_guess_columns(sample: Sample) -> list[int]:
    """Those with runs of words, or else with single words that are not named as solutions."""
    possible = sample.named(lambda name: not names_solution(name))
    columns = list(filter(sample.has_guesses, possible))
    unnamed = [column for column in columns if not may_name_solution(sample.names[column])]
    return list(filter(sample.has_whole_games, columns)) or unnamed or columns


def _named_solution_column(sample: Sample, guesses: Sequence[int]) -> int | None:
    def is_possible(column: int) -> bool:
        return column not in guesses and not sample.has_marks(column)

    def has_words(column: int) -> bool:
        return not sample.mostly(lambda cell: not sample.words.could_be_word(cell), column)

    sure = list(filter(is_possible, sample.named(names_solution)))
    likely = list(filter(has_words, filter(is_possible, sample.named(may_name_solution))))
    plainest = sample.named(lambda name: plain(name) in ("solution", "answer", "word"))
    for columns in sure, likely:
        if len(columns) > 1:
            columns = [column for column in columns if column in plainest]
        if columns:
            return columns[0]
    return None


def settle_solution(
    file: str, names: Sequence[str], games: Sequence[Entry], words: Words, turns: int
) -> int | None:
    """Which of the other columns holds the solutions, where no name has said so.

    It is the one that has the last guess of the games that ended before their last turn.
    """
    normalise = words.lists.spelling.normalise
    sure, doubtful = [], []
    for column in range(len(names)):
        pairs = [(game.others[column], game.guesses) for game in games if game.guesses]
        filled = [(cell, guesses) for cell, guesses in pairs if not words.is_nothing(cell)]
        worded = [(cell, guesses) for cell, guesses in filled if words.is_guess(cell)]
        if 2 * len(worded) <= len(filled) or all(is_flag(cell) for cell, _ in filled):
            continue
        won = sum(normalise(cell) == normalise(guesses[-1]) for cell, guesses in worded)
        ended_early = sum(len(guesses) < turns for _, guesses in worded)
        is_opener = all(normalise(cell) == normalise(guesses[0]) for cell, guesses in worded)
        if won == len(worded) or 2 * won > ended_early > 0:
            sure.append(column)
        elif (won or not ended_early) and not is_opener:
            doubtful.append(column)

    if len(sure) == 1 and not doubtful:
        notice(f"{file}: the solutions are in column {excerpt(names[sure[0]])}.")
        return sure[0]
    if not (sure or doubtful):
        notice(f"{file} has no column `solution`, so each game's last guess is its solution.")
        return None
    named = first_few([excerpt(names[column]) for column in sure + doubtful], " or ")
    raise error_in(
        file,
        f"column {named} may hold the solutions",
        Choose("the column that does", "solution_column"),
        Use("solution_column", "none", "if each game's last guess won it"),
    )
