"""The rows of `guess_stats`, best first."""

import pyarrow as pa

from wordle_pipeline.base.errors import InputError, first_few
from wordle_pipeline.base.progress import notice
from wordle_pipeline.base.vocabulary import EXACT, HAS_NO_WEIGHTS
from wordle_pipeline.query.costs import BY_COST, Costs, tie_order
from wordle_pipeline.query.question import Question
from wordle_pipeline.query.reader import Reader
from wordle_pipeline.scoring.measures import known_measure


def top_by_measure(start: Question, by: str, where: str, words: list[str]) -> pa.Table:
    """Named words get their ranks among all that `where` keeps."""
    reader, ties = start.reader, tie_order("guess", start.objective.weighted)
    direction = "desc" if known_measure(by, EXACT).best == "highest" else "asc"
    order = f"internal.rounded({by}) {direction}"
    if by == "weighted_information" and not start.has_weights:
        notice(HAS_NO_WEIGHTS)
    if not words:
        return reader.table(f"from guess_stats where {where} order by {order}, {ties}")
    ranked = f"select *, rank() over (order by {order}) as rank from guess_stats where {where}"
    query = f"from ({ranked}) where guess in ?::varchar[] order by rank, {ties}"
    return _with_all(reader, reader.table(query, [words]), words)


def top_by_cost(start: Question, where: str, words: list[str]) -> pa.Table:
    reader, costs = start.reader, Costs(start.reader)
    found = costs.openers(words, start, None) if words else costs.ranking(start)
    query = (
        "select guess_stats.*, costs.* exclude (opener, mode) from guess_stats "
        f"inner join costs on opener = guess where {where} "
        f"order by {BY_COST}, {tie_order('guess', start.objective.weighted)}"
    )
    return _with_all(reader, reader.table(query, costs=found), words)


def _with_all(reader: Reader, rows: pa.Table, words: list[str]) -> pa.Table:
    if missing := sorted(set(words).difference(rows["guess"].to_pylist())):
        for word in missing:
            reader.check_guess(word)
        raise InputError(f"--solutions-only or --common rules out {first_few(missing)}. Drop it.")
    return rows
