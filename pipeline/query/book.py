"""Answers from the book, where that has the question's position under the question's objective."""

from dataclasses import replace
from typing import NamedTuple

import pyarrow as pa

from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.query.question import Question
from wordle_pipeline.scoring.rules import marks
from wordle_pipeline.search.game import Indices, Mask, make_game, play_out, start
from wordle_pipeline.search.objective import objective_in
from wordle_pipeline.store.tables import arrow_table, lexicon_of


class Move(NamedTuple):
    guess: str
    # By the question's prices.
    cost: int


def best_move(question: Question) -> Move | None:
    """The optimal move, if the book has it."""
    if not (in_book := _weight_in_book(question)):
        return None
    query = "select guess, losses, total_guesses from best_move(?, mode := ?)"
    for guess, losses, total in question.reader.rows(query, question.text, question.mode):
        if question.objective.allow_losses or not losses:
            # The question's own weights are in proportion to the book's.
            own = int(question.prices.whole_weights.sum())
            losses, total = losses * own // in_book, total * own // in_book
            return Move(guess, question.prices.cost(losses, total))
    return None


def games_from(question: Question, guess: str) -> pa.Table | None:
    """Rows of `strategy_games` for the best tree that starts with a move, if the book has it."""
    if not _weight_in_book(question):
        return None
    opener = question.clues[0].guess if question.clues else guess
    query = (
        "select clues, guess, losses from book "
        "where opener = ? and mode = ? and starts_with(clues, ?)"
    )
    rows = question.reader.rows(query, opener, question.mode, question.text)
    moves = {clues: move for clues, move, _ in rows}
    has_losses = any(losses for *_, losses in rows)
    if moves.get(question.text) != guess or (has_losses and not question.objective.allow_losses):
        return None
    games = _played_out(question, moves)
    return arrow_table(
        "strategy_games", [(guess, "optimal", question.mode, *game) for game in games.items()]
    )


def _weight_in_book(question: Question) -> int:
    """The weight that the book gives the candidates, or 0 if its moves may not be optimal here."""
    reader = question.reader
    stored = reader.build.manifest.parameters.get("book")
    is_plain_position = replace(question, clues=()).is_opening
    if not (stored and is_plain_position and question.mode in stored["modes"]):
        return 0
    theirs = objective_in(stored, question.mode)
    if replace(question.objective, allow_losses=theirs.allow_losses) != theirs:
        return 0

    query = "select word, internal.counted_as(weight) from words where is_solution"
    weight_of: dict[str, int] = dict(reader.rows(query))
    in_book = [weight_of[word] for word in question.lists.solutions]
    own = question.prices.whole_weights.tolist()
    # [Sure wins when losses are allowed] A tree that loses nothing serves both objectives, unless a
    # game can be lost for nothing.
    if question.objective != theirs and not all(in_book):
        return 0
    # A question rounds the weights of its own candidates, and may keep more of their digits.
    book_total, own_total = sum(in_book), sum(own)
    if any(one * own_total != other * book_total for one, other in zip(in_book, own, strict=True)):
        return 0
    return book_total


def _played_out(question: Question, moves: dict[str, str]) -> dict[str, list[str]]:
    """Each candidate's game, given the move for each position by its clues."""
    lists, words = question.lists, lexicon_of(question.lists)
    game = make_game(words.guess_letters, words.solution_letters, words.weights)

    def choose(candidates: Indices, legal: Mask, played: tuple[int, ...]) -> int:
        if len(played) >= question.turns:
            # A lost game is played on, as a search would do. Only then is Numba waited for.
            from wordle_pipeline.search.greedy import best_guess

            return best_guess(game, candidates, legal, "information", Stop())
        hidden, clues = words.split(lists.solutions[candidates[0]]), list(map(str, question.clues))
        for guess in (lists.guesses[number] for number in played):
            clues.append(f"{guess}:{marks(words.split(guess), hidden)}")
        return lists.guess_numbers[moves[" ".join(clues)]]

    first = lists.guess_numbers[moves[question.text]]
    games = play_out(game, start(game, question.turns), first, question.mode, choose, Stop())
    return {
        lists.solutions[solution]: [lists.guesses[guess] for guess in guesses]
        for solution, guesses in games.items()
    }
