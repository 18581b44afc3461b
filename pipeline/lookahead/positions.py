"""Positions, made from words."""

import numpy as np

from wordle_pipeline.scoring.lexicon import Lexicon
from wordle_pipeline.search.position import Position


def opening(words: Lexicon, max_guesses: int) -> Position:
    every_guess = np.ones(len(words.guesses), np.bool_)
    return Position(np.arange(len(words.solutions)), every_guess, max_guesses)
