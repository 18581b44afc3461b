"""The two promises: programs written against a release work, and its datasets open whole.

The fixtures were made by the releases themselves. Never make one again.
"""

import json
import sys

import pytest
from support.files import ROOT, copy_fixture
from support.processes import run

import wordle_pipeline as wp

RELEASES = {
    path.stem: json.loads(path.read_text()) for path in ROOT.glob("tests/fixtures/surface/*.json")
}


@pytest.mark.slow
def test_all_that_a_release_offered_is_offered_and_answers_alike():
    today = run(sys.executable, ROOT / "tests/support/surface.py", "all,opener-costs").json
    assert sorted(RELEASES) == ["1.0.0", "1.1.0"]
    for release in RELEASES.values():
        # Each step now fills in its own number, which for opener-costs is still 100.
        offers = {offer.replace("prove=100", "prove=null") for offer in release["offers"]}
        assert offers - set(today["offers"]) == set()
        for question, rows in release["answers"].items():
            answer = today["answers"][question]
            assert [row[: len(rows[0])] for row in answer] == rows, question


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
