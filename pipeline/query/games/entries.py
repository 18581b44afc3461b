"""What a row of a file of games says, and how the words in a cell are found."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from wordle_pipeline.base.vocabulary import GameRows
from wordle_pipeline.scoring.colours import as_pattern, squares_of
from wordle_pipeline.wordlists.lists import WordLists
from wordle_pipeline.wordlists.records import is_blank


@dataclass(frozen=True)
class GamesOptions:
    """What the user has said about a file."""

    skip_invalid: bool = False
    # What each row is.
    rows: GameRows | None = None
    guess_column: str | None = None
    solution_column: str | None = None


@dataclass
class Entry:
    """A row, before any of it is checked. It is a whole game, or else one guess of a game."""

    line: int
    guesses: list[str]
    # The colours of each guess, if they are given.
    patterns: list[str] = field(default_factory=list)
    # Empty where the last guess won.
    solution: str = ""
    # The cells of the file's other columns.
    others: Sequence[str] = ()
    # Whether it is said not to have ended in a win.
    is_lost: bool = False
    # What is wrong with its form, if anything is.
    fault: str = ""

    # For a row that is one guess: what its game is known by, such as a date, and its turn.
    key: Sequence[str] = ()
    turn: int | None = None

    @property
    def is_all_green(self) -> bool:
        return bool(self.patterns) and set(self.patterns[-1]) == {"G"}


@dataclass(frozen=True)
class Words:
    """Tells a dataset's words from the other things in a file."""

    lists: WordLists
    # Enough of the file to show which colours it uses.
    sample: str = ""

    def is_guess(self, text: str) -> bool:
        known = self.lists.guess_numbers
        return text in known or self.lists.spelling.normalise(text) in known

    def could_be_word(self, text: str) -> bool:
        """A slip of the finger is still meant as a word, and must be reported as one."""
        spelling = self.lists.spelling
        tiles = spelling.split(spelling.normalise(text))
        return len(tiles) == self.lists.word_length and spelling.is_word(text)

    def is_nothing(self, text: str) -> bool:
        return (is_blank(text) or not text.strip("-=")) and not self.is_guess(text)

    def pattern(self, text: str) -> str:
        """The colours that a text gives, or nothing if it is anything else."""
        pattern = as_pattern(text, self._squares)
        return pattern if len(pattern) == self.lists.word_length and not self.is_guess(text) else ""

    def in_cell(self, cell: str) -> tuple[list[str], list[str]]:
        """The guesses, and any colours among them."""
        guesses, patterns = [], []
        if self.is_nothing(cell):
            return [], []
        for item in self._separator.split(cell):
            if self.is_guess(item):
                guesses.append(item)
            elif pattern := self.pattern(item):
                patterns.append(pattern)
            elif not self.is_nothing(word := self.lists.spelling.unmarked(item)):
                parts = re.split("[-/]", word)
                guesses += parts if all(map(self.is_guess, parts)) else [word]
        return guesses, patterns

    def are_in(self, cell: str) -> bool:
        """Whether most of what a cell holds are guesses."""
        items, _ = self.in_cell(cell)
        return 2 * sum(map(self.is_guess, items)) > len(items)

    @cached_property
    def _squares(self) -> dict[int, int | None]:
        return squares_of(self.sample)

    @cached_property
    def _separator(self) -> re.Pattern[str]:
        arrow = self.lists.spelling.arrow.pattern
        return re.compile(rf'(?i)\[/?spoiler\]|{arrow}|[\s,;:|"\[\]]+')
