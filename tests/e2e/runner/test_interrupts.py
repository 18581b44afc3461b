"""Ctrl-C at any moment, faults that will not pass, and what a kill leaves behind."""

import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from support import forks
from support.processes import CRASH, WORDLE, run, wait_for
from support.words import WORDS, random_words, write_list

import wordle_pipeline as wp
from wordle_pipeline.runner import workspace
from wordle_pipeline.sql import Audit
from wordle_pipeline.store.connection import run_audits

BUILD = ["build", "--direct", "--solutions", "new.txt"]
ENDLESS = "select sum(hash(range)) from range(50000000000)"
# `wordle`, sent Ctrl-C as it imports a module. Some libraries swallow that, or wrap it.
WHILE_IMPORTING = """
import os, signal, sys
from wordle_pipeline.app.main import main

module, library = sys.argv.pop(1), sys.argv.pop(1)

class Finder:
    def find_spec(self, name, *_):
        try:
            if name == module:
                sys.meta_path.remove(self)
                signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt:
            if library == "wraps":
                raise ImportError("initialization failed") from None
            if library == "passes":
                raise

sys.meta_path.insert(0, Finder())
main()
"""


@pytest.fixture(autouse=True)
def _a_good_build(built):
    built()
    write_list("new.txt", random_words(7, 40))


def live_words():
    with wp.open_dataset() as data:
        return data.candidates()


@pytest.mark.parametrize("library", ["passes", "wraps", "swallows"])
@pytest.mark.parametrize("module", ["typer", "duckdb", "dask"])
def test_ctrl_c_while_starting(module, library):
    result = run(sys.executable, "-c", WHILE_IMPORTING, module, library, *BUILD)
    assert (result.status, result.out, result.err) == (130, "", "Interrupted.\n")
    assert live_words() == WORDS


def test_little_is_imported_before_ctrl_c_is_in_hand():
    script = "import sys, wordle_pipeline.app.main; print(*sys.modules)"
    loaded = run(sys.executable, "-c", script).ok().out.split()
    ours = sorted(name.partition(".")[2] for name in loaded if name.startswith("wordle_pipeline"))
    assert ours == ["", "app", "app.main", "base", "base.interrupts"]


@pytest.mark.parametrize(
    ("stage", "syncs", "status"), [("catalog", 1, 130), ("publish", 7, 130), ("publish", 8, 0)]
)
def test_130_means_that_nothing_was_published(stage, syncs, status):
    command = [CRASH, "pause", stage, syncs, *BUILD]
    with forks.running(*command, log="log") as process:
        wait_for(Path("paused").exists, log="log")
        process.send_signal(signal.SIGINT)
        Path("paused").unlink()
        assert process.wait(60) == status
    assert "Traceback" not in Path("log").read_text()
    assert (live_words() == WORDS) == (status == 130)


def test_ctrl_c_in_a_query_of_the_command():
    with forks.running(WORDLE, "sql", ENDLESS, log="log") as process:
        wait_for(lambda: process.cpu_times().user > 1, log="log")
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
    assert Path("log").read_text() == "Interrupted.\n"


def test_python_gets_keyboard_interrupt_from_a_query_or_a_stage(monkeypatch):
    def endless(ask):
        threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
        ask(ENDLESS)

    def audit(space):
        with space.opened(["words.parquet"]) as connection:
            endless(lambda query: run_audits(connection, [Audit("words", "endless", query)]))

    monkeypatch.setattr(workspace, "audit", audit)
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with wp.open_dataset() as data, pytest.raises(KeyboardInterrupt):
            endless(data.sql)
        with pytest.raises(KeyboardInterrupt):
            wp.build(solutions="new.txt")
    finally:
        signal.signal(signal.SIGINT, handler)
    assert live_words() == WORDS


@pytest.mark.parametrize(
    ("fault", "advice"),
    [
        (KeyError("x"), "This is a bug"),
        (OSError(28, os.strerror(28)), "disk space"),
        (PermissionError(13, os.strerror(13)), "can write to"),
        (MemoryError(), "Free some memory"),
    ],
)
def test_a_fault_gets_the_advice_that_fits_it(wordle, monkeypatch, fault, advice):
    def fail(_):
        raise fault

    monkeypatch.setattr(workspace, "audit", fail)
    message = wordle(*BUILD).refused("The audit stage failed", advice, status=1).err
    assert ("disk space" in message) == (advice == "disk space")


def test_output_that_cannot_be_written_is_a_failure(monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as closed_pipe:
        done = subprocess.run([WORDLE, "--version"], stdout=closed_pipe, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (1, b"")


def test_a_kill_leaves_nothing_in_tmpdir(wordle, current):
    Path("tmp").mkdir()
    environment = os.environ | {"TMPDIR": str(Path("tmp").absolute())}
    crash = [CRASH, "kill", "catalog", 1, *BUILD]
    assert forks.run(*crash, env=environment).status == -signal.SIGKILL
    with forks.running(WORDLE, "sql", ENDLESS, log="log", env=environment) as process:
        wait_for(lambda: process.cpu_times().user > 1, log="log")
    assert list(Path("tmp").iterdir()) == []
    wordle(*BUILD).ok()
    assert not list(current.rglob(".*"))
