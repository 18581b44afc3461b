"""The most informative second guess for each score of an opener."""

from dataclasses import dataclass

import numpy as np

from wordle_pipeline.search.game import Game, Stop, buckets
from wordle_pipeline.search.greedy import best_guess


@dataclass(frozen=True)
class Reply:
    code: int
    solution_count: int
    guess: int
    expected_information: float  # bits, within the bucket


def best_replies(game: Game, opener: int, stop: Stop) -> list[Reply]:
    """One reply in normal mode for each score that the opener gives, in score order."""
    codes = game.codes(opener)
    any_guess = np.ones(len(game.guesses), np.bool_)
    replies = []
    for bucket in buckets(game, opener, np.arange(len(game.solutions))):
        guess, penalty = best_guess(game, bucket, any_guess, "information", stop)
        replies.append(Reply(int(codes[bucket[0]]), len(bucket), guess, abs(penalty)))
    return replies
