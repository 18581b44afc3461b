"""The turns of finished games: what each guess was worth, and what it cost against optimal play.

Games that reach a position by the same clues share the work on it.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from functools import cache, partial
from itertools import chain, compress, pairwise
from typing import NamedTuple

import numpy as np

from wordle_pipeline.base.errors import NoTreeError
from wordle_pipeline.base.vocabulary import DECIMALS
from wordle_pipeline.execution.pool import Shared
from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.query.costs import best_moves, costs_of, missing_ranking
from wordle_pipeline.query.games.read import Played
from wordle_pipeline.query.question import Question
from wordle_pipeline.query.searches import searching
from wordle_pipeline.scoring import rules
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
from wordle_pipeline.search.playing import Decision, regrets
from wordle_pipeline.search.prices import Prices
from wordle_pipeline.search.sharing import Search, deal
from wordle_pipeline.wordlists.bundles import in_dictionary

# A reason lists the candidates if there are no more than this.
MOST_TO_LIST = 10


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


class Move(NamedTuple):
    """What a guess would do in a position. Its chances go by any weights that count."""

    guess: str
    bits: float
    weighted_bits: float
    is_candidate: bool
    # Of being the solution, and of a win by the next turn.
    chance: float
    chance_in_two: float
    bucket_count: int
    max_bucket: int


class Reviewed(NamedTuple):
    turn: Turn
    price: Price
    played: Move
    # The optimal move if that is known, or else the turn's `best_guess`.
    better: Move
    turns_left: int
    # The candidates, likeliest first, if they are few enough to be listed.
    few: Sequence[str]


def review_turns(
    opening: Question,
    games: Sequence[Played],
    exact: bool,
    common: bool,
    most_to_price: int | None = None,
) -> list[list[Reviewed]]:
    """Each game's turns. `exact` prices them, up to any limit on a later turn's candidates.

    With `common`, the play that they are held against uses only common words and solutions.
    """
    # The search gives a tie to the earlier of two guesses that are equally likely.
    lists = replace(opening.lists, guesses=_most_familiar_first(opening))
    allowed = {*opening.reader.common_words(), *lists.solutions} if common else lists.guess_numbers
    with searching(opening, lists) as search:
        words = search.words
        # The search's own game waits for the whole solver to compile, which only prices need.
        unpriced = partial(make_game, words.guess_letters, words.solution_letters, words.weights)
        scored = search.game if exact else Shared(unpriced)
        legal = np.array([word in allowed for word in lists.guesses])
        first = replace(start(words, opening.turns), legal=legal)
        paths = _paths(opening, search, scored.get(), first, games)
        decisions = {
            (position, lists.guess_numbers[guess])
            for game, path in zip(games, paths, strict=True)
            for position, guess in zip(path, game.guesses, strict=False)
        }
        best = _most_informative(search, scored, {position for position, _ in decisions})
        prices = _prices(opening, search, decisions, most_to_price) if exact else {}

    @cache
    def move_in(position: Position, guess: str) -> Move:
        return _move(scored.get(), position, lists.guess_numbers[guess], guess)

    def reviewed(solution: str, guess: str, before: Position, after: Position) -> Reviewed:
        played, most = move_in(before, guess), move_in(before, lists.guesses[best[before]])
        chances = scored.get().chances(before.candidates)
        turn = Turn(
            turn=opening.turns - after.turns,
            guess=guess,
            pattern=rules.marks(lists.spelling.split(guess), lists.spelling.split(solution)),
            candidates_before=len(before.candidates),
            candidates_after=len(after.candidates),
            expected_information=played.bits,
            best_guess=most.guess,
            best_information=most.bits,
            weighted_information=played.weighted_bits,
            best_weighted_information=most.weighted_bits,
            chance=played.chance,
            best_chance=most.chance,
            score_chance=float(chances[before.candidates.searchsorted(after.candidates)].sum()),
            is_last=before.turns == 1,
        )
        price = prices.get((before, lists.guess_numbers[guess]), Price())
        better = move_in(before, price.optimal_guess or most.guess)
        few = []
        if len(chances) <= MOST_TO_LIST:
            likeliest = before.candidates[np.argsort(-chances, kind="stable")]
            few = [lists.solutions[number] for number in likeliest.tolist()]
        return Reviewed(turn, price, played, better, before.turns, few)

    return [
        [
            reviewed(game.solution, guess, before, after)
            for guess, (before, after) in zip(game.guesses, pairwise(path), strict=True)
        ]
        for game, path in zip(games, paths, strict=True)
    ]


def _most_familiar_first(opening: Question) -> tuple[str, ...]:
    """The common words and the solutions, the commoner first, and then those in a dictionary."""
    reader, known = opening.reader, in_dictionary()
    common = set(reader.common_words()) if reader.zipf else set()
    familiar = common.union(reader.lists.solutions)

    def strangeness(word: str) -> tuple[bool, float, bool]:
        return word not in familiar, -reader.zipf.get(word, 0), word not in known

    return tuple(sorted(opening.lists.guesses, key=strangeness))


def _paths(
    opening: Question, search: Search, scored: Game, first: Position, games: Sequence[Played]
) -> list[list[Position]]:
    """For each game, the position before each guess, and the one after the last.

    Games that reach a position by the same clues get the very same object.
    """
    guess_numbers = {word: number for number, word in enumerate(search.words.guesses)}
    solution_numbers = {word: number for number, word in enumerate(search.words.solutions)}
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


def _move(game: Game, position: Position, number: int, guess: str) -> Move:
    candidates = position.candidates
    chances, labels = game.chances(candidates), game.labels[number, candidates]
    is_own = game.guess_of[candidates] == number
    sizes = np.bincount(labels)
    # With one more turn, each bucket's likeliest word is won.
    likeliest = np.zeros(len(sizes))
    np.maximum.at(likeliest, labels, chances)
    return Move(
        guess,
        *bits_of(game, number, candidates),
        is_candidate=bool(is_own.any()),
        chance=float(chances[is_own].sum()),
        chance_in_two=float(likeliest.sum()),
        bucket_count=int(np.count_nonzero(sizes)),
        max_bucket=int(sizes.max()),
    )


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
    if not decisions or not opening.is_opening or missing_ranking(opening):
        return dict.fromkeys(decisions, Price(why_none=Unpriced.NO_RANKING))
    words, weight = search.words.guesses, int(opening.prices.whole_weights.sum())
    with suppress(NoTreeError):
        first, _ = decisions[0]
        tied = best_moves(opening, list(compress(words, first.legal)), 1)
        best = min(tied, key=lambda word: (-opening.chances.get(word, -1), words.index(word)))
        least = tied[best]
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
    # Where only common words are allowed, a rarer one may do better. It loses nothing.
    cost = max(cost, least)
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
