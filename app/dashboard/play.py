"""Help with a game in progress.

The board lives in the browser (`board.js`), and tells the server after each change.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple

import pyarrow as pa
import streamlit as st

import wordle_pipeline as wp
from wordle_pipeline.app.dashboard import address, advice
from wordle_pipeline.app.dashboard.game import TURNS, Row, played, read_rows
from wordle_pipeline.app.dashboard.look import asset, table
from wordle_pipeline.app.dashboard.messages import Box, about, objective_among, plain, say
from wordle_pipeline.app.dashboard.searches import pause, search
from wordle_pipeline.app.dashboard.view import View, ask
from wordle_pipeline.base.errors import ColoursError, first_few
from wordle_pipeline.base.notes import Note, Topic, counted

# The board's key in the session.
KEY = "board"
# Review goes back to following the board, in place of a game that was typed there.
CLEARS = "answer", "guesses"


@dataclass(frozen=True)
class Game:
    turns: list[Row]
    candidates: list[str]

    @property
    def clues(self) -> str:
        return _clues(self.turns)

    @property
    def is_won(self) -> bool:
        return bool(self.turns) and self.turns[-1].is_win

    @property
    def turns_left(self) -> int:
        return TURNS - len(self.turns)


class Fault(NamedTuple):
    """Why no word fits the board, and the rows to look at, counted from 1."""

    note: Note
    rows: list[int]


def show(view: View) -> None:
    rows = read_rows(view)
    game = _game(view, played(rows))
    fault = None if game.candidates else _fault(view, game)
    # A phone stacks these, so the result comes first in its column, just under the board.
    left, right = st.columns([2, 3], gap="small")
    with left:
        _board(view, rows, fault.rows if fault else [])
    with right:
        result, controls, details = (st.container(key=f"play-{n}") for n in range(3))
    with controls:
        _warn(view, rows, game.turns)
        with st.container(horizontal=True):
            weighted, common = view.weighted_switch(), view.common_switch()
        common = common and view.knows_common()
    st.caption(
        "Enter each guess, then click its tiles until they match your game: grey is not in the "
        "word, yellow ◐ is elsewhere in it, and green ✓ is in the right place. **Candidates** are "
        "the answers that still fit."
    )

    with result:
        if fault:
            say(fault.note, st.warning)
            return
        box = st.empty()
    with details:
        if game.is_won:
            box.success(f"**Solved in {len(game.turns)}.** The Review page says how well you did.")
        elif not game.turns_left:
            box.error(f"**Game over.** All {TURNS} guesses are used. {_the_answer_was(game)}")
        else:
            _advise(view, game, weighted, common, box.success)


def _clues(turns: list[Row]) -> str:
    return " ".join(row.clue for row in turns)


def _game(view: View, turns: list[Row]) -> Game:
    try:
        return Game(turns, view.candidates(_clues(turns)))
    except ColoursError:
        return Game(turns, [])


def _fault(view: View, game: Game) -> Fault:
    for number, row in enumerate(game.turns, start=1):
        try:
            ask(view.data.candidates, row.clue)
        except ColoursError as error:
            _, _, reason = error.cause.partition(f"{row.clue}: ")
            text = f"The colours of row {number} ({row.word}) cannot happen: {reason}"
            return Fault(Note(text), [number])

    # On the board, a clue is known by its row.
    note, named = view.why_no_fit(game.clues), []
    for number, row in enumerate(game.turns, start=1):
        if row.clue in note.text:
            named.append(number)
            text = note.text.replace(f"the clue {row.clue}", row.clue)
            note = replace(note, text=text.replace(row.clue, f"row {number} ({row.word})"))
    return Fault(note, named)


def _the_answer_was(game: Game) -> str:
    which = "" if len(game.candidates) == 1 else "one of "
    return plain(f"The answer was {which}{first_few(game.candidates, limit=8)}.")


def _advise(view: View, game: Game, weighted: bool, common: bool, box: Box) -> None:
    """The advice goes in the box, and what lies behind it is drawn here."""
    count = f"**{counted(len(game.candidates), 'candidate')}.**"
    box(count)
    if game.turns:
        pause()
    if len(game.candidates) == 1 or game.turns_left == 1:
        # Only the candidates are of any use.
        how: dict[str, Any] = {"weighted": weighted, "limit": len(game.candidates)}
        moves, notes = search(view, wp.Dataset.suggest, game.clues, view.mode, **how)
    else:
        moves, notes = advice.best_moves(view, game.clues, weighted, common)
    for note in about(notes, Topic.READING):
        say(note)

    if len(game.candidates) == 1:
        box(f"{count} The answer is **{plain(game.candidates[0])}**.")
    elif not moves:
        box(f"{count} No common word may be played here.")
    elif game.turns_left == 1:
        box(f"{count} {advice.for_the_last_turn(moves)}")
        table(moves, "next-guesses", ["guess", "win_chance"], lines=advice.LISTED)
    else:
        # The words outside the solutions have no weights.
        weighted = weighted and "probability" in moves.column_names
        bits = "weighted_information" if weighted else "expected_information"
        box(f"{count} {advice.for_a_turn(moves.to_pylist()[0], bits)}")
        _candidates(view, game, weighted)
        _next_best(moves, bits, weighted)
        only = " This move is chosen among common words." if common else ""
        _explain(advice.are_optimal(moves), notes, f"This is {view.mode} mode.{only}")


def _candidates(view: View, game: Game, weighted: bool) -> None:
    if weighted:
        table(ask(view.data.probabilities, game.clues), "candidates", lines=4)
    else:
        with st.container(height=110 if len(game.candidates) > 30 else "content", key="candidates"):
            st.text(", ".join(game.candidates))


def _next_best(moves: pa.Table, bits: str, weighted: bool) -> None:
    if not advice.are_optimal(moves):
        best, figures = advice.shortlist(moves, [bits]), [bits, "expected_remaining"]
    else:
        best, figures = advice.shortlist(moves, ["losses", "total_guesses"]), ["avg_guesses"]
        if any(best["losses"].to_pylist()):
            figures.insert(0, "win_chance")
    columns = ["guess", *figures, "probability" if weighted else "is_candidate"]
    table(best, "next-guesses", columns, lines=advice.LISTED)


def _explain(are_optimal: bool, notes: Sequence[Note], terms: str) -> None:
    if are_optimal:
        st.caption(
            "The moves are ranked by their chance of a win, and then by the guesses that they need "
            f"with perfect play. {objective_among(notes)} {terms}"
        )
    else:
        why = " ".join(plain(note.text) for note in about(notes, Topic.OTHER))
        st.caption(
            f"{why} **Bits** say how much a guess tells you on average: each bit halves what is "
            f"left. {terms}"
        )


def _warn(view: View, rows: list[Row], turns: list[Row]) -> None:
    for before, row in enumerate(turns):
        values = [row.word, _clues(turns[:before]), view.mode]
        try:
            is_legal = ask(view.data.sql, "select is_legal(?, ?, mode := ?)", values)[0][0].as_py()
        except wp.InputError:
            break  # An earlier row's colours are impossible, as the page says.
        if not is_legal:
            st.warning(plain(f"Row {before + 1} ({row.word}) is not legal in {view.mode} mode."))
    if len(rows) > len(turns):
        rest = "" if len(rows) == len(turns) + 1 else " and those after it"
        st.caption(f"This leaves out row {len(turns) + 1}{rest}.")


def _board(view: View, rows: list[Row], suspects: list[int]) -> None:
    address.watch(KEY, _changes)
    clues = " ".join(f"{row.text}:{row.marks}" for row in rows[:TURNS])
    address.mark(KEY, "clues", clues, clears=CLEARS)
    game = st.session_state.get(KEY, {}).get("game") or {}
    css = asset("tiles.css") + asset("board.css")
    st.components.v2.component("board", css=css, js=asset("board.js"))(
        key=KEY,
        data={
            "rows": [asdict(row) for row in rows[:TURNS]],
            "suspects": suspects,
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
