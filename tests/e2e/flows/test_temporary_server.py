"""The Prefect server that a build starts for itself when none is configured."""

from pathlib import Path

import pytest
from support import forks
from support.files import runs_of
from support.processes import CRASH, WORDLE, is_gone, run, wait_for
from support.servers import listening
from support.words import WORDS, write_list

import wordle_pipeline as wp

BUILD = [WORDLE, "build", "--solutions", "words.txt"]


@pytest.fixture(autouse=True)
def _words():
    write_list("words.txt", WORDS)


def test_two_first_builds_at_once_with_the_temporary_server_turned_off(tmp_path, monkeypatch):
    monkeypatch.setenv("PREFECT_HOME", str(tmp_path / "fresh"))
    monkeypatch.setenv("PREFECT_SERVER_ALLOW_EPHEMERAL_MODE", "false")
    Path("wordle.toml").write_text(
        "[datasets]\na.solutions = 'words.txt'\nb.solutions = 'words.txt'"
    )
    with forks.running(WORDLE, "build", "--config", "wordle.toml", log="log") as other:
        result = run(*BUILD, "--format", "json")
        assert other.wait(300) == 0, Path("log").read_text()
    assert sorted(result.column("guess")) == WORDS
    assert result.err.startswith("Starting a temporary Prefect server")
    assert "Task run" not in result.err
    assert Path("log").read_text().count("Starting") == 1
    assert [runs_of(name)[0]["outcome"] for name in "ab"] == ["built", "built"]
    for name in ("custom", "a", "b"):
        with wp.open_dataset(name) as data:
            assert data.candidates() == WORDS

    assert "Starting" not in forks.run(*BUILD).ok().err
    assert "Starting" not in forks.run(*BUILD, "--length", 9).refused("9 letters").err
    assert [run["outcome"] for run in runs_of("custom")] == ["built", "unchanged", "failed"]


def test_the_server_leaves_the_users_database_alone_and_dies_with_the_build(tmp_path, monkeypatch):
    (home := tmp_path / "home").mkdir()
    (home / "prefect.db").write_text("As a later version of Prefect left it.")
    monkeypatch.setenv("PREFECT_HOME", str(home))
    with forks.running(CRASH, "pause", "prune", 0, *BUILD[1:], log="log") as process:
        wait_for(Path("paused").exists, log="log")
        family = process.children(recursive=True)
        assert {address.ip for address in listening(process)} == {"127.0.0.1"}
        process.kill()
        wait_for(lambda: all(map(is_gone, family)), 30)
    assert {path.name: path.read_text() for path in home.iterdir() if path.is_file()} == {
        "prefect.db": "As a later version of Prefect left it."
    }
