"""The rows of `guess_stats`, best first."""

import pyarrow as pa

from wordle_pipeline.base.errors import InputError, first_few
from wordle_pipeline.query.costs import BEST_FIRST, Costs
from wordle_pipeline.query.question import Question
from wordle_pipeline.query.reader import Reader


def top_by_measure(reader: Reader, order: str, where: str, words: list[str]) -> pa.Table:
    """Named words get their ranks among all that `where` keeps."""
    if not words:
        return reader.table(f"from guess_stats where {where} order by {order}, guess")
    ranked = f"select *, rank() over (order by {order}) as rank from guess_stats where {where}"
    query = f"from ({ranked}) where guess in ?::varchar[] order by rank, guess"
    return _with_all(reader, reader.table(query, [words]), words)


def top_by_cost(reader: Reader, mode: str, where: str, words: list[str]) -> pa.Table:
    costs = Costs(reader)
    start = Question(reader, objective=costs.stored_objective(mode))
    found = costs.openers(words, start, None) if words else costs.ranking(start)
    query = (
        "select guess_stats.*, costs.* exclude (opener, mode) from guess_stats "
        f"inner join costs on opener = guess where {where} order by {BEST_FIRST}"
    )
    return _with_all(reader, reader.table(query, costs=found), words)


def _with_all(reader: Reader, rows: pa.Table, words: list[str]) -> pa.Table:
    if missing := sorted(set(words).difference(rows["guess"].to_pylist())):
        for word in missing:
            reader.check_guess(word)
        raise InputError(f"--solutions-only or --common rules out {first_few(missing)}. Drop it.")
    return rows
