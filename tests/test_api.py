"""Building and searching from Python."""

import inspect
from dataclasses import fields
from pathlib import Path

import pytest
from helpers import WORDS, damage, random_words, write_list

import wordle_pipeline as wp
from wordle_pipeline.runner.options import BuildOptions


def test_every_public_name_loads():
    assert [getattr(wp, name).__name__ for name in wp.__all__] == wp.__all__
    assert set(wp.__all__) <= set(dir(wp))


def test_build_returns_an_open_dataset(wordle):
    path = write_list("words.txt", ["blush 1", "humph 3", "cigar 4"])
    with wp.build(solutions=path, name="mine", extras="frequencies") as data:
        assert (data.name, "word_frequencies" in data.tables) == ("mine", True)
        assert data.probabilities("cigar:BBBBB").to_pydict() == {
            "solution": ["humph", "blush"],
            "probability": [0.75, 0.25],
        }
        with wp.build(solutions=Path(path), name="mine", extras=["frequencies"]) as again:
            assert again.build_id == data.build_id
    assert list(inspect.signature(wp.build).parameters) == [f.name for f in fields(BuildOptions)]


@pytest.mark.parametrize(
    ("parameters", "phrase"),
    [
        ({"solution": "a.txt"}, "Unknown parameter 'solution'"),
        ({"length": "five"}, "length"),
        ({"lists": "mine"}, "nyt-2022"),
        ({"extras": ["magic"]}, "'magic'"),
        ({"workers": 0}, "at least 1"),
    ],
)
def test_bad_parameters(parameters, phrase):
    with pytest.raises(wp.InputError, match=phrase):
        wp.build(**parameters)
    assert wp.datasets() == []


@pytest.mark.parametrize("file", ["scores/part-00000.parquet", "manifest.json"])
def test_verify(file):
    with wp.build(solutions=write_list("words.txt", WORDS)) as data:
        data.verify()
        damage(data.path / file)
        with pytest.raises(wp.WordleError, match=file):
            data.verify()


@pytest.mark.slow
def test_searches_give_what_a_build_stores():
    words = random_words(12, 30)
    lists = {"solutions": write_list("words.txt", words)}

    def answers(data):
        play = [words[0].upper(), "optimal", "hard"]
        tables = data.pairs(limit=7), data.strategy(*play), data.strategy(*play, games=True)
        return [table.to_pylist() for table in tables]

    with wp.build(**lists) as plain:
        searched = answers(plain)
        with pytest.raises(wp.InputError, match="Unknown policy 'best'"):
            plain.strategy(words[0], "best")
    with wp.build(**lists, extras="pairs,strategies", openers=words[:1], modes=["hard"]) as full:
        assert answers(full) == searched
    assert list(map(len, searched)) == [7, 1, 30]


@pytest.mark.parametrize("marks", [0, 100, 22222, "00212", "bbgyg", " ⬜\ufe0f⬛🟧🟦🟩"])
def test_pattern_is_the_macro(build, marks):
    build().ok()
    with wp.open_dataset() as data:
        assert [wp.pattern(marks)] == data.sql("select pattern(?)", [marks])[0].to_pylist()


@pytest.mark.parametrize("arguments", [[300], [-1], [222222], ["BBXBB"], ["BB", 5], [None], [0, 1]])
def test_pattern_refuses_what_is_no_score(arguments):
    with pytest.raises(wp.InputError, match="score"):
        wp.pattern(*arguments)
