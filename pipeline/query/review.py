"""A finished game, turn by turn."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import pyarrow as pa

from wordle_pipeline import sql
from wordle_pipeline.base.errors import InputError, NoTreeError
from wordle_pipeline.base.progress import notice
from wordle_pipeline.base.vocabulary import split_clues
from wordle_pipeline.query.costs import Costs, state_objective
from wordle_pipeline.query.question import Question
from wordle_pipeline.query.shares import find_share
from wordle_pipeline.scoring import reference
from wordle_pipeline.scoring.modes import Mode
from wordle_pipeline.search.game import IMPOSSIBLE
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.prices import Prices, prices_of

PRICE_IT = "With --allow-losses, it has one."
# Columns that a review has only where weights count, and those only where games may be lost.
WEIGHTED = ["weighted_information", "best_weighted_information"]
CHANCES = ["win_chance", "best_win_chance"]

Price = dict[str, str | float]


def replay(start: Question, solution: str, text: str) -> Question:
    """The game that some guesses make. A share among them must agree with it."""
    shape = start.reader.build.shape
    hidden, share = shape.spelling.word(solution), find_share(start.reader, text)
    start = _able_to_hide(start, hidden)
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
        start = start.aiming(mode=Mode.HARD)
    return start.after(clues)


class Turn(NamedTuple):
    """A row of the relation `turns`."""

    turn: int
    guess: str
    pattern: str
    candidates_before: int
    candidates_after: int
    expected_information: float
    # The most informative guess, or on the last turn the likeliest.
    best_guess: str
    best_information: float
    # The same two guesses' bits, and their chances of being the solution, by the objective.
    weighted_information: float
    best_weighted_information: float
    chance: float
    best_chance: float
    # Of the score that the guess got.
    score_chance: float
    is_last: bool


def reviewed(start: Question, turns: Sequence[Turn], prices: Sequence[Price] | None) -> pa.Table:
    """The rows of a review. With prices, each has the optimal guess and what was lost."""
    given = pa.table([*zip(*turns, strict=True)], names=Turn._fields)
    rows = start.reader.derive(sql.load("queries/review_turns"), turns=given)
    if prices is not None:
        best = pa.array([price.get("optimal_guess") for price in prices], pa.string())
        rows = rows.append_column("optimal_guess", best)
        for name in ["guesses_lost", *CHANCES]:
            rows = rows.append_column(name, pa.array([p.get(name) for p in prices], pa.float64()))
    return rows


def with_own_columns_last(rows: pa.Table, objective: Objective) -> pa.Table:
    """Keep those of the optional columns that the objective calls for, after all the others."""
    names = [name for name in rows.column_names if name not in (*CHANCES, *WEIGHTED)]
    if objective.allow_losses and "win_chance" in rows.column_names:
        names += CHANCES
    if objective.weighted:
        names += WEIGHTED
    return rows.select(names)


def review_game(game: Question, costs: Costs | None) -> pa.Table:
    """With `costs`, each turn is priced."""
    stages = [game.after(game.clues[:turn]) for turn in range(len(game.clues) + 1)]
    stages[0].state_grounds()
    turns = [_turn(before, after) for before, after in pairwise(stages)]
    prices = None
    if costs:
        state_objective(stages[0])
        prices = [_price(stages[turn.turn - 1], turn.guess, costs) for turn in turns]
    return with_own_columns_last(reviewed(game, turns, prices), game.objective)


def _turn(before: Question, after: Question) -> Turn:
    guess, pattern = after.clues[-1].split(":")
    moves, chances = before.moves(before.information), before.chances
    if (place := moves["guess"].index(guess).as_py()) < 0:
        raise InputError(
            f"{guess!r} is illegal in {before.mode} mode after {before.text}. Check --mode."
        )
    played, best = moves.take([place, 0]).to_pylist()
    return Turn(
        turn=len(after.clues),
        guess=guess,
        pattern=pattern,
        candidates_before=len(before.candidates),
        candidates_after=len(after.candidates),
        expected_information=played["expected_information"],
        best_guess=best["guess"],
        best_information=best["expected_information"],
        weighted_information=played[before.information],
        best_weighted_information=best[before.information],
        chance=chances.get(guess, 0.0),
        best_chance=chances.get(best["guess"], 0.0),
        score_chance=sum(chances[word] for word in after.candidates),
        is_last=before.turns == 1,
    )


def price_of(best: str, least: int, cost: int, prices: Prices, weight: int) -> Price:
    """From the costs of the best move and the one played, where the candidates have this weight."""
    if cost >= IMPOSSIBLE:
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
    try:
        tied = costs.best_moves(question, guesses, 1)
    except NoTreeError:
        return "", IMPOSSIBLE, IMPOSSIBLE
    best = next(iter(tied))
    return best, tied[best], tied.get(played) or costs.cost(question, played)


def _able_to_hide(start: Question, hidden: str) -> Question:
    """The question over all words, if the game's answer is not among the solutions."""
    if hidden in start.candidates:
        return start
    wide, hint = start.over_all_words(), start.reader.bundled_hint([hidden], "solutions")
    if hidden not in wide.candidates:
        raise InputError(f"{hidden!r} is not a word in this dataset. Check its spelling.{hint}")
    notice(f"{hidden} is not among the solutions, so this is a review against all words.{hint}")
    return wide
