"""The board. It lives in the browser (`board.js`), and tells the server after each change."""

from dataclasses import asdict
from typing import Any

import streamlit as st

from wordle_pipeline.app.dashboard import address
from wordle_pipeline.app.dashboard.assets import asset
from wordle_pipeline.app.dashboard.game import TURNS, Row
from wordle_pipeline.app.dashboard.view import View

KEY = "board"
# Review goes back to following the board, in place of a game that was typed there.
CLEARS = "answer", "guesses"


def board(view: View, rows: list[Row]) -> None:
    address.watch(KEY, _changes)
    clues = " ".join(f"{row.text}:{row.marks}" for row in rows[:TURNS])
    address.mark(KEY, "clues", clues, clears=CLEARS)
    game = st.session_state.get(KEY, {}).get("game") or {}
    css = asset("tiles.css") + asset("board.css")
    st.components.v2.component("board", css=css, js=asset("board.js"))(
        key=KEY,
        data={
            "rows": [asdict(row) for row in rows[:TURNS]],
            "edits": game.get("edits", 0),
            "turns": TURNS,
            "length": view.inputs["word_length"],
            "direction": view.direction,
        },
        on_game_change=lambda: None,
    )


def _changes(state: dict[str, Any]) -> dict[str, str]:
    if not (game := state.get("game")):
        return {}
    return {"clues": game["clues"], **dict.fromkeys(CLEARS, "")}
