"""`wordle rank`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from wordle_pipeline.api.ranking import rank_files
from wordle_pipeline.app import flags
from wordle_pipeline.app.output import print_arrow
from wordle_pipeline.wordlists.read import ListOptions


def rank(
    options: ListOptions,
    by: flags.By = None,
    weighted: flags.Weighted = None,
    limit: flags.Limit = 20,
    style: flags.Format = "table",
    # Accepted so that a script can pass the same flags to every command.
    name: Annotated[str | None, Option(hidden=True)] = None,
    artifacts: Annotated[Path | None, Option(hidden=True)] = None,
) -> None:
    """Example: wordle rank --lists nyt-2023 --limit 5"""
    print_arrow(rank_files(options, by, limit, weighted), style)
