"""What a letter is, through real builds and later queries."""

import unicodedata

import pytest
from support.words import random_words

import wordle_pipeline as wp
from wordle_pipeline.scoring import rules


def nfd(text):
    return unicodedata.normalize("NFD", text)


def letters():
    with wp.open_dataset() as data:
        return {row["word"]: row["letters"] for row in data.sql("from words").to_pylist()}


def test_composed_and_decomposed_are_one_word(build):
    assert "1 duplicate" in build(["pöytä", nfd("PÖYTÄ"), "GRÖẞE"]).ok().err
    assert letters() == {"größe": list("größe"), "pöytä": list("pöytä")}


def test_a_combining_mark_is_not_a_tile(build):
    build(["ẹ́ko", "किताब"]).ok()
    assert letters() == {"ẹ́ko": ["ẹ́", "k", "o"], "किताब": ["कि", "ता", "ब"]}


def test_codepoints_play_on_decomposed_text(build, wordle):
    build([nfd("한글"), nfd("강물")], "--letters", "codepoint").ok()
    assert letters()[nfd("한글")] == list(nfd("한글"))
    assert wordle("solutions", f"{nfd('한글')}:GGGGGG", "--format", "json").column("solution") == [
        nfd("한글")
    ]


def test_the_locale_is_stored_and_applied(build, wordle):
    build(["SINIR", "SİNİR"], "--locale", "tr_TR").ok()
    assert list(letters()) == ["sinir", "sınır"]
    assert wordle("solutions", "SINIR:GBGBG", "--format", "json").column("solution") == ["sinir"]
    assert wordle("score", "SINIR", "SİNİR", "--format", "json").column("pattern") == ["GBGBG"]


def test_folds_are_stored_and_applied(build, wordle):
    build(["école", "ecole", "λογος"], "--fold", "É=e,ς=σ").ok()
    assert list(letters()) == ["ecole", "λογοσ"]
    query = "from solutions_for('ÉCOLE', 22222) union all from candidates('λογος:GGGGG')"
    assert wordle("sql", query, "--format", "json").column("solution") == ["ecole", "λογοσ"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "flags",
    [
        [],
        ["--locale", "tr"],
        ["--letters", "codepoint", "--fold", "e=a"],
        ["--letters", "codepoint"],
        ["--fold", "é=è,è=e,ς=σ,ẹ=x,’='"],
    ],
)
def test_sql_spells_as_python_does(build, flags):
    build(["ab"], *flags).ok()
    typed = ["ΛΟΓΟΣ", "ΣΟΦΟΣ-ΟΣ", "ΑΣ'Α", "SİNIR", nfd("İÉÈ"), "GRÖẞE", "ÉÈẸ́Ẹ", "J̌O", "L’ÉTÉ", "ǅA"]
    with wp.open_dataset() as data:
        spelled = data.sql("select internal.spell(t) from unnest(?) as _(t)", [typed])
        assert spelled[0].to_pylist() == [data.spell(text) for text in typed]


def test_inner_punctuation_is_a_tile(build):
    build(["don't", "x-ray", "col·l", "l’été"]).ok()
    assert {len(tiles) for tiles in letters().values()} == {5}


def test_more_than_256_letters(build):
    words = random_words(3, 250, 4, [chr(0x4E00 + n) for n in range(500)])
    assert len(set("".join(words))) > 256
    build(words).ok()
    with wp.open_dataset() as data:
        scores = data.sql("select score from scores")[0].to_pylist()
    assert scores == [rules.score(guess, solution) for guess in words for solution in words]
