"""The plan for `wordle add`: the live build's own words and tables, and some more."""

from collections.abc import Sequence

from wordle_pipeline.base.errors import InputError, WordleError
from wordle_pipeline.base.options import options_of
from wordle_pipeline.base.progress import notice
from wordle_pipeline.base.vocabulary import CORE
from wordle_pipeline.runner.keeping import budgets_for, ignores_weights, shared_objective
from wordle_pipeline.runner.keys import step_key, step_parameters, used_by
from wordle_pipeline.runner.options import AddOptions, as_inputs, content_flags, given
from wordle_pipeline.runner.plan import Plan
from wordle_pipeline.steps import EXTRAS, STEPS, steps_for
from wordle_pipeline.steps.frequencies.weights import weighed
from wordle_pipeline.steps.step import AnyStep
from wordle_pipeline.store.builds import Build, changed_files
from wordle_pipeline.store.layout import find_store
from wordle_pipeline.store.manifest import Inputs, Manifest, Parameters
from wordle_pipeline.store.schema import TABLES, tables_of


def plan_addition(extras: Sequence[str], options: AddOptions) -> Plan:
    # A build that has nothing to do must not wait for PyArrow.
    from wordle_pipeline.store.words import stored_lists

    if not extras:
        raise InputError(f"Name what to add. Choose from {', '.join(EXTRAS)}, all.")
    named = steps_for(extras)[1:]
    store = find_store(options.name, options.artifacts)
    base = store.current()
    live = base.manifest
    if later := live.steps.keys() - STEPS.keys() or set(base.tables) - TABLES.keys():
        raise WordleError(
            f"A later release added {', '.join(sorted(later))} to this build, and this one would "
            "lose it. Upgrade wordle-pipeline."
        )
    base.check("words")
    lists = stored_lists(base.folder, base.shape.spelling)
    asked = given(options)
    if options.weight_by == "none":
        raise InputError(
            "To drop those weights, the lists must be read again. Run the command that built them, "
            "as in `wordle build --weight-by none`."
        )
    # Asking twice must do no harm, as a script may add every night.
    is_reweighed = bool(options.weight_by) and not live.inputs.weight_by
    if is_reweighed:
        lists = weighed(lists, asked.get("language", live.inputs.language))
    shared = shared_objective(live, asked, lists)
    # An earlier release's tables may not count the weights. Adding frequencies is no reason to
    # search for them again.
    can_change = is_reweighed or asked.keys() & shared or any(map(_has_objective, named))
    if not can_change:
        shared["weighted"] = live.inputs.objective.weighted

    steps = steps_for([*live.inputs.extras, *extras])
    parameters: dict[str, Parameters] = {}
    keys: dict[str, str] = {}
    for step in steps:
        name, values = step.name, live.options_for(step.name)
        if step not in named and can_change and _has_other_objective(step, live, shared):
            notice(f"A build has one objective, so {name} is made again too.")
        elif step not in named and _is_whole(base, step) and not (is_reweighed and name == CORE):
            # With its old key, it is copied as it is, even if the code has changed since.
            parameters[name], keys[name] = live.parameters[name], live.steps[name]
            continue
        if step in named:
            values |= _grown(values, asked) if name in live.parameters else asked
        parameters[name] = step_parameters(step, values | shared, lists)
        keys[name] = step_key(step, live.inputs, parameters[name], keys)

    inputs = Inputs.model_validate(
        live.inputs.model_dump()
        | as_inputs(used_by(parameters) | shared)
        | {"with": list(keys)[1:], "arguments": _merged(live.inputs.arguments, options)}
        | {"weighted": lists.weights is not None}
        | {"ignores_weights": ignores_weights(live, asked)}
        | {"weight_by": options.weight_by or live.inputs.weight_by}
    )
    budgets = budgets_for(steps, named, options.budget, live.budgets)
    effort = options.workers, options.scheduler, budgets
    return Plan(store, lists, inputs, parameters, keys, *effort, base.id, base=base)


def _has_objective(step: AnyStep) -> bool:
    return "weighted" in options_of(step.options)


def _has_other_objective(step: AnyStep, live: Manifest, shared: Parameters) -> bool:
    had = step.options_in(live.parameters.get(step.name, {}))
    return any(getattr(had, name, value) != value for name, value in shared.items())


def _grown(had: Parameters, asked: Parameters) -> Parameters:
    """What was asked for, with any modes and openers added to those that the step had."""
    known = options_of(AddOptions)
    return {name: known[name].grow(had.get(name, ()), value) for name, value in asked.items()}


def _is_whole(build: Build, step: AnyStep) -> bool:
    tables = tables_of(step.name)
    is_damaged = build.changed_fields or changed_files(build.folder, build.files_of(*tables))
    return not is_damaged and set(tables) <= set(build.tables)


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
    return [word for at, word in enumerate(old) if at not in stale] + content_flags(options)
