"""The searches that come in pieces, put together as a caller would."""

from wordle_pipeline.search.game import Stop
from wordle_pipeline.search.optimal import opener_buckets, solve_bucket
from wordle_pipeline.search.pairs import best_pairs, pair_floor


def optimal_games(game, opener, mode, max_guesses, spread=map):
    def solve(code):
        return solve_bucket(game, opener, code, mode, max_guesses, Stop())

    games = {}
    for part in spread(solve, opener_buckets(game.codes(opener))):
        if part is None:
            return None
        games |= part
    return [games[solution] for solution in range(len(game.solutions))]


def top_pairs(game, count, slice_count):
    floor = pair_floor(game, count, Stop())
    pairs = [
        pair
        for index in range(slice_count)
        for pair in best_pairs(game, count, floor, index, slice_count, Stop())
    ]
    pairs.sort(key=lambda pair: (-round(pair.expected_information, 9), pair.first, pair.second))
    return pairs[:count]
