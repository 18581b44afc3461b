"""The library's messages, as a page shows them."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st

import wordle_pipeline as wp

ALL_WORDS = "Any guess can be the answer"

# The library advises flags, where a page has controls.
_ON_A_PAGE = {
    "add --all-words": f"turn on “{ALL_WORDS}”",
    "Check --mode": "Check the mode",
    " Raise --max-guesses.": "",
    " Raise --max-guesses, or add --allow-losses for the best chance of a win.": "",
    " --allow-losses prices it.": "",
    "ask with --name": "choose the dataset",
}


def plain(text: str) -> str:
    """Keep users' text from being read as Markdown."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('s') else 's'}"


def say(message: str, box: Callable[[str], object] = st.info) -> None:
    """Show a message, with the commands in it set apart for copying."""
    lines = message.splitlines()
    commands = [line for line in lines if line.startswith("wordle ")]
    prose = " ".join(line for line in lines if line not in commands)
    for flag, control in _ON_A_PAGE.items():
        prose = prose.replace(flag, control)
    box(plain(prose))
    for command in commands:
        st.code(command, None, wrap_lines=True)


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
