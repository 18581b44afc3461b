"""The price of each turn in a finished game, or in a file of them."""

import re
from html import escape
from typing import Any

import pyarrow as pa
import streamlit as st

import wordle_pipeline as wp
from wordle_pipeline.app.dashboard import address
from wordle_pipeline.app.dashboard.game import TURNS, Row, letters_of, played, read_rows
from wordle_pipeline.app.dashboard.look import asset, table
from wordle_pipeline.app.dashboard.messages import (
    about,
    chance,
    chance_with,
    objective_among,
    plain,
    say,
)
from wordle_pipeline.app.dashboard.search_process import review_upload
from wordle_pipeline.app.dashboard.searches import search
from wordle_pipeline.app.dashboard.view import View, ask
from wordle_pipeline.base.notes import Topic, counted
from wordle_pipeline.scoring.colours import ANY_SQUARE

SQUARES = re.compile(f"[{ANY_SQUARE}]")
COLUMNS = [
    *("turn", "guess", "candidates_before", "optimal_guess", "guesses_lost", "skill", "luck"),
    *("expected_information", "best_guess", "win_chance", "best_win_chance"),
]


Turn = dict[str, Any]


def show(view: View) -> None:
    fields = st.container()
    with st.container(horizontal=True):
        has_file = address.switch("Review a file of games", "file")
        all_words = view.all_words_switch()
        weighted = view.weighted_switch(all_words)
    how = {"mode": view.mode, "all_words": all_words, "weighted": weighted}
    exact = how | {"exact": True}
    if has_file:
        _show_games(view, how, exact)
        return
    board = played(read_rows(view))
    with fields:
        answer, guesses = _game(view, board, all_words)
    if answer:
        is_from_board = guesses.split() == [row.word for row in board]
        _review(view, (answer, guesses), how, exact, board if is_from_board else [])


def _game(view: View, board: list[Row], all_words: bool) -> tuple[str, str]:
    """The answer, if it is known, and the guesses. What is assumed or left out is said."""
    on_board = " ".join(row.word for row in board)
    left, right = st.columns([3, 2], vertical_alignment="bottom")
    with left:
        # An answer that was given with one game must not be held against the next.
        clears = ["answer"] if address.values().get("guesses", on_board) else []
        hint = "Words with spaces between, and the share if you like"
        label = "Your guesses, in order"
        typed = address.text(label, "guesses", on_board, clears, placeholder=hint)
    words, is_share = typed.replace(",", " ").split(), SQUARES.search(typed)
    with right:
        given = address.text("The answer", "answer")
    if not words:
        st.info("Give a game, or finish one in Play along.")
        return "", ""
    guesses = typed if is_share else " ".join(words[:TURNS])
    if not is_share and len(words) > TURNS:
        extra = " ".join(words[TURNS:])
        st.warning(plain(f"A game has only {TURNS} guesses, so this does not count {extra}."))
    if given:
        return given, guesses
    if is_share:
        fitting = ask(view.data.candidates, typed, all_words=all_words)
        if not fitting:
            reason = view.why_no_fit(typed, all_words)
            raise wp.InputError(reason.text, *reason.remedies)
    elif typed == on_board:
        fitting = [board[-1].word] if board[-1].is_win else []
    else:
        fitting = words[-1:]
        st.caption(plain(f"This takes {words[-1]} for the answer. If it was another, give it."))
    if len(fitting) == 1:
        return fitting[0], guesses
    more = " Beside the share, give each row's guess too." if is_share else ""
    st.info(f"Give the answer.{more}")
    return "", ""


def _review(
    view: View, game: tuple[str, str], how: dict[str, Any], exact: dict[str, Any], board: list[Row]
) -> None:
    verdict, shown = st.empty(), st.empty()
    answer = view.data.spell(game[0])
    is_wide = how["all_words"] or answer not in ask(view.data.candidates)
    # Against all words the prices can take minutes, and the rest need not wait for them.
    if is_wide:
        shown.html(_as_html(view, ask(view.data.review, *game, **how)))
    turns, notes = search(view, wp.Dataset.review, *game, **exact)
    shown.html(_as_html(view, turns))
    if turns["guess"][-1].as_py() == answer:
        verdict.success(f"**Won in {len(turns)}.**")
    else:
        ending = "was lost" if len(turns) >= TURNS else "is not finished"
        verdict.error(f"**This game {ending}.** The answer was {plain(answer)}.")
    for row, pattern in zip(board, turns["pattern"].to_pylist(), strict=False):
        if row.marks != pattern:
            differs = f"On the board, {row.word} has colours that {answer} would not give it."
            st.warning(plain(f"{differs} This page uses the true colours."))
    opening = st.container()
    _sum_up(turns)
    for note in about(notes, Topic.READING, Topic.NO_PRICE):
        say(note)
    st.caption(
        "A turn's **price** is the chance of a win that it gives up, and how many more guesses it "
        "needs than the optimal move would have, averaged over all the answers that were still "
        "possible. **Skill** is its expected bits as a share of the most on offer. **Luck** is the "
        f"bits that it gained beyond those expected. {objective_among(notes)}"
    )
    table(turns, "review", COLUMNS)
    if not is_wide:
        with opening:
            _opening(view, turns.to_pylist(), exact["weighted"])


