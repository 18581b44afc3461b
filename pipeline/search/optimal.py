"""The strategy with the fewest total guesses, proven, a few of the opener's buckets at a time."""

import numpy as np

from wordle_pipeline.scoring.kernel import Integers
from wordle_pipeline.search.game import Game, Stop
from wordle_pipeline.search.position import Position
from wordle_pipeline.search.solver import Solver
from wordle_pipeline.search.tree import Plays
from wordle_pipeline.vocabulary import Mode

# A smaller bucket is solved in about the time that it takes to set a solver up.
LARGE_BUCKET = 100


def bucket_groups(opener_codes: Integers) -> list[list[int]]:
    """An opener's distinct codes, largest bucket first, in groups that are each worth a solver."""
    codes, sizes = np.unique_counts(opener_codes)
    ordered = [int(code) for code in codes[np.lexsort((codes, -sizes))]]
    large = int((sizes >= LARGE_BUCKET).sum())
    return [group for group in (*([code] for code in ordered[:large]), ordered[large:]) if group]


def solve_buckets(
    game: Game, opener: int, codes: list[int], mode: Mode, max_guesses: int, stop: Stop
) -> Plays | None:
    """The best game for each solution in some buckets, or None if no tree fits `max_guesses`."""
    solutions = np.flatnonzero(np.isin(game.codes(opener), codes))
    position = Position(solutions, np.ones(len(game.guesses), np.bool_), max_guesses)
    return Solver(game, mode, len(solutions)).games(position, opener, stop)
