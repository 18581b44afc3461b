"""How far a given strategy falls short of the best one from the same opener."""

import pyarrow as pa

from wordle_pipeline.base.progress import counted, notice
from wordle_pipeline.query.costs import Costs, check_turns_left
from wordle_pipeline.query.question import Question
from wordle_pipeline.scoring import reference
from wordle_pipeline.search.game import IMPOSSIBLE
from wordle_pipeline.search.prices import prices_of


def with_optimum(
    question: Question, games: pa.Table, totals: pa.Table, workers: int | None
) -> pa.Table:
    """Add `optimal_total` to the row of `strategies`, and any `optimal_losses`."""
    opener = _announced(question, games)
    cost, losses, total = Costs(question.reader, workers).cost(question, opener), None, None
    if cost < IMPOSSIBLE:
        losses, total = prices_of(question.objective, question.lists).figures(cost)
    else:
        notice(f"There is no optimum: no tree from {opener} is sure to win {question.in_time}.")
    return _extended(totals, question, {"optimal_total": [total], "optimal_losses": [losses]})


def with_regrets(
    question: Question, games: pa.Table, tree: pa.Table, workers: int | None
) -> pa.Table:
    """Add to each decision the best guess, if that is another, and what the difference costs."""
    # A stored answer must not wait for Numba and Dask.
    from wordle_pipeline.query.searches import price_decisions

    _announced(question, games)
    lists, prices = question.lists, prices_of(question.objective, question.lists)
    played, found = games["guesses"].to_pylist(), dict[str, tuple[str, int | None, int | None]]()
    for solution, turn, regret in price_decisions(question, games, workers):
        if regret.cost == regret.least:
            continue
        hidden, clues = lists.spelling.split(lists.solutions[solution]), [*question.clues]
        for word in played[solution][:turn]:
            clues.append(f"{word}:{reference.marks(lists.spelling.split(word), hidden)}")
        (fewest, least), (losses, total) = map(prices.figures, (regret.least, regret.cost))
        more = (total - least, losses - fewest) if regret.cost < IMPOSSIBLE else (None, None)
        found[" ".join(clues)] = lists.guesses[regret.best], more[0], more[1]
    rows = (found.get(clues, (None, 0, 0)) for clues in tree["clues"].to_pylist())
    best, guesses, games_lost = map(list, zip(*rows, strict=True))
    tree = tree.append_column("optimal_guess", pa.array(best, pa.string()))
    return _extended(tree, question, {"guesses_lost": guesses, "games_lost": games_lost})


def _announced(question: Question, games: pa.Table) -> str:
    """State the objective, and return the strategy's opener."""
    check_turns_left(question)
    if not question.objective.weighted:
        notice(question.objective.sentence)
    late = sum(len(game) > question.turns for game in games["guesses"].to_pylist())
    if late and not question.objective.allow_losses:
        notice(
            f"This strategy does not win {counted(late, 'game')} {question.in_time}, and the "
            "optimum must. To compare like with like, raise --max-guesses or add --allow-losses."
        )
    return str(games["opener"][0])


def _extended(
    table: pa.Table, question: Question, columns: dict[str, list[int | None]]
) -> pa.Table:
    """The second column is about losses."""
    for name in list(columns)[: 1 + question.objective.allow_losses]:
        table = table.append_column(name, pa.array(columns[name], pa.int64()))
    return table
