"""Commands that compare openers: from a build's tables, by a search, or for any two lists."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wordle_pipeline.app import flags
from wordle_pipeline.app.output import bars, print_arrow, print_ranking, print_records
from wordle_pipeline.scoring.rules import Mode
from wordle_pipeline.wordlists.read import ListOptions, load_lists


def openers(
    place: flags.Place,
    words: flags.Words = None,
    mode: flags.Mode = Mode.NORMAL,
    max_guesses: Annotated[int | None, flags.flag(flags.Objective, "max_guesses")] = None,
    weighted: flags.Weighted = None,
    allow_losses: Annotated[bool | None, flags.flag(flags.Objective, "allow_losses")] = None,
    limit: Annotated[int | None, flags.LIMIT] = None,
    workers: flags.Workers = None,
    style: flags.Format = "table",
) -> None:
    """With no words, the best 20 from `--with opener-costs`. Words that are named get their exact
    totals, by a search if need be. --max-guesses is the stored ranking's, or else 6.

    Example: wordle openers salet crane
    """
    shown = 20 if limit is None and not words else limit
    with place.open() as data:
        rows = data.openers(
            words or [],
            mode,
            limit=shown,
            workers=workers,
            max_guesses=max_guesses,
            weighted=weighted,
            allow_losses=allow_losses,
        )
    print_arrow(rows, style)


def top(
    place: flags.Place,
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


def pairs(
    place: flags.Place,
    words: flags.Words = None,
    by: Annotated[
        str | None,
        Option(
            metavar="COLUMN",
            help="Best first by: avg_guesses, expected_information, weighted_information.",
        ),
    ] = None,
    weighted: flags.Weighted = None,
    limit: flags.Limit = 20,
    common: flags.Common = False,
    workers: flags.Workers = None,
    style: flags.Format = "table",
) -> None:
    """--by avg_guesses lists the pairs that `--with pair-costs` has proven to be the best. Two
    words give just their pair, with its rank.

    Example: wordle pairs --limit 5
    """
    with place.open() as data:
        rows = data.pairs(
            limit=limit, workers=workers, common=common, by=by, words=words or [], weighted=weighted
        )
    print_arrow(rows, style)


def buckets(
    place: flags.Place,
    guess: Annotated[str, Argument(help="The word played.")],
    clues: flags.Clues = None,
    limit: flags.Limit = 0,
    style: flags.Format = "table",
) -> None:
    """Example: wordle buckets soare --limit 10"""
    with place.open() as data:
        rows = data.buckets(guess, clues or []).to_pylist()[: limit or None]
    if style == "table":
        chart = bars([row["solution_count"] for row in rows])
        rows = [{**row, "": bar} for row, bar in zip(rows, chart, strict=True)]
    print_records(rows, style)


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
    from wordle_pipeline.query.ranking import rank_lists

    print_arrow(rank_lists(load_lists(options), by, limit, weighted), style)
