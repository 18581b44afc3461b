"""A finished game, turn by turn."""

from dataclasses import replace

import pyarrow as pa

from wordle_pipeline import sql
from wordle_pipeline.base.errors import InputError
from wordle_pipeline.base.progress import notice
from wordle_pipeline.base.vocabulary import split_clues
from wordle_pipeline.query.costs import Costs
from wordle_pipeline.query.no_fit import ALL_WORDS
from wordle_pipeline.query.question import Question
from wordle_pipeline.query.shares import find_share
from wordle_pipeline.scoring import reference
from wordle_pipeline.scoring.modes import Mode


def replay(start: Question, solution: str, text: str) -> Question:
    """The game that some guesses make. A share among them must agree with it."""
    shape = start.reader.build.shape
    hidden, share = _hidden(start, solution), find_share(text, shape.word_length)
    played = [shape.spelling.word(word) for word in (share.guesses if share else split_clues(text))]
    if share and len(share.clues()) < len(share.patterns):
        played.append(hidden)
    if not played or hidden in played[:-1]:
        raise InputError(f"Give the guesses as they were played, with none after {hidden!r}.")
    clues = []
    for turn, guess in enumerate(played):
        score = reference.score(*shape.spelling.same_length(guess, hidden))
        pattern = reference.pattern(score, shape.word_length)
        start.reader.check_guess(guess)
        if share and share.patterns[turn] != pattern:
            raise InputError(
                f"Row {turn + 1} of the share is {share.patterns[turn]}, but {guess} against "
                f"{hidden} gives {pattern}. Check the words and their order."
            )
        clues.append(f"{guess}:{pattern}")
    if share and share.is_hard and start.mode == Mode.NORMAL:
        notice("The share has a *, so this is a review of hard mode.")
        start = replace(start, objective=replace(start.objective, mode=Mode.HARD))
    return start.after(clues)


def review_game(game: Question) -> pa.Table:
    stages = [game.after(game.clues[:turn]) for turn in range(len(game.clues) + 1)]
    counts = [len(stage.candidates()) for stage in stages]
    turns = []
    for turn, clue in enumerate(game.clues, start=1):
        before = stages[turn - 1]
        guess, pattern = clue.split(":")
        facts = {"turn": turn, "guess": guess, "pattern": pattern}
        facts |= {"before": counts[turn - 1], "after": counts[turn]}
        query, moves = sql.load("queries/review_turn"), before.moves()
        turns.append(game.reader.table(query, facts, moves=moves))
        if not turns[-1].num_rows:
            raise InputError(
                f"{guess!r} is illegal in {game.mode} mode after {before.text}. Check --mode."
            )
    return pa.concat_tables(turns)


def with_prices(turns: pa.Table, game: Question, costs: Costs) -> pa.Table:
    """Add each turn's optimal guess, and the guesses lost by the one played."""
    prices = [
        costs.price(game.after(game.clues[:turn]), guess)
        for turn, guess in enumerate(turns["guess"].to_pylist())
    ]
    query = "select unnest(?::varchar[]) as optimal_guess, unnest(?::double[]) as guesses_lost"
    added = game.reader.table(query, list(map(list, zip(*prices, strict=True))))
    return pa.Table.from_arrays(
        turns.columns + added.columns, turns.column_names + added.column_names
    )


def _hidden(start: Question, solution: str) -> str:
    hidden = start.reader.build.shape.spelling.word(solution)
    if hidden in start.candidates():
        return hidden
    is_guess = hidden in replace(start, all_words=True).candidates()
    advice = f", but it is a legal guess.\n{ALL_WORDS}" if is_guess else ". Check its spelling."
    hint = start.reader.bundled_hint([hidden], "solutions")
    raise InputError(f"{solution!r} is not a solution in this dataset{advice}{hint}")
