"""Help with a game in progress.

The board lives in the browser (`board.js`), and tells the server after each change.
"""

from dataclasses import asdict, dataclass, replace
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import streamlit as st

import wordle_pipeline as wp
from wordle_pipeline.app.dashboard import address
from wordle_pipeline.app.dashboard.game import TURNS, Row, played, read_rows, shortlist
from wordle_pipeline.app.dashboard.look import asset, label, table
from wordle_pipeline.app.dashboard.messages import (
    chance_with,
    explained,
    objective_among,
    plain,
    say,
)
from wordle_pipeline.app.dashboard.searches import search
from wordle_pipeline.app.dashboard.view import View, ask
from wordle_pipeline.base.notes import Note, counted

ADVISED = 7
PROVEN = 3
# The board's key in the session.
KEY = "board"
# Review goes back to following the board, in place of a game that was typed there.
CLEARS = "answer", "guesses"


@dataclass(frozen=True)
class Game:
    turns: list[Row]
    all_words: bool
    weighted: bool
    # If only common words and solutions may be played, the common ones.
    common: set[str] | None

    @property
    def clues(self) -> str:
        return _clues(self.turns)


def show(view: View) -> None:
    rows = read_rows(view)
    # A phone stacks these, so the result comes first in its column, just under the board.
    left, right = st.columns([2, 3], gap="small")
    with left:
        _board(view, rows)
    with right:
        result, optimal, controls, details = (st.container(key=f"play-{n}") for n in range(4))
    with controls:
        with st.container(horizontal=True):
            wants_optimal = address.switch("Show the optimal move", "optimal")
            all_words = view.all_words_switch()
            weighted = view.weighted_switch(all_words)
            only_common = not all_words and view.common_switch()
        common = view.common_words() if only_common else None
    st.caption(
        "Enter each guess, then click its tiles until they match your game: grey is not in the "
        "word, yellow ◐ is elsewhere in it, and green ✓ is in the right place. **Candidates** are "
        "the answers that still fit. **Bits** say how much a guess tells you on average: each bit "
        "halves what is left. The **optimal** move has the best chance of a win, and then needs "
        "the fewest guesses on average. A lost game counts as one guess more than were left."
    )
    game = Game(played(rows), all_words, weighted, common)
    with result:
        best = _result(view, game)
        _warn(view, rows, game.turns)
    if best is not None:
        with details:
            _details(view, game, best)
        if wants_optimal:
            with optimal, explained(st.info):
                _optimal(view, game)


def _clues(turns: list[Row]) -> str:
    return " ".join(row.clue for row in turns)


def _result(view: View, game: Game) -> pa.Table | None:
    """Say how the game stands. If it goes on, return the best next guesses."""
    data, turns = view.data, game.turns
    is_won = bool(turns) and turns[-1].is_win
    # A word that has won was the answer, even if it is not among the solutions.
    try:
        candidates = ask(data.candidates, game.clues, all_words=game.all_words or is_won)
    except wp.InputError:
        candidates = []  # No word gives these colours, which is explained below.
    if len(turns) == TURNS and not is_won:
        st.error(f"**Game over.** All {TURNS} guesses are used.")
    if not candidates:
        say(_by_row(view.why_no_fit(game.clues, game.all_words), turns), st.warning)
    elif is_won:
        st.success(f"**Solved in {len(turns)}.** The Review page prices each turn.")
    elif len(turns) == TURNS:
        st.text(f"The answer was {' or '.join(candidates)}.")
    else:
        moves, why = _moves(view, game)
        advice = f" Try **{plain(moves['guess'][0].as_py())}**{why}" if len(moves) else ""
        st.success(f"**{counted(len(candidates), 'candidate')}.**{advice}")
        return shortlist(moves, ADVISED)
    return None


def _by_row(note: Note, turns: list[Row]) -> Note:
    """On the board, a clue is known by its row."""
    text = note.text
    for number, row in enumerate(turns, start=1):
        text = text.replace(f"the clue {row.clue}", row.clue)
        text = text.replace(row.clue, f"row {number} ({row.word})")
    return replace(note, text=text)


