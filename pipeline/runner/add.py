"""The plan for `wordle add`: the live build's own words and tables, and some more."""

from collections.abc import Sequence

from wordle_pipeline.base.errors import InputError, WordleError
from wordle_pipeline.base.options import options_of
from wordle_pipeline.base.progress import notice
from wordle_pipeline.base.schema import CORE
from wordle_pipeline.runner.keys import step_key, step_parameters
from wordle_pipeline.runner.options import STEP_OPTIONS, AddOptions, as_inputs, content_flags, given
from wordle_pipeline.runner.plan import Plan
from wordle_pipeline.runner.run_options import seconds_in
from wordle_pipeline.steps import EXTRAS, SCHEMA, STEPS, steps_for
from wordle_pipeline.steps.frequencies.weights import weighed
from wordle_pipeline.steps.step import AnyStep
from wordle_pipeline.store.builds import Build, changed_files
from wordle_pipeline.store.layout import find_store
from wordle_pipeline.store.manifest import Inputs, ObjectiveRecord, Parameters


def plan_addition(extras: Sequence[str], options: AddOptions) -> Plan:
    # A build that has nothing to do must not wait for PyArrow.
    from wordle_pipeline.store.words import stored_lists

    if not extras:
        raise InputError(f"Name what to add. Choose from {', '.join(EXTRAS)}, all.")
    named = steps_for(extras)[1:]
    store = find_store(options.name, options.artifacts)
    base = store.current()
    live = base.manifest
    if later := live.steps.keys() - STEPS.keys() or set(base.tables) - SCHEMA.keys():
        raise WordleError(
            f"A later release added {', '.join(sorted(later))} to this build, and this one would "
            "lose it. Upgrade wordle-pipeline."
        )
    base.check("words")
    lists = stored_lists(base.folder, base.shape.spelling)
    # Asking twice must do no harm, as a script may add every night.
    is_reweighed = bool(options.weight_by) and "--weight-by" not in live.inputs.arguments
    if is_reweighed:
        lists = weighed(lists, given(options).get("language", live.inputs.language))
    shared = _shared_objective(live.inputs.options | given(options))

    parameters: dict[str, Parameters] = {}
    keys: dict[str, str] = {}
    for step in steps_for([*live.inputs.extras, *extras]):
        name, own = step.name, options_of(step.options)
        # What this step had before, or else the build's own options.
        values = live.inputs.options | live.parameters.get(name, {})
        is_stale = any(values[option] != shared[option] for option in shared.keys() & own)
        if step not in named and is_stale:
            notice(f"A build has one objective, so {name} is made again too.")
        elif step not in named and _is_whole(base, step) and not (is_reweighed and name == CORE):
            # With its old key, it is copied as it is, even if the code has changed since.
            parameters[name], keys[name] = live.parameters[name], live.steps[name]
            continue
        values |= (given(options) if step in named else {}) | shared
        parameters[name] = step_parameters(step, values, lists)
        keys[name] = step_key(step, live.inputs, parameters[name], keys)

    # Release 1.0.0 reads its strategies' limit from `inputs`, so an earlier step's values win.
    used = {name: value for step in reversed(parameters.values()) for name, value in step.items()}
    inputs = Inputs.model_validate(
        live.inputs.model_dump()
        | as_inputs(used | shared)
        | {"with": list(keys)[1:], "arguments": _merged(live.inputs.arguments, options)}
        | {"weighted": lists.weights is not None}
    )
    effort = options.workers, options.scheduler, seconds_in(options.budget)
    return Plan(store, lists, inputs, parameters, keys, *effort, base=base)


def _shared_objective(values: Parameters) -> Parameters:
    """What every step must agree on. Where games can be lost, the limit changes every figure."""
    names = [*ObjectiveRecord.model_fields, *["max_guesses"] * values["allow_losses"]]
    return {name: values[name] for name in names}


def _is_whole(build: Build, step: AnyStep) -> bool:
    is_damaged = build.changed_fields or changed_files(build.folder, build.files_of(*step.tables))
    return not is_damaged and step.tables.keys() <= set(build.tables)


def _merged(old: list[str], options: AddOptions) -> list[str]:
    """Flags with later values in place of earlier ones.

    >>> _merged(["--no-header", "--modes", "hard"], AddOptions(modes=("strict",)))
    ['--no-header', '--modes', 'strict']
    """
    stale = set[int]()
    for name, value in given(options).items():
        known, width = options_of(AddOptions)[name], 1 if isinstance(value, bool) else 2
        starts = (at for at, word in enumerate(old) if word in (known.flag, known.negated_flag))
        stale |= {at + offset for at in starts for offset in range(width)}
    # `wordle build` has no flag to turn these off, as that is their default.
    off = {known.negated_flag for known in STEP_OPTIONS.values()}
    new = [word for word in content_flags(options) if word not in off]
    return [word for at, word in enumerate(old) if at not in stale] + new
