"""`wordle status`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Option

from wordle_pipeline.app import flags
from wordle_pipeline.app.output import print_records
from wordle_pipeline.errors import WordleError
from wordle_pipeline.query.status import all_stores, status_of
from wordle_pipeline.runner.config import read_config
from wordle_pipeline.runner.options import seconds_in
from wordle_pipeline.store.layout import artifacts_folder, find_store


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
    limit = seconds_in(max_age, "--max-age")
    if config:
        file = read_config(config)
        stores = [file.store(dataset, artifacts) for dataset in ([name] if name else file.names)]
    else:
        stores = (
            [find_store(name, artifacts)] if name else [*all_stores(artifacts_folder(artifacts))]
        )
    if not stores:
        raise WordleError(f"Nothing has run in {artifacts_folder(artifacts)}. Run `wordle build`.")
    rows = list(map(status_of, stores))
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
