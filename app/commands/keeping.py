"""Commands about which builds are kept."""

from typing import Annotated

from typer import Option

from wordle_pipeline.app import flags
from wordle_pipeline.app.output import print_records
from wordle_pipeline.progress import notice
from wordle_pipeline.query.listing import describe_builds
from wordle_pipeline.store import prune as pruning
from wordle_pipeline.store.layout import find_store


def builds(
    name: flags.Name = None, artifacts: flags.Artifacts = None, style: flags.Format = "table"
) -> None:
    """
    \b
    Example:
      wordle builds --format json
    """
    print_records(describe_builds(find_store(name, artifacts)), style)


def prune(
    keep: Annotated[int, Option(metavar="N", min=0, help="Keep the last N builds.")] = pruning.KEEP,
    grace_hours: Annotated[
        float, Option(metavar="H", min=0, help="Keep any superseded in the last H hours.")
    ] = pruning.GRACE_HOURS,
    name: flags.Name = None,
    artifacts: flags.Artifacts = None,
) -> None:
    """
    \b
    Example:
      wordle prune --keep 1 --grace-hours 0
    """
    store = find_store(name, artifacts)
    store.check_exists()
    with store.locked():
        removed = pruning.prune(store, keep, grace_hours)
    notice("\n".join(f"Removed {build}." for build in removed) or "Nothing to prune.")
