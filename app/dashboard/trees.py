"""A strategy's decision tree, and its first two turns as a sheet to print."""

from html import escape
from typing import Any

import pyarrow as pa
import streamlit as st

from wordle_pipeline.app.dashboard import address
from wordle_pipeline.app.dashboard.tabular import save, table
from wordle_pipeline.app.dashboard.view import View

SHEET = """<!doctype html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>{title}</title>
<style>
body {{font: 11pt sans-serif}}
ul {{columns: 16em; padding: 0; list-style: none; line-height: 1.6}}
span {{font-family: monospace}}
</style>
<h1>{title}</h1>
<p>{about} Find your colours and play the word beside them. The number is how many answers fit.</p>
<ul>{lines}</ul>
"""


def show_tree(view: View, opener: str, about: str, tree: list[dict[str, Any]]) -> None:
    st.subheader("The decision tree")
    st.write("Find the colours that your last guess got, and play the word beside them.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        depth = address.choice("Turns shown", "depth", ["2", "3", "4", "all"], width=120)
        sheet = _sheet(view, opener, about, tree)
        save("Save a cheat sheet", sheet, "cheat-sheet.html", opener, mime="text/html")
    rows = [
        {
            "turn": row["turn"],
            "colours": "\u2003\u2003" * (row["turn"] - 2) + _squares(view, row),
            "play": row["guess"],
            "candidates": row["candidates"],
            "after": " ".join(clue.partition(":")[0] for clue in row["clues"].split()),
        }
        for row in tree
        if depth == "all" or row["turn"] <= int(depth)
    ]
    table(pa.Table.from_pylist(rows), "decision-tree", lines=12, about=opener)


def _squares(view: View, decision: dict[str, Any]) -> str:
    return view.squares(decision["clues"].rpartition(":")[2])


def _sheet(view: View, opener: str, about: str, tree: list[dict[str, Any]]) -> str:
    lines = "".join(
        f"\n<li><span>{_squares(view, row)}</span> <b><bdi>{escape(row['guess'])}</bdi></b> "
        f"{row['candidates']:,}"
        for row in tree
        if row["turn"] == 2
    )
    return SHEET.format(
        title=escape(f"What to play after {opener}"), about=escape(about), lines=lines
    )
