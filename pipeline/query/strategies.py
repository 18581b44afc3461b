"""Pairs and whole strategies: the stored rows if the build has them, and otherwise a search."""

import pyarrow as pa

from wordle_pipeline import sql
from wordle_pipeline.base.errors import InputError
from wordle_pipeline.base.progress import notice
from wordle_pipeline.base.vocabulary import TURNS, Policy
from wordle_pipeline.query.costs import Costs
from wordle_pipeline.query.no_fit import explain_no_fit
from wordle_pipeline.query.question import Question
from wordle_pipeline.query.reader import Reader


def best_pairs(reader: Reader, workers: int | None) -> pa.Table:
    reader.say_weights_are_ignored()
    if "pairs" in reader.tables:
        return reader.table("from pairs")
    # A stored answer must not wait for Numba and Dask.
    from wordle_pipeline.query.searches import find_pairs

    notice(f"Searching now. To store the result: {reader.store.command('add', 'pairs')}")
    return find_pairs(reader, workers)


def games_of(question: Question, words: list[str], policy: Policy, workers: int | None) -> pa.Table:
    """Rows of `strategy_games`."""
    question.reader.say_weights_are_ignored()
    return _stored(question, words, policy) or _searched(question, words, policy, workers)


def totals_of(question: Question, games: pa.Table) -> pa.Table:
    """The row of `strategies`. The clues count towards a failure, and towards nothing else."""
    lost = "(select count(*) from strategy_games where len(guesses) > ?)"
    query = f"select * replace ({lost} as failures) from (\n{sql.load('tables/strategies')})"
    return question.reader.derive(query, [TURNS - len(question.clues)], strategy_games=games)


def tree_of(question: Question, games: pa.Table, depth: int | None) -> pa.Table:
    query = (
        "select * replace (turn + $1 as turn, trim($2 || ' ' || clues) as clues) "
        "from internal.tree('games', $3::bigint)"
    )
    return question.reader.table(query, [len(question.clues), question.text, depth], games=games)


def _stored(question: Question, words: list[str], policy: Policy) -> pa.Table | None:
    stored = question.reader.build.manifest.parameters.get("strategies")
    if not stored or question.clues:
        return None
    if policy == "optimal" and stored["max_guesses"] != question.objective.max_guesses:
        return None
    query = "from strategy_games where opener = ? and policy = ? and mode = ?"
    return question.reader.table(query, [" ".join(words), policy, question.mode])


def _searched(
    question: Question, words: list[str], policy: Policy, workers: int | None
) -> pa.Table:
    from wordle_pipeline.query.searches import play_strategy

    question.check_unsolved()
    illegal = [word for word in words if word not in question.lists.guesses]
    for word in illegal:
        question.reader.check_guess(word)
    if not question.lists.solutions:
        raise InputError(explain_no_fit(question, offer_all_words=False))
    if illegal:
        raise InputError(
            f"{illegal[0]!r} is illegal in {question.mode} mode after {question.text}. "
            "Choose another word, or check --mode."
        )
    if not words and policy == "optimal":
        words = [*Costs(question.reader, workers).best_moves(question, question.lists.guesses, 1)]
    return play_strategy(question, words, policy, workers)
