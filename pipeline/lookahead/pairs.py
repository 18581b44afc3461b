"""The rows of `pairs`: one task finds a floor, and then each slice of the pairs is a task."""

from wordle_pipeline.lookahead.searcher import Searcher
from wordle_pipeline.schema import Row
from wordle_pipeline.search.pairs import Pair, best_pairs, pair_floor
from wordle_pipeline.vocabulary import DECIMALS

PAIR_COUNT = 100
PAIR_SLICES = 32


def top_pairs(searcher: Searcher, count: int = PAIR_COUNT, slices: int = PAIR_SLICES) -> list[Pair]:
    [floor] = searcher.spread("A floor for pairs", pair_floor, searcher.game, [(count,)])
    calls = [(count, floor, number, slices) for number in range(slices)]
    found = [p for some in searcher.spread("Pairs", best_pairs, searcher.game, calls) for p in some]
    found.sort(key=lambda p: (-round(p.expected_information, DECIMALS), p.first, p.second))
    return found[:count]


def pair_rows(searcher: Searcher) -> list[Row]:
    guesses = searcher.words.guesses
    return [
        (
            *(guesses[pair.first], guesses[pair.second], pair.bucket_count, pair.max_bucket),
            *(pair.expected_remaining, pair.expected_information),
        )
        for pair in top_pairs(searcher)
    ]
