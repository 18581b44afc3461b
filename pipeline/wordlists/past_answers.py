"""The answers that a game has used already: reading a file of them, and what they change.

The file is read as any word list is. But it may be a table of all words, in which one column marks
the used ones.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from itertools import compress, zip_longest

from wordle_pipeline.base.errors import Check, Choose, InputError, Use, excerpt, first_few
from wordle_pipeline.base.notes import counted, notice
from wordle_pipeline.base.text_files import TextFile, error_in, file_name, read_file
from wordle_pipeline.base.urls import Location
from wordle_pipeline.wordlists.columns import (
    MAX_COLUMNS,
    Source,
    chosen_column,
    label,
    names_words,
    plain,
    word_column,
)
from wordle_pipeline.wordlists.forms import Records, entries_in, records_of
from wordle_pipeline.wordlists.lists import WordLists, pair_up
from wordle_pipeline.wordlists.records import is_blank, is_date, is_figure, is_flag, is_yes

_ADVICE = "save just the words, one a line, as UTF-8"


@dataclass(frozen=True)
class PastAnswers:
    """A file of them. The other fields are the options of the same names."""

    location: Location
    repeat_weight: float | None = None
    used_column: str | None = None
    encoding: str | None = None

    def read(self, lists: WordLists) -> set[str]:
        """The solutions that the file names, and with a repeat weight, any other guesses too.

        Such a file outlives the word lists, so another word in it gets only a notice. It is an
        error if the file has words and the lists know none of them.
        """
        known = {*lists.guesses, *lists.solutions}
        name = file_name(self.location)
        source = Source(name, lists.spelling, weight_column="none", advice=_ADVICE, known=known)

        def has_known_words(sheet: TextFile) -> bool:
            cells = re.split("[,\n]", sheet.text)
            return any(source.knows(cell) and not names_words(cell) for cell in cells)

        file = read_file(self.location, self.encoding, [_ADVICE], has_known_words)
        entries = entries_in(_used_rows(records_of(file, source), self.used_column))
        words = {lists.spelling.normalise(entry.text) for entry in entries}

        is_one_line = len({entry.line for entry in entries}) == 1
        is_just_a_header = is_one_line and any(map(names_words, words))
        if words and words.isdisjoint(known) and not is_just_a_header:
            cause = f"holds no word of this dataset, but only {first_few(sorted(words))}"
            raise source.error(cause, "check that it is the right file", _ADVICE)

        outside = words.difference(lists.solutions)
        learnt = set() if self.repeat_weight is None else outside & known
        if learnt:
            count, named = counted(len(learnt), "past answer"), first_few(sorted(learnt))
            source.tell(f"added {count} to the solutions: {named}")
        if ignored := outside - learnt:
            source.tell(f"not among the solutions, so ignored: {first_few(sorted(ignored))}")
        return words - ignored

    def applied_to(self, lists: WordLists) -> WordLists:
        """Take them out of the solutions, or with a repeat weight, make them less likely."""
        past = self.read(lists)
        name, count = file_name(self.location), counted(len(past), "solution")
        if self.repeat_weight is not None:
            notice(f"{name}: kept {count}, at {self.repeat_weight:g} of their weight.")
            solutions = _weight_by_solution(lists.with_repeats(past, self.repeat_weight))
        elif len(past) == len(lists.solutions):
            raise InputError(f"{name} excludes every solution.", Check("exclude"))
        else:
            notice(f"{name}: excluded {count}.")
            solutions = _weight_by_solution(lists)
            for word in past:
                del solutions[word]
        # Pairing them again checks that some weight is left.
        paired = pair_up(lists.guesses, solutions, lists.spelling)
        return replace(paired, unfolded=lists.unfolded, past_answers=len(past))


def _weight_by_solution(lists: WordLists) -> dict[str, float | None]:
    return dict(zip_longest(lists.solutions, lists.weights or ()))


# Which rows are of used words

_UNUSED_NAMES = re.compile(r"un(used|played|seen)|(not|never).*(used|played)|remaining|available")
_USED_NAMES = re.compile(r"used|past|previous")
# In a diary of answers, these would tell of the player and not of the word.
_PERHAPS_USED_NAMES = re.compile(r"played|seen|appeared|done|taken|status|was.*answer")
# Fewer empty cells than this share may be slips in a list of past answers.
_FEWEST_UNUSED = 0.1
_TAKE_ALL = Use("used_column", "none", "if every word is a past answer")


@dataclass(frozen=True)
class _Column:
    """One of a table's columns, other than that of its words."""

    label: str
    name: str
    cells: Sequence[str]

    @cached_property
    def strange(self) -> list[str]:
        """The cells that are neither flags nor figures."""
        return [cell for cell in self.cells if not _could_mark(cell)]

    @property
    def may_mark_strangely(self) -> bool:
        """Whether it looks like flags or dates, but in words that are not known."""
        if any(map(is_date, self.cells)):
            return len(self.strange) >= _FEWEST_UNUSED * len(self.cells)
        values = set(self.cells)
        is_named = bool(_PERHAPS_USED_NAMES.search(self.name))
        return len(values) == 2 and (is_named or ("" not in values and len(self.cells) > 2))

    @cached_property
    def has_flags(self) -> bool:
        return all(is_flag(cell) or is_blank(cell) for cell in self.cells)

    @cached_property
    def used(self) -> list[bool]:
        """For each row, whether this column would say that its word has been an answer."""
        if self.has_flags:
            marks = list(map(is_yes, self.cells))
        elif any(map(_is_no, self.cells)):
            # Beside empty cells a 0 is a puzzle's number, and not a count.
            marks = [not _is_no(cell) for cell in self.cells]
        else:
            marks = [cell not in ("0", "0.0") for cell in self.cells]
        if _UNUSED_NAMES.search(self.name):
            return [not mark for mark in marks]
        return marks

    @property
    def is_named_for_use(self) -> bool:
        return bool(_USED_NAMES.search(self.name) or _UNUSED_NAMES.search(self.name))

    @property
    def dates_each_row(self) -> bool:
        return all(map(is_date, self.cells)) and 2 * len(set(self.cells)) > len(self.cells)

    @property
    def leaves_some_out(self) -> bool:
        if not self.has_flags:
            return any(map(_is_no, self.cells))
        is_numbering = sorted(self.cells) in (["0"], ["0", "1"])
        return not (all(self.used) or is_numbering)

    @property
    def is_clear(self) -> bool:
        """Whether it must be of use that it speaks, though its name does not say so."""
        if any(map(is_date, self.cells)):
            return self.used.count(False) >= _FEWEST_UNUSED * len(self.cells)
        return self.has_flags and (not self.name or bool(_PERHAPS_USED_NAMES.search(self.name)))


