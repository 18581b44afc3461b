"""A list's columns: whether it has any, which row names them, and which one holds the words.

The evidence is what the user has said, the names in the file, and what its cells look like. A file
that could be read in two ways is refused, with the option that settles it.
"""

import re
from collections import Counter
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass, field

from wordle_pipeline.base.errors import Choose, InputError, Remedy, Use, excerpt, first_few
from wordle_pipeline.base.notes import notice
from wordle_pipeline.base.text_files import error_in
from wordle_pipeline.base.vocabulary import DecimalMark
from wordle_pipeline.wordlists.lists import Role
from wordle_pipeline.wordlists.records import (
    SAMPLE_ROWS,
    TITLE_ROWS,
    Bare,
    Row,
    has_suffix,
    is_date,
    is_figure,
    is_flag,
    is_number,
)
from wordle_pipeline.wordlists.spelling import Spelling

# Wider rows are runs of words.
MAX_COLUMNS = 100


@dataclass(frozen=True)
class Source:
    """What is known of a list before it is read. Most fields are the options of the same names."""

    name: str
    spelling: Spelling = field(default_factory=Spelling)
    role: Role = "solutions"
    column: str | None = None
    weight_column: str | None = None
    header: bool | None = None
    decimal: DecimalMark | None = None
    length: int | None = None
    skip_invalid: bool = False
    # These options do not describe a file of past answers. This remedy replaces any that names one.
    advice: str = ""
    # The words that such a file is expected to hold.
    known: Container[str] = ()
    # Whether the file has one list for the guesses and another for the solutions.
    is_by_role: bool = False

    def is_word(self, cell: str) -> bool:
        """Outside quotes, `false` is JSON's own value and not a word."""
        return self.spelling.is_word(cell) and not (isinstance(cell, Bare) and cell[0].isalpha())

    def knows(self, cell: str) -> bool:
        return self.is_word(cell) and self.spelling.normalise(cell) in self.known

    def tiles(self, text: str) -> int:
        return len(self.spelling.split(self.spelling.normalise(text)))

    def usual_length(self, words: Iterable[str]) -> int:
        counts = Counter(map(self.tiles, words))
        return max(counts, key=counts.__getitem__, default=0)

    def keeps(self, cell: str) -> bool:
        """Whether a cell is a word, and of the length that was asked for."""
        return self.is_word(cell) and (self.length is None or self.tiles(cell) == self.length)

    def error(self, cause: str, *remedies: Remedy, line: int | None = None) -> InputError:
        if self.advice and not all(isinstance(remedy, str) for remedy in remedies):
            remedies = (self.advice,)
        return error_in(self.name, cause, *remedies, line=line)

    def tell(self, choice: str, *other_choices: Remedy) -> None:
        """Say what was decided about the file, and how the user can decide otherwise."""
        if self.advice:
            other_choices = ()
        notice(f"{self.name}: {choice}.", *other_choices)


# The names that people give to columns and arrays

_ROLE_NAMES: dict[Role, re.Pattern[str]] = {
    "guesses": re.compile(r"guess|allowed|valid|accepted|herring"),
    "solutions": re.compile(r"solution|answer|target|secret"),
}
_WORD_NAMES = re.compile(
    r"(?:(?:allowed|valid|possible|wordle) ?)?(?:word|guess|solution|answer)(?:e?s)?(?: ?list)?"
    r"|terms?|lemma|token|targets?|wort|wörter|mots?|palabras?|palavras?|parola|kelime|слово"
)
_WEIGHT_NAMES = re.compile(
    r"(?:(?:word|raw|relative|total) ?)?"
    r"(?:fr[eé][qc]\w*|counts?|weights?|prob|probability|occurrences?|häufigkeit|anzahl|gewicht)"
    r"(?: .*)?"
)


def plain(name: str) -> str:
    """
    >>> plain(" Word_Count (2022)")
    'word count 2022'
    """
    return " ".join(re.findall(r"[^\W_]+", name.lower()))


def names_words(name: str) -> bool:
    return _WORD_NAMES.fullmatch(plain(name)) is not None


def names_weights(name: str) -> bool:
    return _WEIGHT_NAMES.fullmatch(plain(name)) is not None


def named_for(role: Role, names: Sequence[str]) -> str | None:
    """The one name that clearly stands for this role's list, if there is just one.

    >>> named_for("solutions", ["valid answers", "Answer", "date"])
    'Answer'
    """
    fitting = [name for name in names if _roles_in(name) == [role]]
    return fitting[0] if len(fitting) == 1 else None


def _roles_in(name: str) -> list[Role]:
    return [role for role, pattern in _ROLE_NAMES.items() if pattern.search(name.lower())]


