"""The searches that look one guess ahead: greedy play and best replies."""

import math
from functools import cache

import numpy as np
import pytest
from support import plain

from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.search import game as game_module
from wordle_pipeline.search import greedy
from wordle_pipeline.search.game import start
from wordle_pipeline.search.greedy import bits_at_most, play_greedy
from wordle_pipeline.search.second_guesses import Reply, best_replies

pytestmark = pytest.mark.slow


def weighed(weights, guesses, solutions):
    stakes = plain.Stakes(plain.random_weights(weights, solutions))
    listed = None if weights == "even" else [weight for _, weight in stakes.weights]
    return stakes, plain.game_of(guesses, solutions, listed)


@pytest.mark.parametrize("mode", plain.MODES)
@pytest.mark.parametrize("policy", plain.PENALTIES)
@pytest.mark.parametrize(
    ("length", "weights"), list(zip([2, 4, 7, 15, 5], plain.WEIGHTS, strict=True))
)
def test_greedy_play_equals_plain_play(monkeypatch, length, weights, policy, mode):
    # Small blocks, so that ties have to be settled between blocks as well as within them.
    monkeypatch.setattr(game_module, "BLOCK_PAIRS", 100)
    monkeypatch.setattr(greedy, "PROMISING", 2)

    for seed in range(4):
        guesses, solutions = plain.random_lists(seed, length, 50, 30)
        stakes, game = weighed(weights, guesses, solutions)

        @cache
        def choose(candidates, legal, _turn, stakes=stakes):
            return plain.greedy_guess(policy, candidates, legal, stakes)

        games = play_greedy(game, start(game, 1), seed, policy, mode, Stop())
        assert list(games.values()) == plain.play(guesses, solutions, guesses[seed], mode, choose)


@pytest.mark.parametrize("weights", plain.WEIGHTS)
@pytest.mark.parametrize("length", [2, 3, 5, 9])
def test_no_guess_tells_more_than_its_tiles(length, weights):
    guesses, solutions = plain.random_lists(length, length, 60, 40)
    stakes, game = weighed(weights, guesses, solutions)
    gaps = []
    for step in (1, 3, 20):
        candidates = np.arange(len(solutions))[::step]
        ceilings = bits_at_most(game, candidates, np.arange(len(guesses)))
        for guess, ceiling in zip(guesses, ceilings, strict=True):
            gaps.append(ceiling - plain.bits(plain.weights_of(guess, solutions[::step], stakes)))
    assert min(gaps) > -1e-9
    # With few tiles it is met somewhere, so this would notice if it were any lower.
    assert min(gaps) < 1e-9 or length > 5


@pytest.mark.parametrize("step", [1, 2], ids=["all guesses", "some solutions are not guesses"])
@pytest.mark.parametrize(
    ("length", "size", "weights"),
    [(2, 40, "even"), (5, 60, "zeros"), (6, 300, "even"), (12, 60, "small")],
)
def test_replies_equal_plain_replies(length, size, weights, step):
    guesses, solutions = plain.random_lists(length, length, size, 30)
    guesses = guesses[::step]
    stakes, game = weighed(weights, guesses, solutions)
    for opener in range(0, len(guesses), len(guesses) // 3):
        expected = []
        for clue, bucket in plain.split(guesses[opener], solutions).items():
            word = plain.greedy_guess("information", bucket, guesses, stakes)
            figures = (
                plain.bits(plain.sizes_of(word, bucket)),
                plain.bits(plain.weights_of(word, bucket, stakes)),
                stakes.of(bucket) / stakes.of(solutions),
            )
            reply = Reply(clue, len(bucket), guesses.index(word), *map(pytest.approx, figures))
            expected.append(reply)
        assert best_replies(game, opener, Stop()) == expected


@pytest.mark.parametrize(
    ("opener", "bits"), [("slane", 10.036014), ("salet", 10.016552), ("soare", 9.994114)]
)
def test_two_step_information(original, opener, bits):
    replies = best_replies(original.game, original.guesses.index(opener), Stop())
    first = plain.bits([reply.solution_count for reply in replies])
    second = math.fsum(reply.solution_count * reply.expected_information for reply in replies)
    assert round(first + second / len(original.solutions), 6) == bits
