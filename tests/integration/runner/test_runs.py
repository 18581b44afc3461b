"""Every run leaves a record, and `wordle status` tells a healthy dataset from a dead one."""

import errno
import fcntl
import json
import os
from datetime import UTC, datetime, timedelta
from pathlib import Path

import duckdb
import pytest
from support import forks
from support.files import copy_fixture, damage, edit_json, runs_of
from support.processes import CRASH, wait_for
from support.words import WORDS, write_list

import wordle_pipeline as wp


def status(wordle, *flags):
    result = wordle("status", "--format", "json", *flags)
    return result.status, [row["outcome"] for row in json.loads(result.out)]


@pytest.mark.slow
def test_records_say_why_and_outlive_pruning(build, wordle, current):
    weighted = [f"{word} 2" for word in WORDS]
    build(WORDS[1:]).ok()
    build().ok()
    build().ok()
    build(WORDS, "--force").ok()
    build(WORDS, "--length", 9).refused()
    damage(current / "buckets.parquet")
    build().ok()
    build(weighted).ok()
    build(weighted, "--with", "frequencies").ok()
    wordle("add", "frequencies", "--language", "fr", "--direct").ok()
    wordle("prune", "--keep", 0, "--grace-hours", 0).ok()

    query = "select outcome, message, top_openers, build from 'artifacts/*/runs/*.json'"
    rows = duckdb.connect().execute(f"{query} order by started_at").fetchall()
    expected = [
        *[("built", "first build"), ("built", "words changed"), ("unchanged", "Nothing changed")],
        *[("built", "forced"), ("failed", "no word has 9 letters"), ("built", "buckets.parquet")],
        *[("built", "weights changed"), ("built", "extras changed"), ("built", "options changed")],
    ]
    for (outcome, message, *_), (wanted, phrase) in zip(rows, expected, strict=True):
        assert (outcome, phrase in message) == (wanted, True), message
    assert rows[-1][2:] == (
        wordle("top", "--format", "json").column("guess"),
        current.resolve().name,
    )


def test_status(build, wordle, current):
    wordle("status").refused("Nothing has run", status=1)
    build().ok()
    [row] = wordle("status", "--max-age", "1h", "--format", "json").json
    assert list(row) == ["dataset", "build", "last_run", "outcome", "message"]
    assert (row["dataset"], row["build"]) == ("custom", current.resolve().name)

    build(WORDS, "--name", "never", "--length", 9).refused()
    assert status(wordle) == (1, ["built", "failed"])
    assert status(wordle, "--name", "custom") == (0, ["built"])
    build(WORDS, "--length", 9).refused()
    wordle("add", "frequencies", "--direct").ok()
    assert status(wordle, "--name", "custom") == (1, ["failed"])
    wordle("status", "--max-age", "soon").refused("--max-age 'soon'")


@pytest.mark.parametrize(("hours", "exit_status"), [(-25, 0), (-27, 1), (48, 1)])
def test_an_old_run_is_a_dead_nightly(built, build, wordle, hours, exit_status):
    built()
    [record] = Path("artifacts/custom/runs").iterdir()
    edit_json(record, finished_at=(datetime.now(UTC) + timedelta(hours=hours)).isoformat())
    assert status(wordle, "--max-age", "26h") == (exit_status, ["built"])
    build().ok()
    assert status(wordle, "--max-age", "26h") == (0, ["unchanged"])


@pytest.mark.slow
def test_a_running_build_is_healthy_until_it_is_killed(build, wordle):
    command = ["build", "--direct", "--solutions", write_list("words.txt", WORDS)]
    with forks.running(CRASH, "pause", "audit", 0, *command, log="log"):
        wait_for(Path("paused").exists, log="log")
        assert status(wordle) == (0, ["running"])
    assert status(wordle) == (1, ["failed"])
    assert "killed" in wordle("status").err
    build().ok()
    assert [run["outcome"] for run in runs_of("custom")] == ["failed", "built"]
    assert len(list(Path("artifacts/custom/runs").iterdir())) == 2


def test_a_damaged_record_hides_no_failure(built, build, wordle):
    built()
    build(WORDS, "--length", 9).refused()
    max(Path("artifacts/custom/runs").iterdir()).write_text("")
    assert status(wordle) == (1, ["failed"])


def test_a_dataset_from_before_records_goes_by_its_build(wordle):
    copy_fixture("format-1")
    [row] = wordle("status", "--format", "json").json
    assert (row["outcome"], row["last_run"]) == ("built", "2026-12-25T11:00:38+00:00")


@pytest.mark.parametrize("number", [errno.ENOSYS, errno.ENOLCK])
def test_a_file_system_without_flock(build, monkeypatch, number):
    def flock(*_):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(fcntl, "flock", flock)
    assert "writable" not in build().refused("has no flock", "--artifacts").err


def test_a_running_record_is_locked_as_nfs_allows(build, wordle, monkeypatch):
    """NFS makes each flock a lock on a range, which must be open for writing to be exclusive."""
    flock, locked = fcntl.flock, []

    def as_nfs(file, how):
        if how & fcntl.LOCK_EX:
            fcntl.lockf(file, how)
            locked.append(str(getattr(file, "name", "")))
        flock(file, how)

    monkeypatch.setattr(fcntl, "flock", as_nfs)
    build().ok()
    assert any("/runs/" in name for name in locked)


def test_old_records_are_pruned_but_not_the_last_word(built, build, wordle):
    built()
    build(WORDS, "--length", 9).refused()
    wordle("add", "frequencies", "--direct").ok()
    for days, left in [(89, 3), (91, 2)]:
        for record in Path("artifacts/custom/runs").iterdir():
            edit_json(record, finished_at=(datetime.now(UTC) - timedelta(days=days)).isoformat())
        wordle("prune").ok()
        assert (len(runs_of("custom")), status(wordle)) == (left, (1, ["failed"]))


def test_past_answers_stay_guessable(build, wordle):
    past = ["--exclude", write_list("past.txt", ["CIGAR", "other"])]
    assert "ignored: other" in build([f"{word} 2" for word in WORDS], *past).ok().err
    with wp.open_dataset() as data:
        assert data.candidates() == [word for word in WORDS if word != "cigar"]
        assert data.candidates("cigar:BBBBB") == ["blush", "humph"]
    ranked = wordle("rank", "--solutions", "words.txt", *past, "--format", "json").json
    assert ranked == [pytest.approx(row) for row in wordle("top", "--format", "json").json]
    build(WORDS, "--exclude", write_list("past.txt", WORDS)).refused("excludes every solution")


def test_a_file_beside_bundled_lists_replaces_just_its_own(build, wordle):
    build(["cigar", "zzzzz"], "--lists", "nyt-2022").ok()
    [row] = wordle("builds", "--name", "custom", "--format", "json").json
    assert (row["guesses"], row["solutions"]) == (14855 + 1, 2)
    ranked = wordle("rank", "--lists", "original", "--guesses", "words.txt", "--exact-guesses")
    assert len(ranked.ok().out.splitlines()) == 1 + 2


def test_a_repeated_flag_is_pointed_out(wordle):
    twice = ["--lists", "nyt-2023", "--lists=original", "--limit", 1, "--format", "json"]
    result = wordle("rank", *twice)
    assert result.column("guess") == ["soare"]
    assert result.err.startswith("--lists is given more than once, and only the last counts")
