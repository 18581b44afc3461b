"""The searches that look one guess ahead: greedy play and best replies."""

import math
from functools import cache

import pytest
from support import plain

from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.search import game as game_module
from wordle_pipeline.search.greedy import play_greedy
from wordle_pipeline.search.position import start
from wordle_pipeline.search.replies import Reply, best_replies

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("mode", plain.MODES)
@pytest.mark.parametrize("policy", plain.PENALTIES)
@pytest.mark.parametrize("length", [2, 4, 7, 15])
def test_greedy_play_equals_plain_play(monkeypatch, length, policy, mode):
    # Small blocks, so that ties have to be settled between blocks as well as within them.
    monkeypatch.setattr(game_module, "BLOCK_PAIRS", 100)

    @cache
    def choose(candidates, legal, _turn):
        return plain.greedy_guess(policy, candidates, legal)

    for seed in range(4):
        guesses, solutions = plain.random_lists(seed, length, 50, 30)
        game = plain.game_of(guesses, solutions)
        games = play_greedy(game, start(game, 1), seed, policy, mode, Stop())
        assert list(games.values()) == plain.play(guesses, solutions, guesses[seed], mode, choose)


@pytest.mark.parametrize("step", [1, 2], ids=["all guesses", "some solutions are not guesses"])
@pytest.mark.parametrize(("length", "size"), [(2, 40), (5, 60), (6, 300), (12, 60)])
def test_replies_equal_plain_replies(length, size, step):
    guesses, solutions = plain.random_lists(length, length, size, 30)
    guesses = guesses[::step]
    game = plain.game_of(guesses, solutions)
    for opener in range(0, len(guesses), len(guesses) // 3):
        expected = []
        for clue, bucket in plain.split(guesses[opener], solutions).items():
            word = plain.greedy_guess("information", bucket, guesses)
            bits = pytest.approx(plain.bits(plain.sizes_of(word, bucket)))
            expected.append(Reply(clue, len(bucket), guesses.index(word), bits))
        assert best_replies(game, opener, Stop()) == expected


@pytest.mark.parametrize(
    ("opener", "bits"), [("slane", 10.036014), ("salet", 10.016552), ("soare", 9.994114)]
)
def test_two_step_information(original, opener, bits):
    replies = best_replies(original.game, original.guesses.index(opener), Stop())
    first = plain.bits([reply.solution_count for reply in replies])
    second = math.fsum(reply.solution_count * reply.expected_information for reply in replies)
    assert round(first + second / len(original.solutions), 6) == bits
