"""Many finished games at once: their positions, and the most informative guess in each."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from wordle_pipeline.base.vocabulary import DECIMALS
from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.search.game import ABSENT, Game, Position, bits_of, legal_after, start
from wordle_pipeline.search.greedy import best_guess
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.search import Search


def positions_in(
    game: Game, objective: Objective, games: Sequence[tuple[int, Sequence[int]]]
) -> list[list[Position]]:
    """For each solution and its guesses, the position before each, and the one after the last.

    Games that reach a position by the same clues get the very same object.
    """
    first, known = start(game, objective.max_guesses), dict[tuple[Position, int, int], Position]()
    paths = []
    for solution, guesses in games:
        paths.append(path := [first])
        for guess in guesses:
            now, labels = path[-1], game.labels[guess]
            if (clue := (now, guess, int(labels[solution]))) not in known:
                left = now.candidates[labels[now.candidates] == labels[solution]]
                legal = legal_after(game, now.legal, guess, solution, objective.mode)
                known[clue] = Position(left, legal, now.turns - 1)
            path.append(known[clue])
    return paths


def most_informative(search: Search, positions: Sequence[Position]) -> dict[Position, int]:
    distinct = sorted(set(positions), key=lambda position: -len(position.candidates))
    count = min(4 * search.pool.slots(), len(distinct))
    shares = [distinct[number::count] for number in range(count)]
    found = search.spread("", _best_of, search.game, [(share,) for share in shares])
    return dict(zip(chain(*shares), chain(*found), strict=True))


def _best_of(game: Game, positions: Sequence[Position], stop: Stop) -> list[int]:
    return [_best(game, position, stop) for position in positions]


def _best(game: Game, position: Position, stop: Stop) -> int:
    """On the last turn, it is the most informative of the likeliest candidates."""
    candidates = position.candidates
    words = game.guess_of[candidates]
    if position.turns != 1 or (words == ABSENT).all():
        return best_guess(game, candidates, position.legal, "information", stop)
    chances = np.where(words == ABSENT, -1, game.chances(candidates))
    likeliest = np.sort(words[chances == chances.max()]).tolist()
    return int(max(likeliest, key=lambda w: round(bits_of(game, w, candidates)[1], DECIMALS)))
