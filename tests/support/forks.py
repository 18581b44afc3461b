"""Real processes that start at once, as forks of one that has done the imports.

`run` and `running` take a Python script, or `-c` and its text, and then the arguments. A test of
how a process starts, or of what it imports, needs a fresh one: see `processes`.
"""

import atexit
import gc
import multiprocessing
import os
import runpy
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psutil

import wordle_pipeline
from support.processes import Result, end_family


def _modules():
    """Ours, and so all that they import. Servers are left out, as no fork is one."""
    package = Path(wordle_pipeline.__file__).parent
    for path in package.rglob("[a-z]*.py"):
        name = ".".join(path.relative_to(package.parent).with_suffix("").parts)
        if "dashboard" not in name and "server_" not in name:
            yield name


_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(["pytest", *sorted(_modules())])


def _become(command, folder, environment, streams):
    gc.freeze()
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    for descriptor, path in enumerate(streams):
        os.dup2(os.open(path, os.O_RDWR | os.O_APPEND), descriptor)
    sys.stdin = os.fdopen(0)
    # These two read the environment once, and that was in the parent.
    tempfile.tempdir = None
    if context := sys.modules.get("prefect.context"):
        context.refresh_global_settings_context()
    try:
        if command[0] == "-c":
            sys.argv = ["-c", *command[2:]]
            exec(command[1], {"__name__": "__main__"})
        else:
            sys.argv = command
            runpy.run_path(command[0], run_name="__main__")
    finally:
        atexit._run_exitfuncs()  # A fork would skip them, and Prefect sends its logs in one.


def _start(command, streams, cwd=".", env=None):
    folder, *streams = (Path(path).absolute() for path in (cwd, *streams))
    arguments = list(map(str, command)), folder, dict(env or os.environ), streams
    process = _context.Process(target=_become, args=arguments)
    process.start()
    return process


def run(*command, input="", **options):
    with tempfile.TemporaryDirectory() as folder:
        streams = [Path(folder, name) for name in ("in", "out", "err")]
        for path, text in zip(streams, [input, "", ""], strict=True):
            path.write_text(text, "utf-8")
        process = _start(command, streams, **options)
        try:
            process.join(600)
            assert process.exitcode is not None, streams[2].read_text("utf-8")
        finally:
            process.kill()
        return Result(process.exitcode, *(path.read_text("utf-8") for path in streams[1:]))


class _Fork(psutil.Process):
    """It is not our child, so only `multiprocessing` knows its exit status."""

    def __init__(self, process):
        super().__init__(process.pid)
        self._forked = process

    def wait(self, timeout=None):
        self._forked.join(timeout)
        return self._forked.exitcode


@contextmanager
def running(*command, log, **options):
    """A process in the background. It and all that it started are gone afterwards."""
    Path(log).write_text("")
    process = _Fork(_start(command, [os.devnull, log, log], **options))
    try:
        yield process
    finally:
        end_family(process)
