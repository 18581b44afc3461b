"""Help with a game in progress."""

import pyarrow as pa
import pyarrow.compute as pc
import streamlit as st

from wordle_pipeline.app.dashboard import address
from wordle_pipeline.app.dashboard.board import board
from wordle_pipeline.app.dashboard.game import CAN_WIN, IS_USEFUL, TURNS, Row, played, read_rows
from wordle_pipeline.app.dashboard.messages import ALL_WORDS, counted, explained, plain, say
from wordle_pipeline.app.dashboard.searches import search
from wordle_pipeline.app.dashboard.tabular import table
from wordle_pipeline.app.dashboard.view import View, ask

ADVISED = 10
PROVEN = 3


def show(view: View) -> None:
    rows = read_rows(view)
    # A phone stacks these, so the result comes first in its column, just under the board.
    left, right = st.columns([2, 3], gap="small")
    with left:
        board(view, rows)
    with right:
        result, optimal, controls, details = (st.container(key=f"play-{n}") for n in range(4))
    with controls.container(horizontal=True):
        wants_optimal = address.switch("Show the optimal move", "optimal")
        all_words = address.switch(ALL_WORDS, "all_words")
    st.caption(
        "Enter each guess, then click its tiles until they match your game: grey is not in the "
        "word, yellow ◐ is elsewhere in it, and green ✓ is in the right place. **Candidates** are "
        "the answers that still fit. **Bits** say how much a guess tells you on average: each bit "
        "halves what is left. The **optimal** move needs the fewest guesses on average, among "
        "those that are sure to win."
    )
    turns = played(rows)
    with result:
        best = _result(view, turns, all_words)
        _warn(view, rows, turns)
    if best is not None:
        with details:
            _details(view, turns, all_words, best)
        if wants_optimal:
            with optimal, explained(st.info):
                _optimal(view, turns, all_words)


def _clues(turns: list[Row]) -> str:
    return " ".join(row.clue for row in turns)


def _result(view: View, turns: list[Row], all_words: bool) -> pa.Table | None:
    """Say how the game stands. If it goes on, return the best next guesses."""
    data, clues = view.data, _clues(turns)
    if turns and turns[-1].is_win:
        st.success(f"**Solved in {len(turns)}.** The Review page prices each turn.")
        return None
    candidates = ask(data.candidates, clues, all_words=all_words)
    if len(turns) == TURNS:
        st.error(f"**Game over.** All {TURNS} guesses are used.")
        if candidates:
            st.text(f"The answer was {' or '.join(candidates)}.")
            return None
    if not candidates:
        reason = ask(data.explain_no_fit, clues, all_words=all_words) or ""
        for number, row in enumerate(turns, start=1):
            reason = reason.replace(f"the clue {row.clue}", row.clue)
            reason = reason.replace(row.clue, f"row {number} ({row.word})")
        say(reason, st.warning)
        return None

    moves = ask(data.next_guesses, clues, view.mode, all_words=all_words)
    is_last_turn = len(turns) == TURNS - 1
    moves = moves.filter(CAN_WIN if is_last_turn else IS_USEFUL)
    if is_last_turn and "probability" in moves.column_names:
        moves = moves.sort_by([("probability", "descending")])
    advice = f" Try **{plain(moves['guess'][0].as_py())}**." if len(moves) else ""
    last = " This is the last turn, so only a candidate can win." * is_last_turn
    st.success(f"**{counted(len(candidates), 'candidate')}.**{advice}{last}")
    return moves.slice(0, ADVISED)


def _warn(view: View, rows: list[Row], turns: list[Row]) -> None:
    for before, row in enumerate(turns):
        values = [row.word, _clues(turns[:before]), view.mode]
        if not ask(view.data.sql, "select is_legal(?, ?, mode := ?)", values)[0][0].as_py():
            st.warning(plain(f"Row {before + 1} ({row.word}) is not legal in {view.mode} mode."))
    if len(rows) > len(turns):
        rest = "" if len(rows) == len(turns) + 1 else " and those after it"
        st.caption(f"This leaves out row {len(turns) + 1}{rest}.")


def _details(view: View, turns: list[Row], all_words: bool, best: pa.Table) -> None:
    chances = ask(view.data.probabilities, _clues(turns), all_words=all_words)
    if view.inputs["weighted"] and not all_words:
        table(chances, "candidates", lines=4)
    else:
        with st.container(height=110 if len(chances) > 30 else "content", key="candidates"):
            st.text(", ".join(chances["solution"].to_pylist()))
    table(best, "next-guesses", ["guess", "is_candidate", *view.measures])


def _optimal(view: View, turns: list[Row], all_words: bool) -> None:
    if turns:
        options = {"by": "avg_guesses", "limit": PROVEN, "all_words": all_words}
        moves, _ = search(view, "next_guesses", _clues(turns), view.mode, **options)
        words = moves["guess"].to_pylist()
    elif all_words:
        st.info(
            "With every guess as a possible answer, enter a first guess to get the optimal move."
        )
        return
    else:
        moves = ask(view.data.openers, mode=view.mode, limit=PROVEN)
        moves = moves.filter(pc.field("worst_rank") == pc.field("best_rank"))
        words = moves["opener"].to_pylist()
    if not words:
        st.info("This build has proven no best opener. The Openers page shows what is known.")
        return
    best, *others = zip(map(plain, words), moves["avg_guesses"].to_pylist(), strict=True)
    runners_up = ", ".join(f"{word} {average:.4f}" for word, average in others)
    counting = " This counts every candidate as equally likely." * view.inputs["weighted"]
    st.info(
        f"**Optimal: {best[0]}**, with {best[1]:.4f} more guesses on average."
        + f" Next come {runners_up}." * bool(others)
        + (counting if turns else f" {view.stated('opener-costs')}")
    )
