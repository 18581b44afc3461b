"""A position, the positions that a guess leads to, and what a search finds out about the guess.

A position's *cost* is the fewest guesses that solve every candidate, summed over the candidates.
"""

from dataclasses import dataclass

import numpy as np

from wordle_pipeline.search.game import Game, Indices, Mask, buckets
from wordle_pipeline.search.rules import legal_after
from wordle_pipeline.vocabulary import Mode


@dataclass(frozen=True, eq=False)
class Position:
    """Where a game stands after some clues. Every candidate must be a legal guess."""

    candidates: Indices  # solution numbers, sorted
    legal: Mask  # over the guesses
    turns: int  # how many are left


@dataclass(frozen=True)
class Verdict:
    """The cost of a position when a given guess is played first. That guess counts."""

    cost: int  # never above the true cost, and IMPOSSIBLE only if no tree fits
    is_exact: bool
    checkpoint: tuple[int, ...] = ()  # lets any solver carry on from here; empty when exact


def start(game: Game, turns: int) -> Position:
    return Position(np.arange(len(game.solutions)), np.ones(len(game.guesses), np.bool_), turns)


def after(game: Game, position: Position, guess: int, mode: Mode) -> list[Position]:
    """A position for each bucket that the guess leaves unsolved, in score order."""
    return [
        Position(
            bucket, legal_after(game, position.legal, guess, bucket[0], mode), position.turns - 1
        )
        for bucket in buckets(game, guess, position.candidates)
        if game.guess_of[bucket[0]] != guess
    ]
