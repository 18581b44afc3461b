"""Deciding whether to build, and looking after the builds."""

import hashlib
import json
import os
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

import duckdb
import pytest
from support.files import ROOT, damage, edit_json, snapshot
from support.words import WORDS, write_list

import wordle_pipeline as wp
from wordle_pipeline.store.schema import TABLES, Column

OTHER = [*WORDS[:-1], "naval"]
PART = "scores/part-00000.parquet"


def guesses_in(database):
    with duckdb.connect(database, read_only=True) as connection:
        return [
            w
            for (w,) in connection.execute(
                "select distinct guess from scores order by 1"
            ).fetchall()
        ]


def test_unchanged_is_a_no_op_whatever_the_file(build, wordle):
    first = build().ok()
    before = snapshot("artifacts")
    Path("renamed.json").write_text(json.dumps([word.upper() for word in reversed(WORDS)]))
    again = wordle("build", "--direct", "--guesses", "renamed.json", "--workers", 1).ok()
    assert "up to date" in again.err
    assert again.out == first.out
    assert snapshot("artifacts") == before


def test_one_word_replaced_in_a_file_of_the_same_size_and_time(built, wordle, current):
    built()
    stat = Path("words.txt").stat()
    os.utime(write_list("words.txt", OTHER), ns=(stat.st_atime_ns, stat.st_mtime_ns))
    wordle("build", "--direct", "--solutions", "words.txt").ok()
    assert guesses_in(current / "wordle.duckdb") == sorted(OTHER)


@pytest.mark.parametrize(
    ("words", "flags"),
    [(WORDS, ["--force"]), (WORDS, ["--fold", "é=e"]), ([f"{word} 2" for word in WORDS], [])],
)
def test_what_causes_a_rebuild(built, build, words, flags):
    built()
    result = build(words, *flags).ok()
    assert "Published" in result.err
    assert "Reused" not in result.err


@pytest.mark.slow
@pytest.mark.parametrize("harm", [damage, Path.unlink, lambda path: path.write_bytes(b"")])
@pytest.mark.parametrize("file", [PART, "words.parquet", "wordle.duckdb", "manifest.json"])
def test_damage_is_named_and_rebuilt(built, build, wordle, current, file, harm):
    built()
    harm(current / file)
    wordle("verify").refused(file, status=1)
    assert "Rebuilding" in build().ok().err
    assert "intact" in wordle("verify").ok().err


def test_a_stray_part_is_damage(built, wordle, current):
    built()
    shutil.copy(current / PART, current / "scores/part-00000 (copy).parquet")
    wordle("verify").refused("(copy).parquet is not in the manifest", status=1)


def test_a_query_names_the_damage(built, wordle, current):
    built()
    (current / PART).unlink()
    wordle("suggest", "cigar:BBBBB").refused(f"{PART} is missing", "rollback", status=1)


@pytest.mark.parametrize(
    ("file", "column"), [(PART, "score"), ("buckets.parquet", "solution_count")]
)
def test_verify_audits_as_well_as_hashes(built, wordle, current, file, column):
    built()
    path = current / file
    duckdb.execute(
        f"copy (select * replace ({column} + 1 as {column}) from '{path}') to 'new.parquet'"
    )
    Path("new.parquet").replace(path)
    files = json.loads((current / "manifest.json").read_text())["files"]
    files[file]["sha256"] = hashlib.sha256(path.read_bytes()).hexdigest()
    edit_json(current / "manifest.json", files=files)
    wordle("verify").refused(f"{file} failed the audit", status=1)


def test_builds_diff_and_rollback(built, build, wordle, current):
    built()
    wordle("diff").refused("no earlier build")
    wordle("rollback").refused("no earlier build")
    build(OTHER).ok()
    new, old = wordle("builds", "--format", "json").json
    assert (new["is_current"], old["is_current"], new["id"]) == (
        True,
        False,
        current.resolve().name,
    )

    changes = {(row["change"], row["word"]): row for row in wordle("diff", "--format", "json").json}
    assert [key for key in changes if key[0] != "top opener"] == [
        ("guess added", "naval"),
        ("guess removed", "sissy"),
        ("solution added", "naval"),
        ("solution removed", "sissy"),
    ]
    ranking = wordle("top", "--format", "json").column("guess")
    assert [changes["top opener", word]["new_rank"] for word in ranking] == list(range(1, 9))
    assert changes["top opener", "naval"]["old_rank"] is None

    wordle("rollback").ok()
    assert guesses_in(current / "wordle.duckdb") == WORDS
    left = wordle("builds", "--format", "json").column("superseded_at")
    assert (left[0] > old["superseded_at"], left[1]) == (True, None)
    assert (wp.list_runs()[0]["outcome"], wp.list_runs()[0]["build"]) == ("restored", old["id"])
    assert wordle("status", "--format", "json").column("outcome") == ["built"]
    wordle("rollback", new["id"]).ok()
    wordle("rollback", "../elsewhere").refused("wordle builds")
    damage(current.parent / "builds" / old["id"] / PART)
    wordle("rollback").refused(PART, status=1)
    assert current.resolve().name == new["id"]


def test_rollback_from_a_build_without_a_manifest(built, build, wordle, current):
    built()
    build(OTHER).ok()
    (current / "manifest.json").unlink()
    wordle("rollback").ok()
    assert guesses_in(current / "wordle.duckdb") == WORDS


