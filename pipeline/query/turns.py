"""The turns of finished games: what each guess was worth, and what it cost against optimal play.

Games that reach a position by the same clues share the work on it.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from wordle_pipeline.base.errors import NoTreeError
from wordle_pipeline.base.vocabulary import DECIMALS
from wordle_pipeline.execution.pool import Shared
from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.query.costs import best_moves, costs_of, missing_ranking
from wordle_pipeline.query.games_file import Played
from wordle_pipeline.query.question import Question
from wordle_pipeline.query.searches import searching
from wordle_pipeline.scoring import reference
from wordle_pipeline.search.game import (
    ABSENT,
    IMPOSSIBLE,
    Game,
    Position,
    bits_of,
    legal_after,
    make_game,
    start,
)
from wordle_pipeline.search.greedy import best_guess
from wordle_pipeline.search.prices import Prices
from wordle_pipeline.search.regrets import Decision, regrets
from wordle_pipeline.search.rounds import deal
from wordle_pipeline.search.search import Search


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


class Unpriced(Enum):
    """Why a turn has no price."""

    NO_RANKING = auto()
    PAST_THE_LIMIT = auto()
    TOO_MANY_CANDIDATES = auto()
    NO_SURE_WIN = auto()
    GAVE_UP_A_SURE_WIN = auto()


class Price(NamedTuple):
    """A move against the optimal one. All but the last field are columns of a review."""

    optimal_guess: str | None = None
    guesses_lost: float | None = None
    win_chance: float | None = None
    best_win_chance: float | None = None
    why_none: Unpriced | None = None


class Reviewed(NamedTuple):
    turn: Turn
    price: Price


def review_turns(
    opening: Question, games: Sequence[Played], exact: bool, most_to_price: int | None = None
) -> list[list[Reviewed]]:
    """Each game's turns. `exact` prices them, up to any limit on a later turn's candidates."""
    # The search gives a tie to the earlier of two guesses that are equally likely.
    zipf = opening.reader.zipf
    commonest_first = sorted(opening.lists.guesses, key=lambda word: -zipf.get(word, 0))
    lists = replace(opening.lists, guesses=tuple(commonest_first))
    with searching(opening, lists) as search:
        words = search.words
        # The search's own game waits for the whole solver to compile, which only prices need.
        unpriced = partial(make_game, words.guess_letters, words.solution_letters, words.weights)
        scored = search.game if exact else Shared(unpriced)
        paths = _paths(opening, search, scored.get(), games)
        decisions = {
            (position, lists.guess_numbers[guess])
            for game, path in zip(games, paths, strict=True)
            for position, guess in zip(path, game.guesses, strict=False)
        }
        best = _most_informative(search, scored, {position for position, _ in decisions})
        prices = _prices(opening, search, decisions, most_to_price) if exact else {}

    def reviewed(solution: str, guess: str, before: Position, after: Position) -> Reviewed:
        game, move = scored.get(), lists.guess_numbers[guess]
        bits, weighted_bits, chance = _worth(game, before, move)
        best_bits, best_weighted_bits, best_chance = _worth(game, before, best[before])
        are_left = before.candidates.searchsorted(after.candidates)
        turn = Turn(
            turn=opening.turns - after.turns,
            guess=guess,
            pattern=reference.marks(lists.spelling.split(guess), lists.spelling.split(solution)),
            candidates_before=len(before.candidates),
            candidates_after=len(after.candidates),
            expected_information=bits,
            best_guess=lists.guesses[best[before]],
            best_information=best_bits,
            weighted_information=weighted_bits,
            best_weighted_information=best_weighted_bits,
            chance=chance,
            best_chance=best_chance,
            score_chance=float(game.chances(before.candidates)[are_left].sum()),
            is_last=before.turns == 1,
        )
        return Reviewed(turn, prices.get((before, move), Price()))

    return [
        [
            reviewed(game.solution, guess, before, after)
            for guess, (before, after) in zip(game.guesses, pairwise(path), strict=True)
        ]
        for game, path in zip(games, paths, strict=True)
    ]


def _paths(
    opening: Question, search: Search, scored: Game, games: Sequence[Played]
) -> list[list[Position]]:
    """For each game, the position before each guess, and the one after the last.

    Games that reach a position by the same clues get the very same object.
    """
    guess_numbers = {word: number for number, word in enumerate(search.words.guesses)}
    solution_numbers = {word: number for number, word in enumerate(search.words.solutions)}
    first = start(scored, opening.turns)
    known: dict[tuple[Position, int, int], Position] = {}
    paths = []
    for game in games:
        solution, path = solution_numbers[game.solution], [first]
        for word in game.guesses:
            now, guess = path[-1], guess_numbers[word]
            labels = scored.labels[guess]
            clue = now, guess, int(labels[solution])
            if clue not in known:
                left = now.candidates[labels[now.candidates] == labels[solution]]
                legal = legal_after(scored, now.legal, guess, solution, opening.mode)
                known[clue] = Position(left, legal, now.turns - 1)
            path.append(known[clue])
        paths.append(path)
    return paths


def _most_informative(
    search: Search, scored: Shared[Game], positions: set[Position]
) -> dict[Position, int]:
    # Dealt out like cards, largest first, so that the tasks are about the same size.
    by_size = sorted(positions, key=lambda position: -len(position.candidates))
    hands = deal(by_size, 4 * search.pool.slots())
    found = search.spread("", _best_guesses, scored, [(hand,) for hand in hands])
    return dict(zip(chain(*hands), chain(*found), strict=True))


def _best_guesses(game: Game, positions: Sequence[Position], stop: Stop) -> list[int]:
    return [_best_guess(game, position, stop) for position in positions]


def _best_guess(game: Game, position: Position, stop: Stop) -> int:
    """On the last turn, it is the most informative of the likeliest candidates."""
    candidates = position.candidates
    words = game.guess_of[candidates]
    if position.turns != 1 or (words == ABSENT).all():
        return best_guess(game, candidates, position.legal, "information", stop)
    chances = np.where(words == ABSENT, -1, game.chances(candidates))
    likeliest = np.sort(words[chances == chances.max()]).tolist()
    return int(max(likeliest, key=lambda w: round(bits_of(game, w, candidates)[1], DECIMALS)))


def _worth(game: Game, position: Position, move: int) -> tuple[float, float, float]:
    """A move's bits, its weighted bits, and its chance of winning at once."""
    candidates = position.candidates
    chance = game.chances(candidates)[game.guess_of[candidates] == move].sum()
    return *bits_of(game, move, candidates), float(chance)


