"""Whatever happens to a build, readers see the last good one, and the next build succeeds."""

import os
import resource
import signal
import subprocess
import threading
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pytest
from support import forks
from support.files import damage, snapshot
from support.processes import BIN, CRASH, WORDLE, needs, run, wait_for
from support.words import WORDS, random_words, write_list

import wordle_pipeline as wp
from wordle_pipeline.steps.scores import partitions

NEW = random_words(7, 40)
BUILD = ["build", "--direct", "--solutions", "new.txt", "--workers", "1"]


@pytest.fixture(autouse=True)
def _a_good_build(built, monkeypatch):
    built()
    monkeypatch.setattr(partitions, "PARTITION_ROWS", 400)
    write_list("new.txt", NEW)


def assert_live(wordle, words):
    wordle("verify").ok()
    with wp.open_dataset() as data:
        assert data.candidates() == words
    with duckdb.connect("artifacts/custom/current/wordle.duckdb", read_only=True) as connection:
        assert connection.execute("select count(*) from scores").fetchall() == [(len(words) ** 2,)]


@contextmanager
def paused_in(stage, syncs, **options):
    with forks.running(CRASH, "pause", stage, syncs, *BUILD, log="log", **options) as process:
        wait_for(Path("paused").exists, log="log")
        yield process


# The last flush of `publish` follows the swap, so by then the new build is the live one.
POINTS = [
    *[(stage, 0, WORDS) for stage in ("read", "compare", "audit")],
    *[("prepare", 1, WORDS), ("score", 1, WORDS), ("score", 11, WORDS), ("score", 17, WORDS)],
    *[("aggregate", 3, WORDS), ("catalog", 1, WORDS), ("catalog", 3, WORDS)],
    *[("publish", syncs, WORDS) for syncs in (1, 4, 5, 7)],
    *[("publish", 8, NEW), ("prune", 0, NEW)],
]


@pytest.mark.parametrize(("stage", "syncs", "live"), POINTS, ids=[f"{p[0]}-{p[1]}" for p in POINTS])
def test_sigkill(wordle, current, stage, syncs, live):
    assert forks.run(CRASH, "kill", stage, syncs, *BUILD).status == -signal.SIGKILL
    assert_live(wordle, live)
    wordle(*BUILD).ok()
    assert_live(wordle, NEW)
    assert not list(current.rglob(".*"))
    wordle("prune", "--keep", 1, "--grace-hours", 0).ok()
    assert list(current.resolve().parent.iterdir()) == [current.resolve()]


@pytest.mark.parametrize("stage", ["frequencies", "second-guesses", "pairs", "strategies"])
def test_sigkill_in_an_optional_stage(wordle, current, stage):
    assert forks.run(CRASH, "kill", stage, 2, *BUILD, "--with", stage).status == -signal.SIGKILL
    assert_live(wordle, WORDS)
    assert "Kept scores" in wordle(*BUILD).ok().err
    assert_live(wordle, NEW)
    assert len(list(current.glob("*.parquet"))) == 3


def test_resuming_keeps_only_what_is_provably_complete(wordle, current):
    forks.run(CRASH, "kill", "score", 30, *BUILD)
    written = sorted(
        set(Path("artifacts").resolve().rglob("part-?????.parquet")) - set(snapshot(current))
    )
    assert len(written) == 4  # The last has no receipt.
    damage(written[0])
    inodes = [path.stat().st_ino for path in written]
    assert "2 of 4 tasks are already complete" in wordle(*BUILD).ok().err
    kept = [path.stat().st_ino == inode for path, inode in zip(written, inodes, strict=True)]
    assert kept == [False, True, True, False]
    assert_live(wordle, NEW)


def test_parts_of_other_lists_are_never_resumed(wordle, current):
    forks.run(CRASH, "kill", "aggregate", 0, *BUILD)
    write_list("new.txt", other := random_words(8, 40))
    assert "Resuming" not in wordle(*BUILD).ok().err
    assert_live(wordle, other)
    assert len(list(current.resolve().parent.iterdir())) == 2


