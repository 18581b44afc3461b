"""What to play next: by a measure, or by the true cost where few enough candidates are left."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from wordle_pipeline.base.errors import first_few
from wordle_pipeline.base.progress import counted, notice
from wordle_pipeline.base.vocabulary import EXACT, FEW_CANDIDATES, HAS_NO_WEIGHTS, split_clues
from wordle_pipeline.query.costs import Costs
from wordle_pipeline.query.no_fit import explain_no_fit, widened
from wordle_pipeline.query.question import Question
from wordle_pipeline.scoring.measures import known_measure
from wordle_pipeline.store.tables import words_table

PRICE_COLUMNS = {
    "total_guesses": pa.int64(),
    "avg_guesses": pa.float64(),
    "losses": pa.int64(),
    "win_chance": pa.float64(),
}


def suggest(question: Question, limit: int | None, common: bool, costs: Costs) -> pa.Table:
    """The optimal moves. If those cannot be had, the most informative ones, with no prices."""
    question = _stated(question)
    if question.candidates:
        if not (obstacle := _why_not_optimal(question)):
            return _best(question, EXACT, limit, common, costs)
        notice(obstacle)
    rows = _best(question, question.information, limit, common, costs)
    for name, kind in PRICE_COLUMNS.items():
        rows = rows.append_column(name, pa.nulls(len(rows), kind))
    return rows


def next_guesses(
    question: Question, by: str | None, limit: int | None, common: bool, costs: Costs
) -> pa.Table:
    if by not in (None, EXACT):
        known_measure(str(by), EXACT)
    if by == "weighted_information" and not question.has_weights:
        notice(HAS_NO_WEIGHTS)
    question = _stated(question)
    return _best(question, by or question.information, limit, common, costs)


def _stated(question: Question) -> Question:
    """Say how the game stands, and return the question that is to be answered."""
    question = widened(question)
    question.state_grounds()
    notice(candidates_in(question) if question.candidates else explain_no_fit(question))
    return question


def candidates_in(question: Question) -> str:
    likeliest = question.in_tie_order(question.candidates)
    return f"{counted(len(likeliest), 'candidate')}: {first_few(likeliest, limit=8)}."


def _why_not_optimal(question: Question) -> str:
    ranked = "these are ranked by information"
    if question.winner:
        return f"The game is over: {question.winner} was all green."
    if question.turns < 1:
        return f"No turn is left, so {ranked}. If the game has more, raise --max-guesses."
    if not question.lists.guess_numbers.keys() >= set(question.candidates):
        return f"Some candidates cannot be played, so no move is optimal, and {ranked}."
    # On the last turn there is nothing to search.
    if len(question.candidates) > FEW_CANDIDATES and question.turns > 1:
        return (
            f"With over {FEW_CANDIDATES} candidates left, {ranked}. For the optimal move, which "
            f"can take minutes, add --by {EXACT}."
        )
    return ""


def _best(question: Question, by: str, limit: int | None, common: bool, costs: Costs) -> pa.Table:
    if by == EXACT:
        question.check_unsolved()
    moves = question.moves(question.information if by == EXACT else by)
    can_win = pc.field("is_candidate")
    if question.turns == 1:
        notice("This is the last turn, so only a candidate can win.")
        moves = moves.filter(can_win)
    if common:
        is_common = pc.field("guess").isin(question.reader.common_words())
        # However rare they are, nothing else can now be good advice.
        must_win = question.turns == 1 or len(question.candidates) == 1
        moves = moves.filter(is_common | can_win if must_win else is_common)
    return costs.priced(question, moves, limit or 0) if by == EXACT else moves[: limit or None]


def board_guesses(
    start: Question, boards: Sequence[str], limit: int | None, common: bool
) -> pa.Table:
    reader, weighted = start.reader, start.objective.weighted
    start.state_grounds()
    for number, clues in enumerate(boards, start=1):
        board = start.after(split_clues(clues))
        report = candidates_in(board) if board.candidates else explain_no_fit(board, False)
        notice(f"Board {number}: {report}")

    # A table that is given stands in for the stored one, in the macros too.
    given = {"words": words_table(start.lists)} if start.repeats else {}
    query = (
        "from board_guesses(?::varchar[], exclude := ?, weighted := ?) "
        f"where {reader.common() if common else 'true'} limit ?"
    )
    values = [list(boards), list(start.exclude), weighted, limit or None]
    return reader.table(query, values, **given)
