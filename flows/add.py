"""The `wordle-add` flow: a build that starts from the live one."""

from functools import partial

from prefect import flow

from wordle_pipeline.flows.tasks import run_stages
from wordle_pipeline.runner.add import plan_addition
from wordle_pipeline.runner.options import AddOptions
from wordle_pipeline.runner.stages import Outcome


@flow(name="wordle-add", persist_result=False)
def wordle_add(extras: tuple[str, ...], options: AddOptions) -> Outcome:
    """Publish the live build's words and tables, plus these extras."""
    return run_stages(options, partial(plan_addition, extras, options))
