"""`--timeout` ends a run, wherever it is stuck."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import forks
from support.files import runs_of
from support.processes import CRASH, WORDLE
from support.words import WORDS, write_list

import wordle_pipeline as wp
from wordle_pipeline.runner import recording

DEAF = """
import time
from wordle_pipeline.app.main import main
from wordle_pipeline.base import interrupts
from wordle_pipeline.runner import workspace

def hang(_):
    while True:
        try:
            time.sleep(100)
        except KeyboardInterrupt:
            pass

interrupts.GRACE_SECONDS, workspace.audit = 0.1, hang
main()
"""


@pytest.mark.slow
def test_it_is_a_failure_that_keeps_its_work(build, wordle):
    command = ["build", "--direct", "--solutions", write_list("words.txt", WORDS)]
    result = forks.run(CRASH, "pause", "audit", 0, *command, "--timeout", "5s")
    result.refused("timed out after 5 s", status=1)
    assert Path("paused").exists()
    assert wordle("status").status == 1
    assert "Kept scores" in build(WORDS, "--timeout", "1h").ok().err
    assert [run["outcome"] for run in runs_of("custom")] == ["failed", "built"]


@pytest.mark.slow
def test_code_that_will_not_be_interrupted(wordle):
    command = ["build", "--direct", "--solutions", write_list("words.txt", WORDS)]
    forks.run("-c", DEAF, *command, "--timeout", "3s").refused("timed out", status=1)
    assert wordle("status").status == 1


@pytest.mark.slow
def test_through_prefect():
    os.mkfifo("pipe")
    result = forks.run(WORDLE, "build", "--solutions", "pipe", "--timeout", "12s")
    result.refused("timed out", status=1)


def test_in_python_and_on_a_schedule(monkeypatch):
    os.mkfifo("pipe")
    with pytest.raises(wp.WordleError, match="timed out"):
        wp.build(solutions="pipe", timeout="0.1s")
    with pytest.raises(wp.InputError, match="--timeout 'soon'"):
        wp.build(solutions="pipe", timeout="soon")
    with ThreadPoolExecutor() as pool, pytest.raises(wp.InputError, match="main thread"):
        pool.submit(wp.build, solutions="pipe", timeout="1h").result()
    monkeypatch.setattr(recording, "SCHEDULED_HOURS", 0.2 / 3600)
    with recording.scheduled(), pytest.raises(wp.WordleError, match="after 1 s"):
        wp.build(solutions="pipe", budget="0.4s")