def _opening(view: View, turns: list[Turn], weighted: bool) -> None:
    """With no ranking to price it against, an opener that led into a trap still has a chance."""
    first, *later = turns
    if first["win_chance"] is not None or not later or later[0]["best_win_chance"] in (None, 1):
        return
    how: dict[str, Any] = {"weighted": weighted, "allow_losses": True}
    [row] = search(view, wp.Dataset.openers, first["guess"], view.mode, **how)[0].to_pylist()
    st.warning(
        f"**Turn 1, {plain(first['guess'])}, left no sure win.** With perfect play its chance is "
        f"{chance_with(row)}, and these colours cut that to {chance(later[0]['best_win_chance'])}."
    )


def _sum_up(turns: pa.Table) -> None:
    if not (prices := turns["guesses_lost"].drop_null().to_pylist()):
        return
    which = "This game's turns" if len(prices) == len(turns) else "The turns that have a price"
    if worst := _dearest(turns):
        lost = f" {which} lost **{sum(prices):.4f} guesses** in all against optimal play."
        named = f"Turn {worst['turn']}, {plain(worst['guess'])}, cost most."
        # Once a win is put at risk, a count of guesses is not what the game came down to.
        is_safe = worst["win_chance"] == worst["best_win_chance"]
        st.info(f"**{named}** {_cost_of(worst)}{lost if is_safe else ''}")
    else:
        st.info(f"{which} were all optimal.")


def _as_html(view: View, turns: pa.Table) -> str:
    worst = _dearest(turns)
    rows = "".join(_turn(view, turn, turn == worst) for turn in turns.to_pylist())
    style, length = asset("tiles.css") + asset("turns.css"), view.inputs["word_length"]
    return f"<style>{style}</style><div style='--length: {length}'>{rows}</div>"


def _dearest(turns: pa.Table) -> Turn | None:
    """The turn that cost most, if any cost anything."""
    priced = [turn for turn in turns.to_pylist() if turn.get("guesses_lost") is not None]
    return max((turn for turn in priced if any(_cost(turn))), key=_cost, default=None)


def _cost_of(turn: Turn) -> str:
    risked, lost = _cost(turn)
    if not risked:
        return f"Lost {lost:.4f} guesses."
    best, own = chance(turn["best_win_chance"]), chance(turn["win_chance"])
    return f"Cut the chance of a win from {best} to {own}."


def _cost(turn: Turn) -> tuple[float, float]:
    return turn["best_win_chance"] - turn["win_chance"], turn["guesses_lost"]


def _turn(view: View, turn: Turn, is_dearest: bool) -> str:
    tiles = "".join(
        f"<span class='tile' data-mark='{mark}'>{escape(letter)}</span>"
        for letter, mark in zip(letters_of(view, turn["guess"]), turn["pattern"], strict=True)
    )
    facts = (
        f"{counted(turn['candidates_before'], 'candidate')}, down to {turn['candidates_after']:,}. "
        f"Skill {turn['skill']:.0%}, luck {turn['luck']:+.2f} bits."
    )
    mark = "<mark>Cost most</mark> " if is_dearest else ""
    return (
        f"<div class='turn'><div><div class='tiles' dir='{view.direction}'>{tiles}</div></div>"
        f"<p>{mark}{_price(turn)}<small>{facts}</small></p></div>"
    )


def _price(turn: Turn) -> str:
    if "guesses_lost" not in turn:
        return "…"
    if turn["guesses_lost"] is None:
        return "No price; see below."
    if any(_cost(turn)):
        best = escape(turn["optimal_guess"])
        return f"<b>{_cost_of(turn)}</b> The optimal move was <bdi>{best}</bdi>."
    if turn["win_chance"] < 1:
        return f"<b>Optimal.</b> The chance of a win was {chance(turn['win_chance'])}."
    return "<b>Optimal.</b>"


def _show_games(view: View, unpriced: dict[str, Any], exact: dict[str, Any]) -> None:
    """`unpriced` and `exact` are the options of a review without prices, and with them."""
    file = st.file_uploader(
        "One game a line with its answer last, or a CSV file with a column for the guesses and "
        "one for the answer",
        max_upload_size=64,
    )
    with st.container(horizontal=True):
        how = (
            exact if address.switch("Price every turn, which takes longer", "prices") else unpriced
        )
        wants_turns = address.switch("List every turn", "turns")
    if not file:
        return
    how, upload = how | {"skip_invalid": True}, (file.name, file.getvalue())
    summary, notes = search(view, review_upload, *upload, summary=True, **how)
    for note in notes:
        if note.topic not in (Topic.GROUNDS, Topic.OBJECTIVE):
            say(note, st.warning if note.topic == Topic.SKIPPED else st.info)
    table(summary.set_column(0, "opener", summary["opener"].fill_null("(all)")), "summary")
    st.caption(
        f"A row for each opener, in {view.mode} mode. A game that is not won counts as {TURNS + 1} "
        "guesses. **Skill** is a guess's expected bits as a share of the most on offer, and "
        "**luck** the bits gained beyond those expected. **Guesses lost** is against optimal play, "
        f"for a game on average. {objective_among(notes)}"
    )
    if wants_turns:
        table(search(view, review_upload, *upload, **how)[0], "turns", lines=12)
