"""Commands that look at words and run SQL."""

import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from wordle_pipeline import open_dataset, vocabulary
from wordle_pipeline.app import flags
from wordle_pipeline.app.output import bars, print_arrow, print_records
from wordle_pipeline.errors import WordleError
from wordle_pipeline.scoring import reference
from wordle_pipeline.store.layout import find_store
from wordle_pipeline.store.manifest import DATABASE, Build, DamagedError
from wordle_pipeline.wordlists.read import ListOptions, load_lists
from wordle_pipeline.wordlists.spelling import make_spelling


def top(
    by: flags.By = "expected_information",
    limit: flags.Limit = 20,
    solutions_only: Annotated[
        bool, Option("--solutions-only", help="Only words that can be the solution.")
    ] = False,
    common: flags.Common = False,
    name: flags.Name = None,
    artifacts: flags.Artifacts = None,
    style: flags.Format = "table",
) -> None:
    """The best openers.

    \b
    Example:
      wordle top --by bucket_count --solutions-only
    """
    with open_dataset(name, artifacts) as data:
        print_arrow(data.top(by, solutions_only=solutions_only, common=common, limit=limit), style)


@flags.with_option_flags
def rank(
    options: ListOptions,
    by: flags.By = "expected_information",
    limit: flags.Limit = 20,
    style: flags.Format = "table",
    # Accepted so that a script can pass the same flags to every command.
    name: Annotated[str | None, Option(hidden=True)] = None,
    artifacts: Annotated[Path | None, Option(hidden=True)] = None,
) -> None:
    """The best openers for any two lists. Stores nothing.

    \b
    Example:
      wordle rank --lists nyt-2023 --limit 5
    """
    from wordle_pipeline.query.ranking import rank_lists

    print_arrow(rank_lists(load_lists(options), by, limit), style)


def score(
    guess: Annotated[str, Argument(help="The word played.")],
    solution: Annotated[str, Argument(help="The hidden word.")],
    letters: Annotated[vocabulary.Letters | None, flags.Letters] = None,
    locale: flags.Locale = None,
    fold: flags.Fold = None,
    name: flags.Name = None,
    artifacts: flags.Artifacts = None,
    style: flags.Format = "table",
) -> None:
    """Score one guess against one solution.

    Any two words will do. They are spelled by the dataset's rules, if there is a dataset and no
    flag gives other rules.

    \b
    Example:
      wordle score berth frail
    """
    spelling, store = (
        make_spelling(letters or "grapheme", locale, fold),
        find_store(name, artifacts),
    )
    if not (letters or locale or fold):
        with nullcontext() if name else suppress(WordleError):
            spelling = store.current().shape.spelling
    played, hidden = spelling.same_length(guess, solution)
    marks = reference.score(played, hidden)
    words = {"guess": "".join(played), "solution": "".join(hidden)}
    print_records(
        [{**words, "score": marks, "pattern": reference.pattern(marks, len(played))}], style
    )


def buckets(
    guess: Annotated[str, Argument(help="The word played.")],
    limit: flags.Limit = 0,
    name: flags.Name = None,
    artifacts: flags.Artifacts = None,
    style: flags.Format = "table",
) -> None:
    """How a guess splits the solutions, as a bar chart.

    \b
    Example:
      wordle buckets soare --limit 10
    """
    with open_dataset(name, artifacts) as data:
        rows = data.buckets(guess).to_pylist()[: limit or None]
    if style == "table":
        chart = bars([row["solution_count"] for row in rows])
        rows = [{**row, "": bar} for row, bar in zip(rows, chart, strict=True)]
    print_records(rows, style)


def sql(
    query: Annotated[str | None, Argument(help="DuckDB SQL.")] = None,
    name: flags.Name = None,
    artifacts: flags.Artifacts = None,
    style: flags.Format = "table",
) -> None:
    """Run a query or standard input, or else open the duckdb shell.

    \b
    Example:
      wordle sql "from solutions_for('berth', 'BBYGG')"
    """
    if query in (None, "-") and not sys.stdin.isatty():
        query = sys.stdin.buffer.read().decode("utf-8-sig")
    if not query or query == "-" or query.isspace():
        raise Exit(_shell(find_store(name, artifacts).current()))
    with open_dataset(name, artifacts) as data:
        print_arrow(data.sql(query), style)


def _shell(build: Build) -> int:
    from wordle_pipeline.store.catalog import write_database

    shell = shutil.which("duckdb", path=Path(sys.executable).parent) or shutil.which("duckdb")
    if shell is None:
        raise WordleError("The duckdb shell is not installed. Run: pip install duckdb-cli")
    with tempfile.TemporaryDirectory(prefix="wordle-") as scratch:
        database = build.folder / DATABASE
        if build.has_moved() or build.database_damage():
            if damage := build.damage():
                raise DamagedError("\n".join(damage))
            database = Path(scratch, DATABASE)
            write_database(database, build.folder, build.files, build.shape)
        with subprocess.Popen([shell, "-readonly", database]) as process:
            # In the shell, Ctrl-C cancels a query and no more.
            handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
            status = process.wait()
            signal.signal(signal.SIGINT, handler)
    return status
