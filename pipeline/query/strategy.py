"""Whole strategies: their games, their totals and trees, and how far they fall short of the best.

The games are the stored ones if the build has them, and otherwise come from a search or a file.
"""

from collections.abc import Sequence
from dataclasses import replace

import pyarrow as pa

from wordle_pipeline import sql
from wordle_pipeline.base.answers import Answer, Note, Topic
from wordle_pipeline.base.errors import InputError
from wordle_pipeline.base.progress import counted
from wordle_pipeline.base.remedies import Check, Raise, Use
from wordle_pipeline.base.text_files import TextFile
from wordle_pipeline.base.vocabulary import TURNS, Policy
from wordle_pipeline.query.costs import best_moves, costs_of, settled, stored_objective
from wordle_pipeline.query.given_strategy import given_games
from wordle_pipeline.query.no_fit import check_fit
from wordle_pipeline.query.question import Question
from wordle_pipeline.scoring import reference
from wordle_pipeline.search.findings import stakes_table
from wordle_pipeline.search.game import IMPOSSIBLE


def games_of(
    question: Question, words: Sequence[str], policy: Policy, file: TextFile | None = None
) -> Answer[pa.Table]:
    """Rows of `strategy_games`: from a file, or else for some fixed words and then a policy."""
    if file:
        games, notes = given_games(question, file)
    else:
        games, notes = _stored(question, words, policy) or _searched(question, words, policy), []
    if policy == "optimal" or question.objective.weighted:
        return question.answer(games, question.stated_objective, *notes)
    return question.answer(games, *notes)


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


def totals_against_optimum(question: Question, games: pa.Table) -> Answer[pa.Table]:
    """The row of `strategies`, with the total of the best strategy from the same opener."""
    notes, opener = _terms_of_comparison(question, games), games["opener"][0].as_py()
    losses = total = None
    if (cost := costs_of(question, [opener])[opener]) < IMPOSSIBLE:
        losses, total = question.prices.figures(cost)
    else:
        text = f"There is no optimum: no tree from {opener} is sure to win {question.in_time}."
        notes.append(Note(text, topic=Topic.NO_SURE_WIN))
    rows = totals_of(question, games).append_column("optimal_total", pa.array([total], pa.int64()))
    if question.objective.allow_losses:
        rows = rows.append_column("optimal_losses", pa.array([losses], pa.int64()))
    return Answer(rows, notes)


def tree_against_optimum(
    question: Question, games: pa.Table, depth: int | None
) -> Answer[pa.Table]:
    """The tree, with the best guess wherever that is another, and what the difference costs."""
    notes, rows = _terms_of_comparison(question, games), tree_of(question, games, depth)
    mistakes = _mistakes(question, games)
    found = [mistakes.get(clues, (None, 0, 0)) for clues in rows["clues"].to_pylist()]
    best, guesses_lost, games_lost = zip(*found, strict=True)
    rows = rows.append_column("optimal_guess", pa.array(best, pa.string()))
    rows = rows.append_column("guesses_lost", pa.array(guesses_lost, pa.int64()))
    if question.objective.allow_losses:
        rows = rows.append_column("games_lost", pa.array(games_lost, pa.int64()))
    return Answer(rows, notes)


def _stored(question: Question, words: Sequence[str], policy: Policy) -> pa.Table | None:
    reader = question.reader
    if "strategy_games" not in reader.tables or not question.is_opening:
        return None
    if policy == "optimal":
        is_same = stored_objective(reader, "strategies", question.mode) == question.objective
    else:
        stored = reader.build.manifest.parameters["strategies"]
        is_same = stored["policies_weighted"] == question.objective.weighted
    if not is_same:
        return None
    query = "from strategy_games where opener = ? and policy = ? and mode = ?"
    return reader.table(query, [" ".join(words), policy, question.mode])


def _searched(question: Question, words: Sequence[str], policy: Policy) -> pa.Table:
    # A stored answer must not wait for Numba and Dask.
    from wordle_pipeline.query.searches import play_strategy

    question.check_unsolved()
    question.check_turns_left()
    _check_fixed(question, words)
    if words or policy != "optimal":
        return play_strategy(question, words, policy)

    best, *tied = best_moves(question, question.lists.guesses, 1)
    games = play_strategy(question, [best], policy)
    while tied := _as_good_and_shorter(question, games, tied):
        games = play_strategy(question, [tied.pop(0)], policy)
    return games


def _check_fixed(question: Question, words: Sequence[str]) -> None:
    """A fixed word must be legal, but need not be common."""
    legal = (replace(question, common=False) if question.common else question).lists.guess_numbers
    illegal = [word for word in words if word not in legal]
    for word in illegal:
        question.reader.check_guess(word)
    check_fit(question)
    if illegal:
        cause = f"{illegal[0]!r} is illegal in {question.mode} mode after {question.text}."
        raise InputError(cause, "choose another word", Check("mode"))


def _as_good_and_shorter(question: Question, games: pa.Table, tied: list[str]) -> list[str]:
    """Of the moves that tie with these games' first, those that can win every game sooner."""
    [totals] = totals_of(question, games).to_pylist()
    if not tied or totals["losses"] or totals["max_guesses"] == 1:
        return []
    limit = len(question.clues) + totals["max_guesses"] - 1
    sooner = question.aiming(max_guesses=limit, allow_losses=False)
    # No move can beat this with fewer turns, so settling the best settles all that match it.
    wanted, known = sooner.prices.cost(0, totals["total_guesses"]), settled(sooner, tied, 1)
    return [move for move in tied if known[move].is_exact and known[move].cost == wanted]


def _terms_of_comparison(question: Question, games: pa.Table) -> list[Note]:
    question.check_turns_left()
    # The games' own answer has stated a weighted objective.
    notes = [] if question.objective.weighted else [question.stated_objective]
    late = sum(len(game) > question.turns for game in games["guesses"].to_pylist())
    if late and not question.objective.allow_losses:
        text = (
            f"This strategy does not win {counted(late, 'game')} {question.in_time}, and the "
            "optimum must."
        )
        remedies = Raise("max_guesses"), Use("allow_losses", purpose="to compare like with like")
        notes.append(Note(text, remedies, Topic.NOT_WON))
    return notes


def _mistakes(question: Question, games: pa.Table) -> dict[str, tuple[str, int | None, int | None]]:
    """By its clues, each decision that is not optimal: the best guess, and what that would save.

    The savings are of guesses and of games. They are None if the decision gave up a sure win.
    """
    from wordle_pipeline.query.searches import price_decisions

    lists, played = question.lists, games["guesses"].to_pylist()
    mistakes: dict[str, tuple[str, int | None, int | None]] = {}
    for solution, turn, regret in price_decisions(question, games):
        if regret.cost == regret.least:
            continue
        hidden = lists.spelling.split(lists.solutions[solution])
        clues = list(map(str, question.clues))
        for word in played[solution][:turn]:
            clues.append(f"{word}:{reference.marks(lists.spelling.split(word), hidden)}")
        best = lists.guesses[regret.best]
        if regret.cost >= IMPOSSIBLE:
            mistakes[" ".join(clues)] = best, None, None
        else:
            fewest_losses, least_total = question.prices.figures(regret.least)
            losses, total = question.prices.figures(regret.cost)
            mistakes[" ".join(clues)] = best, total - least_total, losses - fewest_losses
    return mistakes
