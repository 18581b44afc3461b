"""`wordle add`."""

import time
from functools import partial
from typing import Annotated

from typer import Argument

from wordle_pipeline.app import flags
from wordle_pipeline.app.report import report
from wordle_pipeline.flows.launcher import Launcher
from wordle_pipeline.runner.add import plan_addition
from wordle_pipeline.runner.options import AddOptions, listed


@flags.with_option_flags
def add(
    options: AddOptions,
    extras: Annotated[list[str], Argument(metavar="EXTRA[,EXTRA]", help=flags.EXTRAS_HELP)],
    direct: flags.Direct = False,
    style: flags.Format = "table",
) -> None:
    """The list files are not read again. An option that is left out keeps the live build's value.

    \b
    Example:
      wordle add frequencies --direct
    """
    start, named = time.perf_counter(), listed(extras)
    with Launcher(direct) as launcher:
        outcome = launcher.add(named, options, partial(plan_addition, named, options))
        report(outcome, time.perf_counter() - start, style)
