"""Commands that look after a dataset's builds."""

from typing import Annotated

from typer import Argument, Option

from wordle_pipeline import open_dataset
from wordle_pipeline.app import flags
from wordle_pipeline.app.output import print_arrow, print_records
from wordle_pipeline.progress import counted, notice
from wordle_pipeline.query.summaries import describe_builds
from wordle_pipeline.store import pointer
from wordle_pipeline.store import prune as pruning
from wordle_pipeline.store.layout import find_store

BuildId = Annotated[str | None, Argument(metavar="[BUILD]", help="An id from `wordle builds`.")]


def verify(
    build_id: BuildId = None,
    workers: flags.Workers = None,
    name: flags.Name = None,
    artifacts: flags.Artifacts = None,
) -> None:
    """Check a build's hashes and run its audits again.

    \b
    Example:
      wordle verify --name original
    """
    from wordle_pipeline.build.pool import open_pool
    from wordle_pipeline.build.verify import verify as check

    store = find_store(name, artifacts)
    build = store.build(build_id) if build_id else store.current()
    with open_pool(workers) as pool:
        check(build, pool)
    files = counted(len(build.files), "Parquet file")
    notice(f"Build {build.id} is intact: {files} match their hashes, and every audit passes.")
    if build.has_moved():
        notice("It has been moved. The next `wordle build` mends the paths in wordle.duckdb.")


def builds(
    name: flags.Name = None, artifacts: flags.Artifacts = None, style: flags.Format = "table"
) -> None:
    """List a dataset's builds, newest first.

    \b
    Example:
      wordle builds --format json
    """
    print_records(describe_builds(find_store(name, artifacts)), style)


def diff(
    old: Annotated[
        str | None, Argument(help="A build's id. The default is the one before.")
    ] = None,
    new: Annotated[str | None, Argument(help="A build's id. The default is the current.")] = None,
    name: flags.Name = None,
    artifacts: flags.Artifacts = None,
    style: flags.Format = "table",
) -> None:
    """Words added and removed, and how the top openers moved.

    \b
    Example:
      wordle diff
    """
    with open_dataset(name, artifacts, build=new) as data:
        print_arrow(data.diff(old), style)


def rollback(
    build_id: BuildId = None, name: flags.Name = None, artifacts: flags.Artifacts = None
) -> None:
    """Make the previous build, or the one named, current again.

    \b
    Example:
      wordle rollback
    """
    store = find_store(name, artifacts)
    notice(f"{store.name} now points to build {pointer.rollback(store, build_id).id}.")


def prune(
    keep: Annotated[int, Option(metavar="N", min=0, help="Keep the last N builds.")] = pruning.KEEP,
    grace_hours: Annotated[
        float, Option(metavar="H", min=0, help="Keep any superseded in the last H hours.")
    ] = pruning.GRACE_HOURS,
    name: flags.Name = None,
    artifacts: flags.Artifacts = None,
) -> None:
    """Remove old builds. The current one always stays.

    \b
    Example:
      wordle prune --keep 1 --grace-hours 0
    """
    store = find_store(name, artifacts)
    store.check_exists()
    with store.locked():
        removed = pruning.prune(store, keep, grace_hours)
    notice("\n".join(f"Removed {build}." for build in removed) or "Nothing to prune.")
