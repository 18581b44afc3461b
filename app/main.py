"""Where the `wordle` command starts. Nothing slow is imported until Ctrl-C is in hand."""

import gc
import os
import sys
from contextlib import suppress

from wordle_pipeline.base import interrupts


def run(arguments: list[str]) -> int:
    """Run a command and return its exit status."""
    from wordle_pipeline.app.cli import dispatch

    return dispatch(arguments)


class _WithoutPandas:
    """An import hook that makes pandas seem not to be installed.

    No command uses pandas, but `pyarrow.array` imports it to ask whether its argument is a Series,
    and so does every other call that makes a table from Python's or NumPy's values. PyArrow has no
    setting against that, and the import adds about a quarter of a second to each question.
    """

    def find_spec(self, name: str, *_: object) -> None:
        # A cluster's client is let through, as it compares its libraries with the workers'.
        if name == "pandas" and "distributed" not in sys.modules:
            raise ModuleNotFoundError(name=name)


def main() -> None:
    try:
        interrupts.watch()
        _set_up_process()
        status = run(sys.argv[1:])
        interrupts.stop_watching()
    finally:
        interrupts.end_if_asked()
    # Python's exit would search every object for cycles, which takes as long as a quick query.
    gc.freeze()
    if not _flush_output():
        status = status or 1
    sys.exit(status)


def _set_up_process() -> None:
    """The command owns its process. The Python API does none of this to its caller's."""
    # Nothing here multiplies matrices, and starting BLAS's threads slows NumPy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    sys.meta_path.insert(0, _WithoutPandas())
    # Words are in any alphabet, whatever the locale that cron provides.
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    # Imports make many objects and little garbage; the default would scan them again and again.
    gc.set_threshold(300_000)


def _flush_output() -> bool:
    """Whether all the output could be written, which a full disk or a closed pipe prevents."""
    is_written = True
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            is_written = False
            # Python would flush an open stream again as it exits, and change the status to 120.
            with suppress(OSError):
                stream.close()
    return is_written
