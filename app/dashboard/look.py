"""How the pages look: their style sheets and scripts, the charts' colours, and tables."""

import csv
import io
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

import pyarrow as pa
import streamlit as st

GREEN, GREY, ORANGE, BLUE, PURPLE = "#3f9a4e", "#9aa0a6", "#e8820c", "#3b8ed0", "#b266c9"
# For labels in a saved picture. On the page, `page.css` gives them the theme's colour.
INK = "#7d828a"


def asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


# Tables: their columns' names in plain words, and saving them.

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
    "avg_bound": "Average, at least",
    "is_proven": "Exact",
    "best_rank": "Rank at best",
    "win_chance": "Chance of a win",
    "best_win_chance": "Best chance",
    "max_guesses": "Longest game",
    "old_information": "Old bits",
    "new_information": "New bits",
    "old_weighted_information": "Old weighted bits",
    "new_weighted_information": "New weighted bits",
    "old_avg_guesses": "Old average",
    "new_avg_guesses": "New average",
    "best_information": "Most bits",
    "best_guess": "Most informative",
    "gained_information": "Bits gained",
    "id": "Build",
}
ROW_HEIGHT = 35


def label(column: str) -> str:
    return LABELS.get(column, column.replace("_", " ").capitalize())


def table(
    rows: pa.Table,
    name: str,
    columns: Sequence[str] = (),
    lines: int = 10,
    about: str = "",
    decimals: int = 4,
) -> None:
    """Show `lines` rows at a time, above a button that saves them all as `about`-`name`.csv."""
    shown = rows.select(columns) if columns else rows
    config = {field.name: _column(field.name, field.type, decimals) for field in shown.schema}
    height = ROW_HEIGHT * (min(len(shown), lines) + 1) + 3
    with st.container(gap=None):
        st.dataframe(shown, hide_index=True, column_config=config, placeholder="", height=height)
        save("Save as CSV", lambda: as_csv(shown), f"{name}.csv", about, type="tertiary")


def save(title: str, content: Any, name: str, about: str = "", **how: Any) -> None:
    file_name, icon = f"{about}-{name}" if about else name, ":material/download:"
    st.download_button(title, content, file_name, key=name, on_click="ignore", icon=icon, **how)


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


def _column(name: str, kind: pa.DataType, decimals: int) -> Any:
    if pa.types.is_integer(kind):
        return st.column_config.NumberColumn(label(name), format="localized")
    if pa.types.is_floating(kind):
        is_share = "chance" in name or name in ("probability", "skill")
        form = "percent" if is_share else f"%.{decimals}f"
        return st.column_config.NumberColumn(label(name), format=form)
    return label(name)
