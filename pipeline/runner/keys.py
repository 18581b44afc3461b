"""A step's parameters, and its key: a hash of everything that can change its files."""

from collections.abc import Iterable, Mapping
from typing import Any

from pydantic_core import to_jsonable_python

from wordle_pipeline.base.files import fingerprint
from wordle_pipeline.base.options import Option, options_of
from wordle_pipeline.base.sources import code_hash
from wordle_pipeline.steps.step import AnyStep
from wordle_pipeline.store.manifest import Inputs, Parameters
from wordle_pipeline.wordlists.lists import WordLists


def settled(options: Iterable[Option], values: Mapping[str, Any], lists: WordLists) -> Parameters:
    """Each option's value or default, checked and in its standard form."""
    found = {o.name: o.settle(o.checked(values.get(o.name, o.default)), lists) for o in options}
    return dict(to_jsonable_python(found))


def step_parameters(step: AnyStep, values: Mapping[str, Any], lists: WordLists) -> Parameters:
    own = settled(options_of(step.options).values(), values, lists)
    return own | step.facts(step.options(**own), lists)


def used_by(parameters: Mapping[str, Parameters]) -> Parameters:
    """Each option as some step used it. The earlier step's value wins."""
    return {name: value for own in reversed([*parameters.values()]) for name, value in own.items()}


def word_facts(inputs: Inputs) -> object:
    return inputs.model_dump(include={"guesses", "solutions", "word_length", "spelling"})


def step_key(step: AnyStep, inputs: Inputs, parameters: Parameters, keys: Mapping[str, str]) -> str:
    """`keys` holds those of the steps that run earlier."""
    needed = [keys[name] for name in step.needs]
    return fingerprint(step.name, word_facts(inputs), parameters, needed, code_hash(step.code))
