"""Running programs, and waiting for them."""

import csv
import io
import json
import os
import pty
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
import pytest

BIN = Path(sys.executable).parent
WORDLE = BIN / "wordle"
CRASH = Path(__file__).with_name("crash.py")


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    @property
    def csv(self):
        assert self.status == 0, self.err
        return list(csv.DictReader(io.StringIO(self.out)))

    def column(self, name):
        return [row[name] for row in self.json]

    def ok(self):
        assert self.status == 0, self.err
        return self

    def refused(self, *phrases, status=2):
        assert (self.status, self.out) == (status, ""), self.err
        assert "Traceback" not in self.err
        for phrase in phrases:
            assert phrase in self.err, self.err
        return self


def run(*command, **options):
    done = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, timeout=600, **options
    )
    return Result(done.returncode, done.stdout, done.stderr)


@contextmanager
def running(*command, log, **options):
    """A process in the background. It and all that it started are gone afterwards."""
    with Path(log).open("w") as output:
        process = psutil.Popen(
            list(map(str, command)), stdout=output, stderr=subprocess.STDOUT, **options
        )
    try:
        yield process
    finally:
        end_family(process)


def end_family(process):
    with suppress(psutil.NoSuchProcess):
        for member in [process, *process.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                member.kill()
    process.wait()


def on_a_terminal(*arguments, typed="", **environment):
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm"} | environment
    with subprocess.Popen(
        [WORDLE, *arguments], stdin=theirs, stdout=theirs, stderr=theirs, env=environment
    ):
        os.close(theirs)
        os.write(ours, typed.encode())
        shown = b""
        with suppress(OSError):
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    return shown.decode()


def wait_for(condition, seconds=180, log=None, every=0.02):
    """A long wait looks less often, as looking takes time from what it is waiting for."""
    began = time.monotonic()
    while not (result := condition()):
        waited = time.monotonic() - began
        assert waited < seconds, Path(log).read_text() if log else "timed out"
        time.sleep(max(every, min(waited / 50, 0.2)))
    return result


def said(text, log="log"):
    wait_for(lambda: text in Path(log).read_text(), log=log)


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def child(process, module):
    """The descendant that runs one of our modules, or None. Others come and go, such as `uname`."""
    for member in process.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if f"wordle_pipeline.{module}" in member.cmdline():
                return member
    return None


def needs(available, what):
    if not available and not os.environ.get("CI"):
        pytest.skip(f"needs {what}")
    assert available, f"CI must provide {what}"


def pause(_shared, seconds, _stop):
    """A task that takes time."""
    time.sleep(seconds)
