"""The library's notes and errors, as a page shows them."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import regex
import streamlit as st

from wordle_pipeline.base.errors import RunCommand
from wordle_pipeline.base.notes import Note, Topic

EVEN = "Every answer counts the same."
BY_WEIGHT = "Each answer counts by its weight."

_SQUARES = str.maketrans("BYG", "⬜🟨🟩")
_RIGHT_TO_LEFT = r"[\p{bc=R}\p{bc=AL}]"
_CLUE_OR_WORD = regex.compile(
    r"(?<!\S)(?P<word>[^\s:]+):(?P<pattern>[BYG]{2,})\b"
    rf"|{_RIGHT_TO_LEFT}(?:[\p{{M}}\p{{Cf}}'-]*{_RIGHT_TO_LEFT})*\p{{M}}*"
)

Box = Callable[[str], object]


class Controls:
    """The `Wording` of a page. A remedy for which it has no control is left out."""

    def name(self, option: str) -> str | None:
        return "the mode" if option == "mode" else None

    def use(self, option: str, value: object) -> str | None:
        return f"choose the dataset {value}" if option == "name" else None


def squares(pattern: str) -> str:
    return pattern.translate(_SQUARES)


def chance(part: float) -> str:
    """It is never rounded to a certainty."""
    return f"{part:.0%}" if part in (0, 1) else f"{min(max(part, 0.001), 0.999):.1%}"


def chance_with(move: dict[str, Any]) -> str:
    """The chance of a win, from a row with a move's losses, total and average."""
    weight = round(move["total_guesses"] / move["avg_guesses"])
    return chance(1 - move["losses"] / weight)


def in_order(text: str) -> str:
    """Give each clue its squares, and isolate it and each word that runs from right to left.

    A browser would otherwise take such a word's neighbours, and any figures, along with it.
    """

    def isolated(found: regex.Match[str]) -> str:
        shown = f"{found['word']} {squares(found['pattern'])}" if found["word"] else found[0]
        return f"\N{FIRST STRONG ISOLATE}{shown}\N{POP DIRECTIONAL ISOLATE}"

    return _CLUE_OR_WORD.sub(isolated, text)


def plain(text: str) -> str:
    """Keep users' text from being read as Markdown, or from reordering its sentence."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", in_order(text))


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
    return "\n\n".join(map(plain, prose.splitlines()))


def about(notes: Iterable[Note], *topics: Topic) -> list[Note]:
    return [note for note in notes if note.topic in topics]


def objective_among(notes: Iterable[Note]) -> str:
    return next((note.text for note in about(notes, Topic.OBJECTIVE)), EVEN)
