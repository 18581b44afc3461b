"""The `wordle` command: its subcommands, and how each kind of failure ends."""

import gc
import logging
import os
import signal
import sys
from typing import Annotated

import typer

from wordle_pipeline import __version__
from wordle_pipeline.app.commands import build, dashboard, lookahead, play, query, store
from wordle_pipeline.errors import InputError, WordleError
from wordle_pipeline.progress import log

INTERRUPTED = 128 + signal.SIGINT

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _command in (
    *(build.build, build.nightly),
    *(query.top, query.rank, query.score, query.buckets, query.sql),
    *(play.solutions, play.suggest, play.review),
    *(lookahead.pairs, lookahead.strategy, dashboard.dashboard),
    *(store.verify, store.builds, store.diff, store.rollback, store.prune),
):
    app.command()(_command)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"wordle-pipeline {__version__}")
        raise typer.Exit


@app.callback()
def wordle(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """Score every Wordle guess against every solution, and ask questions of the result.

    \b
    Example:
      wordle build
    """


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Looked up each time: a progress bar stands in for standard error while it shows.
        print(record.getMessage(), file=sys.stderr, flush=True)


def run(arguments: list[str]) -> int:
    """Run a command and return its exit status."""
    log.handlers, log.propagate = [_Notices()], False
    log.setLevel(logging.INFO)
    try:
        app(arguments, prog_name="wordle")
    except SystemExit as ending:
        return int(ending.code or 0)
    except (WordleError, OSError, UnicodeError) as error:
        if os.environ.get("WORDLE_DEBUG"):
            raise
        print(f"Error: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError | UnicodeError) else 1
    return 0


def main() -> None:
    # Nothing here multiplies matrices, and starting BLAS's threads slows NumPy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Words are in any alphabet, whatever the locale that cron provides.
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    # Imports make many objects and little garbage; the default would scan them again and again.
    gc.set_threshold(100_000)
    status = run(sys.argv[1:])
    if status == INTERRUPTED:
        # A normal exit would wait for worker threads. The store is safe against any sudden end.
        print("Interrupted.", file=sys.stderr, flush=True)
        os._exit(status)
    gc.freeze()  # Spares the exit a last scan of them.
    sys.exit(status)
