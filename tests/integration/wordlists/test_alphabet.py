"""Games whose tiles are not all letters, from the list to the searches."""

import random

import pytest
from support.words import marks, write_list

import wordle_pipeline as wp

GAMES = {
    "nerdle": ("0123456789+-*/=", ["10+10=20", "11+11=22", "12*4=048", "48-32=16", "96/08=12"]),
    "primel": ("0123456789", ["00127", "00131", "01013", "10007", "70001", "00007"]),
    "apostrophe": ("'", ["ma'ka", "'ohia", "hale'", "kaula"]),
}


@pytest.mark.slow
@pytest.mark.parametrize(("alphabet", "words"), GAMES.values(), ids=GAMES)
def test_a_game_from_build_to_search(build, wordle, alphabet, words):
    build(words).refused("--alphabet")
    build(words, "--alphabet", alphabet, "--with", "all,opener-costs", "--prove", 0).ok()
    guess, hidden = random.Random(1).sample(words, 2)
    clue, as_json = f"{guess}:{marks(guess, hidden)}", ["--format", "json"]
    left = sorted(word for word in words if marks(guess, word) == marks(guess, hidden))

    assert sorted(wordle("openers", *as_json).column("opener")) == sorted(words)
    assert wordle("solutions", clue, *as_json).column("solution") == left
    assert wordle("suggest", clue, "--by", "avg_guesses", *as_json).column("guess")[0] in left
    assert wordle("score", guess, hidden, *as_json).column("pattern") == [marks(guess, hidden)]
    assert wordle("review", hidden, guess, hidden, *as_json).column("guess") == [guess, hidden]
    assert wordle("strategy", guess, "--tree", *as_json).column("guess")[0] == guess
    past = ["--exclude", write_list("past.txt", words[1:])]
    assert wordle("solutions", *past, *as_json).column("solution") == words[:1]
    assert sorted(row["guess"] for row in wordle("top", "--format", "csv").csv) == sorted(words)
    wordle("verify").ok()
    with wp.open_dataset() as data:
        query = "select score(guess, solution) = score from scores"
        assert set(data.sql(query)[0].to_pylist()) == {True}
        assert data.sql("from matching(?)", ["?" + guess[1:]])["word"].to_pylist() == [guess]


@pytest.mark.slow
def test_the_alphabet_stays_with_the_dataset(build, wordle):
    alphabet, words = GAMES["primel"]
    build(words, "--alphabet", alphabet).ok()
    wordle("add", "pairs", "--direct").ok()
    assert wordle("solutions", "00127:GGGGG", "--format", "json").column("solution") == ["00127"]


@pytest.mark.parametrize("separator", [":", ",", ";", " "])
def test_what_separates_clues_cannot_be_a_tile(build, separator):
    build(["12345"], "--alphabet", f"12{separator}345").refused("--alphabet")


@pytest.mark.parametrize("start", "=+-@")
def test_no_word_starts_like_a_formula(build, start):
    build(["1+1=2", f"{start}1+12"], "--alphabet", "12=+-@").refused("spreadsheet")
