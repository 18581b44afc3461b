"""The game in the address, row by row."""

from dataclasses import dataclass
from itertools import takewhile

import wordle_pipeline as wp
from wordle_pipeline.app.dashboard import address
from wordle_pipeline.app.dashboard.view import View, ask

TURNS = 6


@dataclass(frozen=True)
class Row:
    # As it was typed. A row that is wrong stays in the game, so that it can be put right.
    text: str
    marks: str
    letters: list[str]
    error: str = ""

    @property
    def word(self) -> str:
        return "".join(self.letters)

    @property
    def clue(self) -> str:
        return f"{self.word}:{self.marks}"

    @property
    def is_win(self) -> bool:
        return not self.error and set(self.marks) == {"G"}


def read_rows(view: View) -> list[Row]:
    clues = address.values().get("clues", "").replace(",", " ").split()
    return [_row(view, *clue.partition(":")[::2]) for clue in clues]


def played(rows: list[Row]) -> list[Row]:
    """The rows that count: those before any that is wrong, up to a win or the last turn."""
    sound = list(takewhile(lambda row: not row.error, rows[:TURNS]))
    return sound[: next((turn for turn, row in enumerate(sound, 1) if row.is_win), TURNS)]


def letters_of(view: View, text: str) -> list[str]:
    """A guess's tiles, or none if it is not a guess."""
    query = "select unnest(letters) from words where is_guess and word = ?"
    return list(ask(view.data.sql, query, [view.data.spell(text)])[0].to_pylist())


def _row(view: View, text: str, marks: str) -> Row:
    length, letters = view.inputs["word_length"], letters_of(view, text)
    grey = "B" * length
    try:
        marks, error = wp.pattern(marks, length), ""
    except wp.InputError:
        marks, error = (
            grey,
            "These colours could not be read. Press Enter, and set them again.",
        )
    if not letters:
        error = f"“{text}” is not among the {length}-letter guesses of {view.name}."
    return Row(text, marks, letters, error)
