"""Datasets that releases have stored open whole.

The fixtures were made by the releases themselves. Never make a released one again.
"""

from support.files import copy_fixture

import wordle_pipeline as wp


def test_format_version_4_opens_whole(wordle):
    copy_fixture("format-4")
    wordle("verify").ok()
    with wp.open_dataset() as data:
        inputs = data.manifest["inputs"]
        assert (data.manifest["format_version"], inputs["past_answers"]) == (4, 1)
        assert inputs["weight_by"] == "frequency"
        assert data.manifest["budgets"] == {"opener-costs": 3600}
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
