"""How common each word is: by its own spelling, in its own language."""

import re

import pytest
import wordfreq
from support.files import ROOT, copy_fixture, runs_of
from support.words import WORDS, write_list

import wordle_pipeline as wp

FRENCH = ["élève", "école", "livre", "légal", "frère"]
FOLD = ["--fold", "é=e,è=e"]


def frequencies():
    with wp.open_dataset() as data:
        return {row["word"]: row["zipf"] for row in data.sql("from word_frequencies").to_pylist()}


@pytest.mark.parametrize("is_added_later", [False, True])
def test_folded_words_are_looked_up_as_they_were_listed(build, wordle, is_added_later):
    if is_added_later:
        build(FRENCH, *FOLD).ok()
        result = wordle("add", "frequencies", "--language", "fr", "--direct")
    else:
        result = build(FRENCH, *FOLD, "--with", "frequencies", "--language", "fr")
    assert "are common" not in result.ok().err
    assert frequencies()["eleve"] == wordfreq.zipf_frequency("élève", "fr") > 4
    assert len(wordle("top", "--common", "--format", "json").json) == len(FRENCH)


def test_a_new_spelling_of_the_same_folded_word_is_a_change(build):
    flags = [*FOLD, "--with", "frequencies", "--language", "fr"]
    build(["eleve", "livre"], *flags).ok()
    build(["eleve", "élève", "livre"], *flags).ok()
    assert "The spellings changed" in runs_of("custom")[-1]["message"]
    assert frequencies()["eleve"] == wordfreq.zipf_frequency("élève", "fr")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "language", "word"),
    [
        ("no", "nb", "kjøpe"),
        ("pt-BR", "pt", "então"),
        ("hr", "sh", "hvala"),
        ("EN_gb", "en", "and"),
    ],
)
def test_codes_that_wordfreq_accepts(build, code, language, word):
    build([word], "--with", "frequencies", "--language", code).ok()
    assert frequencies() == {word: wordfreq.zipf_frequency(word, language)}
    with wp.open_dataset() as data:
        assert data.manifest["parameters"]["frequencies"]["language"] == language


@pytest.mark.parametrize("code", ["cy", "af", "und", "zz", "french", "e n"])
def test_no_other_language_stands_in(build, code):
    build(WORDS, "--with", "frequencies", "--language", code).refused("wordfreq has no", "fr, he")


def test_the_wrong_language_is_noticed(build):
    german = ["größe", "küche", "apfel", "vogel", "stuhl"]
    said = build(german, "--with", "frequencies").ok().err
    assert "in the language 'en', and only" in said
    assert "pass --language" in said
    assert "are common" not in build(german, "--with", "frequencies", "--language", "de").ok().err


def test_a_build_that_lost_its_spellings_says_so(wordle):
    copy_fixture("format-1")
    assert "did not keep" in wordle("add", "frequencies", "--language", "fr", "--direct").ok().err


def weights():
    with wp.open_dataset() as data:
        rows = data.sql("select word, weight from words where is_solution").to_pydict()
    return dict(zip(*rows.values(), strict=True))


def test_weights_by_frequency_level_off_and_fade(build):
    words = ["about", "cigar", "clast", "qxzzy"]
    past = ["--exclude", write_list("past.txt", ["about"]), "--repeat-weight", 0.1]
    build(words, "--weight-by", "frequency", *past).ok()
    found = weights()
    assert (found["about"], found["qxzzy"]) == (10, 1)
    assert found["clast"] < 50 < 90 < found["cigar"]


def test_weights_are_graded_in_a_language_with_no_rare_words(build):
    # Their Zipf frequencies are none, 3.46, 3.83, 4.25 and 6.23.
    expected = {"zamak": 24, "sedir": 74, "çekiç": 87, "limon": 95, "zaman": 100}
    build(list(expected), "--weight-by", "frequency", "--language", "tr-TR").ok()
    assert weights() == expected


def test_the_doubt_does_not_call_a_small_lists_rare_words_unknown(build):
    said = build(["zamak", "kitre", "kitap"], "--with", "frequencies", "--language", "tr").ok().err
    assert "only 1 are common in the language 'tr'. The rest may be rare" in said


def test_the_docs_name_the_languages_whose_lists_stop_at_common_words():
    small = wordfreq.available_languages().keys() - wordfreq.available_languages("large").keys()
    page = (ROOT / "docs/word-lists.md").read_text()
    named = page.partition("only a small list")[2].partition(". ")[0]
    assert set(re.findall(r"`(\w+)`", named)) == small


@pytest.mark.slow
def test_weights_by_frequency_can_be_added_twice_but_replace_no_others(build, wordle):
    build(["haben", "about"], "--weight-by", "frequency", "--language", "de").ok()
    german = weights()
    build(["haben", "about"], "--language", "de", "--weight-by", "none").ok()
    add = ["add", "frequencies", "--direct", "--weight-by", "frequency"]
    wordle(*add).ok()
    assert weights() == german
    assert "up to date" in wordle(*add).ok().err
    wordle("verify").ok()

    own = ["haben 1", "about 2"]
    build(own, "--weight-by", "frequency").refused("have their own", "--weight-column none")
    build(own, "--weight-by", "frequency", "--weight-column", "none", "--language", "en").ok()
    assert weights()["haben"] < weights()["about"] == 100


def test_names_are_frequent_but_not_common(build):
    names, words = ["colin", "clint", "coles", "hogan"], ["banks", "lions", "ramen", "house"]
    assert all(wordfreq.zipf_frequency(word, "en") >= 3 for word in names + words)
    build(["ramen", "house", "fjord"], "--with", "frequencies", guesses=[*names, *words]).ok()
    with wp.open_dataset() as data:
        assert set(data.top(common=True)["guess"].to_pylist()) == {*words}
        assert set(data.next_guesses("house:BBBBY", common=True)["guess"].to_pylist()) == {*words}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("language", "solution", "word", "name"),
    [("sv", "huset", "bilen", "johan"), ("ru", "время", "книга", "ольга")],
)
def test_names_in_other_languages(build, language, solution, word, name):
    build([solution], "--with", "frequencies", "--language", language, guesses=[word, name]).ok()
    assert frequencies()[name] >= 3
    with wp.open_dataset() as data:
        assert set(data.top(common=True)["guess"].to_pylist()) == {solution, word}
