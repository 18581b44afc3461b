"""The `wordle-build` flow. Deployments name it by its module, so it must stay here."""

from functools import partial
from inspect import signature
from typing import Any

from prefect import flow

from wordle_pipeline.base.options import takes_options
from wordle_pipeline.flows.tasks import run_stages
from wordle_pipeline.runner.options import BuildOptions
from wordle_pipeline.runner.plan import plan_build
from wordle_pipeline.runner.stages import Outcome

# Released callers may pass these by position. This never grows: any other option is by name only.
_BY_POSITION = """lists guesses solutions exact_guesses length encoding column weight_column decimal
header skip_invalid letters locale fold name artifacts extras openers modes max_guesses language
force workers scheduler prove budget exclude max_shrink config alphabet"""


@flow(name="wordle-build", persist_result=False)
@takes_options(BuildOptions, _BY_POSITION.split())
def wordle_build(*arguments: Any, **keywords: Any) -> Outcome:
    """Score every guess against every solution, audit the result and publish it.

    Each parameter is the `wordle build` flag of the same name, but `extras` is `--with`. With
    `config`, give the `name` of one of its datasets. The file is read as the flow runs.
    """
    options = BuildOptions(**signature(wordle_build.fn).bind(*arguments, **keywords).arguments)
    return run_stages(options, partial(plan_build, options))
