"""What one view of a page is about: a dataset's live build, a mode, and the shared switches."""

import unicodedata
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, ParamSpec, TypeVar

import streamlit as st

import wordle_pipeline as wp
from wordle_pipeline.app.dashboard import address
from wordle_pipeline.app.dashboard.messages import EVEN, Box, about, plain, say
from wordle_pipeline.app.dashboard.messages import squares as as_squares
from wordle_pipeline.base.errors import Command, RunCommand
from wordle_pipeline.base.notes import Answer, Note, Topic, heard

P = ParamSpec("P")
T = TypeVar("T")

Mode = Literal["normal", "hard", "strict"]
MODES: dict[Mode, str] = {
    "normal": "any word in the list may be played",
    "hard": "greens must stay in place and yellows must be used, as in the game's hard mode",
    "strict": "each guess must fit every clue so far",
}


@dataclass
class View:
    name: str
    artifacts: str
    mode: Mode
    cleanup: ExitStack

    @cached_property
    def data(self) -> wp.Dataset:
        """Opened afresh for each view: the view stays on one build, and the next sees a newer."""
        return self.cleanup.enter_context(wp.open_dataset(self.name, self.artifacts))

    @cached_property
    def inputs(self) -> dict[str, Any]:
        return dict(self.data.manifest["inputs"])

    @cached_property
    def objective(self) -> dict[str, Any]:
        """That of the stored tables, which is the plain one unless the manifest says otherwise."""
        return dict(self.inputs.get("objective", {"weighted": False, "allow_losses": False}))

    def parameters(self, step: str) -> dict[str, Any]:
        return dict(self.data.manifest.get("parameters", {}).get(step, {}))

    def stated(self, step: str) -> str:
        """The objective of a step's tables, in a sentence."""
        return str(self.parameters(step).get("objective", EVEN))

    @cached_property
    def direction(self) -> Literal["ltr", "rtl"]:
        [word] = ask(self.data.sql, "select median(word) from words")[0].to_pylist()
        return "rtl" if {"R", "AL"} & set(map(unicodedata.bidirectional, word)) else "ltr"

    @property
    def measures(self) -> list[str]:
        plain = ["expected_information", "expected_remaining", "bucket_count", "max_bucket"]
        return ["weighted_information", *plain] if self.inputs["weighted"] else plain

    def squares(self, pattern: str) -> str:
        """A pattern as the game shows it, with letters for anyone who cannot see the colours."""
        shown = pattern[::-1] if self.direction == "rtl" else pattern
        return f"{as_squares(shown)} {shown}"

    def command(self, *words: str, **options: object) -> Command:
        return Command(Path(self.artifacts, self.name), words, options)

    @contextmanager
    def explained(self, box: Box = st.warning) -> Iterator[None]:
        """Show an expected failure as a message, and carry on below it."""
        try:
            yield
        except wp.WordleError as error:
            say(Note(error.text, error.remedies), box)

    def has_table(self, name: str) -> bool:
        """If the build lacks the table, show the command that adds it."""
        with self.explained(st.info):
            self.data.require(name)
        return name in self.data.tables

    def candidates(self, clues: str) -> list[str]:
        """The solutions that fit, or if none does, the other words that do."""
        fitting = self.data.candidates
        return ask(fitting, clues) or ask(fitting, clues, all_words=True)

    def why_no_fit(self, clues: str) -> Note:
        return about(answer(self.data.probabilities, clues).notes, Topic.CANDIDATES)[0]

    def weighted_switch(self) -> bool:
        """Offered where the answers have weights."""
        label = "Count answers by their weights"
        return bool(self.inputs["weighted"]) and address.switch(label, "weighted", default=True)

    def common_switch(self) -> bool:
        return address.switch("Common words only", "common")

    def common_words(self) -> set[str]:
        return set(ask(self.data.top, common=True)["guess"].to_pylist())

    def knows_common(self) -> bool:
        """Whether the build can tell which words are common. Show how to choose the language."""
        has_them = "word_frequencies" in self.data.tables
        title = (
            f"These are the words that are common in the language “{self.inputs['language']}”"
            if has_them
            else "This build does not know which words are common"
        )
        with st.expander(plain(title), expanded=not has_them):
            code = address.text("The words' language", "language", placeholder="en, de, pt-BR, …")
            if code:
                command = self.command("add", "frequencies", language=code)
                say(Note("", [RunCommand("Run this, and then reload", command)]), st.caption)
            else:
                st.caption("Type its code to get the command that adds its word frequencies.")
        return has_them


def ask(method: Callable[P, T], *arguments: P.args, **keywords: P.kwargs) -> T:
    return answer(method, *arguments, **keywords).rows


def answer(method: Callable[P, T], *arguments: P.args, **keywords: P.kwargs) -> Answer[T]:
    """Call a method of a dataset, once for each build. Streamlit reruns the page on every click."""
    build = str(method.__self__.path)  # type: ignore[attr-defined]
    found: Answer[T] = _answer(build, method.__name__, arguments, keywords, method)
    return found


@st.cache_data(max_entries=300, show_spinner=False)
def _answer(build: str, name: str, arguments: Any, keywords: Any, _method: Any) -> Answer[Any]:
    with heard() as notes:
        return Answer(_method(*arguments, **keywords), notes)