def _moves(view: View, game: Game) -> tuple[pa.Table, str]:
    """The moves, best first, and what the first is best by."""
    by = "weighted_information" if game.weighted else "expected_information"
    how: dict[str, Any] = {"weighted": game.weighted, "all_words": game.all_words}
    moves = ask(view.data.next_guesses, game.clues, view.mode, **how)
    if game.common is not None:
        allowed = pa.array(game.common.union(ask(view.data.candidates)))
        moves = moves.filter(pc.field("guess").isin(allowed))
    if len(game.turns) < TURNS - 1:
        among = "" if game.common is None else " among common words"
        return moves, f", the best by {label(by).lower()}{among}."
    last = "This is the last turn, so only a candidate can win."
    if game.weighted:
        return moves, f", the likeliest by weight. {last}"
    return moves, f"; each is as likely. {last}"


def _warn(view: View, rows: list[Row], turns: list[Row]) -> None:
    for before, row in enumerate(turns):
        values = [row.word, _clues(turns[:before]), view.mode]
        try:
            is_legal = ask(view.data.sql, "select is_legal(?, ?, mode := ?)", values)[0][0].as_py()
        except wp.InputError:
            break  # An earlier row's colours are impossible, as the page has said.
        if not is_legal:
            st.warning(plain(f"Row {before + 1} ({row.word}) is not legal in {view.mode} mode."))
    if len(rows) > len(turns):
        rest = "" if len(rows) == len(turns) + 1 else " and those after it"
        st.caption(f"This leaves out row {len(turns) + 1}{rest}.")


def _details(view: View, game: Game, best: pa.Table) -> None:
    chances = ask(view.data.probabilities, game.clues, all_words=game.all_words)
    if view.inputs["weighted"] and not game.all_words:
        table(chances, "candidates", lines=4)
    else:
        with st.container(height=110 if len(chances) > 30 else "content", key="candidates"):
            st.text(", ".join(chances["solution"].to_pylist()))
    table(best, "next-guesses", ["guess", "is_candidate", *view.measures], lines=2 * ADVISED)


def _optimal(view: View, game: Game) -> None:
    is_unweighted = view.objective["weighted"] and not game.weighted
    if not game.turns and (game.all_words or game.common is not None or is_unweighted):
        st.info("With these switches, enter a first guess to get the optimal move.")
        return
    moves, objective = _best_moves(view, game) if game.turns else _best_openers(view, game)
    if not moves:
        st.info("This build has proven no best opener. The Openers page shows what is known.")
        return
    best, *others = moves
    odds = "The chance of a win is 100%."
    if best["losses"]:
        odds = f"No move is sure to win. This one has the best chance: **{chance_with(best)}**."
    runners_up = f" Next come {', '.join(map(_runner_up, others))}." if others else ""
    st.info(
        f"**Optimal: {plain(best['guess'])}**, with {best['avg_guesses']:.4f} more guesses on "
        f"average. {odds}{runners_up}"
    )
    only = "" if game.common is None else " Only common words and answers are played."
    st.caption(f"{objective} This is {view.mode} mode.{only}")


def _runner_up(move: dict[str, Any]) -> str:
    text = f"{plain(move['guess'])} {move['avg_guesses']:.4f}"
    return f"{text} (wins {chance_with(move)})" if move["losses"] else text


def _best_moves(view: View, game: Game) -> tuple[list[dict[str, Any]], str]:
    how: dict[str, Any] = {"mode": view.mode, "weighted": game.weighted, "allow_losses": True}
    if game.common is None:
        how |= {"by": "avg_guesses", "limit": PROVEN, "all_words": game.all_words}
        moves, notes = search(view, wp.Dataset.next_guesses, game.clues, **how)
    else:
        # Unlike `next_guesses`, this keeps to common words in the later turns too.
        how |= {"policy": "optimal", "after": game.clues, "common": True}
        moves, notes = search(view, wp.Dataset.strategy, **how)
        moves = moves.rename_columns({"opener": "guess"})
    return moves.to_pylist(), objective_among(notes)


def _best_openers(view: View, game: Game) -> tuple[list[dict[str, Any]], str]:
    objective: dict[str, Any] = view.objective | {"weighted": game.weighted}
    moves = ask(view.data.openers, mode=view.mode, limit=PROVEN, **objective)
    moves = moves.filter(pc.field("worst_rank") == pc.field("best_rank"))
    return moves.rename_columns({"opener": "guess"}).to_pylist(), view.stated("opener-costs")


def _board(view: View, rows: list[Row]) -> None:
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
