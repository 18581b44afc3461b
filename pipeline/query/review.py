"""A finished game, turn by turn."""

from dataclasses import replace

import pyarrow as pa

from wordle_pipeline import sql
from wordle_pipeline.base.errors import InputError, NoTreeError
from wordle_pipeline.base.progress import notice
from wordle_pipeline.base.vocabulary import split_clues
from wordle_pipeline.query.costs import Costs, state_objective
from wordle_pipeline.query.no_fit import ALL_WORDS
from wordle_pipeline.query.question import Question
from wordle_pipeline.query.shares import find_share
from wordle_pipeline.scoring import reference
from wordle_pipeline.scoring.modes import Mode
from wordle_pipeline.search.game import IMPOSSIBLE
from wordle_pipeline.search.prices import prices_of

_PRICE_IT = "--allow-losses prices it."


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
    """Add each turn's optimal guess, the guesses lost by the one played, and any chances."""
    state_objective(game.after(()))
    prices = [
        _price(game.after(game.clues[:turn]), guess, costs)
        for turn, guess in enumerate(turns["guess"].to_pylist())
    ]
    names = ["optimal_guess", "guesses_lost"]
    for name in names + ["win_chance", "best_win_chance"] * game.objective.allow_losses:
        kind = pa.string() if name == "optimal_guess" else pa.float64()
        turns = turns.append_column(name, pa.array([price.get(name) for price in prices], kind))
    return turns


def _price(question: Question, played: str, costs: Costs) -> dict[str, str | float]:
    turn = f"Turn {len(question.clues) + 1}"
    if not (question.clues or question.is_opening):
        notice(f"{turn} has no price: openers are ranked over the solutions only.")
        return {}
    if question.is_opening and (command := costs.missing_ranking(question)):
        notice(f"{turn} needs the ranking of openers. Add it with:\n{command}")
        return {}
    if question.turns < 1:
        notice(f"{turn} has no price: it is past the limit. Raise --max-guesses.")
        return {}
    try:
        tied = costs.best_moves(question, question.lists.guesses, 1)
    except NoTreeError:
        notice(f"{turn} has no price: no move was sure to win {question.in_time}. {_PRICE_IT}")
        return {}
    best, prices = next(iter(tied)), prices_of(question.objective, question.lists)
    if (cost := tied.get(played) or costs.cost(question, played)) >= IMPOSSIBLE:
        notice(f"{turn} has no price: {played} gave up a sure win {question.in_time}. {_PRICE_IT}")
        return {"optimal_guess": best}
    (fewest, least), (losses, total) = prices.figures(tied[best]), prices.figures(cost)
    weight = int(prices.whole_weights.sum())
    return {
        "optimal_guess": best,
        "guesses_lost": (total - least) / weight,
        "win_chance": (weight - losses) / weight,
        "best_win_chance": (weight - fewest) / weight,
    }


def _hidden(start: Question, solution: str) -> str:
    hidden = start.reader.build.shape.spelling.word(solution)
    if hidden in start.candidates():
        return hidden
    is_guess = hidden in replace(start, all_words=True).candidates()
    advice = f", but it is a legal guess.\n{ALL_WORDS}" if is_guess else ". Check its spelling."
    hint = start.reader.bundled_hint([hidden], "solutions")
    raise InputError(f"{solution!r} is not a solution in this dataset{advice}{hint}")
