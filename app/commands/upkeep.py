"""Commands that look after builds."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Option

from wordle_pipeline import WordleError, list_builds
from wordle_pipeline.api import upkeep
from wordle_pipeline.api.basics import notice
from wordle_pipeline.api.places import find_store
from wordle_pipeline.app import flags
from wordle_pipeline.app.output import print_records


def builds(
    name: flags.Name = None, artifacts: flags.Artifacts = None, style: flags.Format = "table"
) -> None:
    """
    \b
    Example:
      wordle builds --format json
    """
    print_records(list_builds(name, artifacts), style)


def prune(
    keep: Annotated[int, Option(metavar="N", min=0, help="Keep the last N builds.")] = upkeep.KEEP,
    grace_hours: Annotated[
        float, Option(metavar="H", min=0, help="Keep any superseded in the last H hours.")
    ] = upkeep.GRACE_HOURS,
    name: flags.Name = None,
    artifacts: flags.Artifacts = None,
) -> None:
    """
    \b
    Example:
      wordle prune --keep 1 --grace-hours 0
    """
    removed = upkeep.prune(find_store(name, artifacts), keep, grace_hours)
    notice("\n".join(f"Removed {build}." for build in removed) or "Nothing to prune.")


def rollback(
    build_id: flags.BuildId = None, name: flags.Name = None, artifacts: flags.Artifacts = None
) -> None:
    """
    \b
    Example:
      wordle rollback
    """
    store = find_store(name, artifacts)
    notice(f"{store.name} now points to build {upkeep.rollback(store, build_id)}.")


def status(
    max_age: Annotated[
        str | None, Option(metavar="TIME", help="Fail if a last run is older than, say, 26h.")
    ] = None,
    config: Annotated[Path | None, Option(metavar="FILE", help="This file's datasets.")] = None,
    name: flags.Name = None,
    artifacts: flags.Artifacts = None,
    style: flags.Format = "table",
) -> None:
    """Exits with 1 if any dataset's last run failed, or is too old.

    \b
    Example:
      wordle status --max-age 26h
    """
    limit = upkeep.seconds_in(max_age, "--max-age")
    rows = upkeep.statuses(name, artifacts, config)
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
