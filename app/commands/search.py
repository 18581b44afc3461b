"""Commands that search, unless the build has stored the answer."""

import sys
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wordle_pipeline.api.basics import Mode, Policy, read_file
from wordle_pipeline.api.places import Place
from wordle_pipeline.app import flags
from wordle_pipeline.app.export import check_target, write_export
from wordle_pipeline.app.output import bars, print_arrow, print_rows, print_tree


def openers(
    place: Place,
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


def pairs(
    place: Place,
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


def strategy(
    place: Place,
    objective: flags.Objective,
    words: Annotated[
        list[str] | None, Argument(metavar="[WORD]...", help="Fixed words to play first.")
    ] = None,
    policy: Annotated[Policy, Option(help="How to choose each later guess.")] = "information",
    common: flags.Common = False,
    after: Annotated[
        list[str] | None, Option(metavar="CLUES", help="Start from these clues, in quotes.")
    ] = None,
    source: Annotated[
        str | None, Option("--from", metavar="FILE", help="Check and total this strategy.")
    ] = None,
    exact: Annotated[
        bool, Option("--exact", help="With --from: compare it with the optimum.")
    ] = False,
    games: Annotated[bool, Option("--games", help="Print every game, not the totals.")] = False,
    tree: Annotated[bool, Option("--tree", help="Print the decision tree.")] = False,
    depth: Annotated[
        int | None, Option(metavar="N", min=1, help="The tree's first N turns.")
    ] = None,
    export: Annotated[Path | None, Option(metavar="FILE", help="Write one game a line.")] = None,
    workers: flags.Workers = None,
    style: flags.Format = "table",
) -> None:
    """The policy `optimal` gives the proven minimum of total guesses.

    Example: wordle strategy salet --policy optimal
    """
    if export:
        check_target(export, source)
    with place.open() as data:
        play = partial(
            data.strategy,
            words or [],
            policy,
            after=after or [],
            **objective.keywords,
            common=common,
            source=None if source is None else read_file(source),
            workers=workers,
        )
        rows = play(games=games, tree=tree, depth=depth, exact=exact)
        lines = play(games=True)["guesses"].to_pylist()
    if export:
        write_export(export, "".join(",".join(game) + "\n" for game in lines))
    is_for_reading = style == "table" and sys.stdout.isatty()
    if tree and is_for_reading:
        print_tree(rows.to_pylist())
        return
    print_arrow(rows, style)
    if is_for_reading and not games:
        lengths = Counter(map(len, lines))
        turns = range(1, max(lengths) + 1)
        counts = [lengths[turn] for turn in turns]
        print()
        print_rows(["guesses", "games", ""], zip(turns, counts, bars(counts), strict=True), style)
