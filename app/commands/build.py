"""`wordle build`, `add` and `nightly`, and what is printed after a build."""

import shlex
import shutil
import sys
import time
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wordle_pipeline import InputError, WordleError
from wordle_pipeline.app import flags
from wordle_pipeline.app.output import Format, print_records
from wordle_pipeline.base import interrupts
from wordle_pipeline.base.errors import with_flags
from wordle_pipeline.base.notes import notice
from wordle_pipeline.base.options import listed, options_of
from wordle_pipeline.flows.launcher import Launcher
from wordle_pipeline.runner.config import read_config
from wordle_pipeline.runner.options import AddOptions, BuildOptions
from wordle_pipeline.runner.stages import Outcome
from wordle_pipeline.store.layout import Store, artifacts_folder, find_store, name_to_read


def build(
    options: BuildOptions, direct: flags.Direct = False, style: flags.Format = "table"
) -> None:
    """The live build's extras and their options are kept, unless a flag names them. Beside
    --config, give only flags that say how to run, such as --force.

    Example: wordle build --lists nyt-2023 --direct
    """
    with Launcher(direct) as launcher:
        if options.config and options.name is None:
            _build_each(launcher, options, read_config(options.config).names, style)
            return
        start = time.perf_counter()
        _report(launcher.run(options), time.perf_counter() - start, style, " --force rebuilds.")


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
            notice(_headline(outcome, time.perf_counter() - start))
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
        _report(outcome, time.perf_counter() - start, style)


def nightly(
    options: BuildOptions,
    cron: Annotated[
        str | None, Option(metavar="SCHEDULE", help="When to build. The default is '0 3 * * *'.")
    ] = None,
    timezone: Annotated[
        str | None, Option(metavar="ZONE", help="The schedule's time zone. The default is UTC.")
    ] = None,
    deployment: Annotated[
        str, Option(metavar="NAME", help="With --config, the start of each one's name.")
    ] = "nightly",
    port: Annotated[
        int, Option(metavar="N", min=0, max=65535, help="For a server of our own; 0 for any.")
    ] = 4200,
) -> None:
    """Uses your Prefect server if one is configured, and else starts one on loopback.

    Example: wordle nightly --cron '30 2 * * *' --timezone Europe/London
    """
    # A direct build must not wait for Prefect to load.
    from wordle_pipeline.flows.nightly import serve

    serve(options, cron, timezone, deployment, port)


def _report(outcome: Outcome, seconds: float, style: Format, hint: str = "") -> None:
    """`hint` follows the news that there was nothing to do."""
    notice(_headline(outcome, seconds) + ("" if outcome.is_new else hint))
    if outcome.objective:
        notice(outcome.objective)
    openers = outcome.openers
    print_records(openers, style)
    notice(_next_steps(outcome, next(iter(openers[0].values()))))


def _headline(outcome: Outcome, seconds: float) -> str:
    inputs, name = outcome.build.manifest.inputs, outcome.store.name
    if not outcome.is_new:
        return f"{name} is up to date: unchanged and intact, so nothing to do."
    guesses, solutions = inputs.guesses.count, inputs.solutions.count
    extras = f", with {', '.join(inputs.extras)}" if inputs.extras else ""
    return (
        f"Published {name}: {guesses:,} guesses × {solutions:,} solutions = "
        f"{guesses * solutions:,} scores{extras}, in {seconds:.1f} s."
    )


def _next_steps(outcome: Outcome, opener: str) -> str:
    store, place = outcome.store, _flags_to_find(outcome.store)
    clue = f"{opener}:{'B' * outcome.build.shape.word_length}"
    modes = outcome.build.manifest.parameters.get("opener-costs", {}).get("modes", [])
    ranking = ["openers", "--mode", modes[-1]] if modes else ["top", "--by", "max_bucket"]
    commands = [
        [_program("wordle"), *ranking, *place],
        [_program("wordle"), "suggest", clue, *place],
        [_program("duckdb"), "-readonly", str(_short(store.pointer) / "wordle.duckdb")],
    ]
    tries = "".join(f"\n  {shlex.join(command)}" for command in commands)
    return f"\nThe artifacts are in {_short(store.pointer)}. Try:{tries}"


def _flags_to_find(store: Store) -> list[str]:
    """Only those that a user would have to give."""
    root, needed = store.folder.parent, []
    if root != artifacts_folder(None):
        needed += ["--artifacts", str(_short(root))]
    if store.name != (name_to_read(None) or find_store(None, root).name):
        needed += ["--name", store.name]
    return needed


def _program(name: str) -> str:
    """What to type to run it: after `make build`, the virtual environment is not on the PATH."""
    ours = Path(sys.executable).parent / name
    return str(_short(ours)) if ours.exists() and shutil.which(name) != str(ours) else name


def _short(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
