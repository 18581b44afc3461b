"""A strategy's decision tree, as a table and as a cheat sheet to print."""

from html import escape
from typing import Any

import pyarrow as pa
import streamlit as st

from wordle_pipeline.app.dashboard import address
from wordle_pipeline.app.dashboard.look import save, table
from wordle_pipeline.app.dashboard.messages import in_order
from wordle_pipeline.app.dashboard.view import View

SHEET = """<!doctype html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>{title}</title>
<style>
body {{font: 11pt sans-serif}}
ul {{columns: 20em; padding: 0; list-style: none; line-height: 1.6}}
span {{font-family: monospace}}
</style>
<h1>{title}</h1>
<p>{about} Find your colours and play the word beside them. The number is how many answers fit.
Any lines that are indented below a word are for the turn after it.</p>
<ul>{lines}</ul>
"""

Decision = dict[str, Any]


def show(view: View, opener: str, about: str, tree: pa.Table) -> None:
    """`about` says on the cheat sheet which strategy it is."""
    st.write("Find the colours that your last guess got, and play the word beside them.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        depth = address.choice("Turns shown", "depth", ["2", "3", "4", "all"], width=120)
        shown = [row for row in tree.to_pylist() if depth == "all" or row["turn"] <= int(depth)]
        sheet = _sheet(view, opener, about, shown)
        save("Save a cheat sheet", sheet, "cheat-sheet.html", opener, mime="text/html")
    rows = [
        {
            "turn": row["turn"],
            "colours": _indented_squares(view, row),
            "play": row["guess"],
            "candidates": row["candidates"],
            "after": " ".join(clue.partition(":")[0] for clue in row["clues"].split()),
        }
        for row in shown
    ]
    table(pa.Table.from_pylist(rows), "decision-tree", lines=12, about=opener)


def _indented_squares(view: View, decision: Decision) -> str:
    indent = 2 * "\N{EM SPACE}" * (decision["turn"] - 2)
    _, _, pattern = decision["clues"].rpartition(":")
    return f"{indent}{view.squares(pattern)}"


def _sheet(view: View, opener: str, about: str, decisions: list[Decision]) -> str:
    lines = "".join(
        f"\n<li><span>{_indented_squares(view, row)}</span> "
        f"<b><bdi>{escape(row['guess'])}</bdi></b> {row['candidates']:,}"
        for row in decisions
        if row["turn"] > 1
    )
    title = escape(f"What to play after {opener}")
    return SHEET.format(title=title, about=escape(in_order(about)), lines=lines)
