"""Tables: their columns' names in plain words, and saving them."""

import csv
import io
from collections.abc import Sequence
from typing import Any

import pyarrow as pa
import streamlit as st

LABELS = {
    "expected_information": "Bits",
    "weighted_information": "Weighted bits",
    "expected_remaining": "Left on average",
    "bucket_count": "Buckets",
    "max_bucket": "Largest bucket",
    "solution_count": "Solutions",
    "is_solution": "Can be the answer",
    "is_candidate": "Candidate",
    "is_current": "Live",
    "avg_guesses": "Average guesses",
    "avg_bound": "At least",
    "max_guesses": "Longest game",
    "old_information": "Old bits",
    "new_information": "New bits",
    "best_information": "Most bits",
    "best_guess": "Most informative",
    "gained_information": "Bits gained",
    "id": "Build",
}
ROW_HEIGHT = 35


def label(column: str) -> str:
    return LABELS.get(column, column.replace("_", " ").capitalize())


def table(rows: pa.Table, name: str, columns: Sequence[str] = (), lines: int = 10) -> None:
    """Show `lines` rows at a time, above a button that saves them all as `name`.csv."""
    shown = rows.select(columns) if columns else rows
    config = {field.name: _column(field) for field in shown.schema}
    height = ROW_HEIGHT * (min(len(shown), lines) + 1) + 3
    with st.container(gap=None):
        st.dataframe(shown, hide_index=True, column_config=config, placeholder="", height=height)
        save("Save as CSV", lambda: as_csv(shown), f"{name}.csv", type="tertiary")


def save(title: str, content: Any, file_name: str, **how: Any) -> None:
    icon = ":material/download:"
    st.download_button(
        title, content, file_name, key=file_name, on_click="ignore", icon=icon, **how
    )


def as_csv(rows: pa.Table) -> str:
    text = io.StringIO()
    cells = ([_cell(value) for value in row.values()] for row in rows.to_pylist())
    csv.writer(text, lineterminator="\n").writerows([rows.column_names, *cells])
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, list):
        return " ".join(value)
    # A run's message can start with a file's name, which a spreadsheet must not run as a formula.
    return f"'{value}" if isinstance(value, str) and value.startswith(tuple("=+-@")) else value


def _column(field: pa.Field) -> Any:
    if pa.types.is_floating(field.type):
        return st.column_config.NumberColumn(label(field.name), format="%.4f")
    if pa.types.is_integer(field.type):
        return st.column_config.NumberColumn(label(field.name), format="localized")
    return label(field.name)
