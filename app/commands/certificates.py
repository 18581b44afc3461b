"""Commands that write a certificate, and check one."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import wordle_pipeline as wp
from wordle_pipeline.app import flags
from wordle_pipeline.app.output import print_arrow
from wordle_pipeline.base.notes import notice


def certify(
    place: flags.Place,
    objective: flags.Objective,
    out: Annotated[Path, Option(metavar="FOLDER", help="A new or empty folder to write.")],
    words: Annotated[list[str] | None, Argument(metavar="[WORD]...", help="The openers.")] = None,
    best: Annotated[
        int | None, Option(metavar="N", min=1, help="Prove which N openers are the best.")
    ] = None,
    workers: flags.Workers = None,
    style: flags.Format = "table",
) -> None:
    """An opener with no tree gets a proof of that.

    Example: wordle certify salet --out proof
    """
    with place.open() as data:
        rows = data.certify(words or [], out=out, best=best, **objective.keywords, workers=workers)
    print_arrow(rows, style)
    notice(f"Wrote the certificate. To check it:\n{shlex.join(['wordle', 'check', str(out)])}")


def check(
    folder: Annotated[Path, Argument(help="What `wordle certify` wrote.")],
    workers: flags.Workers = None,
) -> None:
    """Prints what it has verified. The exit status is 0 if every claim holds, and 1 if not.

    Example: wordle check proof
    """
    print(*wp.check(folder, workers=workers), sep="\n")
