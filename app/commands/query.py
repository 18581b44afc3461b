"""Commands that look at a build's tables, and run SQL."""

import shutil
import signal
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from typer import Argument, Exit, Option

from wordle_pipeline import WordleError
from wordle_pipeline.api.basics import Mode, literal, notice
from wordle_pipeline.api.places import Place
from wordle_pipeline.api.upkeep import database
from wordle_pipeline.app import flags
from wordle_pipeline.app.output import bars, print_arrow, print_ranking, print_records


def top(
    place: Place,
    words: flags.Words = None,
    by: flags.ByOrExact = None,
    weighted: flags.Weighted = None,
    mode: flags.Mode = Mode.NORMAL,
    limit: flags.Limit = 20,
    solutions_only: Annotated[
        bool, Option("--solutions-only", help="Only words that can be the solution.")
    ] = False,
    common: flags.Common = False,
    style: flags.Format = "table",
) -> None:
    """Words that are named get their ranks. --mode goes with --by avg_guesses.

    Example: wordle top --by bucket_count --solutions-only
    """
    with place.open() as data:
        named, shown = words or [], None if words else limit
        best = data.top(
            by,
            solutions_only=solutions_only,
            common=common,
            limit=shown,
            words=named,
            mode=mode,
            weighted=weighted,
        )
    print_ranking(best, style)


def buckets(
    place: Place,
    guess: Annotated[str, Argument(help="The word played.")],
    clues: flags.Clues = None,
    limit: flags.Limit = 0,
    style: flags.Format = "table",
) -> None:
    """Example: wordle buckets soare --limit 10"""
    with place.open() as data:
        rows = data.buckets(guess, clues or []).to_pylist()[: limit or None]
        if not rows:
            reason = data.explain_no_fit(clues or []) or ""
            # Any further lines offer flags that this command does not take.
            notice(reason.splitlines()[0])
    if style == "table":
        chart = bars([row["solution_count"] for row in rows])
        rows = [{**row, "": bar} for row, bar in zip(rows, chart, strict=True)]
    print_records(rows, style)


def diff(
    place: Place,
    old: Annotated[
        str | None, Argument(help="A build's id. The default is the one that NEW replaced.")
    ] = None,
    new: Annotated[str | None, Argument(help="A build's id. The default is the current.")] = None,
    weighted: flags.Weighted = None,
    style: flags.Format = "table",
) -> None:
    """Example: wordle diff"""
    with place.open(new) as data:
        print_arrow(data.diff(old, weighted=weighted is not False), style)


def sql(
    place: Place,
    query: Annotated[str | None, Argument(help="DuckDB SQL.")] = None,
    style: flags.Format = "table",
) -> None:
    """
    Example: wordle sql "from solutions_for('berth', 'BBYGG')"
    """
    if query in (None, "-") and not sys.stdin.isatty():
        query = sys.stdin.buffer.read().decode("utf-8-sig")
    if not query or query == "-" or query.isspace():
        with database(place.store) as file:
            raise Exit(_shell(file))
    with place.open() as data:
        # Otherwise bits, times with offsets and the largest integers lose something on the way.
        data.sql("set arrow_lossless_conversion = true")
        print_arrow(data.sql(query), style)


def _shell(file: Path) -> int:
    shell = shutil.which("duckdb", path=Path(sys.executable).parent) or shutil.which("duckdb")
    if shell is None:
        raise WordleError("The duckdb shell is not installed. Run: pip install duckdb-cli")
    banner = ".print Type from help(); to list the tables and macros."
    # Left to itself, it would spill beside the database, into a build that must never change.
    with TemporaryDirectory(prefix="wordle-") as spill:
        setting = f"set temp_directory = {literal(spill)}"
        process = subprocess.Popen([shell, "-readonly", "-cmd", setting, "-cmd", banner, file])
        # In the shell, Ctrl-C cancels a query and no more.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        status = process.wait()
        signal.signal(signal.SIGINT, handler)
    return status