def _prices(
    opening: Question, search: Search, decisions: set[Decision], most: int | None
) -> dict[Decision, Price]:
    prices: dict[Decision, Price] = {}
    openers, weighty, weightless = [], [], []
    for decision in decisions:
        position, _ = decision
        if position.turns == opening.turns:
            openers.append(decision)
        elif position.turns < 1:
            prices[decision] = Price(why_none=Unpriced.PAST_THE_LIMIT)
        elif most is not None and len(position.candidates) > most:
            prices[decision] = Price(why_none=Unpriced.TOO_MANY_CANDIDATES)
        elif opening.prices.weights[position.candidates].any():
            weighty.append(decision)
        else:
            weightless.append(decision)
    prices |= _opener_prices(opening, search, openers)
    prices |= _later_prices(opening, search, weighty)
    # Candidates that all weigh nothing count the same, as they do in any question about them.
    prices |= _later_prices(opening.aiming(weighted=False), search, weightless)
    return prices


def _opener_prices(
    opening: Question, search: Search, decisions: Sequence[Decision]
) -> dict[Decision, Price]:
    """The best opener can take minutes to find, so it must be stored."""
    if not opening.is_opening or missing_ranking(opening):
        return dict.fromkeys(decisions, Price(why_none=Unpriced.NO_RANKING))
    words, weight = search.words.guesses, int(opening.prices.whole_weights.sum())
    with suppress(NoTreeError):
        best, least = next(iter(best_moves(opening, words, 1).items()))
        costs = costs_of(opening, [words[move] for _, move in decisions])
        return {
            (position, move): _price(best, least, costs[words[move]], opening.prices, weight)
            for position, move in decisions
        }
    return dict.fromkeys(decisions, Price(why_none=Unpriced.NO_SURE_WIN))


def _later_prices(
    opening: Question, search: Search, decisions: Sequence[Decision]
) -> dict[Decision, Price]:
    if not decisions:
        return {}
    found, whole_weights = {}, opening.prices.whole_weights
    for decision, regret in zip(
        decisions, regrets(search, opening.objective, decisions), strict=True
    ):
        position, _ = decision
        best = search.words.guesses[regret.best]
        weight = int(whole_weights[position.candidates].sum())
        found[decision] = _price(best, regret.least, regret.cost, opening.prices, weight)
    return found


def _price(best: str, least: int, cost: int, prices: Prices, weight: int) -> Price:
    """From the costs of the best move and the one played, where the candidates have this weight."""
    if least >= IMPOSSIBLE:
        return Price(why_none=Unpriced.NO_SURE_WIN)
    if cost >= IMPOSSIBLE:
        return Price(best, why_none=Unpriced.GAVE_UP_A_SURE_WIN)
    fewest_losses, least_total = prices.figures(least)
    losses, total = prices.figures(cost)
    return Price(
        optimal_guess=best,
        guesses_lost=(total - least_total) / weight,
        win_chance=(weight - losses) / weight,
        best_win_chance=(weight - fewest_losses) / weight,
    )
