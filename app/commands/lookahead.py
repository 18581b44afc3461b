"""Commands that look ahead."""

import os
import sys
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wordle_pipeline import open_dataset
from wordle_pipeline.app import flags
from wordle_pipeline.app.output import bars, print_arrow, print_rows
from wordle_pipeline.errors import InputError
from wordle_pipeline.files import replacing
from wordle_pipeline.vocabulary import TURNS, Policy


def pairs(
    limit: flags.Limit = 20,
    workers: flags.Workers = None,
    name: flags.Name = None,
    artifacts: flags.Artifacts = None,
    style: flags.Format = "table",
) -> None:
    """
    \b
    Example:
      wordle pairs --limit 5
    """
    with open_dataset(name, artifacts) as data:
        print_arrow(data.pairs(limit=limit, workers=workers), style)


def strategy(
    opener: Annotated[str, Argument(help="The first guess.")],
    policy: Annotated[Policy, Option(help="How to choose each later guess.")] = "information",
    mode: flags.Mode = "normal",
    max_guesses: flags.MaxGuesses = TURNS,
    games: Annotated[bool, Option("--games", help="Print every game, not the totals.")] = False,
    export: Annotated[Path | None, Option(metavar="FILE", help="Write one game a line.")] = None,
    workers: flags.Workers = None,
    name: flags.Name = None,
    artifacts: flags.Artifacts = None,
    style: flags.Format = "table",
) -> None:
    """The policy `optimal` gives the proven minimum of total guesses.

    \b
    Example:
      wordle strategy salet --policy optimal
    """
    if export and (export.is_dir() or not os.access(export.parent, os.W_OK)):
        raise InputError(f"Cannot write to {export}. Give --export a file in a writable folder.")
    with open_dataset(name, artifacts) as data:
        play = partial(
            data.strategy, opener, policy, mode, max_guesses=max_guesses, workers=workers
        )
        totals, played = play(), play(games=True)
    lines = played["guesses"].to_pylist()
    if export:
        _export(export, "".join(",".join(game) + "\n" for game in lines))
    print_arrow(played if games else totals, style)
    if style == "table" and not games and sys.stdout.isatty():
        lengths = Counter(map(len, lines))
        turns = range(1, max(lengths) + 1)
        counts = [lengths[turn] for turn in turns]
        print()
        print_rows(["guesses", "games", ""], zip(turns, counts, bars(counts), strict=True), style)


def _export(path: Path, text: str) -> None:
    if path.exists() and not path.is_file():
        path.write_text(text, "utf-8")  # A pipe or a device must be written to, not replaced.
        return
    with replacing(path.resolve()) as temporary:
        temporary.write_text(text, "utf-8")
