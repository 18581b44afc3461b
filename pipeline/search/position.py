"""A position, the positions that a guess leads to, and playing on from one to the end.

A position's *cost* is the least that playing a game for each candidate comes to. `prices` says how
games are counted: in the plain case, a cost is their guesses.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from wordle_pipeline.base.errors import InputError
from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.scoring.kernel import Integers
from wordle_pipeline.scoring.lexicon import Lexicon
from wordle_pipeline.scoring.modes import Mode
from wordle_pipeline.search.game import ABSENT, Game, Indices, Mask, buckets

# For each solution, the guesses played.
Plays = dict[int, tuple[int, ...]]
# Picks the next guess from the candidates, the legal guesses and the guesses so far.
Chooser = Callable[[Indices, Mask, tuple[int, ...]], int]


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


def start(lists: Game | Lexicon, turns: int) -> Position:
    return Position(np.arange(len(lists.solutions)), np.ones(len(lists.guesses), np.bool_), turns)


def after(game: Game, position: Position, guess: int, mode: Mode) -> list[Position]:
    """A position for each bucket that the guess leaves unsolved, in score order."""
    return [
        Position(
            bucket, legal_after(game, position.legal, guess, bucket[0], mode), position.turns - 1
        )
        for bucket in buckets(game, guess, position.candidates)
        if game.guess_of[bucket[0]] != guess
    ]


def legal_after(game: Game, legal: Mask, guess: int, solution: int, mode: Mode) -> Mask:
    """Narrow `legal` by the clue that a guess gets from a solution."""
    if mode == Mode.NORMAL:
        return legal
    played = game.guesses[guess]
    in_words = _features_held(game.spellings, played)
    in_solution = _features_held(game.solutions[solution, :, None], played)
    return legal & np.asarray(mode.allows(in_words, in_solution).all(axis=0), np.bool_)


def _features_held(spellings: Integers, guess: Integers) -> Mask:
    """For each of the guess's features, which of some words hold it."""
    copies = (spellings == guess[:, None, None]).view(np.uint8).sum(axis=1, dtype=np.uint8)
    earlier_copies = np.tril(guess == guess[:, None], -1).sum(axis=1, dtype=np.uint8)
    return np.vstack([spellings == guess[:, None], copies > earlier_copies[:, None]])


def require_winnable(game: Game) -> None:
    if (game.guess_of == ABSENT).any():
        raise InputError("A strategy must be able to guess every solution. Add them as guesses.")


def play_out(
    game: Game, position: Position, first: int, mode: Mode, choose: Chooser, stop: Stop
) -> Plays:
    """The guesses that lead to each candidate, starting with `first`."""
    games: Plays = {}
    # A stack rather than recursion: in hard mode one game can be as long as the list.
    pending: list[tuple[tuple[int, ...], Indices, Mask]]
    pending = [((first,), position.candidates, position.legal)]
    while pending:
        played, candidates, legal = pending.pop()
        for bucket in buckets(game, played[-1], candidates):
            stop.check()
            solution = int(bucket[0])
            word = int(game.guess_of[solution])
            if len(bucket) == 1:
                games[solution] = played if word == played[-1] else (*played, word)
            else:
                narrowed = legal_after(game, legal, played[-1], solution, mode)
                guess = choose(bucket, narrowed, played)
                pending.append(((*played, guess), bucket, narrowed))
    return dict(sorted(games.items()))
