"""The most informative second guess for each score of an opener."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.scoring.kernel import to_scores
from wordle_pipeline.search.game import Game, bits_of, buckets
from wordle_pipeline.search.greedy import best_guess
from wordle_pipeline.search.sharing import Search


@dataclass(frozen=True)
class Reply:
    score: int
    solution_count: int
    guess: int
    # Bits, within the bucket.
    expected_information: float
    weighted_information: float
    # That the opener gets this score.
    chance: float


def replies_to(search: Search, openers: Sequence[str]) -> pa.Table:
    """The relation `replies`, from one task for each opener."""
    guesses = search.words.guesses
    calls = [(guesses.index(opener),) for opener in openers]
    found = search.spread("Second guesses", best_replies, search.game, calls)
    return pa.Table.from_pylist(
        [
            vars(reply) | {"opener": opener, "guess": guesses[reply.guess]}
            for opener, replies in zip(openers, found, strict=True)
            for reply in replies
        ]
    )


def best_replies(game: Game, opener: int, stop: Stop) -> list[Reply]:
    """One reply in normal mode for each score that the opener gives, in score order."""
    scores = to_scores(game.codes(opener))
    solutions = np.arange(len(game.solutions))
    chances = game.chances(solutions)
    any_guess = np.ones(len(game.guesses), np.bool_)
    replies = []
    for bucket in buckets(game, opener, solutions):
        guess = best_guess(game, bucket, any_guess, "information", stop)
        score, chance = int(scores[bucket[0]]), float(chances[bucket].sum())
        replies.append(Reply(score, len(bucket), guess, *bits_of(game, guess, bucket), chance))
    return replies
