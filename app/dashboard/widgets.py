"""What the pages share: messages, tables and tiles."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal

import pyarrow as pa
import streamlit as st

import wordle_pipeline as wp

GREEN = "#3a7d44"

LABELS = {
    "expected_information": "Bits",
    "weighted_information": "Weighted bits",
    "expected_remaining": "Left on average",
    "bucket_count": "Buckets",
    "max_bucket": "Largest bucket",
    "solution_count": "Solutions",
    "is_solution": "Can be the solution",
    "is_candidate": "Candidate",
    "is_current": "Live",
    "avg_guesses": "Average guesses",
    "max_guesses": "Longest game",
    "old_information": "Old bits",
    "new_information": "New bits",
}


def label(column: str) -> str:
    return LABELS.get(column, column.replace("_", " ").capitalize())


def plain(text: str) -> str:
    """Keep users' text from being read as Markdown."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)


def table(rows: pa.Table, columns: Sequence[str] = (), **options: Any) -> None:
    shown = rows.select(columns) if columns else rows
    config = {
        field.name: st.column_config.NumberColumn(label(field.name), format="%.4f")
        if pa.types.is_floating(field.type)
        else label(field.name)
        for field in shown.schema
    }
    st.dataframe(shown, hide_index=True, column_config=config, placeholder="", **options)


def information_columns(data: wp.Dataset) -> list[str]:
    weighted = ["weighted_information"] if data.manifest["inputs"]["weighted"] else []
    return ["expected_information", *weighted, "expected_remaining", "bucket_count", "max_bucket"]


# Streamlit runs the page again on every click, and this is its one slow question.
@st.cache_data(
    hash_funcs={wp.Dataset: lambda data: str(data.path) + data.build_id},
    max_entries=200,
    show_spinner=False,
)
def next_guesses(
    data: wp.Dataset, clues: str, mode: Literal["normal", "hard", "strict"], limit: int
) -> pa.Table:
    return data.next_guesses(clues, mode, limit=limit)


@contextmanager
def explained() -> Iterator[None]:
    """Show an expected failure as a plain message, and carry on below it."""
    try:
        yield
    except wp.WordleError as error:
        st.warning(plain(str(error)))


def has_table(data: wp.Dataset, name: str) -> bool:
    """If the build lacks the table, show the command that adds it."""
    try:
        data.require(name)
    except wp.InputError as error:
        message, command = str(error).split("\n", 1)
        st.info(plain(message))
        st.code(command, "bash", wrap_lines=True)
        return False
    return True