def test_an_open_dataset_stays_on_its_build(built, build):
    built()
    with wp.open_dataset() as data:
        build(OTHER).ok()
        assert data.candidates() == WORDS
    with pytest.raises(wp.WordleError, match="closed"):
        data.candidates()


@pytest.mark.slow
def test_pruning(build, wordle, current):
    ids = []
    for count in range(2, 8):
        build(WORDS[:count]).ok()
        ids.append(current.resolve().name)
    folder = current.parent

    def kept():
        return wordle("builds", "--format", "json").column("id")[::-1]

    def age(*names):
        long_ago = (datetime.now(UTC) - timedelta(hours=25)).isoformat()
        edit_json(folder / "superseded.json", **dict.fromkeys(names, long_ago))

    assert kept() == ids
    theirs = [folder / "builds/notes/mine.txt", folder / "builds" / ids[0] / "pairs.parquet"]
    for path in theirs:
        path.parent.mkdir(exist_ok=True)
        path.write_text("mine")
    age(ids[0], *ids[2:5])
    wordle("prune").ok()
    assert kept() == [ids[1], *ids[3:]]

    assert "Pruned 1 old build" in build().ok().err
    assert kept()[:-1] == [ids[1], *ids[4:]]

    wordle("rollback", ids[1]).ok()
    for _ in range(2):
        wordle("prune", "--keep", 0, "--grace-hours", 0).ok()
    assert kept() == [ids[1]]
    assert [path.read_text() for path in theirs] == ["mine", "mine"]


@pytest.mark.slow
@pytest.mark.parametrize("how", ["move", "copy", "copy following links"])
def test_a_copied_or_moved_dataset(built, build, wordle, how):
    built(OTHER)
    build().ok()
    shutil.copytree("artifacts", "elsewhere", symlinks=how != "copy following links")
    if how == "move":
        shutil.rmtree("artifacts")
    place = ["--artifacts", "elsewhere"]
    assert wordle("solutions", "--format", "json", *place).column("solution") == WORDS
    with wp.open_dataset(artifacts="elsewhere") as data:
        assert data.solutions_for("cigar", 22222) == ["cigar"]
    wordle("verify", *place).ok()

    assert "up to date" in build(WORDS, *place).ok().err
    shutil.rmtree("artifacts", ignore_errors=True)
    assert guesses_in("elsewhere/custom/current/wordle.duckdb") == WORDS
    assert len(wordle("builds", "--format", "json", *place).json) == 2
    wordle("rollback", *place).ok()
    assert guesses_in("elsewhere/custom/current/wordle.duckdb") == sorted(OTHER)


def test_a_newer_format_is_refused_and_left_alone(built, build, wordle, current):
    built(OTHER)
    build().ok()
    edit_json(current / "manifest.json", format_version=99)
    before = snapshot(current)
    for result in (wordle("top"), wordle("verify"), build(WORDS, "--force")):
        result.refused("format_version 99", "Upgrade", status=1)
    newer = current.resolve()
    wordle("rollback", min(p.name for p in newer.parent.iterdir() if p != newer)).ok()
    wordle("prune", "--keep", 0, "--grace-hours", 0).ok()
    assert snapshot(newer) == before


def test_which_dataset_a_query_uses(build, wordle, monkeypatch):
    def solutions(*flags):
        return wordle("solutions", "--format", "json", *flags).column("solution")

    monkeypatch.setenv("WORDLE_ARTIFACTS", "kept")
    build(WORDS[:2], "--name", "mine").ok()
    assert solutions() == WORDS[:2]
    build(WORDS[:3]).ok()
    wordle("top").refused("custom, mine")
    build(WORDS[:4], "--name", "original").ok()
    assert (solutions(), solutions("--name", "custom")) == (WORDS[:4], WORDS[:3])
    assert wp.datasets() == wp.datasets("kept") == ["custom", "mine", "original"]


def test_a_build_from_before_a_column_was_added_still_opens(built, wordle, monkeypatch):
    built()
    monkeypatch.setitem(TABLES["guess_stats"].columns, "later", Column("DOUBLE", "A new measure."))
    assert len(wordle("top", "--format", "json").json) == len(WORDS)


def test_format_version_1_opens_whole(wordle):
    """The fixture stands for datasets that users have stored. Never make it again."""
    shutil.copytree(ROOT / "tests/fixtures/format-1", "artifacts", symlinks=True)
    wordle("verify").ok()
    with wp.open_dataset("tiny") as data:
        assert data.manifest["format_version"] == 1
        counts = {table: data.sql(f"from {table}").num_rows for table in data.tables}
        assert data.solutions_for("CIGÀR", "BBBBB") == ["blush", "humph"]
        assert data.sql("select weight from words where word = 'cigar'")[0].to_pylist() == [3]
    assert counts == {
        "buckets": 32, "guess_stats": 8, "pairs": 28, "scores": 48, "second_guesses": 4,
        "strategies": 5, "strategy_games": 30, "two_step_stats": 1, "word_frequencies": 8,
        "words": 8,
    }  # fmt: skip
    assert (
        wordle("strategy", "cigar", "--policy", "optimal", "--format", "json").json[0]["failures"]
        == 0
    )
