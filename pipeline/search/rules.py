"""Which guesses each mode allows after a clue."""

import numpy as np

from wordle_pipeline.search.game import Game, Mask
from wordle_pipeline.vocabulary import Mode


def legal_after(game: Game, legal: Mask, guess: int, solution: int, mode: Mode) -> Mask:
    """Narrow `legal` by the clue that a guess gets from a solution."""
    if mode == "normal":
        return legal
    legal = legal.copy()
    played, hidden = game.guesses[guess].tolist(), game.solutions[solution].tolist()
    for place, letter in enumerate(played):
        green = letter == hidden[place]
        if green or mode == "strict":
            legal &= (game.spellings[place] == letter) == green
    for letter in set(played):
        shown = min(played.count(letter), hidden.count(letter))
        # A grey copy gives away the exact count, which only strict mode enforces.
        exact = mode == "strict" and shown < played.count(letter)
        if shown or exact:
            copies = (game.spellings == letter).view(np.uint8).sum(axis=0, dtype=np.uint8)
            legal &= copies == shown if exact else copies >= shown
    return legal
