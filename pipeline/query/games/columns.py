"""A table of games: which row is its header, and what each column holds.

A column is known by its name where that is a usual one, and otherwise by its cells.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

from wordle_pipeline.base.errors import Choose, InputError, Use, excerpt, first_few
from wordle_pipeline.base.notes import counted, notice
from wordle_pipeline.base.text_files import error_in
from wordle_pipeline.query.games.entries import MAX_OTHER_COLUMNS, Entry, GamesOptions, Words
from wordle_pipeline.wordlists.columns import Source, chosen_column, columns_of, named_for, plain
from wordle_pipeline.wordlists.records import Row, is_date, is_figure, is_flag, is_yes

# The names that people give to columns

_ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth"]
_OPENER = re.compile(r"opener|starter|(?:opening|start|starting) (?:word|guess)")
_NUMBERED = re.compile(r"(\D*?) ?(\d\d?)(?:st|nd|rd|th)?(?: guess| word| try)?")
_TURN_STEMS = ("", "guess", "g", "try", "turn", "word", "attempt", "row")
_GUESSES = re.compile(
    r"(?:(?:my|all|the|player|guessed|played) ?)?"
    r"(?:guess(?:es)?|words|attempts|tries|board ?state)"
    r"(?: ?(?:played|used|guessed|made|tried|list|in order))?"
)
_SOLUTION = re.compile(r"solution|answer|target|secret")
# These may as well head a puzzle's number, or a yes or a no.
_PERHAPS_SOLUTION = re.compile(
    r"^(?:word|wordle)$|correct|of the day|wotd|today|hidden|actual|daily|wordle word|puzzle word"
)
_TURN = re.compile(r"(?:guess|try|turn|attempt|row|move|step) ?(?:n|no|nr|num|number|index|order)?")
_GAME = re.compile(r"\b(?:date|day|game|puzzle|wordle|player|user|name)(?:id)?\b")
_RESULT = re.compile(r"result|status|outcome|score|^guesses$|^tries$|^attempts$")
_WON = re.compile(r"^(?:is |has |did )?(?:won|win|solved|success|correct)$")
_LOSS = re.compile(r"x(?:/\d+)?\*?|l|fail(?:ed|ure)?|los[est]|loss|dnf|in.progress|playing")
# Names that are words too.
_ALSO_WORDS = {"guess", "words", "tries", "score", "notes", "round", "board", "today", "index"}


def names_guesses(name: str) -> bool:
    return _GUESSES.fullmatch(plain(name)) is not None


def has_known_names(cells: Sequence[str], words: Words) -> bool:
    """Whether a row is a header, by what it calls the guesses."""
    names = [cell for cell in cells if cell]
    # `guess` and `first` are words too, so a row of nothing but words is most likely a game.
    if all(map(words.is_guess, names)) and not set(map(plain, names)) <= _ALSO_WORDS:
        return False
    if _usual_turn_columns(cells):
        return True
    has_data = any(is_figure(name) or is_date(name) for name in names)
    return len(names) > 1 and not has_data and any(map(names_guesses, names))


def has_other_names(cells: Sequence[str], words: Words) -> bool:
    """Whether a row is a header in any language: it has no figures, and few words."""
    names = [cell for cell in cells if cell]
    if len(names) < 2 or any(is_figure(name) or is_date(name) for name in names):
        return False
    items = [words.in_cell(name)[0] for name in names]
    wordlike = [some for some in items if all(map(words.could_be_word, some))]
    is_comment = names[0].startswith("#")
    return 2 * len(wordlike) < len(names) and not (is_comment or any(len(s) > 1 for s in wordlike))


def _turn_columns(names: Sequence[str]) -> dict[str, list[tuple[int, int]]]:
    """For each stem that names are numbered from, its turns with their columns, in order."""
    by_stem = defaultdict(list)
    for column, name in enumerate(names):
        if numbered := _stem_and_turn(name):
            stem, turn = numbered
            by_stem["" if stem in _TURN_STEMS else stem].append((turn, column))
    ordered = {stem: sorted(turns) for stem, turns in by_stem.items()}
    return {stem: turns for stem, turns in ordered.items() if [t for t, _ in turns[:2]] == [1, 2]}


def _usual_turn_columns(names: Sequence[str]) -> list[tuple[int, int]]:
    turns = _turn_columns(names).get("", [])
    # In `1,2,clint` the numbers are a game's and a turn's.
    is_data = len(turns) == 2 and all(names[column].isdecimal() for _, column in turns)
    return [] if is_data and not any(_SOLUTION.search(plain(name)) for name in names) else turns


def _stem_and_turn(name: str) -> tuple[str, int] | None:
    """
    >>> [_stem_and_turn(name) for name in ("Opener", "Second guess", "g3", "Versuch 4", "Date")]
    [('', 1), ('', 2), ('g', 3), ('versuch', 4), None]
    """
    parts = plain(name).split()
    if _OPENER.fullmatch(" ".join(parts)):
        return "", 1
    if parts and parts[0] in _ORDINALS:
        parts[0] = str(_ORDINALS.index(parts[0]) + 1)
    match = _NUMBERED.fullmatch(" ".join(parts))
    return (match[1], int(match[2])) if match else None


# The columns of the guesses and the solution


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


def find_columns(
    file: str, names: Sequence[str], sample: Sequence[Row], words: Words, options: GamesOptions
) -> Columns:
    def chosen(choice: str, option: str) -> int:
        return chosen_column(choice.strip(), option, names, [Row(0, names)], Source(file))

    if options.guess_column:
        guesses = [chosen(choice, "guess_column") for choice in options.guess_column.split(",")]
    else:
        guesses = _guess_columns(file, names, sample, words)
    if options.solution_column == "none":
        solution = None
    elif options.solution_column:
        solution = chosen(options.solution_column, "solution_column")
    else:
        solution = _named_solution_column(names, sample, words, guesses)

    used = {*guesses, solution}
    others = [column for column, name in enumerate(names) if name and column not in used]
    check_width(file, len(others))
    return Columns(names, guesses, solution, others)


def check_width(file: str, others: int) -> None:
    if others > MAX_OTHER_COLUMNS:
        cause = f"{others:,} other columns are over the limit of {MAX_OTHER_COLUMNS}"
        raise error_in(file, cause, "remove those that you do not need")


def _guess_columns(
    file: str, names: Sequence[str], sample: Sequence[Row], words: Words
) -> list[int]:
    def error(cause: str, columns: Iterable[int]) -> InputError:
        named = first_few([excerpt(names[column]) for column in columns], limit=9)
        return error_in(file, cause.format(named), Choose("the right ones", "guess_column"))

    with_words = [column for column in columns_of(words.are_in, sample) if column < len(names)]
    numbered = [turns for turns in _turn_columns(names).values() if turns[0][1] in with_words]
    if by_turn := _usual_turn_columns(names) or list(chain(*numbered)):
        columns = [column for _, column in by_turn]
        if [turn for turn, _ in by_turn] != list(range(1, len(by_turn) + 1)):
            raise error("the columns {} are not one for each turn", columns)
        return columns

    # A column named `guesses` may hold their number.
    counts = set(columns_of(lambda cell: _is_mark(cell, words), sample))
    columns = [c for c, name in enumerate(names) if names_guesses(name) and c not in counts]
    if not columns:
        columns = [c for c in with_words if c not in counts and not _names_solution(names[c])]
        whole_games = [
            c for c in columns if any(len(words.in_cell(r.cell(c))[0]) > 1 for r in sample)
        ]
        unnamed = [c for c in columns if not _PERHAPS_SOLUTION.search(plain(names[c]))]
        columns = whole_games or unnamed or columns
    if not columns:
        raise error("none of the columns {} holds guesses", range(len(names)))
    if len(columns) > 1:
        raise error("the columns {} could each hold the guesses", columns)
    return columns


def _named_solution_column(
    names: Sequence[str], sample: Sequence[Row], words: Words, guesses: Sequence[int]
) -> int | None:
    def mostly(kind: Callable[[str], bool], column: int) -> bool:
        cells = [row.cell(column) for row in sample if not words.is_nothing(row.cell(column))]
        return 2 * sum(map(kind, cells)) > len(cells)

    def is_other(cell: str) -> bool:
        return _is_mark(cell, words) or not words.could_be_word(cell)

    free = [column for column in range(len(names)) if column not in guesses]
    sure = [c for c in free if _names_solution(names[c])]
    sure = [c for c in sure if not mostly(lambda cell: _is_mark(cell, words), c)]
    likely = [c for c in free if _PERHAPS_SOLUTION.search(plain(names[c]))]
    likely = [c for c in likely if not mostly(is_other, c)]
    for columns in sure, likely:
        exact = [c for c in columns if plain(names[c]) in ("solution", "answer", "word")]
        if len(columns) == 1 or exact:
            return (exact or columns)[0]
    return None


def _names_solution(name: str) -> bool:
    return named_for("solutions", [name]) is not None


def _is_mark(cell: str, words: Words) -> bool:
    """Whether a cell is a number, a date or a flag. `false` is a word, but seldom the answer."""
    return is_flag(cell) or (is_figure(cell) and not words.are_in(cell))


def settle_solution(
    file: str, names: Sequence[str], games: Sequence[Entry], words: Words, turns: int
) -> int | None:
    """Which of the other columns holds the solutions, where no name has said so.

    It is the one that has the last guess of the games that ended before their last turn.
    """
    normalise = words.lists.spelling.normalise
    sure, doubtful = [], []
    for column in range(len(names)):
        filled = [g for g in games if g.guesses and not words.is_nothing(g.others[column])]
        with_words = [game for game in filled if words.is_guess(game.others[column])]
        if 2 * len(with_words) <= len(filled) or all(is_flag(g.others[column]) for g in filled):
            continue
        won = [g for g in with_words if normalise(g.others[column]) == normalise(g.guesses[-1])]
        ended_early = sum(len(game.guesses) < turns for game in with_words)
        if len(won) == len(with_words) or 2 * len(won) > ended_early > 0:
            sure.append(column)
        elif not ended_early:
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


# The rows


def entries_in_rows(
    file: str, columns: Columns, rows: Iterable[Row], words: Words
) -> Iterator[Entry]:
    """The rows that have guesses."""
    names = [plain(name) for name in columns.other_names]
    results = [place for place, name in enumerate(names) if _RESULT.search(name)]
    wins = [place for place, name in enumerate(names) if _WON.match(name)]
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


def mark_turns(names: Sequence[str], entries: Sequence[Entry], words: Words) -> list[int]:
    """Give entries of one guess each their turn, colours and key, from the other columns.

    Returns the columns that were of the turn, and so say nothing of a whole game.
    """
    turns, colours, keys = [], [], []
    for column, name in enumerate(map(plain, names)):
        cells = [entry.others[column] for entry in entries]
        if all(map(words.pattern, cells)):
            colours.append(column)
        elif _counts_turns(name, cells):
            turns.append(column)
        elif is_date(cells[0]) or (_GAME.search(name) and not _RESULT.search(name)):
            keys.append(column)

    key = [""] * len(keys)
    for entry in entries:
        # A date may stand in its game's first row alone, and may have a time after it.
        cells = [re.sub(r"[T ]\d\d?:\d.*", "", entry.others[column]) for column in keys]
        entry.key = key = [cell or above for cell, above in zip(cells, key, strict=True)]
        entry.turn = int(entry.others[turns[0]]) if turns else None
        entry.patterns += [words.pattern(entry.others[column]) for column in colours[:1]]
    return turns + colours


def _counts_turns(name: str, cells: Sequence[str]) -> bool:
    if not all(cell.isdecimal() and len(cell) < 5 for cell in cells):
        return False
    numbers = list(map(int, cells))
    runs = all(turn in (1, before + 1) for before, turn in pairwise([0, *numbers]))
    starts_again = any(turn < before for before, turn in pairwise(numbers))
    return _TURN.fullmatch(name) is not None or (runs and starts_again)
