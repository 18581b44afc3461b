"""The `wordle-build` flow. Deployments name it by its module, so it must stay here."""

from functools import partial
from pathlib import Path

from prefect import flow

from wordle_pipeline.flows.tasks import run_stages
from wordle_pipeline.runner.options import BuildOptions
from wordle_pipeline.runner.plan import plan_build
from wordle_pipeline.runner.stages import Outcome
from wordle_pipeline.urls import Location
from wordle_pipeline.vocabulary import PROVEN_OPENERS, TURNS, BundledLists, DecimalMark, Letters


@flow(name="wordle-build", persist_result=False)
def wordle_build(
    lists: BundledLists | None = None,
    guesses: Location | None = None,
    solutions: Location | None = None,
    exact_guesses: bool = False,
    length: int | None = None,
    encoding: str | None = None,
    column: str | None = None,
    weight_column: str | None = None,
    decimal: DecimalMark | None = None,
    header: bool | None = None,
    skip_invalid: bool = False,
    letters: Letters = "grapheme",
    locale: str | None = None,
    fold: str | None = None,
    name: str | None = None,
    artifacts: Path | None = None,
    extras: tuple[str, ...] = (),
    openers: tuple[str, ...] = (),
    modes: tuple[str, ...] = ("normal",),
    max_guesses: int = TURNS,
    language: str | None = None,
    force: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    prove: int = PROVEN_OPENERS,
    budget: str | None = None,
    exclude: Location | None = None,
    max_shrink: float | None = None,
    config: Path | None = None,
    alphabet: str | None = None,
) -> Outcome:
    """Score every guess against every solution, audit the result and publish it.

    Each parameter is the `wordle build` flag of the same name, but `extras` is `--with`. With
    `config`, give the `name` of one of its datasets. The file is read as the flow runs.
    """
    # Spelled out above so that Prefect's UI and `--param` can set each one.
    options = BuildOptions(**locals())
    return run_stages(options, partial(plan_build, options))
