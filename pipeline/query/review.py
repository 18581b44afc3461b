"""A finished game, turn by turn."""

from collections.abc import Sequence

import pyarrow as pa

from wordle_pipeline import sql
from wordle_pipeline.errors import InputError
from wordle_pipeline.query.costs import Costs
from wordle_pipeline.query.reader import Reader
from wordle_pipeline.query.situation import situation_after
from wordle_pipeline.scoring import reference
from wordle_pipeline.vocabulary import Mode


def review_game(reader: Reader, solution: str, guesses: Sequence[str], mode: Mode) -> pa.Table:
    spelling = reader.build.shape.spelling
    hidden, played = spelling.word(solution), [spelling.word(word) for word in guesses]
    if not reader.column("select word from words where is_solution and word = ?", hidden):
        raise InputError(f"{solution!r} is not a solution in this dataset. Check its spelling.")
    if not played or hidden in played[:-1]:
        raise InputError(f"Give the guesses as they were played, with none after {hidden!r}.")
    clues, turns = "", []
    for turn, guess in enumerate(played, start=1):
        score = reference.score(*spelling.same_length(guess, hidden))
        pattern = reference.pattern(score, reader.build.shape.word_length)
        before, clues = clues, f"{clues} {guess}:{pattern}"
        facts = {"turn": turn, "guess": guess, "pattern": pattern, "mode": mode}
        facts |= {"clues_before": before, "clues_after": clues}
        reader.check_guess(guess)
        turns.append(reader.table(sql.load("queries/review_turn"), facts))
        if not turns[-1].num_rows:
            raise InputError(f"{guess!r} is illegal in {mode} mode after{before}. Check --mode.")
    return pa.concat_tables(turns)


def with_prices(
    reader: Reader, costs: Costs, turns: pa.Table, mode: Mode, max_guesses: int
) -> pa.Table:
    """Add each turn's optimal guess, and the guesses lost by the one played."""
    clues, prices = "", []
    for guess, pattern in zip(
        *turns.select(["guess", "pattern"]).to_pydict().values(), strict=True
    ):
        prices.append(costs.price(situation_after(reader, clues, mode, max_guesses), guess))
        clues += f" {guess}:{pattern}"
    query = "select unnest(?::varchar[]) as optimal_guess, unnest(?::double[]) as guesses_lost"
    added = reader.table(query, list(map(list, zip(*prices, strict=True))))
    return pa.Table.from_arrays(
        turns.columns + added.columns, turns.column_names + added.column_names
    )
