"""Help with a game in progress."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import streamlit as st

import wordle_pipeline as wp
from wordle_pipeline.app.dashboard import widgets
from wordle_pipeline.app.dashboard.widgets import GREEN, plain

LISTED = 300
MODES: tuple[Literal["normal", "hard", "strict"], ...] = ("normal", "hard", "strict")


class Tile(NamedTuple):
    # Shapes tell the tiles apart for anyone who cannot see the colours.
    shape: str
    colour: str
    ink: str


TILES = {
    "B": Tile("○", "#63686c", "white"),
    "Y": Tile("◐", "#e6c34f", "black"),
    "G": Tile("✓", GREEN, "white"),
}
TILE_KEY = "○ grey: not in the word. ◐ yellow: elsewhere in it. ✓ green: in the right place."


@dataclass
class Turn:
    letters: list[str]
    marks: list[str]

    @property
    def clue(self) -> str:
        return f"{''.join(self.letters)}:{''.join(self.marks)}"

    def recolour(self, place: int) -> None:
        self.marks[place] = {"B": "Y", "Y": "G", "G": "B"}[self.marks[place]]


def show(data: wp.Dataset) -> None:
    st.write(
        "Enter each guess, then click its tiles until they match your game. **Candidates** are the "
        "solutions that still fit; **bits** say how much a next guess would tell you on average, "
        "and each bit halves what is left."
    )
    turns: list[Turn] = st.session_state.setdefault(f"turns {data.name}", [])
    board, advice = st.columns([2, 3], gap="large")
    with board:
        _enter_guess(data, turns)
        for number, turn in enumerate(turns):
            _tiles(number, turn)
        st.caption(TILE_KEY)
        with st.container(horizontal=True):
            st.button("Undo", on_click=_undo, args=(turns,), disabled=not turns)
            st.button("New game", on_click=turns.clear, disabled=not turns)
        mode = st.radio("Mode", MODES, horizontal=True)
        st.caption("Hard: reuse what was revealed. Strict: play only words that fit every clue.")
    with advice:
        _advise(data, " ".join(turn.clue for turn in turns), mode)


def _undo(turns: list[Turn]) -> None:
    del turns[-1:]


def _enter_guess(data: wp.Dataset, turns: list[Turn]) -> None:
    with st.form("guess", clear_on_submit=True, border=False):
        field, button = st.columns([3, 1], vertical_alignment="bottom")
        typed = field.text_input("Guess").strip()
        submitted = button.form_submit_button("Add")
    if submitted and typed:
        with widgets.explained():
            guess = data.buckets(typed)["guess"][0].as_py()
            letters = data.sql("select unnest(letters) from words where word = ?", [guess])
            turns.append(Turn(letters[0].to_pylist(), ["B"] * len(letters)))


def _tiles(number: int, turn: Turn) -> None:
    rules = []
    with st.container(horizontal=True, gap="xsmall"):
        for place, (letter, mark) in enumerate(zip(turn.letters, turn.marks, strict=True)):
            tile, key = TILES[mark], f"tile-{number}-{place}"
            st.button(
                f"**{plain(letter)}** {tile.shape}", key, on_click=turn.recolour, args=(place,)
            )
            rules.append(
                f".st-key-{key} button {{background: {tile.colour} !important; border: 0;"
                f" color: {tile.ink} !important; width: 3.6rem; height: 3.6rem; padding: 0}}"
                f".st-key-{key} p {{font-size: 0.8rem; line-height: 1.15}}"
                f".st-key-{key} strong {{font-size: 1.7rem; display: block}}"
            )
    st.html(f"<style>{''.join(rules)}</style>")


def _advise(data: wp.Dataset, clues: str, mode: Literal["normal", "hard", "strict"]) -> None:
    candidates = data.candidates(clues)
    if not candidates:
        culprit = data.impossible_clue(clues)
        st.warning(plain(f"No solution fits: {culprit} rules out the last. Check its colours."))
        return
    st.subheader(f"{len(candidates):,} candidate{'s' * (len(candidates) > 1)}")
    if data.manifest["inputs"]["weighted"]:
        widgets.table(data.sql("from probabilities(?)", [clues]), height=180)
    else:
        with st.container(height=110 if len(candidates) > 30 else "content", key="candidates"):
            st.write(plain(", ".join(candidates[:LISTED]) + ", …" * (len(candidates) > LISTED)))
    st.subheader("Best next guesses")
    best = widgets.next_guesses(data, clues, mode, limit=10)
    widgets.table(best, ["guess", "is_candidate", *widgets.information_columns(data)])
