import random
from itertools import product

import pytest
from support import plain
from support.searchers import optimal_games, search_of

from wordle_pipeline.base.errors import InputError
from wordle_pipeline.search.exact import memo
from wordle_pipeline.search.game import start
from wordle_pipeline.search.trees import pieces

pytestmark = pytest.mark.slow


def check_every_limit(guesses, solutions, mode):
    """Open with the weakest guess, which leaves the most to search, and tighten the limit."""
    opener = min(guesses, key=lambda word: len(plain.split(word, solutions)))
    search = search_of(guesses, solutions)
    limit = 10**30
    while limit:
        expected = plain.shortest_games(guesses, solutions, opener, mode, limit)
        assert optimal_games(search, opener, mode, limit) == expected
        limit = max(map(len, expected)) - 1 if expected else 0


@pytest.mark.parametrize("mode", plain.MODES)
@pytest.mark.parametrize("length", [2, 3, 5, 7, 15])
@pytest.mark.parametrize("seed", range(4))
def test_equals_exhaustive_search(seed, length, mode):
    check_every_limit(*plain.random_lists(seed, length, 12 if length == 2 else 17, 8), mode)


@pytest.mark.parametrize("mode", plain.MODES)
@pytest.mark.parametrize("word", ["batch", "found", "shake", "taste", "wound", "cover", "dilly"])
def test_equals_exhaustive_search_on_look_alikes(original, word, mode):
    solutions = plain.look_alikes(word, original.solutions, 15)
    guesses = sorted({*solutions, *random.Random(word).sample(original.guesses, 10)})
    check_every_limit(guesses, solutions, mode)


@pytest.mark.parametrize("mode", plain.MODES)
@pytest.mark.parametrize("allow_losses", [False, True])
@pytest.mark.parametrize("weights", plain.WEIGHTS)
def test_equals_exhaustive_search_under_every_objective(original, weights, allow_losses, mode):
    solutions = plain.look_alikes("shake", original.solutions, 12)
    guesses = sorted({*solutions, *random.Random(weights).sample(original.guesses, 7)})
    stakes = plain.Stakes(plain.random_weights(weights, solutions), allow_losses)
    search = search_of(guesses, solutions, weights=[weight for _, weight in stakes.weights])
    for opener, turns in product(guesses[::6], [1, 2, 3, 4, 5, 10**30]):
        found = optimal_games(search, opener, mode, turns, weighted=True, allow_losses=allow_losses)
        assert found == plain.shortest_games(guesses, solutions, opener, mode, turns, stakes)


def test_of_equal_trees_the_one_with_the_shorter_longest_game(original):
    games = optimal_games(original.search, "reast", "normal", 6)
    assert (sum(map(len, games)), max(map(len, games))) == (7923, 5)


@pytest.mark.parametrize(
    ("opener", "wins"), [("trace", [150, 1388]), ("slate", [147, 1387]), ("salet", [148, 1369])]
)
def test_the_most_wins_in_two_and_three(original, opener, wins):
    for turns, expected in zip([2, 3], wins, strict=True):
        games = optimal_games(original.search, opener, "normal", turns, allow_losses=True)
        assert sum(len(game) <= turns for game in games) == expected


@pytest.mark.parametrize("mode", plain.MODES)
def test_a_full_memo_changes_nothing(original, monkeypatch, mode):
    guesses = original.solutions[::6]
    search = search_of(guesses, guesses)
    opener = min(guesses, key=lambda word: len(plain.split(word, guesses)))
    expected = optimal_games(search, opener, mode, 6)
    monkeypatch.setattr(memo, "MEMO_BYTES", 1000)
    assert expected
    assert optimal_games(search_of(guesses, guesses), opener, mode, 6) == expected


@pytest.mark.parametrize(("mode", "total"), [("normal", 7920), ("hard", 8122), ("strict", 8125)])
def test_salet_on_threads(original, mode, total):
    games = optimal_games(original.search, "salet", mode, 6)
    assert sum(map(len, games)) == total

    next_guess = {}
    for solution, game in zip(original.solutions, games, strict=True):
        words = [original.guesses[guess] for guess in game]
        assert (words[0], words[-1]) == ("salet", solution)
        assert len(words) <= 6
        clues = ()
        for word in words:
            assert all(plain.allows(mode, *clue, word) for clue in clues)
            assert next_guess.setdefault(clues, word) == word
            clues += ((word, plain.score(word, solution)),)


@pytest.mark.parametrize(("mode", "limit"), [("normal", 1), ("normal", 4), ("hard", 5)])
def test_salet_cannot_meet_a_tight_limit(original, mode, limit):
    assert optimal_games(original.search, "salet", mode, limit) is None


def test_hard_mode_must_walk_through_a_family():
    # So many letters and labels need two bytes each.
    words = [chr(0x4E00 + number) + "aaaaa" for number in range(300)]
    search = search_of(words, words)
    assert sorted(map(len, optimal_games(search, words[0], "hard", 300))) == list(range(1, 301))
    assert optimal_games(search, words[0], "hard", 299) is None


def test_one_solution_can_be_won_in_one():
    search = search_of(["ab", "ba"], ["ba"])
    assert optimal_games(search, "ba", "normal", 1) == [(1,)]
    assert optimal_games(search, "ab", "normal", 1) is None


def test_opener_buckets_come_smallest_first(original):
    buckets = plain.split("crane", original.solutions)
    words, crane = original.search.words, original.guesses.index("crane")
    found = [
        [words.solutions[n] for n in p.candidates] for p in pieces(words, start(words, 6), crane)
    ]
    small = sorted(word for bucket in buckets.values() if len(bucket) < 50 for word in bucket)
    assert sorted(found[1:]) == sorted(list(b) for b in buckets.values() if len(b) >= 50)
    assert found == [small, *sorted(found[1:], key=len)]


def test_refuses_a_solution_that_cannot_be_guessed():
    with pytest.raises(InputError, match="every solution"):
        optimal_games(search_of(["ab"], ["ab", "ba"]), "ab", "normal", 6)
