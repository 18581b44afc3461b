"""A list to read: what the user has said about it, and the records that it turns out to hold."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from wordle_pipeline.base.errors import InputError
from wordle_pipeline.base.progress import notice
from wordle_pipeline.base.vocabulary import DecimalMark
from wordle_pipeline.wordlists.names import Role
from wordle_pipeline.wordlists.spelling import Spelling

# A header may have this many rows above it, and this many rows show what a column holds.
TITLE_ROWS, SAMPLE_ROWS = 10, 200
# Wider rows are runs of words.
MAX_COLUMNS = 100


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


class Records(NamedTuple):
    """Without columns, every cell is a word. JSON's records come with their `names`."""

    rows: Sequence[Row]
    has_columns: bool
    source: "Source"
    names: Sequence[str] = ()
    # The format's usual decimal mark.
    point: str = "."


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
    skip_invalid: bool = False
    # For a file that no flag describes: the remedy to give instead, and any words expected in it.
    advice: str = ""
    known: Container[str] = ()
    # Whether the file has one list for the guesses and another for the solutions.
    is_by_role: bool = False

    def is_word(self, cell: str) -> bool:
        return self.spelling.is_word(cell) and not (isinstance(cell, Bare) and cell[0].isalpha())

    def tiles(self, text: str) -> int:
        return len(self.spelling.split(self.spelling.normalise(text)))

    def usual_length(self, words: Iterable[str]) -> int:
        return max(counts := Counter(map(self.tiles, words)), key=counts.__getitem__, default=0)

    def keeps(self, cell: str) -> bool:
        return self.is_word(cell) and (self.length is None or self.tiles(cell) == self.length)

    def has_suffix(self, *suffixes: str) -> bool:
        return self.name.lower().removesuffix(".gz").endswith(suffixes)

    def place(self, line: int | None) -> str:
        return self.name if line is None else f"{self.name}, line {line}"

    def error(self, cause: str, remedy: str, line: int | None = None) -> InputError:
        remedy = self.advice if self.advice and "--" in remedy else remedy
        return InputError(f"{self.place(line)}: {cause}. {remedy}")

    def tell(self, choice: str, flag: str = "") -> None:
        notice(f"{self.name}: {choice}{f'; {flag}' if flag and not self.advice else ''}.")
