"""Commands that look after builds."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wordle_pipeline import WordleError, list_builds
from wordle_pipeline.api import upkeep
from wordle_pipeline.api.places import Place
from wordle_pipeline.app import flags
from wordle_pipeline.app.output import print_arrow, print_records
from wordle_pipeline.base.progress import notice
from wordle_pipeline.base.vocabulary import GRACE_HOURS, KEEP
from wordle_pipeline.runner.run_options import seconds_in


def builds(place: Place, style: flags.Format = "table") -> None:
    """Example: wordle builds --format json"""
    print_records(list_builds(place.name, place.artifacts), style)


def prune(
    place: Place,
    keep: Annotated[int, Option(metavar="N", min=0, help="Keep the last N builds.")] = KEEP,
    grace_hours: Annotated[
        float, Option(metavar="H", min=0, help="Keep any superseded in the last H hours.")
    ] = GRACE_HOURS,
) -> None:
    """Example: wordle prune --keep 1 --grace-hours 0"""
    removed = upkeep.prune(place.store, keep, grace_hours)
    notice("\n".join(f"Removed {name}." for name in removed) or "Nothing to prune.")


def rollback(place: Place, build_id: flags.BuildId = None) -> None:
    """Example: wordle rollback"""
    notice(f"{place.store.name} now points to build {upkeep.rollback(place.store, build_id)}.")


def status(
    place: Place,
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
    rows = upkeep.statuses(place.name, place.artifacts, config)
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
