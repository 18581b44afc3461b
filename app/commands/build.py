"""`wordle build` and `wordle add`."""

import time
from dataclasses import replace
from typing import Annotated

from typer import Argument

from wordle_pipeline import InputError, WordleError
from wordle_pipeline.api.basics import listed, notice, options_of
from wordle_pipeline.api.building import AddOptions, BuildOptions, configured_names
from wordle_pipeline.api.process import interrupts
from wordle_pipeline.app import flags
from wordle_pipeline.app.output import Format, print_records
from wordle_pipeline.app.report import headline, report
from wordle_pipeline.base.errors import with_flags
from wordle_pipeline.flows.launcher import Launcher


def build(
    options: BuildOptions, direct: flags.Direct = False, style: flags.Format = "table"
) -> None:
    """The live build's extras and their options are kept, unless a flag names them. Beside
    --config, give only flags that say how to run, such as --force.

    Example: wordle build --lists nyt-2023 --direct
    """
    with Launcher(direct) as launcher:
        if options.config and options.name is None:
            _build_each(launcher, options, configured_names(options.config), style)
            return
        start = time.perf_counter()
        report(launcher.run(options), time.perf_counter() - start, style, " --force rebuilds.")


def _build_each(launcher: Launcher, options: BuildOptions, names: list[str], style: Format) -> None:
    rows, failures = [], {}
    for name in names:
        interrupts.next_job()
        notice(f"== {name}")
        start = time.perf_counter()
        try:
            outcome = launcher.run(replace(options, name=name))
        except Exception as error:
            interrupts.reraise(error)
            notice(f"Error: {with_flags(error)}")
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


def add(
    options: AddOptions,
    extras: Annotated[
        list[str], Argument(metavar="EXTRA[,EXTRA]", help=options_of(BuildOptions)["extras"].help)
    ],
    direct: flags.Direct = False,
    style: flags.Format = "table",
) -> None:
    """The list files are not read again. An option that is left out keeps the live build's value,
    and modes and openers are added to those that it has.

    Example: wordle add frequencies --direct
    """
    start = time.perf_counter()
    with Launcher(direct) as launcher:
        outcome = launcher.run(options, listed(extras))
        report(outcome, time.perf_counter() - start, style)
