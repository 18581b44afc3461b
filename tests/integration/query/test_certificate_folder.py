"""A certificate's folder, under rivals and kills at every step."""

import os
import shutil
import signal
from pathlib import Path

import pytest
from support import forks
from support.interruptions import interrupted, is_stopped
from support.processes import wait_for

from wordle_pipeline.base.errors import InputError, WordleError
from wordle_pipeline.certificates.certificate import NAMES, publish, reserved

pytestmark = pytest.mark.slow

PROOF = Path("proof")
MINE = {name: f"my {name}".encode() for name in NAMES}
THEIRS = {name: f"their {name}".encode() for name in NAMES}
WRITE_THEIRS = f"""
from pathlib import Path
from wordle_pipeline.certificates.certificate import publish, reserved
with reserved(Path("proof"), lambda claim: True):
    publish(Path("proof"), {THEIRS})
"""


def write(files, folder=PROOF):
    with reserved(folder, lambda _claim: True):
        publish(folder, files)


def contents():
    return {path.name: path.read_bytes() for path in PROOF.iterdir()}


def is_killed(step, *events, cwd="."):
    result = forks.run(*interrupted(WRITE_THEIRS, signal.SIGKILL, step, *events), cwd=cwd)
    assert result.status in (0, -signal.SIGKILL), result.err
    return result.status != 0


@pytest.fixture(scope="module")
def remains(tmp_path_factory):
    """For each step of a run into a new folder, where one was killed at that step."""
    places = []
    while True:
        place = tmp_path_factory.mktemp("killed")
        if not is_killed(len(places) + 1, cwd=place):
            break
        places.append(place)
    assert len(places) > 20
    return places


def restore(place):
    shutil.rmtree(PROOF, ignore_errors=True)
    shutil.copytree(place, ".", dirs_exist_ok=True)


def test_a_rerun_works_after_a_kill_at_any_step(remains):
    for place in remains:
        restore(place)
        write(THEIRS)
        assert contents() == THEIRS


def test_another_run_takes_over_only_what_is_unfinished(remains):
    outcomes = set()
    for place in remains:
        restore(place)
        is_finished = (PROOF / "claim.json").exists()
        outcomes.add(is_finished)
        if is_finished:
            with pytest.raises(InputError, match="another certificate"):
                write(MINE)
        else:
            write(MINE)
        assert contents() == (THEIRS if is_finished else MINE)
    assert outcomes == {False, True}


def test_a_kill_while_clearing_up_after_a_kill_does_no_harm():
    for step in range(1, 6):
        assert is_killed(5, "os.rename")
        assert is_killed(step, "os.remove")
        write(MINE)
        assert contents() == MINE
        shutil.rmtree(PROOF)


def test_exactly_one_of_two_runs_wins_wherever_they_meet(remains):
    winners = []
    for step in range(1, len(remains) + 1):
        shutil.rmtree(PROOF, ignore_errors=True)
        with forks.running(*interrupted(WRITE_THEIRS, signal.SIGSTOP, step), log="log") as rival:
            wait_for(lambda: is_stopped(rival), log="log")
            try:
                write(MINE)
                has_won = True
            except WordleError:
                has_won = False
            rival.resume()
            assert (rival.wait() == 0) != has_won
        assert contents() == (MINE if has_won else THEIRS)
        assert ("holds another certificate" in Path("log").read_text()) == has_won
        winners.append(has_won)
    assert set(winners) == {False, True}


@pytest.mark.parametrize("name", ["notes.txt", ".hidden", *NAMES])
def test_a_users_file_is_never_touched(name):
    PROOF.mkdir()
    (PROOF / name).write_bytes(b"precious")
    with pytest.raises(InputError, match=f"not empty: it holds {name}"):
        write(MINE)
    assert contents() == {name: b"precious"}


def test_nor_is_one_that_was_edited_after_a_kill():
    assert is_killed(5, "os.rename")
    (PROOF / "check.py").write_bytes(b"precious")
    with pytest.raises(InputError, match=r"it holds check\.py\."):
        write(THEIRS)
    assert contents() == {"check.py": b"precious"}


def test_nor_is_one_that_arrives_during_the_search():
    with reserved(PROOF, lambda _claim: True):
        (PROOF / "trees.json").write_bytes(b"precious")
        with pytest.raises(InputError, match="not empty"):
            publish(PROOF, MINE)
    assert contents() == {"trees.json": b"precious"}


def test_an_empty_folder_is_filled_in_place():
    PROOF.mkdir(0o700)
    Path("link").symlink_to(PROOF)
    before = PROOF.stat()
    write(MINE, Path("link"))
    assert os.path.samestat(PROOF.stat(), before)
    assert contents() == MINE
