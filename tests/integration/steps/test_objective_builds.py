"""A build has one objective, which is in its keys, its journals, its manifest and its tables."""

import json
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from support.files import ROOT, copy_fixture
from support.words import write_list

import wordle_pipeline as wp

pytestmark = pytest.mark.slow

FAMILY = [f"{letter}ight" for letter in "eflmnrstw"]
WEIGHTED = [f"{word} {weight}" for weight, word in enumerate(FAMILY, 1)]
BOTH = ["--with", "strategies,opener-costs", "--openers", "light", "--max-guesses", 9]
JSON = ["--format", "json"]


def manifest():
    return json.loads(Path("artifacts/custom/current/manifest.json").read_text())


def test_each_objective_has_its_own_journal(build, wordle):
    reweighed = [*WEIGHTED[:-1], "wight 90"]
    afresh, seen = [*BOTH, "--without", "all"], []
    for words, flags, total in [
        (WEIGHTED, ["--no-weighted"], 45),
        (WEIGHTED, [], 165),
        (reweighed, [], 246),
        (WEIGHTED, ["--no-weighted", "--allow-losses"], 45),
    ]:
        assert "to settle" in build(words, *afresh, *flags).ok().err
        assert wordle("openers", *JSON).json[0]["total_guesses"] == total
        seen.append((words, flags))
    assert len(list(Path("artifacts/custom/proofs").iterdir())) == len(seen)
    for words, flags in [*seen, (reweighed, ["--no-weighted"])]:
        assert "to settle" not in build(words, *afresh, *flags).ok().err


def test_a_journal_of_release_1_1_serves_the_plain_objective_alone(build, wordle):
    shutil.copytree(ROOT / "tests/fixtures/journal-1.1.0", "artifacts/custom/proofs")
    flags = ["--with", "opener-costs", "--modes", "hard", "--prove", 0]
    assert "to settle" not in build(FAMILY, *flags, guesses=["femur"]).ok().err
    rows = wordle("openers", "--mode", "hard", *JSON).json
    assert [row["status"] for row in rows] == ["proven"] + ["impossible"] * 9
    assert "to settle" in build(FAMILY, *flags, "--allow-losses", guesses=["femur"]).ok().err


def test_a_ranking_states_its_objective_wherever_it_is(build, wordle, current):
    built = build(WEIGHTED, *BOTH[:4], "--weighted", "--allow-losses", "--max-guesses", 5).ok()
    stated = manifest()["parameters"]["opener-costs"]["objective"]
    assert "not won in 5 guesses" in stated
    assert "by its weight" in stated
    assert manifest()["inputs"]["objective"] == {"weighted": True, "allow_losses": True}
    assert wp.list_runs()[0]["objective"] == stated
    for result in (built, wordle("openers"), wordle("top", "--by", "avg_guesses")):
        assert stated in result.ok().err
    for table in ("opener_costs", "strategies"):
        assert (
            pq.read_metadata(current / f"{table}.parquet").metadata[b"objective"] == stated.encode()
        )
        query = f"select comment from duckdb_views() where view_name = '{table}'"
        assert stated in wordle("sql", query, *JSON).json[0]["comment"]


def test_stored_figures_answer_only_their_own_objective(build, wordle):
    build(WEIGHTED, *BOTH, "--weighted").ok()
    limit = ["--max-guesses", 9, *JSON]
    for command in (
        ["openers", "wight"],
        ["suggest", "--by", "avg_guesses"],
        ["strategy", "light", "--policy", "optimal"],
    ):
        assert wordle(*command, *limit, "--no-weighted").json[0]["total_guesses"] == 45
        assert wordle(*command, *limit).json[0]["total_guesses"] >= 165
    for other in (["--allow-losses"], ["--no-weighted"], ["--max-guesses", 10]):
        wordle("openers", *other).refused("another objective", "wordle add opener-costs")


def test_openers_takes_a_limit_and_says_which_it_used(build, wordle):
    build(FAMILY, "--with", "opener-costs", "--max-guesses", 5).ok()
    stored = wordle("openers", "light", *JSON)
    assert (stored.json[0]["status"], "won in 5 guesses" in stored.err) == ("impossible", True)
    assert wordle("openers", "light", "--max-guesses", 9, *JSON).json[0]["total_guesses"] == 45


def test_adding_under_another_objective_remakes_the_other_tables(build, wordle):
    build(WEIGHTED, *BOTH, "--no-weighted").ok()
    add = ["add", "opener-costs", "--direct"]
    assert "strategies is made again" in wordle(*add, "--weighted").ok().err
    query = ["sql", "select min(total_guesses) as least from strategies", *JSON]
    assert wordle(*query).json[0]["least"] > 165
    assert "up to date" in wordle(*add).ok().err
    assert "--weighted" in manifest()["inputs"]["arguments"]

    wordle(*add, "--no-weighted", "--allow-losses", "--max-guesses", 2).ok()
    assert wordle(*query).json[0]["least"] == 1 + 2 + 7 * 3
    arguments = manifest()["inputs"]["arguments"]
    assert "up to date" in wordle("build", "--direct", *arguments, *BOTH[:2]).ok().err


def test_the_file_and_python_take_the_objective(wordle):
    write_list("words.txt", FAMILY)
    write_list("past.txt", ["light"])
    options = {
        "solutions": "words.txt",
        "exclude": "past.txt",
        "repeat_weight": 0.5,
        "weight_by": "frequency",
        "weighted": True,
        "allow_losses": True,
    }
    with wp.build(extras=["opener-costs"], **options) as data:
        assert data.openers()["losses"][0].as_py() > 0
    lines = [f"{key} = {json.dumps(value)}" for key, value in options.items()]
    Path("wordle.toml").write_text(
        "\n".join(["[datasets.custom]", 'with = "opener-costs"', *lines])
    )
    rebuilt = wordle("build", "--direct", "--config", "wordle.toml", "--name", "custom")
    assert "up to date" in rebuilt.ok().err


def test_format_version_3_opens_whole(wordle):
    """The fixture stands for datasets that users have stored. Never make it again."""
    copy_fixture("format-3")
    wordle("verify").ok()
    with wp.open_dataset() as data:
        assert data.manifest["format_version"] == 3
        best = data.openers(mode="hard", limit=2).select(["opener", "total_guesses", "losses"])
        assert [tuple(r.values()) for r in best.to_pylist()] == [
            ("femur", 240, 0),
            ("right", 255, 20),
        ]


def test_an_earlier_releases_tables_gain_the_column_and_can_be_added_to(wordle):
    copy_fixture("release-1.1.0")
    for _ in range(2):
        assert set(wordle("openers", "--mode", "hard", *JSON).column("losses")) == {0}
        wordle("add", "pairs", "--direct").ok()
    wordle("add", "strategies", "--direct", "--allow-losses").ok()
    assert "not won in" in wordle("openers").ok().err