def test_data_reaches_the_disk_before_the_pointer_moves(wordle, current, monkeypatch):
    old, fsync, synced = current.resolve(), os.fsync, []

    def watch(descriptor):
        fsync(descriptor)
        if current.resolve() == old:
            synced.append(os.fstat(descriptor).st_ino)

    monkeypatch.setattr(os, "fsync", watch)
    wordle(*BUILD).ok()
    new = current.resolve()
    assert {path.stat().st_ino for path in (new.parent, new, *new.rglob("*"))} <= set(synced)


@pytest.mark.parametrize("limit", [1000, 100_000])
def test_a_write_that_is_refused(wordle, limit):
    """The first limit stops the Parquet, and the second only the database."""
    result = run(
        WORDLE, *BUILD, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
    )
    result.refused("stage failed", "disk space", status=1)
    assert_live(wordle, WORDS)
    wordle(*BUILD).ok()
    assert_live(wordle, NEW)


@pytest.mark.parametrize("stage", ["score", "aggregate", "catalog", "publish"])
def test_a_disk_that_fills_up(wordle, build, stage):
    Path("small").mkdir()
    mounted = run("mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", "small")
    needs(mounted.status == 0, "the right to mount a small disk")
    try:
        Path("artifacts").rename("aside")
        Path("artifacts").symlink_to("small")
        build().ok()
        with paused_in(stage, 1) as process:
            with pytest.raises(OSError, match="No space"):
                Path("small/filler").write_bytes(bytes(5 * 2**20))
            Path("paused").unlink()
            assert process.wait(60) == 1
        assert "No space left" in Path("log").read_text()
        assert "Traceback" not in Path("log").read_text()
        assert_live(wordle, WORDS)
        Path("small/filler").unlink()
        wordle(*BUILD).ok()
        assert_live(wordle, NEW)
    finally:
        run("umount", "--lazy", "small")


def test_one_writer_at_a_time(wordle, build):
    with paused_in("score", 11) as process:
        for command in (BUILD, ["prune", "--keep", 0, "--grace-hours", 0], ["rollback"]):
            wordle(*command).refused("Another build", status=1)
        assert_live(wordle, WORDS)
        build(WORDS, "--name", "other", "--artifacts", "elsewhere").ok()
        Path("paused").unlink()
        assert process.wait(60) == 0
    assert_live(wordle, NEW)


def test_ctrl_c(wordle):
    with paused_in("score", 11) as process:
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
    assert "Traceback" not in Path("log").read_text()
    assert_live(wordle, WORDS)


def test_readers_all_through_publishes(wordle, current):
    seen, done = [], threading.Event()

    def read():
        while not done.is_set():
            try:
                with wp.open_dataset() as data:
                    query = "select count(*), (select sum(solution_count) from buckets) from scores"
                    seen.append(tuple(map(int, data.sql(query).to_pylist()[0].values())))
            except Exception as error:
                seen.append(error)

    def ask_the_shell():
        shell.stdin.write("select count(*) from scores;\n")
        shell.stdin.flush()
        return int(shell.stdout.readline())

    command = [BIN / "duckdb", "-readonly", "-csv", "-noheader", current / "wordle.duckdb"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as shell:
        assert ask_the_shell() == 64
        (reader := threading.Thread(target=read)).start()
        try:
            for words in ("new.txt", "words.txt", "new.txt", "words.txt"):
                flags = ["--force", "--solutions", words, "--max-shrink", 100]
                forks.run(WORDLE, "build", "--direct", *flags).ok()
        finally:
            done.set()
            reader.join()
        assert ask_the_shell() == 64
    assert set(seen) == {(64, 64), (1600, 1600)}
    assert_live(wordle, WORDS)
