"""The plan for `wordle add`: the live build's own words and tables, and some more."""

from collections.abc import Iterable
from dataclasses import asdict, fields

from wordle_pipeline.errors import InputError, WordleError
from wordle_pipeline.runner.keys import step_key
from wordle_pipeline.runner.options import AddOptions, BuildOptions, content_flags, seconds_in
from wordle_pipeline.runner.plan import Plan, known_extras, make_choices
from wordle_pipeline.schema import CORE, EXTRAS, STEP_NAMES
from wordle_pipeline.steps import load_step
from wordle_pipeline.steps.step import Choices
from wordle_pipeline.store.builds import Build, changed_files
from wordle_pipeline.store.layout import find_store
from wordle_pipeline.store.manifest import Parameters
from wordle_pipeline.store.words import stored_lists
from wordle_pipeline.wordlists.lists import WordLists


def plan_addition(extras: Iterable[str], options: AddOptions) -> Plan:
    if not (named := known_extras(extras)):
        raise InputError(f"Name what to add. Choose from {', '.join(EXTRAS)}, all.")
    store = find_store(options.name, options.artifacts)
    base = store.current()
    live = base.manifest
    if later := live.steps.keys() - {*STEP_NAMES}:
        raise WordleError(
            f"A later release added {', '.join(sorted(later))} to this build, and this one would "
            "lose it. Upgrade wordle-pipeline."
        )
    base.check("words")
    lists = stored_lists(base.folder, base.shape.spelling)
    given = {name: v for name, v in asdict(options).items() if v is not None and v != ()}

    inputs = live.inputs
    parameters: dict[str, Parameters] = {}
    keys: dict[str, str] = {}
    for step in map(load_step, (CORE, *known_extras([*inputs.extras, *named]))):
        is_intact = not (
            base.changed_fields or changed_files(base.folder, base.files_of(*step.tables))
        )
        if step.name not in named and is_intact:
            # With its old key, it is copied as it is, even if the code has changed since.
            parameters[step.name], keys[step.name] = (
                live.parameters[step.name],
                live.steps[step.name],
            )
            continue
        choices = _choices(base, step.name, given if step.name in named else {}, lists)
        parameters[step.name] = step.parameters(choices, lists)
        keys[step.name] = step_key(step, inputs, parameters[step.name], keys)

    # Release 1.0.0 reads its strategies' limit from `inputs`, so an earlier step's values win.
    used = {name: value for step in reversed(parameters.values()) for name, value in step.items()}
    inputs = inputs.model_copy(
        update={name: value for name, value in used.items() if name in type(inputs).model_fields}
        | {"extras": list(keys)[1:], "arguments": _merged(inputs.arguments, content_flags(options))}
    )
    effort = options.workers, options.scheduler, seconds_in(options.budget)
    return Plan(store, lists, inputs, parameters, keys, *effort, base=base)


def _choices(base: Build, step: str, given: Parameters, lists: WordLists) -> Choices:
    """What was given now, or else what this step had before, or else the build's own options."""
    values = base.manifest.inputs.model_dump() | base.manifest.parameters.get(step, {}) | given
    names = [*(field.name for field in fields(Choices)), "workers"]
    return make_choices(BuildOptions(**{n: values[n] for n in names if n in values}), lists)


def _merged(old: list[str], new: list[str]) -> list[str]:
    """Flags with later values in place of earlier ones. Each of the new flags has a value.

    >>> _merged(["--no-header", "--modes", "hard"], ["--modes", "strict"])
    ['--no-header', '--modes', 'strict']
    """
    stale = {at + offset for at, word in enumerate(old) if word in new[::2] for offset in (0, 1)}
    return [word for at, word in enumerate(old) if at not in stale] + new
