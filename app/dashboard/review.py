"""The price of each turn in a finished game."""

from html import escape
from typing import Any

import pyarrow as pa
import streamlit as st

import wordle_pipeline as wp
from wordle_pipeline.app.dashboard import address
from wordle_pipeline.app.dashboard.board import asset
from wordle_pipeline.app.dashboard.game import Row, letters_of, played, read_rows
from wordle_pipeline.app.dashboard.messages import ALL_WORDS, counted, plain, say
from wordle_pipeline.app.dashboard.searches import search
from wordle_pipeline.app.dashboard.tabular import table
from wordle_pipeline.app.dashboard.view import View, ask

STYLE = """
.turn {display: flex; flex-wrap: wrap; align-items: center; gap: .2rem 1.2rem; margin-bottom: .6rem}
.turn > div {container-type: inline-size; flex: 0 1 calc(var(--length) * 3.4rem)}
.turn p {flex: 1 1 18rem; margin: 0}
.turn small {display: block; opacity: .75}
"""


def show(view: View) -> None:
    rows = played(read_rows(view))
    left, right = st.columns([3, 2], vertical_alignment="bottom")
    with left:
        typed = address.text(
            "Your guesses, in order",
            "guesses",
            " ".join(row.word for row in rows),
            placeholder="Words with spaces between",
        )
    guesses = typed.replace(",", " ").split()
    is_from_board = guesses == [row.word for row in rows]
    # On the board, the colours say whether the last guess won.
    winner = guesses[-1] if guesses and (rows[-1].is_win if is_from_board else True) else ""
    with right:
        answer = address.text("The answer", "answer", placeholder=winner) or winner
    all_words = address.switch(ALL_WORDS, "all_words")
    if guesses and answer:
        _review(view, answer, guesses, all_words, rows if is_from_board else [])
    else:
        st.info(f"Give {'the answer' if guesses else 'a game'}, or finish one in Play along.")


def _review(view: View, answer: str, guesses: list[str], all_words: bool, board: list[Row]) -> None:
    game, shown = (answer, guesses, view.mode), st.empty()
    status = st.container()
    st.caption(
        "A turn's **price** is how many more guesses it needs than the optimal move would have, "
        "averaged over all the answers that were still possible. **Skill** is its expected bits as "
        "a share of the most on offer. **Luck** is the bits that it gained beyond those expected."
        + " Prices count every answer as equally likely."
        * view.inputs["weighted"]
    )
    # The prices need a search, and the rest need not wait for it.
    turns = ask(view.data.review, *game, all_words=all_words)
    shown.html(_html(view, turns))
    with status:
        for row, score in zip(board, turns["score"].to_pylist(), strict=False):
            if row.marks != wp.pattern(score, len(row.marks)):
                differs = f"On the board, {row.word} has colours that {answer} would not give it."
                st.warning(plain(f"{differs} This page uses the true colours."))
        turns, notices = search(view, "review", *game, exact=True, all_words=all_words)
        shown.html(_html(view, turns))
        prices = [price for price in turns["guesses_lost"].to_pylist() if price is not None]
        which = "This game" if len(prices) == len(turns) else "The turns that have a price"
        if prices:
            st.success(f"{which} lost **{sum(prices):.2f} guesses** against optimal play.")
        if unpriced := [line for line in notices if line.startswith(("Turn ", "wordle "))]:
            say("\n".join(unpriced))
    shown_columns = ["turn", "guess", "candidates_before", "optimal_guess", "guesses_lost", "skill"]
    table(turns, "review", [*shown_columns, "luck", "expected_information", "best_guess"])


def _html(view: View, turns: pa.Table) -> str:
    rows = "".join(_turn(view, turn) for turn in turns.to_pylist())
    length = view.inputs["word_length"]
    return f"<style>{asset('tiles.css')}{STYLE}</style><div style='--length: {length}'>{rows}</div>"


def _turn(view: View, turn: dict[str, Any]) -> str:
    tiles = "".join(
        f"<span class='tile' data-mark='{mark}'>{escape(letter)}</span>"
        for letter, mark in zip(letters_of(view, turn["guess"]), turn["pattern"], strict=True)
    )
    facts = (
        f"{counted(turn['candidates_before'], 'candidate')}, down to {turn['candidates_after']:,}. "
        f"Skill {turn['skill']:.0%}, luck {turn['luck']:+.2f} bits."
    )
    return (
        f"<div class='turn'><div><div class='tiles' dir='{view.direction}'>{tiles}</div></div>"
        f"<p>{_price(turn)}<small>{facts}</small></p></div>"
    )


def _price(turn: dict[str, Any]) -> str:
    if "guesses_lost" not in turn:
        return "…"
    lost, best = turn["guesses_lost"], escape(turn["optimal_guess"] or "")
    if lost == 0:
        return "<b>Optimal.</b>"
    if not best:
        return "No price."
    cost = "Gave up a sure win." if lost is None else f"Lost {lost:.4f} guesses."
    return f"<b>{cost}</b> The optimal move was <bdi>{best}</bdi>."