def label(names: Sequence[str], column: int) -> str:
    """A column as a message shows it: by its name if it has one, or else by its number."""
    if column < len(names) and names[column]:
        return excerpt(names[column])
    return str(column + 1)


# Whether there are columns


def columns_of(kind: Callable[[str], bool], rows: Sequence[Row], share: float = 0.5) -> list[int]:
    """The columns in which over this share of the filled cells are of some kind."""
    sample = rows[:SAMPLE_ROWS]
    width = max((len(row.cells) for row in sample), default=0)
    found = []
    for column in range(min(width, MAX_COLUMNS)):
        cells = [row.cell(column) for row in sample if row.cell(column)]
        if sum(map(kind, cells)) > share * len(cells):
            found.append(column)
    return found


def has_columns(sample: Sequence[Row], source: Source) -> bool:
    """Whether the columns mean different things, or are all just words."""
    wide = [row for row in sample if len(row.filled) > 1]
    if not wide or len(wide[0].cells) > MAX_COLUMNS:
        return False

    if source.known and len(sample) > 1 and _may_mark_words(sample, source):
        return True
    if 3 * len(wide) >= len(sample) or source.column == "1":
        if _figure_columns(wide):
            # A single long line is a run of words with a stray number, unless it is a past answer.
            return len(wide) > 1 or len(wide[0].filled) == 2 or bool(source.known)
        if source.column or source.header:
            return True

    cells = [cell for row in sample for cell in row.filled]
    is_one_length = len(set(map(source.tiles, cells))) == 1
    if is_one_length and all(map(source.is_word, cells)):
        is_grid = len(sample) > 1 and len(wide) == len(sample)
        if is_grid and source.header is None and names_words(cells[0]):
            raise _header_in_doubt(sample[0], source)
        return False

    if source.header is False:
        return False
    header = _row_that_names_words(sample, source, has_columns=True)
    if header is None:
        return False
    # In a run of words of many lengths `answer` is just one more, so ask for a second sign.
    names = sample[header].cells
    widths = {len(row.cells) for row in sample[header + 1 :]}
    return any(map(names_weights, names)) or widths == {len(names)}


def _may_mark_words(sample: Sequence[Row], source: Source) -> bool:
    """Whether a column has flags or dates, as a table of all words does for the used ones."""
    # `false` alone could be a past answer itself.
    return any(
        not all(source.knows(row.cell(column)) for row in sample if row.cell(column))
        for column in columns_of(lambda cell: is_flag(cell) or is_date(cell), sample)
    )


def _figure_columns(rows: Sequence[Row]) -> list[int]:
    """The columns in which at least half of the rows have a number, a date or the like."""
    return [
        column
        for column in columns_of(is_figure, rows, share=0)
        if 2 * sum(is_figure(row.cell(column)) for row in rows) >= len(rows)
    ]


# The header


