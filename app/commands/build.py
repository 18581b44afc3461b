"""`wordle build`."""

import time
from dataclasses import replace

from wordle_pipeline import interrupts
from wordle_pipeline.app import flags
from wordle_pipeline.app.output import Format, print_records
from wordle_pipeline.app.report import headline, report
from wordle_pipeline.errors import InputError, WordleError
from wordle_pipeline.flows.launcher import Launcher
from wordle_pipeline.progress import notice
from wordle_pipeline.runner.config import read_config
from wordle_pipeline.runner.options import BuildOptions


@flags.with_option_flags
def build(
    options: BuildOptions, direct: flags.Direct = False, style: flags.Format = "table"
) -> None:
    """Beside --config, give only flags that say how to run, such as --force.

    \b
    Example:
      wordle build --lists nyt-2023 --direct
    """
    with Launcher(direct) as launcher:
        if options.config and options.name is None:
            _build_each(launcher, options, read_config(options.config).names, style)
            return
        start = time.perf_counter()
        report(launcher.build(options), time.perf_counter() - start, style, " --force rebuilds.")


def _build_each(launcher: Launcher, options: BuildOptions, names: list[str], style: Format) -> None:
    rows, failures = [], {}
    for name in names:
        interrupts.next_job()
        notice(f"== {name}")
        start = time.perf_counter()
        try:
            outcome = launcher.build(replace(options, name=name))
        except Exception as error:
            interrupts.reraise(error)
            notice(f"Error: {error}")
            failures[name] = error
            rows.append({"dataset": name, "build": None, "outcome": "failed"})
        else:
            notice(headline(outcome, time.perf_counter() - start))
            result = "built" if outcome.is_new else "unchanged"
            rows.append({"dataset": name, "build": outcome.build.id, "outcome": result})
    print_records(rows, style)
    if failures:
        is_input = all(isinstance(error, InputError) for error in failures.values())
        raise (InputError if is_input else WordleError)(f"Could not build {', '.join(failures)}.")
