"""Games whose answer is outside the dataset's solutions."""

import shlex

import pytest
from support.advice import unknown_flags
from support.words import WORDS, information, marks, write_list

import wordle_pipeline as wp

OTHERS = ["guano", "llano", "piano"]
CLUE = f"focal:{marks('focal', 'guano')}"


@pytest.fixture
def outside(built):
    built(WORDS, guesses=OTHERS)


@pytest.mark.usefixtures("outside")
def test_the_guesses_that_fit_are_named_with_remedies(wordle):
    result = wordle("solutions", CLUE, "--format", "json")
    assert result.json == []
    for phrase in ("legal guesses fit: guano, piano.", "--all-words", "--lists nyt "):
        assert phrase in result.err
    assert "colours" not in result.err


@pytest.mark.usefixtures("outside")
def test_advice_and_reviews_go_on_with_all_words(wordle):
    for command in (["suggest", CLUE], ["review", "guano", "focal", "piano", "guano", "--exact"]):
        unasked = wordle(*command, "--format", "json")
        assert unasked.json == wordle(*command, "--all-words", "--format", "json").json != []
        assert "taken to be any of its words" in unasked.err
    with wp.open_dataset() as data:
        assert data.next_guesses(CLUE, limit=1)["guess"].to_pylist() == ["guano"]
        assert data.suggest(CLUE, exclude=["guano"], limit=1)["guess"].to_pylist() == ["piano"]


@pytest.mark.slow
@pytest.mark.usefixtures("outside")
def test_the_bundled_list_that_is_named_has_the_answer(wordle):
    message = wordle("review", "guano", "focal", "guano").ok().err
    [command] = (line for line in message.splitlines() if line.startswith("wordle build"))
    wordle(*shlex.split(command)[1:], "--direct").ok()
    wordle("review", "guano", "focal", "guano", "--name", "nyt").ok()
    message = wordle("review", "guano", "focal", "guano", "--name", "custom").ok().err
    assert "Use --name nyt for a dataset that has guano among its solutions" in message


def test_no_hint_would_replace_a_dataset(built, wordle):
    built(WORDS, "--name", "nyt")
    wordle("review", "guano", "focal").refused("nyt and nyt-2023", "--lists nyt --name nyt-2 ")


def test_a_hint_prefers_lists_that_are_built(built, build, wordle):
    built(WORDS, guesses=OTHERS)
    build(["piano", "cigar"], "--name", "mine").ok()
    message = wordle("solutions", CLUE, "--name", "custom").ok().err
    assert "use --name mine for a dataset that has piano" in message
    assert "--lists" not in message


@pytest.mark.usefixtures("outside")
def test_with_a_repeat_weight_a_past_guess_is_a_candidate(wordle):
    past = ["--exclude", write_list("past.txt", ["guano", "cigar"]), "--repeat-weight", 0.5]
    result = wordle("solutions", *past, "--format", "json")
    chances = {row["solution"]: row["probability"] for row in result.json}
    assert chances == dict.fromkeys(WORDS, 1 / 8) | {"guano": 1 / 16, "cigar": 1 / 16}
    assert "added 1 past answer to the solutions: guano" in result.err
    best = wordle("suggest", CLUE, *past, "--format", "json").json[0]
    assert (best["guess"], best["avg_guesses"]) == ("guano", 1)
    boards = wordle("suggest", "--board", "humph:BBBBB", *past).ok()
    assert "only solutions count, and so not guano" in boards.err


@pytest.mark.slow
@pytest.mark.usefixtures("outside")
def test_all_words_advises_over_them(wordle):
    flags, left = ["--all-words", "--format", "json"], ["guano", "piano"]
    assert wordle("solutions", CLUE, *flags).column("solution") == left
    rows = wordle("suggest", CLUE, "--limit", 0, *flags).json
    assert [row["guess"] for row in rows if row["is_candidate"]] == left
    assert {row["guess"]: row["expected_information"] for row in rows} == {
        guess: information(guess, left) for guess in WORDS + OTHERS
    }
    best = wordle("suggest", CLUE, "--by", "avg_guesses", *flags).json[0]
    assert (best["guess"], best["total_guesses"]) == ("guano", 3)
    past = write_list("past.txt", ["guano"])
    assert wordle("solutions", CLUE, "--exclude", past, *flags).column("solution") == ["piano"]
    turns = wordle("review", "guano", "focal", "piano", "guano", "--exact", *flags)
    assert turns.column("candidates_before") == [11, 2, 1]
    assert turns.column("guesses_lost") == [None, 0, 0]


@pytest.mark.usefixtures("outside")
def test_when_no_word_fits_each_row_that_could_be_wrong_is_named(wordle):
    clues = ["cigar:BBBBB", "rebut:BBBBB", "sissy:BBBGB"]
    message = wordle("suggest", *clues, "--all-words").ok().err
    assert "Some would fit without rebut:BBBBB. Check the colours." in message
    with wp.open_dataset() as data:
        assert data.explain_no_fit(clues) == message.splitlines()[-1]
        assert data.explain_no_fit(clues[:1]) is None


@pytest.mark.usefixtures("outside")
def test_a_word_in_no_list_is_offered_none(wordle):
    message = wordle("review", "zzzzz", "cigar").refused("Check its spelling").err
    assert "--lists" not in message
    wordle("solutions", "xviii:BBBBB").refused("nyt, nyt-2022 and nyt-2023 have xviii")


def test_the_check_that_every_command_gets_can_fail():
    assert unknown_flags(["solutions"], "Try --column 2, or --limit.") == {"--column"}
    assert unknown_flags(["top"], "Run `wordle add --lists x`, then --common.") == {"--lists"}
