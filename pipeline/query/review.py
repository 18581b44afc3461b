"""A finished game, turn by turn."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import pyarrow as pa

from wordle_pipeline import sql
from wordle_pipeline.base.errors import InputError, NoTreeError
from wordle_pipeline.base.progress import notice
from wordle_pipeline.base.vocabulary import split_clues
from wordle_pipeline.query.costs import Costs, state_objective
from wordle_pipeline.query.no_fit import ALL_WORDS
from wordle_pipeline.query.question import Question
from wordle_pipeline.query.reader import Reader
from wordle_pipeline.query.shares import find_share
from wordle_pipeline.scoring import reference
from wordle_pipeline.scoring.modes import Mode
from wordle_pipeline.search.game import IMPOSSIBLE
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.prices import Prices, prices_of

PRICE_IT = "--allow-losses prices it."
BITS = "expected_information"
# With no more candidates than this, one task finds the best move sooner than many would.
FEW = 100

Price = dict[str, str | float]


def replay(start: Question, solution: str, text: str) -> Question:
    """The game that some guesses make. A share among them must agree with it."""
    shape = start.reader.build.shape
    hidden, share = _hidden(start, solution), find_share(start.reader, text)
    played = [shape.spelling.word(word) for word in (share.guesses if share else split_clues(text))]
    if share and len(share.clues()) < len(share.patterns):
        played.append(hidden)
    if not played or hidden in played[:-1]:
        raise InputError(f"Give the guesses as they were played, with none after {hidden!r}.")
    clues = []
    for turn, guess in enumerate(played):
        pattern = reference.marks(*shape.spelling.same_length(guess, hidden))
        start.reader.check_guess(guess)
        if share and share.patterns[turn] != pattern:
            raise InputError(
                f"Row {turn + 1} of the share is {share.patterns[turn]}, but {guess} against "
                f"{hidden} gives {pattern}. Check the words and their order."
            )
        clues.append(f"{guess}:{pattern}")
    if played[-1] != hidden:
        notice(
            f"This game did not end in a win: the solution, which comes first, is {hidden}. If "
            f"{played[-1]} won it, put {played[-1]} before the guesses."
        )
    elif len(played) > start.turns:
        notice(f"This game did not end in a win {start.in_time}.")
    if share and share.is_hard and start.mode == Mode.NORMAL:
        notice("The share has a *, so this is a review of hard mode.")
        start = replace(start, objective=replace(start.objective, mode=Mode.HARD))
    return start.after(clues)


class Turn(NamedTuple):
    """A row of the relation `turns`."""

    turn: int
    guess: str
    pattern: str
    candidates_before: int
    candidates_after: int
    is_candidate: bool
    expected_information: float
    best_guess: str
    best_information: float


def reviewed(reader: Reader, turns: Sequence[Turn]) -> pa.Table:
    rows = pa.table([*zip(*turns, strict=True)], names=Turn._fields)
    return reader.derive(sql.load("queries/review_turns"), turns=rows)


def review_game(game: Question) -> pa.Table:
    stages = [game.after(game.clues[:turn]) for turn in range(len(game.clues) + 1)]
    counts, turns = [len(stage.candidates()) for stage in stages], []
    for turn, (clue, before) in enumerate(zip(game.clues, stages, strict=False), start=1):
        guess, pattern = clue.split(":")
        moves = before.moves(
            "order by internal.rounded(expected_information) desc, is_candidate desc, guess"
        )
        if (place := moves["guess"].index(guess).as_py()) < 0:
            raise InputError(
                f"{guess!r} is illegal in {game.mode} mode after {before.text}. Check --mode."
            )
        played, best = moves.take([place, 0]).to_pylist()
        figures = played["is_candidate"], played[BITS], best["guess"], best[BITS]
        turns.append(Turn(turn, guess, pattern, counts[turn - 1], counts[turn], *figures))
    return reviewed(game.reader, turns)


def with_prices(turns: pa.Table, game: Question, costs: Costs) -> pa.Table:
    state_objective(game.after(()))
    prices = [
        _price(game.after(game.clues[:turn]), guess, costs)
        for turn, guess in enumerate(turns["guess"].to_pylist())
    ]
    return priced(turns, prices, game.objective)


def priced(turns: pa.Table, prices: Sequence[Price], objective: Objective) -> pa.Table:
    """Add each turn's optimal guess, the guesses lost by the one played, and any chances."""
    names = ["optimal_guess", "guesses_lost"]
    for name in names + ["win_chance", "best_win_chance"] * objective.allow_losses:
        kind = pa.string() if name == "optimal_guess" else pa.float64()
        turns = turns.append_column(name, pa.array([price.get(name) for price in prices], kind))
    return turns


def price_of(best: str, least: int, cost: int, prices: Prices, weight: int) -> Price:
    """From the costs of the best move and the one played, where the candidates have this weight."""
    if cost >= IMPOSSIBLE or not weight:
        return {"optimal_guess": best} if least < IMPOSSIBLE else {}
    (fewest, least), (losses, total) = prices.figures(least), prices.figures(cost)
    return {
        "optimal_guess": best,
        "guesses_lost": (total - least) / weight,
        "win_chance": (weight - losses) / weight,
        "best_win_chance": (weight - fewest) / weight,
    }


def can_price_openers(start: Question, costs: Costs) -> bool:
    if not start.is_opening:
        notice("Turn 1 has no price: openers are ranked over the solutions only.")
    elif command := costs.missing_ranking(start):
        notice(f"Turn 1 needs the ranking of openers. Add it with:\n{command}")
    return start.is_opening and not command


def _price(question: Question, played: str, costs: Costs) -> Price:
    turn = f"Turn {len(question.clues) + 1}"
    if not (question.clues or can_price_openers(question, costs)):
        return {}
    if question.turns < 1:
        notice(f"{turn} has no price: it is past the limit. Raise --max-guesses.")
        return {}
    best, least, cost = _compared(question, played, costs)
    if least >= IMPOSSIBLE:
        notice(f"{turn} has no price: no move was sure to win {question.in_time}. {PRICE_IT}")
    elif cost >= IMPOSSIBLE:
        notice(f"{turn} has no price: {played} gave up a sure win {question.in_time}. {PRICE_IT}")
    prices = prices_of(question.objective, question.lists)
    return price_of(best, least, cost, prices, int(prices.whole_weights.sum()))


def _compared(question: Question, played: str, costs: Costs) -> tuple[str, int, int]:
    """The best move and its cost, and the cost of the one played."""
    guesses = question.lists.guesses
    if question.clues and len(question.lists.solutions) <= FEW:
        # A stored answer must not wait for Numba and Dask.
        from wordle_pipeline.query.searches import price_move

        regret = price_move(question, played, costs.workers)
        return guesses[regret.best], regret.least, regret.cost
    try:
        tied = costs.best_moves(question, guesses, 1)
    except NoTreeError:
        return "", IMPOSSIBLE, IMPOSSIBLE
    best = next(iter(tied))
    return best, tied[best], tied.get(played) or costs.cost(question, played)


def _hidden(start: Question, solution: str) -> str:
    hidden = start.reader.build.shape.spelling.word(solution)
    if hidden in start.candidates():
        return hidden
    is_guess = hidden in replace(start, all_words=True).candidates()
    advice = f", but it is a legal guess.\n{ALL_WORDS}" if is_guess else ". Check its spelling."
    hint = start.reader.bundled_hint([hidden], "solutions")
    raise InputError(f"{solution!r} is not a solution in this dataset{advice}{hint}")