def find_header(rows: Sequence[Row], source: Source, has_columns: bool) -> int | None:
    """The place of the header among the rows, if there is one."""
    if source.header is False or not rows:
        return None
    sample = rows[:SAMPLE_ROWS]
    if not has_columns:
        return _header_above_words(sample, source)

    # A figure here and there, as in a definition, says nothing of where the data start.
    figures = _figure_columns(sample[len(sample) // 2 :])
    top = rows[: TITLE_ROWS + 1]
    data = [
        place
        for place, row in enumerate(top)
        if len(row.filled) > 1 and any(is_figure(row.cell(column)) for column in figures)
    ]
    if data:
        return _header_above_figures(top, data, source)
    named = _row_that_names_words(sample, source, has_columns=True)
    if named is None and source.header:
        return 0
    return named


def _header_above_words(sample: Sequence[Row], source: Source) -> int | None:
    named = _row_that_names_words(sample, source, has_columns=False)
    if source.header:
        return 0 if named is None else named
    first = sample[0].cells[0]
    below = [row.cells[0] for row in sample[1:]]

    # In a game of numbers, `prime` would pass for one more word.
    has_letters_below = any(map(str.isalpha, "".join(below)))
    if named is None and first.isalpha() and below and not has_letters_below:
        raise _header_in_doubt(sample[0], source)

    is_playable = source.is_word(first) and source.tiles(first) == source.usual_length(below)
    # Spreadsheets have headers, and text files seldom do.
    expects_header = source.column or has_suffix(source.name, ".csv", ".tsv")
    if named == 0 and is_playable and not expects_header:
        source.tell(f"read {excerpt(first)} as a word", Use("header", True, "if it is a header"))
        return None
    return named


def _header_above_figures(top: Sequence[Row], data: Sequence[int], source: Source) -> int | None:
    """`data` has the places of the top rows that hold figures, where the later rows do."""
    wide = [place for place, row in enumerate(top) if len(row.filled) > 1]
    for place in wide:
        if place not in data and _count_known_names(top[place], source) > 1:
            return place
    above = [place for place in wide if place < data[0]]
    for place in reversed(above):
        if _count_known_names(top[place], source) > 0:
            return place

    if not above:
        # A data frame's export leaves its index column unnamed.
        has_index = data[0] == 1 and len(top[0].cells) > 1 and not top[0].cells[0]
        if source.header or (has_index and not is_figure(top[0].filled[0])):
            return 0
        return None

    # Above the first figure, the last wide row is a header in any language. But unknown names may
    # as well be a word whose weight is missing, as in `cigar,n/a`.
    header = top[above[-1]]
    if not source.header:
        for name, cell in zip(header.cells, top[data[0]].cells, strict=False):
            if len(name) == len(cell) and source.is_word(name) and source.is_word(cell):
                raise _header_in_doubt(header, source)
    return above[-1]


def _count_known_names(row: Row, source: Source) -> int:
    chosen = {plain(name) for name in (source.column, source.weight_column) if name}
    names = [cell for cell in row.filled if not is_number(cell)]
    return sum(plain(name) in chosen or names_words(name) or names_weights(name) for name in names)


def _row_that_names_words(sample: Sequence[Row], source: Source, has_columns: bool) -> int | None:
    """With no figures to go by, a header must name the words' column and come before any word.

    So neither `rhyme two words that end alike` nor a later `lexis,words` is one.
    """
    chosen = source.column or ""
    is_chosen_by_number = has_columns and chosen.isdecimal()
    column = max(int(chosen) - 1, 0) if is_chosen_by_number else 0
    usual_length = source.usual_length(row.cell(column) for row in sample[1:])
    fewest_cells = 2 if has_columns else 1

    for place, row in enumerate(sample[: TITLE_ROWS + 1]):
        if len(row.filled) < fewest_cells:
            continue
        if is_chosen_by_number:
            names = [row.cell(column)]
        elif has_columns:
            names = row.filled
        else:
            names = [" ".join(row.filled)]
        if any(map(names_words, names)) or (chosen and plain(chosen) in map(plain, names)):
            return place
        if source.is_word(row.cell(column)) and source.tiles(row.cell(column)) == usual_length:
            return None
    return None


def _header_in_doubt(row: Row, source: Source) -> InputError:
    return source.error(
        f"{excerpt(', '.join(row.filled))} may be a header or playable words",
        Use("header", True, "if it is a header"),
        Use("header", False, "if it is not"),
        line=row.line,
    )


# The column of words


def word_column(names: Sequence[str], rows: Sequence[Row], source: Source) -> int:
    """The column that was chosen, or is named for words, or else the only one that holds them."""
    if source.column:
        return chosen_column(source.column, "column", names, rows, source)
    named = [name for name in names if names_words(name)]
    name = named[0] if len(named) == 1 else named_for(source.role, named)
    if name:
        return names.index(name)

    columns = columns_of(source.is_word, rows)
    if source.known:
        # `false` is a word, but a column of flags holds no answers.
        flags = columns_of(is_flag, rows) if len(rows) > 1 else []
        columns = [column for column in columns if column not in flags]
        # In `Mar 01 2024 Day 986 GROIN`, three columns hold words, but only one holds known ones.
        counts = {column: _count_known_words(column, rows, source) for column in columns}
        columns = [column for column in columns if counts[column] == max(counts.values())]
    if len(columns) == 1:
        return columns[0]
    labels = first_few([label(names, column) for column in columns])
    raise source.error(
        f"columns {labels} could each hold the words" if columns else "no column holds words",
        Choose("one, by name or number,", "column"),
        Use("column", "all", "for the words of them all"),
    )


def chosen_column(
    choice: str, option: str, names: Sequence[str], rows: Sequence[Row], source: Source
) -> int:
    """The column that an option gives by name or by number."""
    plain_names = [plain(name) for name in names]
    if plain_names.count(plain(choice)) == 1:
        return plain_names.index(plain(choice))
    width = max(len(row.cells) for row in rows)
    numbers = [str(number) for number in range(1, width + 1)]
    if choice in numbers:
        return numbers.index(choice)
    choices = first_few([excerpt(name) for name in names if name] or numbers, limit=20)
    raise source.error(f"{choice!r} names no single column", Choose(f"from {choices}", option))


def _count_known_words(column: int, rows: Sequence[Row], source: Source) -> int:
    words = {source.spelling.normalise(row.cell(column)) for row in rows}
    return sum(word in source.known for word in words)
