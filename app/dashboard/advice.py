"""The one move to play, why, and the next best."""

from collections.abc import Sequence
from typing import Any

import pyarrow as pa

import wordle_pipeline as wp
from wordle_pipeline.app.dashboard.messages import chance, plain
from wordle_pipeline.app.dashboard.searches import search
from wordle_pipeline.app.dashboard.view import View
from wordle_pipeline.base.notes import Answer, counted
from wordle_pipeline.base.vocabulary import DECIMALS

# How many moves a table has at most.
LISTED = 6

Move = dict[str, Any]


def best_moves(view: View, clues: str, weighted: bool, common: bool) -> Answer[pa.Table]:
    """The rows of `suggest`, with one more than are listed."""

    def suggest(limit: int) -> Answer[pa.Table]:
        how: dict[str, Any] = {"weighted": weighted, "common": common, "limit": limit}
        return search(view, wp.Dataset.suggest, clues, view.mode, **how)

    moves = suggest(LISTED + 1)
    # However many candidates are left, the build may have stored the one best move.
    if not are_optimal(moves.rows) and are_optimal((stored := suggest(1)).rows):
        return stored
    return moves


def are_optimal(moves: pa.Table) -> bool:
    return not moves["avg_guesses"].null_count


def shortlist(moves: pa.Table, by: Sequence[str]) -> pa.Table:
    """The best of some moves that are ranked by these columns, without any filler.

    Thousands of words can tie for the last places, and then only the alphabet has chosen those that
    made the list. Candidates stay, since they might win.
    """
    rows = moves.to_pylist()

    def figures(move: Move) -> list[float]:
        return [round(move[column], DECIMALS) for column in by]

    def is_filler(move: Move) -> bool:
        is_in_a_crowd = len(rows) > LISTED and figures(move) == figures(rows[LISTED])
        return not move["is_candidate"] and (is_in_a_crowd or move["bucket_count"] == 1)

    others = [move for move in rows[1:LISTED] if not is_filler(move)]
    return pa.Table.from_pylist([*rows[:1], *others], moves.schema)


def for_a_turn(move: Move, bits: str) -> str:
    """Advice with turns to spare. `bits` is the measure that counts if the move has no price."""
    if move["avg_guesses"] is None:
        why = f"It tells the most: {move[bits]:.2f} bits."
    elif move["losses"]:
        odds = chance(move["win_chance"])
        why = f"No move is sure to win, and it has the best chance: **{odds}**."
    else:
        why = f"It wins soonest: in {move['avg_guesses']:.2f} guesses on average, counting itself."
    return f"Try **{plain(move['guess'])}**. {why} {_what_it_does(move)}"


def _what_it_does(move: Move) -> str:
    lead = "It could be the answer, and" if move["is_candidate"] else "It cannot be the answer, but"
    if move["max_bucket"] == 1:
        return f"{lead} tells all the candidates apart."
    return f"{lead} leaves at most {counted(move['max_bucket'], 'candidate')}."


def for_the_last_turn(moves: pa.Table) -> str:
    """The moves are all the candidates."""
    word, chances = plain(moves["guess"][0].as_py()), moves["win_chance"].to_pylist()
    why = "Each candidate is as likely" if len(set(chances)) == 1 else "No candidate is likelier"
    odds = f"its chance of a win is **{chance(chances[0])}**"
    return f"This is the last turn. Try **{word}**. {why}, and {odds}."
