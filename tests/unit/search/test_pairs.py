import pytest
from support import plain
from support.searchers import search_of

from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.search.pairs import Pair, best_pairs, top_pairs

pytestmark = pytest.mark.slow


def check(guesses, solutions, weights="even"):
    stakes = plain.Stakes(plain.random_weights(weights, solutions))
    expected = [
        Pair(
            first,
            second,
            len(sizes),
            max(sizes),
            pytest.approx(sum(size**2 for size in sizes) / len(solutions)),
            pytest.approx(plain.bits(sizes)),
            pytest.approx(plain.bits(bucket_weights), abs=1e-9),
        )
        for first, second, sizes, bucket_weights in plain.ranked_pairs(guesses, solutions, stakes)
    ]
    listed = None if weights == "even" else [weight for _, weight in stakes.weights]
    search = search_of(guesses, solutions, weights=listed)
    for count, slice_count in [(0, 1), (1, 1), (7, 3), (100, 4), (10_000, 2)]:
        assert top_pairs(search, count, slice_count) == expected[:count]


@pytest.mark.parametrize("solution_count", [1, 6, 40])
@pytest.mark.parametrize("length", [2, 3, 5, 8, 15])
def test_equals_exhaustive_search(length, solution_count):
    guesses, solutions = plain.random_lists(length, length, solution_count, 30)
    check(guesses[1:], solutions)


@pytest.mark.parametrize("weights", plain.WEIGHTS)
def test_equals_exhaustive_search_on_real_words(original, weights):
    check(original.guesses[::220], original.solutions[::10], weights)


def test_one_guess_makes_no_pair():
    check(["ab"], ["ab", "ba"])


def test_best_two_of_the_original_lists(original):
    best, second = best_pairs(original.game, 2, 9.6, 0, 1, Stop())
    words = [
        original.guesses[guess] for pair in (best, second) for guess in (pair.first, pair.second)
    ]
    assert words == ["clint", "soare", "cline", "roast"]
    assert (best.bucket_count, best.max_bucket) == (1104, 25)
    assert round(best.expected_information, 6) == 9.632906
    assert round(second.expected_information, 6) == 9.614524
