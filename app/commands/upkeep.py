"""Commands that look after builds, check them, and copy them to or from a remote store."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wordle_pipeline import WordleError, list_builds
from wordle_pipeline.app import flags
from wordle_pipeline.app.output import print_arrow, print_records
from wordle_pipeline.base.notes import counted, notice
from wordle_pipeline.base.urls import locate
from wordle_pipeline.base.vocabulary import GRACE_HOURS, KEEP
from wordle_pipeline.runner.config import read_config
from wordle_pipeline.runner.run_options import seconds_in
from wordle_pipeline.store import publishing
from wordle_pipeline.store.layout import Store, artifacts_folder
from wordle_pipeline.store.runs import all_stores, status_of


def builds(place: flags.Place, style: flags.Format = "table") -> None:
    """Example: wordle builds --format json"""
    print_records(list_builds(place.name, place.artifacts), style)


def prune(
    place: flags.Place,
    keep: Annotated[int, Option(metavar="N", min=0, help="Keep the last N builds.")] = KEEP,
    grace_hours: Annotated[
        float, Option(metavar="H", min=0, help="Keep any superseded in the last H hours.")
    ] = GRACE_HOURS,
) -> None:
    """Example: wordle prune --keep 1 --grace-hours 0"""
    store = place.store
    store.check_exists()
    with store.locked():
        removed = publishing.prune(store, keep, grace_hours)
    notice("\n".join(f"Removed {name}." for name in removed) or "Nothing to prune.")


def rollback(place: flags.Place, build_id: flags.BuildId = None) -> None:
    """Example: wordle rollback"""
    build = publishing.rollback(place.store, build_id)
    notice(f"{place.store.name} now points to build {build.id}.")


def status(
    place: flags.Place,
    max_age: Annotated[
        str | None, Option(metavar="TIME", help="Fail if a last run is older than, say, 26h.")
    ] = None,
    config: Annotated[Path | None, Option(metavar="FILE", help="This file's datasets.")] = None,
    style: flags.Format = "table",
) -> None:
    """Exits with 1 if any dataset's last run failed, or is too old.

    Example: wordle status --max-age 26h
    """
    limit = seconds_in(max_age, "--max-age")
    rows = [status_of(store) for store in _stores(place, config)]
    print_records(
        [
            asdict(row)
            | {"last_run": row.last_run and row.last_run.isoformat(timespec="seconds")}
            | ({"message": row.message.partition("\n")[0]} if style == "table" else {})
            for row in rows
        ],
        style,
    )
    if troubles := [trouble for row in rows if (trouble := row.trouble(limit))]:
        raise WordleError("\n".join(troubles))


def _stores(place: flags.Place, config: Path | None) -> list[Store]:
    """The dataset that is named, or else all those of the file or of the folder."""
    if config:
        file = read_config(config)
        names = [place.name] if place.name else file.names
        return [file.store(name, place.artifacts) for name in names]
    if place.name:
        return [place.store]
    folder = artifacts_folder(place.artifacts)
    if stores := list(all_stores(folder)):
        return stores
    raise WordleError(f"Nothing has run in {folder}. Run `wordle build`.")


def diff(
    place: flags.Place,
    old: Annotated[
        str | None, Argument(help="A build's id. The default is the one that NEW replaced.")
    ] = None,
    new: Annotated[str | None, Argument(help="A build's id. The default is the current.")] = None,
    weighted: flags.Weighted = None,
    style: flags.Format = "table",
) -> None:
    """Example: wordle diff"""
    with place.open(new) as data:
        rows = data.diff(old, weighted=weighted is not False)
    if style == "table":
        # Each kind of change fills only a few of the columns.
        filled = [name for name in rows.column_names if rows[name].null_count < len(rows)]
        rows = rows.select(filled)
    print_arrow(rows, style)


def export(
    place: flags.Place,
    target: Annotated[
        str, Argument(metavar="FILE.duckdb", help="A file, or a URL in any store that push takes.")
    ],
) -> None:
    """It has every table, macro and comment, and replaces only an earlier export.

    Example: wordle export wordle.duckdb
    """
    with place.open() as data:
        data.export(target)


# These three import what they need, so that the others wait for neither Dask nor fsspec.


def verify(
    place: flags.Place, build_id: flags.BuildId = None, workers: flags.Workers = None
) -> None:
    """Example: wordle verify --name original"""
    from wordle_pipeline.runner.verify import verify as verify_build

    # Not by `Dataset.verify`, which cannot name the faults of a build that is too damaged to open.
    store = place.for_reading.store
    build = store.build(build_id) if build_id else store.current()
    verify_build(build, workers)
    files = counted(len(build.files), "Parquet file")
    notice(f"Build {build.id} is intact: {files} match their hashes, and every audit passes.")
    if build.has_moved():
        notice("It has been moved. Its next build fixes the paths in wordle.duckdb.")


def push(
    place: flags.Place,
    url: Annotated[str, Argument(help="s3://bucket/folder, a folder, or any other fsspec store.")],
    force: Annotated[
        bool, Option("--force", help="Replace a remote build that was never pushed or pulled here.")
    ] = False,
) -> None:
    """Sends only what is missing. Readers of the remote copy always find a whole build.

    Example: wordle push shared-folder
    """
    from wordle_pipeline.store import remote_copy

    remote_copy.push(place.store, str(locate(url)), force)


def pull(
    place: flags.Place,
    url: Annotated[
        str, Argument(help="Where the dataset was pushed to, or an HTTP(S) view of that.")
    ],
    workers: flags.Workers = None,
) -> None:
    """Checks every hash and runs every audit first. `wordle rollback` undoes it.

    Example: wordle pull shared-folder --artifacts pulled
    """
    from wordle_pipeline.runner.pull import pull as pull_build
    from wordle_pipeline.runner.recording import Recorder

    store = place.store
    work = partial(pull_build, store, str(locate(url)), workers)
    outcome = Recorder(store, command="pull").run(work)
    state = "now has" if outcome.is_new else "is up to date, with"
    notice(f"{store.name} {state} build {outcome.build.id}.")
