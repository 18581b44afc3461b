"""Questions about a game in progress: what is left, and what to play next."""

from collections.abc import Sequence
from dataclasses import replace

import pyarrow as pa

from wordle_pipeline import sql
from wordle_pipeline.base.errors import Raise, Use, first_few
from wordle_pipeline.base.notes import Answer, Note, Topic, counted
from wordle_pipeline.base.vocabulary import DECIMALS, EXACT, FEW_CANDIDATES, split_clues
from wordle_pipeline.query import book
from wordle_pipeline.query.costs import are_settled, best_moves
from wordle_pipeline.query.no_fit import why_no_fit, widened
from wordle_pipeline.query.question import Question, read_clues
from wordle_pipeline.query.ranking import NO_WEIGHTS, rank_lists
from wordle_pipeline.scoring.measures import known_measure
from wordle_pipeline.store.tables import words_table

# What the exact search adds to a move's measures.
PRICE_COLUMNS = {
    "total_guesses": pa.int64(),
    "avg_guesses": pa.float64(),
    "losses": pa.int64(),
    "win_chance": pa.float64(),
}
# The relation `best`, as `queries/priced_moves` takes it.
_BEST = pa.schema(
    {"place": "int64", "guess": "string", "losses": "int64", "total": "int64", "weight": "int64"}
)


def probabilities(question: Question) -> Answer[pa.Table]:
    """Each candidate's, by any weights, whether or not the objective counts them."""
    chances = question.weighed_lists.chances()
    words = sorted(chances, key=lambda word: (-chances[word], word))
    schema = pa.schema({"solution": pa.string(), "probability": pa.float64()})
    rows = pa.table([words, [chances[word] for word in words]], schema)
    return question.answer(rows, _what_is_left(question))


def buckets(question: Question, guess: str) -> Answer[pa.Table]:
    question.reader.check_guess(guess)
    question.check_colours()
    query = "from buckets(?, clues := ?, exclude := ?)"
    rows = question.reader.table(query, [guess, question.text, question.exclude])
    if len(rows):
        return Answer(rows, question.notes)
    return Answer(rows, [*question.notes, why_no_fit(question, can_widen=False)])


def suggest(question: Question, limit: int | None, common: bool) -> Answer[pa.Table]:
    """The optimal moves. If those cannot be had, the most informative ones, with no prices."""
    question = widened(question)
    obstacles = _obstacles_to_optimal(question)
    if obstacles and _is_stored(question, limit, common):
        obstacles = []
    if question.candidates and not obstacles:
        return _best(question, EXACT, limit, common)
    rows, notes = _best(question, question.information, limit, common)
    for name, kind in PRICE_COLUMNS.items():
        rows = rows.append_column(name, pa.nulls(len(rows), kind))
    return Answer(rows, [*notes, *obstacles])


def next_guesses(
    question: Question, by: str | None, limit: int | None, common: bool
) -> Answer[pa.Table]:
    if by and by != EXACT:
        known_measure(by, EXACT)
    if by == "weighted_information" and not question.has_weights:
        question = question.noting(NO_WEIGHTS)
    question = widened(question)
    return _best(question, by or question.information, limit, common)


def board_guesses(
    opening: Question, boards: Sequence[str], limit: int | None, common: bool
) -> Answer[pa.Table]:
    reader, notes = opening.reader, []
    # The macro reads `scores`, which has rows only for the dataset's own solutions.
    if outside := sorted(set(opening.repeats).difference(reader.lists.solutions)):
        opening = replace(
            opening, repeats=[word for word in opening.repeats if word not in outside]
        )
        text = f"With several boards, only solutions count, and so not {first_few(outside)}."
        notes.append(Note(text, topic=Topic.READING))
    for number, clues in enumerate(boards, start=1):
        board = opening.after(read_clues(reader, split_clues(clues)))
        left = _what_is_left(board, can_widen=False)
        notes.append(Note(f"Board {number}: {left.text}", left.remedies, left.topic))

    # A table that is given stands in for the stored one, in the macros too.
    given = {"words": words_table(opening.lists)} if opening.repeats else {}
    query = (
        "from board_guesses(?::varchar[], exclude := ?, weighted := ?) "
        f"where {reader.common() if common else 'true'} limit ?"
    )
    values = [list(boards), list(opening.exclude), opening.objective.weighted, limit or None]
    return opening.answer(reader.table(query, values, **given), *notes)


def _what_is_left(question: Question, can_widen: bool = True) -> Note:
    if not question.candidates:
        return why_no_fit(question, can_widen)
    likeliest = question.in_tie_order(question.candidates)
    text = f"{counted(len(likeliest), 'candidate')}: {first_few(likeliest, limit=8)}."
    return Note(text, topic=Topic.CANDIDATES)


