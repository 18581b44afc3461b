"""The strategy with the fewest total guesses, proven, one opener bucket at a time."""

import numpy as np

from wordle_pipeline.scoring.kernel import Integers
from wordle_pipeline.search.bounds import UNPROVEN
from wordle_pipeline.search.branching import best_column
from wordle_pipeline.search.game import Game, Indices, Mask, Stop
from wordle_pipeline.search.grid import make_grid
from wordle_pipeline.search.memo import make_memo
from wordle_pipeline.search.narrowing import RULES
from wordle_pipeline.search.position import Position
from wordle_pipeline.search.rules import legal_after
from wordle_pipeline.search.tree import Plays, play_out, require_winnable
from wordle_pipeline.vocabulary import Mode


class _NoTreeError(Exception):
    """No strategy solves every candidate in time."""


def opener_buckets(opener_codes: Integers) -> list[int]:
    """The distinct codes among an opener's, largest bucket first."""
    codes, sizes = np.unique_counts(opener_codes)
    return [int(code) for code in codes[np.lexsort((codes, -sizes))]]


def solve_bucket(
    game: Game, opener: int, code: int, mode: Mode, max_guesses: int, stop: Stop
) -> Plays | None:
    """The best game for each solution in one bucket, or None if no tree fits `max_guesses`."""
    require_winnable(game)
    solutions = np.flatnonzero(game.codes(opener) == code)
    any_guess = np.ones(len(game.guesses), np.bool_)
    guesses = np.flatnonzero(legal_after(game, any_guess, opener, solutions[0], mode))
    grid = make_grid(game, solutions, guesses, RULES[mode], stop)
    memo = make_memo(len(solutions), 0 if mode == "normal" else len(guesses))

    def choose(candidates: Indices, legal: Mask, turn: int) -> int:
        rows = np.searchsorted(solutions, candidates)
        turns = min(max_guesses - turn, len(rows))
        column = best_column(grid, memo, rows, legal[guesses], turns)
        stop.check()
        if column == UNPROVEN:
            raise _NoTreeError
        return int(guesses[column])

    try:
        games = play_out(
            game, Position(solutions, any_guess, max_guesses), opener, mode, choose, stop
        )
    except _NoTreeError:
        return None
    # A lone candidate is guessed without asking the strategy, so its turn is still unchecked.
    return games if max(map(len, games.values())) <= max_guesses else None
