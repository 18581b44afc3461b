"""Commands that check a build, and copy it to or from a remote store."""

from typing import Annotated

from typer import Argument, Option

from wordle_pipeline.api import copies
from wordle_pipeline.api.places import Place
from wordle_pipeline.app import flags
from wordle_pipeline.base.progress import counted, notice


def verify(place: Place, build_id: flags.BuildId = None, workers: flags.Workers = None) -> None:
    """Example: wordle verify --name original"""
    build = copies.verify(place.store, build_id, workers)
    files = counted(len(build.files), "Parquet file")
    notice(f"Build {build.id} is intact: {files} match their hashes, and every audit passes.")
    if build.has_moved():
        notice("It has been moved. Its next build fixes the paths in wordle.duckdb.")


def push(
    place: Place,
    url: Annotated[str, Argument(help="s3://bucket/folder, a folder, or any other fsspec store.")],
    force: Annotated[
        bool, Option("--force", help="Replace a remote build that was never pushed or pulled here.")
    ] = False,
) -> None:
    """Sends only what is missing. Readers of the remote copy always find a whole build.

    Example: wordle push shared-folder
    """
    copies.push(place.store, url, force)


def pull(
    place: Place,
    url: Annotated[
        str, Argument(help="Where the dataset was pushed to, or an HTTP(S) view of that.")
    ],
    workers: flags.Workers = None,
) -> None:
    """Checks every hash and runs every audit first. `wordle rollback` undoes it.

    Example: wordle pull shared-folder --artifacts pulled
    """
    store = place.store
    outcome = copies.pull(store, url, workers)
    state = "now has" if outcome.is_new else "is up to date, with"
    notice(f"{store.name} {state} build {outcome.build.id}.")
