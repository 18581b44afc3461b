"""Building a dataset."""

from functools import partial
from typing import Any

from pydantic import TypeAdapter, ValidationError

import wordle_pipeline as wp
from wordle_pipeline.base.errors import InputError, first_few
from wordle_pipeline.base.options import listed, options_of, takes_options
from wordle_pipeline.runner.options import BuildOptions
from wordle_pipeline.runner.plan import plan_build
from wordle_pipeline.runner.recording import recorder_for
from wordle_pipeline.runner.stages import run_build


@takes_options(BuildOptions)
def build(**parameters: Any) -> "wp.Dataset":
    """Build and publish a dataset, in this process and without Prefect, and open the result.

    The parameters are the flow's: each flag of `wordle build` with underscores, and `extras` for
    `--with`. Paths may be strings. If nothing has changed, this just opens the live build.
    """
    options = _options(parameters)
    outcome = recorder_for(options).run(partial(run_build, partial(plan_build, options)))
    # By its public name, which loads on first use: the command never waits for PyArrow.
    return wp.open_dataset(outcome.store.name, outcome.store.folder.parent, build=outcome.build.id)


def _options(parameters: dict[str, Any]) -> BuildOptions:
    known = options_of(BuildOptions)
    if unknown := parameters.keys() - known.keys():
        raise InputError(f"Unknown parameter {min(unknown)!r}. Choose from {', '.join(known)}.")
    values = {
        name: listed([value]) if isinstance(value, str) and known[name].is_list else value
        for name, value in parameters.items()
    }
    try:
        return TypeAdapter(BuildOptions).validate_python(values)
    except ValidationError as error:
        faults = [f"{fault['loc'][0]}: {fault['msg']}" for fault in error.errors()]
        raise InputError(f"Bad parameters for build. {first_few(faults, '; ')}.") from None
