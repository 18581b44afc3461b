"""Building from Python."""

from dataclasses import fields
from functools import partial
from inspect import signature
from typing import Any

from pydantic import TypeAdapter, ValidationError

from wordle_pipeline.api.opening import open_dataset
from wordle_pipeline.errors import InputError, first_few
from wordle_pipeline.query.dataset import Dataset
from wordle_pipeline.runner.attend import attendant_for
from wordle_pipeline.runner.options import BuildOptions, listed
from wordle_pipeline.runner.plan import plan_build
from wordle_pipeline.runner.stages import run_build


def build(**parameters: Any) -> Dataset:
    """Build and publish a dataset, in this process and without Prefect, and open the result.

    The parameters are the flow's: each flag of `wordle build` with underscores, and `extras` for
    `--with`. Paths may be strings. If nothing has changed, this just opens the live build.
    """
    options = _options(parameters)
    outcome = attendant_for(options).run(partial(run_build, partial(plan_build, options)))
    return open_dataset(outcome.store.name, outcome.store.folder.parent, build=outcome.build.id)


def _options(parameters: dict[str, Any]) -> BuildOptions:
    defaults = {field.name: field.default for field in fields(BuildOptions)}
    if unknown := parameters.keys() - defaults.keys():
        raise InputError(f"Unknown parameter {min(unknown)!r}. Choose from {', '.join(defaults)}.")
    values = {
        name: listed([value])
        if isinstance(value, str) and isinstance(defaults[name], tuple)
        else value
        for name, value in parameters.items()
    }
    try:
        return TypeAdapter(BuildOptions).validate_python(values)
    except ValidationError as error:
        faults = [f"{fault['loc'][0]}: {fault['msg']}" for fault in error.errors()]
        raise InputError(f"Bad parameters for build. {first_few(faults, '; ')}.") from None


# So that `help` and editors list the parameters.
build.__signature__ = signature(BuildOptions).replace(return_annotation=Dataset)  # type: ignore[attr-defined]
