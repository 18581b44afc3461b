"""What the parsers take and give."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple, TypeVar

from wordle_pipeline.errors import InputError
from wordle_pipeline.progress import notice
from wordle_pipeline.vocabulary import DecimalMark
from wordle_pipeline.wordlists.names import Role, named_for

MAX_WORDS = 1_000_000

T = TypeVar("T")


class Entry(NamedTuple):
    """A word as the file spells it. `fault` is set where the parser already knows it is bad."""

    text: str
    line: int | None = None
    weight: float | None = None
    fault: str | None = None


@dataclass
class Source:
    """A file to parse, with the user's answers to whatever it leaves in doubt."""

    name: str
    role: Role = "solutions"
    column: str | None = None
    weight_column: str | None = None
    header: bool | None = None
    decimal: DecimalMark | None = None
    # Set once the file turns out to hold different lists for different roles.
    role_matters: bool = False

    def pick_for_role(self, names: Sequence[str]) -> str | None:
        self.role_matters = self.role_matters or len(names) > 1
        return named_for(self.role, names)

    def error(self, message: str, line: int | None = None) -> InputError:
        return InputError(f"{self.place(line)}: {message}")

    def notice(self, message: str) -> None:
        notice(f"{self.name}: {message}")

    def place(self, line: int | None) -> str:
        return self.name if line is None else f"{self.name}, line {line}"

    def has_suffix(self, *suffixes: str) -> bool:
        return self.name.lower().removesuffix(".gz").endswith(suffixes)

    def limited(self, items: Iterable[T], allowance: int = 0) -> list[T]:
        """Collect `items`, but stop as soon as they are too many to be a word list."""
        collected = list(islice(items, MAX_WORDS + allowance + 1))
        if len(collected) > MAX_WORDS + allowance:
            raise self.too_many()
        return collected

    def too_many(self) -> InputError:
        return self.error(f"over the limit of a million ({MAX_WORDS:,}) words. Shorten the list.")


def excerpt(text: str) -> str:
    """Quote users' text for a message: short, and with invisible characters spelled out."""
    return repr(text if len(text) <= 40 else text[:40] + "…")
