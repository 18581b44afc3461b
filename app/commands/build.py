"""`wordle build`."""

import time
from functools import partial

from wordle_pipeline.app import flags
from wordle_pipeline.app.report import report
from wordle_pipeline.runner.options import BuildOptions
from wordle_pipeline.runner.plan import plan_build
from wordle_pipeline.runner.stages import run_build


@flags.with_option_flags
def build(
    options: BuildOptions,
    direct: flags.Direct = False,
    style: flags.Format = "table",
) -> None:
    """
    \b
    Example:
      wordle build --lists nyt-2023 --direct
    """
    start = time.perf_counter()
    if direct:
        outcome = run_build(partial(plan_build, options))
    else:
        # Prefect takes longer to import than a small build takes to run.
        from wordle_pipeline.flows.run import build_with_prefect

        outcome = build_with_prefect(options)
    report(outcome, time.perf_counter() - start, style, " --force rebuilds.")
