"""The full flush that macOS needs. Here, other real `fcntl` commands take its place."""

import errno
import fcntl
import os
from pathlib import Path

import pytest

from wordle_pipeline.base.files import write_json
from wordle_pipeline.store.journal import Journal

UNKNOWN_COMMAND = 9999


def test_every_flush_is_a_full_one(monkeypatch):
    calls, fsync, control = [], os.fsync, fcntl.fcntl
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", fcntl.F_GETFD, raising=False)
    monkeypatch.setattr(os, "fsync", lambda file: calls.append("fsync") or fsync(file))
    monkeypatch.setattr(fcntl, "fcntl", lambda file, how: calls.append(how) or control(file, how))
    Journal(Path("proofs/a.jsonl"), "key", "lists").append(1)
    # The new folder, the index and its name, and the line.
    assert calls == ["fsync", fcntl.F_GETFD] * 4


def test_a_file_system_without_it_still_works(monkeypatch):
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", UNKNOWN_COMMAND, raising=False)
    write_json(Path("a.json"), 1)
    assert Path("a.json").read_text() == "1\n"


def test_any_other_failure_keeps_the_file_from_its_name(monkeypatch):
    # Without its argument, this command fails for a reason that is not a lack of support.
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", fcntl.F_GETLK, raising=False)
    with pytest.raises(OSError, match=os.strerror(errno.EFAULT)):
        write_json(Path("a.json"), 1)
    assert not list(Path().iterdir())
