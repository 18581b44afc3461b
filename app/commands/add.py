"""`wordle add`."""

import time
from functools import partial
from typing import Annotated

from typer import Argument

from wordle_pipeline.app import flags
from wordle_pipeline.app.report import report
from wordle_pipeline.runner.add import plan_addition
from wordle_pipeline.runner.options import AddOptions, listed
from wordle_pipeline.runner.stages import run_build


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
    start, make_plan = time.perf_counter(), partial(plan_addition, listed(extras), options)
    if direct:
        outcome = run_build(make_plan)
    else:
        from wordle_pipeline.flows.add import wordle_add
        from wordle_pipeline.flows.run import run_flow

        outcome = run_flow(partial(wordle_add, listed(extras), options), make_plan)
    report(outcome, time.perf_counter() - start, style)
