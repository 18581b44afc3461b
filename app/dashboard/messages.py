"""The library's messages, as a page shows them."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import Any

import streamlit as st

import wordle_pipeline as wp

ALL_WORDS = "Any guess can be the answer"
EVEN = "Every answer counts the same."
BY_WEIGHT = "Each answer counts by its weight."

# The library advises flags, where a page has controls.
_ON_A_PAGE = {
    "add --all-words": f"turn on “{ALL_WORDS}”",
    "Check --mode": "Check the mode",
    " Raise --max-guesses.": "",
    "with no sure win (see --allow-losses), ": "",
    "ask with --name": "choose the dataset",
}
_SQUARES = str.maketrans("BYG", "⬜🟨🟩")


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


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('s') else 's'}"


def say(message: str, box: Callable[[str], object] = st.info) -> None:
    """Show a message, a paragraph for each line, and each command under its own sentence."""
    for is_command, lines in groupby(message.splitlines(), lambda line: line.startswith("wordle ")):
        if is_command:
            st.code("\n".join(lines), None, wrap_lines=True)
        else:
            box("\n\n".join(map(_on_a_page, lines)))


def _on_a_page(prose: str) -> str:
    for flag, control in _ON_A_PAGE.items():
        prose = prose.replace(flag, control)
    # Isolated, so that a clue's squares run in the direction of its word.
    prose = re.sub(r"(\S+):([BYG]{2,})\b", lambda m: f"\u2068{m[1]} {squares(m[2])}\u2069", prose)
    return plain(prose)


def objective_among(notices: list[str]) -> str:
    return next((line for line in notices if line.startswith("Objective")), EVEN)


@contextmanager
def explained(box: Callable[[str], object] = st.warning) -> Iterator[None]:
    """Show an expected failure as a message, and carry on below it."""
    try:
        yield
    except wp.WordleError as error:
        say(str(error), box)


def has_table(data: wp.Dataset, name: str) -> bool:
    """If the build lacks the table, show the command that adds it."""
    with explained(st.info):
        data.require(name)
    return name in data.tables
