"""The library's notes and errors, as a page shows them."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import streamlit as st

import wordle_pipeline as wp
from wordle_pipeline.base.errors import RunCommand
from wordle_pipeline.base.notes import Note, Topic

ALL_WORDS = "Any guess can be the answer"
EVEN = "Every answer counts the same."
BY_WEIGHT = "Each answer counts by its weight."

_SQUARES = str.maketrans("BYG", "⬜🟨🟩")


Box = Callable[[str], object]


class Controls:
    """The `Wording` of a page. A remedy for which it has no control is left out."""

    def name(self, option: str) -> str | None:
        return "the mode" if option == "mode" else None

    def use(self, option: str, value: object) -> str | None:
        phrases = {"all_words": f"turn on “{ALL_WORDS}”", "name": f"choose the dataset {value}"}
        return phrases.get(option)


def squares(pattern: str) -> str:
    return pattern.translate(_SQUARES)


def chance(part: float) -> str:
    """It is never rounded to a certainty."""
    return f"{part:.0%}" if part in (0, 1) else f"{min(max(part, 0.001), 0.999):.1%}"


def chance_with(move: dict[str, Any]) -> str:
    """The chance of a win, from a row with a move's losses, total and average."""
    weight = round(move["total_guesses"] / move["avg_guesses"])
    return chance(1 - move["losses"] / weight)


def plain(text: str) -> str:
    """Keep users' text from being read as Markdown."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)


def say(note: Note, box: Box = st.info) -> None:
    """Show a note, with a paragraph for each line, and each command under its own sentence."""
    commands = [remedy for remedy in note.remedies if isinstance(remedy, RunCommand)]
    others = [remedy for remedy in note.remedies if remedy not in commands]
    prose = replace(note, remedies=others).worded(Controls())
    for run in commands:
        box(_as_markdown(f"{prose}\n{run.lead}:".strip()))
        st.code(str(run.command), None, wrap_lines=True)
        prose = ""
    if prose:
        box(_as_markdown(prose))


def _as_markdown(prose: str) -> str:
    # Isolated, so that a clue's squares run in the direction of its word.
    prose = re.sub(r"(\S+):([BYG]{2,})\b", lambda m: f"\u2068{m[1]} {squares(m[2])}\u2069", prose)
    return "\n\n".join(map(plain, prose.splitlines()))


def about(notes: Iterable[Note], *topics: Topic) -> list[Note]:
    return [note for note in notes if note.topic in topics]


def objective_among(notes: Iterable[Note]) -> str:
    return next((note.text for note in about(notes, Topic.OBJECTIVE)), EVEN)


@contextmanager
def explained(box: Box = st.warning) -> Iterator[None]:
    """Show an expected failure as a message, and carry on below it."""
    try:
        yield
    except wp.WordleError as error:
        say(Note(error.text, error.remedies), box)


def has_table(data: wp.Dataset, name: str) -> bool:
    """If the build lacks the table, show the command that adds it."""
    with explained(st.info):
        data.require(name)
    return name in data.tables
