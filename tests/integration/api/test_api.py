"""Building and searching from Python."""

import inspect
from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest
from support.files import damage
from support.words import WORDS, random_words, write_list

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
        with pytest.raises(wp.InputError, match=r"`policy` must be .* not 'best'"):
            plain.strategy(words[0], "best")
    with wp.build(**lists, extras="pairs,strategies", openers=words[:1], modes=["hard"]) as full:
        assert answers(full) == searched
    assert list(map(len, searched)) == [7, 1, 30]


@pytest.mark.slow
@pytest.mark.parametrize("marks", [0, 100, 22222, "00212", "bbgyg", " ⬜\ufe0f⬛🟧🟦🟩"])
def test_pattern_is_the_macro(build, marks):
    build().ok()
    with wp.open_dataset() as data:
        assert [wp.pattern(marks)] == data.sql("select pattern(?)", [marks])[0].to_pylist()


@pytest.mark.parametrize("arguments", [[300], [-1], [222222], ["BBZBB"], ["BB", 5], [None], [0, 1]])
def test_pattern_refuses_what_is_no_score(arguments):
    with pytest.raises(wp.InputError, match=r"score|`marks`"):
        wp.pattern(*arguments)


def public_calls(data):
    """Each public function and method, with arguments that it accepts."""
    valid = {
        "guess": "cigar", "solution": "cigar", "guesses": ["cigar"], "solutions": ["cigar"],
        "score": 0, "marks": 0, "clues": "", "boards": [""], "table": "words", "text": "a",
        "query": "select 1", "folder": ".", "out": "proof", "source": "words.txt",
        "target": "one.duckdb",
    }  # fmt: skip
    functions = [getattr(wp, name) for name in wp.__all__ if name != "build"]
    methods = [getattr(data, name) for name in dir(data) if name[0] != "_" and name != "close"]
    for call in filter(inspect.isroutine, functions + methods):
        every = inspect.signature(call).parameters.values()
        parameters = [p for p in every if p.kind != p.VAR_KEYWORD]
        yield call, parameters, {p.name: valid[p.name] for p in parameters if p.default is p.empty}


def test_a_wrong_type_is_an_input_error_that_names_the_argument(build):
    build().ok()
    tried = 0
    with wp.open_dataset() as data:
        for call, parameters, valid in public_calls(data):
            for parameter in parameters:
                for value in (object(), "1.5" if "weight" in parameter.name else 1.5, b"cigar"):
                    with pytest.raises(wp.InputError, match=f"`{parameter.name}` must be"):
                        call(**valid | {parameter.name: value})
                    tried += 1
    assert tried > 200


@pytest.mark.parametrize(
    "call",
    [
        lambda data: data.candidates(None),
        lambda data: data.candidates([7]),
        lambda data: data.candidates(exclude=[None]),
        lambda data: data.top(limit=-1),
        lambda data: data.top(limit=True),
        lambda data: data.top(common="no"),
        lambda data: data.board_guesses("cigar:BBBBB"),
        lambda _: wp.build(solutions=7),
        lambda _: wp.build(workers="many"),
    ],
)
def test_values_that_could_pass_for_others_are_refused(build, call):
    build().ok()
    with wp.open_dataset() as data, pytest.raises(wp.InputError):
        call(data)


def test_numbers_and_words_from_other_libraries_are_accepted(build):
    build().ok()
    with wp.open_dataset() as data:
        assert data.top(limit=np.int64(2), solutions_only=np.True_).num_rows == 2
        assert data.candidates(iter(["cigar:BBBBB"]), exclude=np.array(["blush"])) == ["humph"]


def test_columns_and_data_frames_from_other_libraries(data):
    import pandas as pd
    import polars as pl

    own, expected = data.top()["guess"], wp.rank(WORDS, WORDS)
    for column in (own, own.combine_chunks(), pd.Series(WORDS), pd.Index(WORDS), pl.Series(WORDS)):
        assert wp.rank(column, column) == expected
        assert (
            wp.expected_information(own[0], column) == expected["expected_information"][0].as_py()
        )
    games = {"guess": ["cigar", "awake"], "solution": ["focal", "evade"]}
    query = "select score(guess, solution) from games where guess <> ?"
    for frame in (
        pd.DataFrame(games),
        pl.DataFrame(games),
        data.sql("from g", g=pl.DataFrame(games)),
    ):
        assert data.sql(query, ["awake"], games=frame)[0].to_pylist() == [10020]
    for frames in ({"words": frame}, {"games": games}, {"games": pd.DataFrame({"a": [1, "x"]})}):
        with pytest.raises(wp.InputError, match="data frame"):
            data.sql("select 1", **frames)
    with pytest.raises(wp.InputError, match="does not exist"):
        data.sql("from games")


def test_history_is_listed_even_if_the_live_build_is_damaged(build, wordle, current):
    ids = []
    for words in (WORDS[:3], WORDS[:4], None, WORDS[:5]):
        (build(words) if words else wordle("rollback")).ok()
        ids.append(current.resolve().name)
    build(["four", "fives"]).refused()
    damage(current / "words.parquet")
    with pytest.raises(wp.WordleError):
        wp.open_dataset()
    replaced = [(row["id"], row["replaced"]) for row in wp.list_builds()]
    assert replaced == [(ids[3], ids[0]), (ids[1], ids[0]), (ids[0], None)]
    runs = [(run["outcome"], run["build"]) for run in wp.list_runs(limit=3)]
    assert [outcome for outcome, _ in runs] == ["failed", "built", "restored"]
    assert runs[1][1] == ids[3]


def test_wordle_name_chooses_the_dataset_to_read_but_never_one_to_write(
    built, build, wordle, monkeypatch
):
    built(["cigar", "rebut"], "--name", "original")
    build(["focal", "humph"], "--name", "mine").ok()
    monkeypatch.setenv("WORDLE_NAME", "mine")
    assert wordle("solutions", "--format", "json").column("solution") == ["focal", "humph"]
    assert "Dataset original" in wordle("solutions", "--name", "original").ok().err
    [mine] = wp.list_builds()
    assert mine["id"] in wordle("verify").ok().err
    build(["awake", "evade"]).ok()
    wordle("add", "frequencies", "--direct").ok()
    assert (wp.datasets(), wp.list_builds()) == (["custom", "mine", "original"], [mine])
    monkeypatch.setenv("WORDLE_NAME", "gone")
    wordle("top").refused("no build of 'gone'")
