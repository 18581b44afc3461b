"""The rows of `second_guesses`: one task for each opener."""

from collections.abc import Sequence

import numpy as np

from wordle_pipeline.lookahead.searcher import Searcher
from wordle_pipeline.schema import Row
from wordle_pipeline.scoring.kernel import to_scores
from wordle_pipeline.search.replies import best_replies


def second_guesses(searcher: Searcher, openers: Sequence[str]) -> list[Row]:
    guesses = searcher.words.guesses
    calls = [(guesses.index(opener),) for opener in openers]
    found = searcher.spread("Second guesses", best_replies, searcher.game, calls)
    return sorted(
        (opener, _score(r.code), r.solution_count, guesses[r.guess], r.expected_information)
        for opener, replies in zip(openers, found, strict=True)
        for r in replies
    )


def _score(code: int) -> int:
    return int(to_scores(np.array([code]))[0])
