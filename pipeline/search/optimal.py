"""The strategy with the fewest total guesses, proven, one opener bucket at a time."""

import numpy as np

from wordle_pipeline.scoring.kernel import Integers
from wordle_pipeline.search.game import Game, Stop
from wordle_pipeline.search.position import Position
from wordle_pipeline.search.solver import Solver
from wordle_pipeline.search.tree import Plays
from wordle_pipeline.vocabulary import Mode


def opener_buckets(opener_codes: Integers) -> list[int]:
    """The distinct codes among an opener's, largest bucket first."""
    codes, sizes = np.unique_counts(opener_codes)
    return [int(code) for code in codes[np.lexsort((codes, -sizes))]]


def solve_bucket(
    game: Game, opener: int, code: int, mode: Mode, max_guesses: int, stop: Stop
) -> Plays | None:
    """The best game for each solution in one bucket, or None if no tree fits `max_guesses`."""
    solutions = np.flatnonzero(game.codes(opener) == code)
    position = Position(solutions, np.ones(len(game.guesses), np.bool_), max_guesses)
    return Solver(game, mode, len(solutions)).games(position, opener, stop)
