"""Commands that build."""

import shlex
import shutil
import sys
import time
from pathlib import Path
from typing import Annotated

from typer import Option

from wordle_pipeline.app import flags
from wordle_pipeline.app.output import print_records
from wordle_pipeline.build.options import BuildOptions
from wordle_pipeline.build.stages import Outcome, run_build
from wordle_pipeline.progress import notice
from wordle_pipeline.query.summaries import top_openers
from wordle_pipeline.store.layout import artifacts_folder, find_store
from wordle_pipeline.store.manifest import DATABASE


@flags.with_option_flags
def build(
    options: BuildOptions,
    direct: Annotated[
        bool, Option("--direct", help="Run the same stages without Prefect.")
    ] = False,
    style: flags.Format = "table",
) -> None:
    """Score every pair, audit the result and publish it.

    \b
    Example:
      wordle build --lists nyt-2023 --direct
    """
    start = time.perf_counter()
    if direct:
        outcome = run_build(options)
    else:
        from wordle_pipeline.flows.run import build_with_prefect

        outcome = build_with_prefect(options)
    inputs, name = outcome.build.manifest["inputs"], outcome.store.name
    if outcome.is_new:
        guesses, solutions = inputs["guesses"]["count"], inputs["solutions"]["count"]
        notice(
            f"Published {name}: {guesses:,} guesses × {solutions:,} solutions = "
            f"{guesses * solutions:,} scores, in {time.perf_counter() - start:.1f} s."
        )
    else:
        notice(f"{name} is up to date: unchanged and intact, so nothing to do. --force rebuilds.")
    openers = top_openers(outcome.build)
    print_records(openers, style)
    notice(_next_steps(outcome, openers[0]["guess"]))


@flags.with_option_flags
def nightly(
    options: BuildOptions,
    cron: Annotated[str, Option(metavar="SCHEDULE", help="When to build.")] = "0 3 * * *",
    timezone: Annotated[str, Option(metavar="ZONE", help="The schedule's time zone.")] = "UTC",
    deployment: Annotated[
        str, Option(metavar="NAME", help="Give each dataset on one server its own.")
    ] = "nightly",
    port: Annotated[
        int, Option(metavar="N", min=0, max=65535, help="For a server of our own; 0 for any.")
    ] = 4200,
) -> None:
    """Keep builds running on a schedule, until Ctrl-C.

    Uses your Prefect server if one is configured, and else starts one on loopback.

    \b
    Example:
      wordle nightly --cron '30 2 * * *' --timezone Europe/London
    """
    from wordle_pipeline.flows.nightly import serve

    serve(options, cron, timezone, deployment, port)


def _next_steps(outcome: Outcome, opener: str) -> str:
    store, root = outcome.store, outcome.store.folder.parent
    place = [] if root == artifacts_folder(None) else ["--artifacts", str(_short(root))]
    place += [] if store == find_store(None, root) else ["--name", store.name]
    clue = f"{opener}:{'B' * outcome.build.shape.word_length}"
    commands = [
        [_program("wordle"), "top", "--by", "max_bucket", *place],
        [_program("wordle"), "suggest", clue, *place],
        [_program("duckdb"), "-readonly", str(_short(store.pointer) / DATABASE)],
    ]
    tries = "".join(f"\n  {shlex.join(command)}" for command in commands)
    return f"\nThe artifacts are in {_short(store.pointer)}. Try:{tries}"


def _program(name: str) -> str:
    """What to type to run it: after `make build`, the virtual environment is not on the PATH."""
    ours = Path(sys.executable).parent / name
    return str(_short(ours)) if ours.exists() and shutil.which(name) != str(ours) else name


def _short(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
