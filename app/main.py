"""Where the `wordle` command starts. Nothing slow is imported until Ctrl-C is in hand."""

import atexit
import gc
import os
import sys

from wordle_pipeline.api.process import interrupts


def run(arguments: list[str]) -> int:
    """Run a command and return its exit status."""
    from wordle_pipeline.app.cli import dispatch

    return dispatch(arguments)


class _WithoutPandas:
    """PyArrow imports pandas wherever that is installed, which takes longer than a whole ranking.

    No command has a use for it. A cluster's client is let through, as it compares its versions.
    """

    def find_spec(self, name: str, *_: object) -> None:
        if name == "pandas" and "distributed" not in sys.modules:
            raise ModuleNotFoundError(name=name)


def main() -> None:
    ending: list[int] = []
    # Registered first, so that it runs after every library's own exit handler.
    atexit.register(_skip_teardown, ending)
    try:
        interrupts.watch()
        # Nothing here multiplies matrices, and starting BLAS's threads slows NumPy's import.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        sys.meta_path.insert(0, _WithoutPandas())
        # Words are in any alphabet, whatever the locale that cron provides.
        sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
        # Imports make many objects and little garbage; the default would scan them again and again.
        gc.set_threshold(100_000)
        status = run(sys.argv[1:])
        interrupts.stop_watching()
    finally:
        interrupts.end_if_asked()
    ending.append(status)
    sys.exit(status)


def _skip_teardown(ending: list[int]) -> None:
    """Freeing every module and array one by one takes as long as a quick query."""
    if ending:
        try:
            sys.stdout.flush()
            sys.stderr.flush()
        except OSError:
            os._exit(ending[0] or 1)
        os._exit(ending[0])
