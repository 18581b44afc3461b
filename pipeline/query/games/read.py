"""Reading a file of games: its limits, and the check that each game could have been played."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from wordle_pipeline.base.errors import InputError, Remedy, Use, excerpt, first_few
from wordle_pipeline.base.notes import Note, Topic, counted, heard, tell
from wordle_pipeline.base.text_files import File, TextFile, error_in, place, read_file
from wordle_pipeline.query.games import joining, lines
from wordle_pipeline.query.games.columns import Sample, find_columns, settle_solution
from wordle_pipeline.query.games.entries import Entry, GamesOptions, Words
from wordle_pipeline.query.games.json_games import json_table
from wordle_pipeline.query.games.names import has_known_names, has_other_names
from wordle_pipeline.query.games.rows import entries_in_rows, mark_turns
from wordle_pipeline.scoring import rules
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.wordlists.lists import WordLists
from wordle_pipeline.wordlists.records import SAMPLE_ROWS, Row, Table, is_json, read_table

# A game a day for a century is 150,000 guesses, and a game for each of 14,855 words is 65,000.
MAX_GUESSES = 250_000
MAX_GAME = 1_000
# A spreadsheet can pad a row with 16,384 empty cells.
MAX_LINE = 100_000
# In characters. A review repeats a game's other cells in the row of each guess.
MAX_OTHER_TEXT = 100_000_000

_FORMS = (
    "Give one game a line, with its solution last, or a header that names a column `guesses`, or "
    "columns `guess 1`, `guess 2` and so on."
)


class Played(NamedTuple):
    number: int
    # The cells of the file's other columns.
    others: Sequence[str]
    solution: str
    guesses: Sequence[str]


class Found(NamedTuple):
    """The games as a file gives them, and the names of their other cells."""

    names: list[str]
    games: list[Entry]
    has_header: bool = True

    def without(self, unwanted: Sequence[int]) -> "Found":
        kept = [column for column in range(len(self.names)) if column not in unwanted]
        for game in self.games:
            game.others = [game.others[column] for column in kept]
        return self._replace(names=[self.names[column] for column in kept])


def read_games(
    source: File, lists: WordLists, objective: Objective, options: GamesOptions
) -> tuple[list[str], list[Played]]:
    """The names of the other columns, and the games.

    A bad row is an `InputError`, unless it is skipped. The later games then keep their numbers.
    """
    find = partial(_find_games, lists=lists, turns=objective.max_guesses, options=options)

    def has_games(sheet: TextFile) -> bool:
        try:
            with heard():
                return any(Words(lists).are_in(" ".join(g.guesses)) for g in find(sheet).games)
        except InputError:
            return False

    file = read_file(source, is_wanted=has_games)
    found = find(file)

    games, faults = [], []
    # Each fault says how to mend its row. An option that could mend some is offered just once.
    remedies: list[Remedy] = []
    for number, entry in enumerate(found.games, start=1):
        try:
            solution, guesses = _game(entry, lists, objective)
        except InputError as error:
            faults.append(f"{place(file.name, entry.line)}: {error.cause}")
            remedies += [remedy for remedy in error.remedies if remedy not in remedies]
        else:
            games.append(Played(number, entry.others, solution, guesses))

    listed = first_few(faults, "\n")
    bad_rows = counted(len(faults), "bad row")
    if not games and not found.has_header:
        cause = listed or f"{file.name} has no games."
        raise InputError(f"{cause}\n{_FORMS}", *remedies)
    if faults and not options.skip_invalid:
        cause = f"{listed}\n{bad_rows} in all."
        raise InputError(cause, "fix the file", *remedies, Use("skip_invalid"))
    if not games:
        cause = f"{listed}\n{file.name} has no games to review.".strip()
        raise InputError(cause, "add some", *remedies)
    if faults:
        tell(Note(f"Skipped {bad_rows}:\n{listed}", remedies, Topic.SKIPPED))
    return found.names, games


def _find_games(file: TextFile, lists: WordLists, turns: int, options: GamesOptions) -> Found:
    words = Words(lists, file.text[:MAX_LINE])
    # A log may put its dates in brackets.
    if is_json(file) and not re.match(r"\[[^\[\]\n]*\] *\w", file.text):
        names, rows = json_table(file, words)
        sample = Sample(file.name, names, rows[:SAMPLE_ROWS], words)
        return _in_table(sample, rows, turns, options, has_lines=False)
    table = _table_of(file, words)
    if table.header is None:
        return _in_lines(table, words, turns, options)
    names = list(table.header.cells)
    top = [Row(line, cells[: len(names)]) for line, cells in islice(table.rows(), SAMPLE_ROWS)]
    sample = Sample(file.name, names, top, words)
    return _in_table(sample, table.rows(), turns, options, has_lines=True)


def _table_of(file: TextFile, words: Words) -> Table:
    """A header with known names may have titles above it. Any other must come first."""
    read = partial(read_table, file, longest_line=MAX_LINE)
    table = read(is_header=partial(has_known_names, words=words))
    if table.header is not None:
        return table
    other = read(is_header=partial(has_other_names, words=words))
    first_line, _ = next(table.lines(), (0, ""))
    return other if other.header and other.header.line == first_line else table


def _in_lines(table: Table, words: Words, turns: int, options: GamesOptions) -> Found:
    name = table.file.name
    if options.guess_column or options.solution_column not in (None, "none"):
        raise error_in(name, "it has no header, so no column can be chosen", "add one")
    games = _within_limits(name, lines.entries_in_lines(table, words))
    if games and joining.may_be_guesses(games, options.rows):
        lines.number_turns(games)
        games = joining.joined(name, games, options.rows, turns, has_lines=True)
    else:
        lines.part_solutions(games, turns)
    found = Found(["label"], games, has_header=False)
    return found if any(game.others[0] for game in games) else found.without([0])


def _in_table(
    sample: Sample, rows: Iterable[Row], turns: int, options: GamesOptions, has_lines: bool
) -> Found:
    file, words, columns = sample.file, sample.words, find_columns(sample, options)
    games = _within_limits(file, entries_in_rows(file, columns, rows, words))
    found = Found(columns.other_names, games)
    if games and len(columns.guesses) == 1 and joining.may_be_guesses(games, options.rows):
        of_turns = mark_turns(found.names, games, words)
        games = joining.joined(file, games, options.rows, turns, has_lines)
        found = found._replace(games=games).without(of_turns)
    if columns.solution is not None or options.solution_column:
        return found
    solution = settle_solution(file, found.names, found.games, words, turns)
    if solution is None:
        return found
    for game in found.games:
        game.solution = "" if words.is_nothing(game.others[solution]) else game.others[solution]
    return found.without([solution])


def _within_limits(file: str, entries: Iterable[Entry]) -> list[Entry]:
    kept = []
    total_guesses = total_text = 0
    for entry in entries:
        # A bad row with no words is kept too, to be reported, so it must count for something.
        count = max(len(entry.guesses), 1)
        total_guesses += count
        if total_guesses > MAX_GUESSES:
            cause = f"over the limit of {MAX_GUESSES:,} guesses, from line {entry.line:,} on"
            raise error_in(file, cause, "split it, and review each part")
        total_text += count * sum(map(len, entry.others))
        if total_text > MAX_OTHER_TEXT:
            cause = (
                "the other columns, which are repeated for every guess, are over the limit of "
                f"{MAX_OTHER_TEXT:,} characters"
            )
            raise error_in(file, cause, "remove the long ones", "split the file")
        kept.append(entry)
    return kept


def _game(entry: Entry, lists: WordLists, objective: Objective) -> tuple[str, list[str]]:
    """A row's solution and guesses, if they make a game that could have been played."""
    if entry.fault:
        raise InputError(entry.fault)
    if not entry.guesses:
        raise InputError("it has no guesses. Fill them in.")
    if len(entry.guesses) > MAX_GAME:
        raise InputError(
            f"it has {len(entry.guesses):,} guesses, over the limit of {MAX_GAME:,} a game. "
            "Give one game a line."
        )
    guesses = [lists.spelling.word(word) for word in entry.guesses]
    has_all_colours = len(entry.patterns) >= len(guesses)
    if not entry.solution and (entry.is_lost or (has_all_colours and not entry.is_all_green)):
        raise InputError("the game was not won, and its solution is not given. Add it.")
    if len(entry.patterns) > len(guesses):
        raise InputError("a row of colours has no guess. Fill it in.")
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
    if entry.is_lost and solution in guesses[: objective.max_guesses]:
        raise InputError(f"it is marked as lost, but ends in its solution, {solution}. Check both.")
    split = lists.spelling.split
    for guess, stated in zip(guesses, entry.patterns, strict=False):
        if (pattern := rules.marks(split(guess), split(solution))) != stated:
            raise InputError(
                f"{guess} against {solution} gives {pattern}, not {stated}. Check both."
            )
    rules.check_legal(guesses, solution, 0, objective.mode, split)
    return solution, guesses


def _is_among(word: str, ordered: Sequence[str]) -> bool:
    index = bisect_left(ordered, word)
    return index < len(ordered) and ordered[index] == word
