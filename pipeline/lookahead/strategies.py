"""The rows of `strategy_games`: a task for each greedy strategy, or for a few optimal buckets."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from wordle_pipeline.errors import NoTreeError
from wordle_pipeline.lookahead.searcher import Searcher
from wordle_pipeline.schema import Row
from wordle_pipeline.scoring.kernel import score_codes
from wordle_pipeline.search.game import Game, Stop
from wordle_pipeline.search.greedy import play_greedy
from wordle_pipeline.search.optimal import bucket_groups, solve_buckets
from wordle_pipeline.vocabulary import Mode, Policy


class Strategy(NamedTuple):
    opener: str
    policy: Policy
    mode: Mode


# One strategy's games, as the guesses' numbers, in the order of the solutions.
Games = list[tuple[int, ...]]


def greedy_games(searcher: Searcher, strategies: Sequence[Strategy]) -> dict[Strategy, Games]:
    number = searcher.words.guesses.index
    calls = [(number(opener), policy, mode) for opener, policy, mode in strategies]
    found = searcher.spread("Strategies", play_greedy, searcher.game, calls)
    return dict(zip(strategies, found, strict=True))


def optimal_games(searcher: Searcher, opener: str, mode: Mode, max_guesses: int) -> Games | None:
    """None if no tree fits. After the opener the buckets are independent; the largest go first."""
    words = searcher.words
    number = words.guesses.index(opener)
    [codes] = score_codes(words.guess_letters[number, None], words.solution_letters)
    calls = [(number, group, mode, max_guesses) for group in bucket_groups(codes)]
    try:
        trees = searcher.spread(f"Optimal {opener}, {mode}", _solve, searcher.game, calls)
    except NoTreeError:
        return None
    games = {solution: game for tree in trees for solution, game in tree.items()}
    return [games[solution] for solution in sorted(games)]


def game_rows(searcher: Searcher, played: Mapping[Strategy, Games]) -> list[Row]:
    words = searcher.words
    return [
        (*strategy, solution, [words.guesses[guess] for guess in game])
        for strategy in sorted(played)
        for solution, game in zip(words.solutions, played[strategy], strict=True)
    ]


def _solve(
    game: Game, opener: int, codes: list[int], mode: Mode, max_guesses: int, stop: Stop
) -> dict[int, tuple[int, ...]]:
    if (tree := solve_buckets(game, opener, codes, mode, max_guesses, stop)) is None:
        raise NoTreeError("One bucket without a tree ends the other tasks.")
    return tree