def _is_no(cell: str) -> bool:
    return is_blank(cell) or (is_flag(cell) and not is_yes(cell) and cell != "0")


def _used_rows(records: Records, choice: str | None) -> Records:
    if not (records.has_columns and records.rows) or choice == "none":
        return records
    column = _marking_column(records, choice)
    if column is None:
        return records
    used = [
        mark and not _is_to_come(cell) for mark, cell in zip(column.used, column.cells, strict=True)
    ]
    if not all(used):
        count = f"{sum(used):,} of {counted(len(used), 'row')}"
        notice(
            f"{records.source.name}: took the {count} that column {column.label} marks as used.",
            Use("used_column", "none", "to take them all"),
        )
    return records._replace(rows=list(compress(records.rows, used)))


def _marking_column(records: Records, choice: str | None) -> _Column | None:
    names, rows, source = records.names, records.rows, records.source

    def column_at(number: int) -> _Column:
        name = plain(names[number]) if number < len(names) else ""
        return _Column(label(names, number), name, [row.cell(number) for row in rows])

    def readable(column: _Column) -> _Column:
        if not column.strange:
            return column
        raise error_in(
            source.name,
            f"column {column.label} may say which of its words have been used, but "
            f"{excerpt(column.strange[0])} is not a yes, a no or a date",
            "write those so",
            _TAKE_ALL,
        )

    if choice:
        number = chosen_column(choice, "used_column", names, rows, replace(source, advice=""))
        return readable(column_at(number))
    words = word_column(names, rows, source)
    width = min(max(len(names), *(len(row.cells) for row in rows)), MAX_COLUMNS)
    others = [column_at(number) for number in range(width) if number != words]

    named = [column for column in others if column.is_named_for_use]
    marking = [column for column in named if not column.strange] or list(map(readable, named))
    if not marking:
        filled = [column for column in others if not column.strange and any(column.used)]
        marking = [column for column in filled if column.leaves_some_out]
        if dated := [column for column in others if column.dates_each_row]:
            # The full column may date each word's use, or else only its entry in the table.
            if rivals := [column for column in marking if any(map(is_date, column.cells))]:
                raise _in_doubt([*dated, *rivals], source)
            return dated[0]
    if not marking:
        marking = [readable(c) for c in others if c.strange and c.may_mark_strangely]
    if not marking:
        return None
    clear = [column for column in marking if column.is_named_for_use or column.is_clear]
    if clear and all(column.used == clear[0].used for column in clear):
        return clear[0]
    raise _in_doubt(clear or marking, source)


def _in_doubt(columns: Sequence[_Column], source: Source) -> InputError:
    labels = first_few([column.label for column in columns], " or ")
    cause = f"column {labels} may say which of its words have been used"
    return error_in(source.name, cause, Choose("the column that does", "used_column"), _TAKE_ALL)


def _could_mark(cell: str) -> bool:
    return is_blank(cell) or is_flag(cell) or is_figure(cell) or is_date(cell)


def _is_to_come(cell: str) -> bool:
    """Some lists give the day on which a word will be the answer."""
    with suppress(ValueError):
        return is_date(cell) and date.fromisoformat(cell[:10]) > date.today()
    return False