def _obstacles_to_optimal(question: Question) -> list[Note]:
    ranked = "these are ranked by information"
    if not question.candidates:
        return []
    if question.winner:
        return [Note(f"The game is over: {question.winner} was all green.")]
    if question.turns < 1:
        return [Note(f"No turn is left, so {ranked}.", [Raise("max_guesses")])]
    if not question.lists.guess_numbers.keys() >= set(question.candidates):
        return [Note(f"Some candidates cannot be played, so no move is optimal, and {ranked}.")]
    # On the last turn there is nothing to search.
    if len(question.candidates) > FEW_CANDIDATES and question.turns > 1:
        search = Use("by", EXACT, "for the optimal move, which can take minutes")
        return [Note(f"With over {FEW_CANDIDATES} candidates left, {ranked}.", [search])]
    return []


def _is_stored(question: Question, limit: int | None, common: bool) -> bool:
    """Whether the build has the optimal moves that are asked for, in its book or its ranking."""
    if limit == 1 and not common and book.best_move(question):
        return True
    return question.is_opening and are_settled(question, _playable(question, common), limit or 0)


def _best(question: Question, by: str, limit: int | None, common: bool) -> Answer[pa.Table]:
    notes = [_what_is_left(question)]
    if by == EXACT:
        question.check_unsolved()
    if question.turns == 1:
        notes.append(Note("This is the last turn, so only a candidate can win."))
    guesses = _playable(question, common)
    if by != EXACT:
        return question.answer(_ranked(question, guesses, by, limit), *notes)
    priced = _priced(question, guesses, limit or 0)
    return question.answer(priced, *notes, question.stated_objective)


def _playable(question: Question, common: bool) -> list[str]:
    """The legal guesses that may be advised."""
    candidates = set(question.candidates)
    guesses = question.lists.guesses if candidates else ()
    allowed = set(question.reader.common_words() if common else guesses)
    # However rare they are, nothing but the candidates can be good advice in these two cases.
    if question.turns == 1:
        allowed = candidates
    elif len(candidates) == 1:
        allowed |= candidates
    return [guess for guess in guesses if guess in allowed]


def _ranked(question: Question, guesses: Sequence[str], by: str, limit: int | None) -> pa.Table:
    """The best of some guesses by one of their measures.

    On the last turn the likeliest comes first, since nothing that a guess tells is of use.
    """
    rows = _measured(question, guesses)
    places = {guess: place for place, guess in enumerate(rows["guess"].to_pylist())}
    sign, figures = -1 if known_measure(by).best == "highest" else 1, rows[by].to_pylist()
    # Each sort is stable, so the last one counts most.
    order = question.in_tie_order(guesses)
    order.sort(key=lambda guess: sign * round(figures[places[guess]], DECIMALS))
    if question.turns == 1:
        order.sort(key=lambda guess: -question.chances[guess])
    return rows.take(pa.array([places[guess] for guess in order[: limit or None]], pa.int64()))


def _measured(question: Question, guesses: Sequence[str]) -> pa.Table:
    """At least these guesses, with the columns of the macro `next_guesses` and any probability.

    Scoring the candidates afresh is quicker than picking their rows out of `scores`.
    """
    lists = replace(question.weighed_lists, guesses=tuple(sorted(guesses)))
    if question.is_opening or not guesses:
        rows = question.reader.table("from guess_stats")[: None if guesses else 0]
    else:
        rows = rank_lists(lists if any(lists.weights or ()) else lists.unweighted())
    rows = rows.rename_columns({"is_solution": "is_candidate"})
    if not question.has_weights:
        return rows
    chances = lists.chances()
    column = [chances.get(guess, 0) for guess in rows["guess"].to_pylist()]
    return rows.append_column("probability", pa.array(column, pa.float64()))


def _priced(question: Question, guesses: Sequence[str], count: int) -> pa.Table:
    """The best `count` of some moves by their true costs, with their totals and losses."""
    costs = _best_costs(question, guesses, count)
    chosen, weight = list(costs)[: count or None], int(question.prices.whole_weights.sum())
    rows = []
    for place, guess in enumerate(chosen):
        losses, total = question.prices.figures(costs[guess])
        rows.append(dict(zip(_BEST.names, (place, guess, losses, total, weight), strict=True)))
    best, moves = pa.Table.from_pylist(rows, _BEST), _measured(question, chosen)
    return question.reader.derive(sql.load("queries/priced_moves"), moves=moves, best=best)


def _best_costs(question: Question, guesses: Sequence[str], count: int) -> dict[str, int]:
    """Of moves that tie, the book's comes first. So the best is the same whatever the count."""
    stored = book.best_move(question)
    if stored is None or stored.guess not in guesses:
        return best_moves(question, guesses, count)
    first = {stored.guess: stored.cost}
    return first if count == 1 else first | best_moves(question, guesses, count)
