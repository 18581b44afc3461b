"""Whole strategies: the stored rows if the build has them, and otherwise a search."""

from dataclasses import replace

import pyarrow as pa

from wordle_pipeline import sql
from wordle_pipeline.base.errors import InputError
from wordle_pipeline.base.text_files import TextFile
from wordle_pipeline.base.vocabulary import TURNS, Policy
from wordle_pipeline.query.costs import Costs, check_turns_left, state_objective
from wordle_pipeline.query.given_strategy import given_games
from wordle_pipeline.query.no_fit import explain_no_fit
from wordle_pipeline.query.question import Question
from wordle_pipeline.search.findings import stakes_table
from wordle_pipeline.search.objective import objective_in
from wordle_pipeline.search.prices import prices_of


def games_of(
    question: Question,
    words: list[str],
    policy: Policy,
    file: TextFile | None,
    workers: int | None,
) -> pa.Table:
    """Rows of `strategy_games`."""
    question.state_grounds()
    if policy == "optimal" or question.objective.weighted:
        state_objective(question)
    if file:
        return given_games(question, file)
    return _stored(question, words, policy) or _searched(question, words, policy, workers)


def totals_of(question: Question, games: pa.Table) -> pa.Table:
    """The row of `strategies`. The clues use up turns, and count towards nothing else."""
    failed = (
        "(select count(*) from strategy_games inner join stakes using (solution) "
        "where least(len(guesses), most_counted) > ?)"
    )
    query = f"select * replace ({failed} as failures) from (\n{sql.load('tables/strategies')})"
    stakes = stakes_table(question.objective, question.lists, question.turns)
    values = [TURNS - len(question.clues)]
    return question.reader.derive(query, values, strategy_games=games, stakes=stakes)


def tree_of(question: Question, games: pa.Table, depth: int | None) -> pa.Table:
    query = (
        "select * replace (turn + $1 as turn, trim($2 || ' ' || clues) as clues) "
        "from internal.tree('games', $3::bigint)"
    )
    return question.reader.table(query, [len(question.clues), question.text, depth], games=games)


def _stored(question: Question, words: list[str], policy: Policy) -> pa.Table | None:
    stored = question.reader.build.manifest.parameters.get("strategies")
    if not stored or not question.is_opening:
        return None
    if policy == "optimal" and objective_in(stored, question.mode) != question.objective:
        return None
    if (
        policy != "optimal"
        and stored.get("policies_weighted", False) != question.objective.weighted
    ):
        return None
    query = "from strategy_games where opener = ? and policy = ? and mode = ?"
    return question.reader.table(query, [" ".join(words), policy, question.mode])


def _searched(
    question: Question, words: list[str], policy: Policy, workers: int | None
) -> pa.Table:
    from wordle_pipeline.query.searches import play_strategy

    question.check_unsolved()
    check_turns_left(question)
    legal = (replace(question, common=False) if question.common else question).lists.guesses
    illegal = [word for word in words if word not in legal]
    for word in illegal:
        question.reader.check_guess(word)
    if not question.lists.solutions:
        raise InputError(explain_no_fit(question, offer_all_words=False))
    if illegal:
        raise InputError(
            f"{illegal[0]!r} is illegal in {question.mode} mode after {question.text}. "
            "Choose another word, or check --mode."
        )
    if words or policy != "optimal":
        return play_strategy(question, words, policy, workers)

    costs = Costs(question.reader, workers)
    best, *tied = costs.best_moves(question, question.lists.guesses, 1)
    games = play_strategy(question, [best], policy, workers)
    while tied := _as_good_and_shorter(question, games, tied, costs):
        games = play_strategy(question, [tied.pop(0)], policy, workers)
    return games


def _as_good_and_shorter(
    question: Question, games: pa.Table, tied: list[str], costs: Costs
) -> list[str]:
    """Of the moves that tie with these games' first, those that can win every game sooner."""
    [totals] = totals_of(question, games).to_pylist()
    if not tied or totals["losses"] or totals["max_guesses"] == 1:
        return []
    limit = len(question.clues) + totals["max_guesses"] - 1
    sooner = question.aiming(max_guesses=limit, allow_losses=False)
    wanted = prices_of(sooner.objective, question.lists).cost(0, totals["total_guesses"])
    return costs.within(sooner, tied, wanted)
