"""A list to read: what the user has said about it, and the layout that it turns out to have."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple, TypeVar

from wordle_pipeline.base.errors import InputError
from wordle_pipeline.base.vocabulary import DecimalMark
from wordle_pipeline.wordlists.names import Role
from wordle_pipeline.wordlists.spelling import Spelling

MAX_WORDS = 1_000_000

T = TypeVar("T")


class Bare(str):
    """A value that JSON or a script has outside quotes, such as 1.5 or false."""


class Row(NamedTuple):
    line: int
    cells: Sequence[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


class Layout(NamedTuple):
    """A file's rows of data, and what their cells are."""

    rows: Sequence[Row]
    # Columns count from 0. Without one for the words, every cell is a word.
    words: int | None = None
    weights: int | None = None
    point: str = "."
    # Each choice that was made, to tell the user, and any flag that changes it.
    notes: Sequence[str] = ()
    # Whether the file has one list for the guesses and another for the solutions.
    is_by_role: bool = False


@dataclass(frozen=True)
class Source:
    """Most fields are the flags of the same names."""

    name: str
    spelling: Spelling = field(default_factory=Spelling)
    role: Role = "solutions"
    column: str | None = None
    weight_column: str | None = None
    header: bool | None = None
    decimal: DecimalMark | None = None
    length: int | None = None
    encoding: str | None = None
    skip_invalid: bool = False
    # For a file of past answers, which no flag describes: the words that it is expected to hold.
    known: Container[str] | None = None
    # For a file that no flag describes: the remedy to give in place of any flag.
    advice: str = ""

    @property
    def is_weighed(self) -> bool:
        return self.role == "solutions" and self.weight_column != "none"

    def is_word(self, cell: str) -> bool:
        return self.spelling.is_word(cell) and not (isinstance(cell, Bare) and cell[0].isalpha())

    def tiles(self, text: str) -> int:
        return len(self.spelling.split(self.spelling.normalise(text)))

    def keeps(self, cell: str) -> bool:
        return self.is_word(cell) and (self.length is None or self.tiles(cell) == self.length)

    def has_suffix(self, *suffixes: str) -> bool:
        return self.name.lower().removesuffix(".gz").endswith(suffixes)

    def place(self, line: int | None) -> str:
        return self.name if line is None else f"{self.name}, line {line}"

    def error(self, cause: str, remedy: str, line: int | None = None) -> InputError:
        remedy = self.advice if self.advice and "--" in remedy else remedy
        return InputError(f"{self.place(line)}: {cause}. {remedy}")

    def note(self, choice: str, flag: str = "") -> str:
        return f"{self.name}: {choice}{f'; {flag}' if flag and not self.advice else ''}."

    def limited(self, items: Iterable[T], allowance: int = 0) -> list[T]:
        """Collect `items`, but stop as soon as they are too many to be a word list."""
        collected = list(islice(items, MAX_WORDS + allowance + 1))
        if len(collected) > MAX_WORDS + allowance:
            raise self.too_many()
        return collected

    def too_many(self) -> InputError:
        return self.error(f"over the limit of a million ({MAX_WORDS:,}) words", "Shorten the list.")
