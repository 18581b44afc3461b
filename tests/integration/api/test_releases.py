"""Datasets that releases have stored open whole.

The fixtures were made by the releases themselves. Never make a released one again.
"""

import pytest
from support.files import copy_fixture

import wordle_pipeline as wp
from wordle_pipeline.base.options import options_of
from wordle_pipeline.steps import STEPS
from wordle_pipeline.store.builds import read_build

# What the code that reads a step's parameters relies on, besides the step's options.
FACTS = {
    "strategies": {"objective", "policies_weighted"},
    "opener-costs": {"objective", "proof_version"},
}


@pytest.mark.parametrize("name", ["format-1", "format-2", "format-3", "format-4", "release-1.1.0"])
def test_every_step_of_a_stored_build_has_all_its_parameters(name):
    build = read_build(copy_fixture(name).resolve())
    assert build.changed_fields == []
    assert build.manifest.parameters.keys() == build.manifest.steps.keys()
    for step, parameters in build.manifest.parameters.items():
        assert parameters.keys() >= {*options_of(STEPS[step].options), *FACTS.get(step, ())}


def test_the_greedy_games_of_format_3_did_not_choose_by_weight():
    strategies = read_build(copy_fixture("format-3").resolve()).manifest.parameters["strategies"]
    assert (strategies["weighted"], strategies["policies_weighted"]) == (True, False)


def test_tables_carried_into_a_new_build_keep_their_keys_and_their_null_columns(wordle):
    current = copy_fixture("release-1.1.0")
    old = read_build(current.resolve())
    wordle("add", "frequencies", "--direct").ok()
    wordle("verify").ok()
    new = read_build(current.resolve())
    assert new.manifest.format_version == 4
    for step in ("second-guesses", "pairs", "strategies", "opener-costs"):
        assert new.manifest.steps[step] == old.manifest.steps[step]
    with wp.open_dataset() as data:
        assert data.sql("from pairs")["weighted_information"].null_count == 28
        assert data.sql("from strategies")["losses"].null_count == 10


def test_format_version_4_opens_whole(wordle):
    copy_fixture("format-4")
    wordle("verify").ok()
    with wp.open_dataset() as data:
        inputs = data.manifest["inputs"]
        assert (data.manifest["format_version"], inputs["past_answers"]) == (4, 1)
        assert inputs["weight_by"] == "frequency"
        assert data.manifest["budgets"] == {"opener-costs": 3600, "book": 3600}
        assert data.sql("select guess from best_move('')")[0].to_pylist() == ["focal"]
        assert data.sql("from opener_history").num_rows == 16
        assert "awake" in data.top(common=True)["guess"].to_pylist()
        assert data.openers(limit=1).select(["opener", "rank"]).to_pylist() == [
            {"opener": "focal", "rank": 1}
        ]
        assert data.sql("from pairs")["weighted_information"].null_count == 0


def test_a_dataset_of_release_1_1_opens_whole(wordle):
    copy_fixture("release-1.1.0")
    wordle("verify").ok()
    with wp.open_dataset() as data:
        assert {table: data.sql(f"from {table}").num_rows for table in data.tables} == {
            "buckets": 32, "guess_stats": 8, "opener_costs": 16, "pairs": 28, "scores": 48,
            "second_guesses": 4, "strategies": 10, "strategy_games": 60, "two_step_stats": 1,
            "word_frequencies": 8, "words": 8,
        }  # fmt: skip
        assert data.probabilities("cigar:BBBYB")["solution"].to_pylist() == ["awake", "evade"]
        assert data.openers(mode="hard", limit=1)["total_guesses"].to_pylist() == [12]
    assert [run["command"] for run in wp.list_runs()] == ["add", "build"]
    wordle("rollback").ok()
    wordle("verify").ok()
