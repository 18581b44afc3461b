"""The most informative second guess for each score of an opener."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wordle_pipeline.base.schema import Row
from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.scoring.kernel import to_scores
from wordle_pipeline.search.game import Game, buckets
from wordle_pipeline.search.greedy import best_guess
from wordle_pipeline.search.search import Search


@dataclass(frozen=True)
class Reply:
    score: int
    solution_count: int
    guess: int
    expected_information: float  # bits, within the bucket


def second_guesses(search: Search, openers: Sequence[str]) -> list[Row]:
    """The rows of `second_guesses`, from one task for each opener."""
    guesses = search.words.guesses
    calls = [(guesses.index(opener),) for opener in openers]
    found = search.spread("Second guesses", best_replies, search.game, calls)
    return sorted(
        (opener, r.score, r.solution_count, guesses[r.guess], r.expected_information)
        for opener, replies in zip(openers, found, strict=True)
        for r in replies
    )


def best_replies(game: Game, opener: int, stop: Stop) -> list[Reply]:
    """One reply in normal mode for each score that the opener gives, in score order."""
    scores = to_scores(game.codes(opener))
    any_guess = np.ones(len(game.guesses), np.bool_)
    replies = []
    for bucket in buckets(game, opener, np.arange(len(game.solutions))):
        guess, penalty = best_guess(game, bucket, any_guess, "information", stop)
        replies.append(Reply(int(scores[bucket[0]]), len(bucket), guess, abs(penalty)))
    return replies
