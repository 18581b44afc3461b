"""Why each turn of a finished game cost what it did."""

from collections.abc import Sequence
from html import escape
from typing import Any

import pyarrow as pa
import streamlit as st

import wordle_pipeline as wp
from wordle_pipeline.app.dashboard import address, review_file
from wordle_pipeline.app.dashboard.game import TURNS, Row, letters_of, played, read_rows
from wordle_pipeline.app.dashboard.look import asset, table
from wordle_pipeline.app.dashboard.messages import (
    about,
    chance,
    chance_with,
    in_order,
    objective_among,
    plain,
    say,
)
from wordle_pipeline.app.dashboard.searches import search
from wordle_pipeline.app.dashboard.view import View, answer, ask
from wordle_pipeline.base.notes import Note, Reason, Topic

COLUMNS = [
    *("turn", "guess", "candidates_before", "optimal_guess", "guesses_lost"),
    *("win_chance", "best_win_chance", "luck"),
]

Turn = dict[str, Any]
# The keywords of a review.
How = dict[str, Any]


def show(view: View) -> None:
    fields = st.container()
    with st.container(horizontal=True):
        has_file = address.switch("Review a file of games", "file")
        weighted, common = view.weighted_switch(), view.common_switch()
    how = {"mode": view.mode, "weighted": weighted, "common": common and view.knows_common()}
    if has_file:
        review_file.show(view, how)
    else:
        _typed_game(view, how, fields)


def _typed_game(view: View, how: How, fields: Any) -> None:
    board = played(read_rows(view))
    on_board = " ".join(row.word for row in board)
    left, right = fields.columns([3, 2], vertical_alignment="bottom")
    with left:
        hint = "Words with spaces between, and the share if you like"
        typed = address.text("Your guesses, in order", "guesses", on_board, placeholder=hint)
    with right:
        hidden = address.text("The answer", "answer", placeholder="If the last guess did not win")

    game = ask(view.data.read_game, typed)
    guesses = game["guesses"]
    if game["patterns"] and not guesses and len(game["patterns"]) > 1:
        st.info("Beside the share, give each row's guess.")
        return
    if game["patterns"]:
        hidden = hidden or _answer_of_share(view, typed, game)
    elif typed == on_board and board:
        hidden = hidden or (board[-1].word if board[-1].is_win else "")
    elif guesses:
        typed = " ".join(_within_the_limit(guesses))
        hidden = hidden or _presumed_answer(guesses)
    else:
        st.info("Give a game, or finish one in Play along.")
        return
    if not hidden:
        st.info("Give the answer.")
        return
    if game["is_hard"] and view.mode == "normal":
        st.info("The share has a \\*, so this is a review of hard mode.")
        how = how | {"mode": "hard"}
    _review(view, view.data.spell(hidden), typed, how, board if typed == on_board else [])


def _answer_of_share(view: View, text: str, game: dict[str, Any]) -> str:
    """Empty unless just one word fits the share and its guesses."""
    if not game["guesses"]:
        return ""
    fitting = view.candidates(text)
    if not fitting:
        reason = view.why_no_fit(text)
        raise wp.InputError(reason.text, *reason.remedies)
    if len(fitting) > 1:
        return ""
    if fitting[0] != game["guesses"][-1]:
        st.caption(plain(f"This takes {fitting[0]} for the answer, as it alone fits the share."))
    return fitting[0]


def _within_the_limit(guesses: list[str]) -> list[str]:
    if extra := " ".join(guesses[TURNS:]):
        st.warning(plain(f"A game has only {TURNS} guesses, so this does not count {extra}."))
    return guesses[:TURNS]


def _presumed_answer(guesses: list[str]) -> str:
    """The last word that was typed, unless that is the last turn's, which may have lost."""
    if len(guesses) == TURNS:
        return ""
    st.caption(plain(f"This takes {guesses[-1]} for the answer. If it was another, give it."))
    return guesses[-1]


