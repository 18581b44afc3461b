"""Commands that look ahead. Each reads the build's table if it has one, and else searches now."""

from __future__ import annotations

import os
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from wordle_pipeline import Dataset
from wordle_pipeline.app import flags
from wordle_pipeline.app.output import bars, print_arrow, print_rows
from wordle_pipeline.errors import InputError
from wordle_pipeline.progress import notice
from wordle_pipeline.store.files import replacing
from wordle_pipeline.store.layout import Store, find_store
from wordle_pipeline.store.manifest import Build
from wordle_pipeline.vocabulary import TURNS, Policy

if TYPE_CHECKING:
    import pyarrow as pa


def pairs(
    limit: flags.Limit = 20,
    workers: flags.Workers = None,
    name: flags.Name = None,
    artifacts: flags.Artifacts = None,
    style: flags.Format = "table",
) -> None:
    """The best fixed pairs of openers, up to 100.

    \b
    Example:
      wordle pairs --limit 5
    """
    store = find_store(name, artifacts)
    with Dataset(store, build := store.current()) as data:
        if "pairs" in data.tables:
            best = data.sql("from pairs")
        else:
            from wordle_pipeline.build.ondemand import find_pairs

            notice("Searching now. `wordle build --with pairs` stores the result.")
            best = find_pairs(build, workers)
    print_arrow(best.slice(0, limit or None), style)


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
    """Play every solution from one opener.

    The policy `optimal` gives the proven minimum of total guesses.

    \b
    Example:
      wordle strategy salet --policy optimal
    """
    if export and (export.is_dir() or not os.access(export.parent, os.W_OK)):
        raise InputError(f"Cannot write to {export}. Give --export a file in a writable folder.")
    store = find_store(name, artifacts)
    build = store.current()
    chosen = (build.shape.spelling.word(opener), policy, mode)
    found = _stored(store, build, chosen, max_guesses)
    if found is None:
        from wordle_pipeline.build.lookahead import Strategy
        from wordle_pipeline.build.ondemand import play_strategy

        found = play_strategy(build, Strategy(*chosen), max_guesses, workers)
    totals, played = found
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


def _stored(
    store: Store, build: Build, chosen: tuple[str, str, str], max_guesses: int
) -> tuple[pa.Table, pa.Table] | None:
    inputs = build.manifest["inputs"]
    other_limit = chosen[1] == "optimal" and max_guesses != inputs["max_guesses"]
    if other_limit or "strategies" not in inputs["with"]:
        return None
    with Dataset(store, build) as data:
        totals, played = (
            data.sql(f"from {table} where opener = ? and policy = ? and mode = ?", chosen)
            for table in ("strategies", "strategy_games")
        )
    return (totals, played) if totals.num_rows else None


def _export(path: Path, text: str) -> None:
    if path.exists() and not path.is_file():
        path.write_text(text, "utf-8")  # A pipe or a device must be written to, not replaced.
        return
    with replacing(path.resolve()) as temporary:
        temporary.write_text(text, "utf-8")
