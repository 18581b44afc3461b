import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.words import KNOWN_SCORES, information, random_words

import wordle_pipeline as wp
from wordle_pipeline.scoring import kernel, rules


def by_kernel(guesses, solutions):
    return kernel.to_scores(kernel.score_codes(*kernel.encode(guesses, solutions))).tolist()


@pytest.mark.parametrize(("guess", "solution", "pattern"), KNOWN_SCORES)
def test_known_scores(guess, solution, pattern, wordle):
    score = int(pattern.translate(str.maketrans("BYG", "012")))
    assert wp.score(guess, solution) == score
    assert by_kernel([guess], [solution]) == [[score]]
    row = {"guess": guess, "solution": solution, "score": score, "pattern": pattern}
    assert wordle("score", guess, solution, "--format", "json").json == [row]


@pytest.mark.parametrize("length", range(2, 16))
@settings(max_examples=25)
@given(data=st.data(), alphabet=st.sampled_from(["a", "ab", "abc", "aéßж語", "abcdefghijkl"]))
def test_the_kernel_agrees_with_the_reference(length, data, alphabet):
    lists = st.lists(st.text(alphabet, min_size=length, max_size=length), min_size=1, max_size=8)
    guesses, solutions = data.draw(lists), data.draw(lists)
    expected = [[rules.score(guess, solution) for solution in solutions] for guess in guesses]
    assert by_kernel(guesses, solutions) == expected
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(kernel, "MOST_PARTS", length + 1)
        score = kernel.block_scorer(*kernel.encode(guesses, solutions))
    assert kernel.to_scores(score(slice(1, None))).tolist() == expected[1:]


def test_the_kernel_across_blocks_and_past_256_letters(monkeypatch):
    monkeypatch.setattr(kernel, "BLOCK_PAIRS", 1000)
    words = random_words(1, 300, 3, [chr(0x4E00 + n) for n in range(600)])
    assert len(set("".join(words))) > 256
    assert by_kernel(words, words) == [[rules.score(a, b) for b in words] for a in words]


def test_expected_information():
    family = ["drill", "frill", "grill", "krill", "prill"]
    assert wp.expected_information("fudgy", family) == pytest.approx(1.9219, abs=5e-5)
    assert wp.expected_information("DRILL", iter(family)) == pytest.approx(0.7219, abs=5e-5)
    assert wp.expected_information("dcbay", ["azzzz", "zbzzz", "zzczz", "zzzdz"]) == 2
    assert math.copysign(1, wp.expected_information("zzzzz", family)) == 1


def test_rank_orders_by_information_then_word():
    words = random_words(2, 60, 4, "abc")
    expected = sorted(words, key=lambda word: (-round(information(word, words), 9), word))
    assert wp.rank(reversed(words), words)["guess"].to_pylist() == expected


def test_rank_takes_weights():
    [row] = wp.rank(["ab"], {"ab": 3, "cd": 1, "ba": 0}).to_pylist()
    assert row["expected_information"] == pytest.approx(math.log2(3))
    assert row["weighted_information"] == pytest.approx(0.811278, abs=1e-6)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: wp.score("berth", "four"), "same length"),
        (lambda: wp.score("a", "b"), "from 2 to 15"),
        (lambda: wp.score("b3rth", "frail"), "not a word"),
        (lambda: wp.score(None, "frail"), "must be a valid string"),
        (lambda: wp.expected_information("berth", []), "empty"),
        (lambda: wp.expected_information("berth", "frail"), "not one string"),
        (lambda: wp.rank(["berth"], ["four"]), "same word length"),
        (lambda: wp.rank(["ab"], {"ab": -1, "cd": 2}), "from zero up"),
        (lambda: wp.rank(["ab"], {"ab": math.nan}), "from zero up"),
        (lambda: wp.rank(["ab"], {"ab": "many"}), "with numbers"),
    ],
)
def test_bad_words_are_refused(call, message):
    with pytest.raises(wp.InputError, match=message):
        call()