def _review(view: View, hidden: str, guesses: str, how: How, board: list[Row]) -> None:
    verdict, shown = st.empty(), st.empty()
    is_outside = hidden not in ask(view.data.candidates)
    # Against all words the prices can take minutes, and the rest need not wait for them.
    if is_outside:
        shown.html(_as_html(view, *answer(view.data.review, hidden, guesses, **how)))
    turns, notes = search(view, wp.Dataset.review, hidden, guesses, exact=True, **how)
    shown.html(_as_html(view, turns, notes))
    with verdict:
        _sum_up(hidden, turns["guess"].to_pylist(), about(notes, Topic.VERDICT)[0])

    for row, pattern in zip(board, turns["pattern"].to_pylist(), strict=False):
        if row.marks != pattern:
            differs = f"On the board, {row.word} has colours that {hidden} would not give it."
            st.warning(plain(f"{differs} This page uses the true colours."))
    opening = st.container()
    for note in about(notes, Topic.READING, Topic.NO_PRICE):
        say(note)
    st.caption(
        "A turn's **price** is the chance of a win that it gives up, and how many more guesses it "
        "needs than the optimal move would have, averaged over all the answers that were still "
        "possible. **Luck** is the bits that it gained beyond those expected. **Skill** goes by "
        f"bits alone, so even optimal play seldom has 100%. {objective_among(notes)}"
    )
    table(turns, "review", COLUMNS, decimals=2)
    if not is_outside:
        with opening:
            _opening(view, turns.to_pylist(), how)


def _sum_up(hidden: str, guesses: list[str], verdict: Note) -> None:
    total, was = plain(verdict.text), f"The answer was {plain(hidden)}."
    if guesses[-1] == hidden:
        st.success(total)
    elif len(guesses) >= TURNS:
        st.error(f"**This game was lost.** {was} {total}")
    else:
        remedy = f"If {plain(guesses[-1])} won, clear the answer."
        st.error(f"**This game is not finished.** {was} {remedy}")


def _opening(view: View, turns: list[Turn], how: How) -> None:
    """With no ranking to price it against, an opener that led into a trap still has a chance."""
    first, *later = turns
    if first["win_chance"] is not None or not later or later[0]["best_win_chance"] in (None, 1):
        return
    objective: How = {"mode": how["mode"], "weighted": how["weighted"], "allow_losses": True}
    [row] = search(view, wp.Dataset.openers, first["guess"], **objective).rows.to_pylist()
    # Otherwise the trap was only one for a player of common words.
    if row["losses"]:
        st.warning(
            f"**Turn 1, {plain(first['guess'])}, left no sure win.** With perfect play its chance "
            f"is {chance_with(row)}, and with these colours {chance(later[0]['best_win_chance'])}."
        )


def _as_html(view: View, turns: pa.Table, notes: Sequence[Note]) -> str:
    reasons = {note.turn: note for note in notes if isinstance(note, Reason)}
    rows = "".join(_turn(view, turn, reasons.get(turn["turn"])) for turn in turns.to_pylist())
    style, length = asset("tiles.css") + asset("turns.css"), view.inputs["word_length"]
    return f"<style>{style}</style><div style='--length: {length}'>{rows}</div>"


def _turn(view: View, turn: Turn, reason: Reason | None) -> str:
    tiles = "".join(
        f"<span class='tile' data-mark='{mark}'>{escape(letter)}</span>"
        for letter, mark in zip(letters_of(view, turn["guess"]), turn["pattern"], strict=True)
    )
    mark = "<mark>Cost most</mark> " if reason and reason.is_costliest else ""
    why = escape(in_order(reason.text)) if reason else "This turn is past the limit."
    outcome = f"It left {turn['candidates_after']:,}, with {turn['luck']:+.2f} bits of luck."
    if set(turn["pattern"]) == {"G"}:
        outcome = f"It won, with {turn['luck']:+.2f} bits of luck."
    return (
        f"<div class='turn'><div><div class='tiles' dir='{view.direction}'>{tiles}</div></div>"
        f"<p>{mark}{why}<small>{outcome}</small></p></div>"
    )
