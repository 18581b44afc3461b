"""The Prefect server that a build starts for itself when none is configured."""

from pathlib import Path

import pytest
from support.files import runs_of
from support.processes import WORDLE, is_gone, run, running, wait_for
from support.servers import listening
from support.words import WORDS, write_list

import wordle_pipeline as wp

pytestmark = pytest.mark.slow

BUILD = [WORDLE, "build", "--solutions", "words.txt"]


@pytest.fixture(autouse=True)
def _words():
    write_list("words.txt", WORDS)


def test_two_first_builds_at_once_with_the_temporary_server_turned_off(tmp_path, monkeypatch):
    monkeypatch.setenv("PREFECT_HOME", str(tmp_path / "fresh"))
    monkeypatch.setenv("PREFECT_SERVER_ALLOW_EPHEMERAL_MODE", "false")
    with running(*BUILD, "--name", "other", log="log") as other:
        result = run(*BUILD, "--format", "json")
        assert other.wait(300) == 0, Path("log").read_text()
    assert sorted(result.column("guess")) == WORDS
    assert result.err.startswith("Starting a temporary Prefect server")
    assert "Task run" not in result.err
    for name in ("custom", "other"):
        with wp.open_dataset(name) as data:
            assert data.candidates() == WORDS

    assert "Starting" not in run(*BUILD).ok().err
    assert "Starting" not in run(*BUILD, "--length", 9).refused("9 letters").err
    assert [run["outcome"] for run in runs_of("custom")] == ["built", "unchanged", "failed"]


def test_the_temporary_server_leaves_the_users_database_alone(tmp_path, monkeypatch):
    (home := tmp_path / "home").mkdir()
    (home / "prefect.db").write_text("As a later version of Prefect left it.")
    monkeypatch.setenv("PREFECT_HOME", str(home))
    Path("wordle.toml").write_text(
        "[datasets]\na.solutions = 'words.txt'\nb.solutions = 'words.txt'"
    )
    result = run(WORDLE, "build", "--config", "wordle.toml", "--format", "json")
    assert (result.column("outcome"), result.err.count("Starting")) == (["built", "built"], 1)
    assert {path.name: path.read_text() for path in home.iterdir() if path.is_file()} == {
        "prefect.db": "As a later version of Prefect left it."
    }


def test_no_temporary_server_outlives_sigkill():
    with running(WORDLE, "build", log="log") as process:
        wait_for(lambda: "Scoring" in Path("log").read_text(), log="log")
        family = process.children(recursive=True)
        assert {address.ip for address in listening(process)} == {"127.0.0.1"}
        process.kill()
        wait_for(lambda: all(map(is_gone, family)), 30)
