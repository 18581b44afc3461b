"""What a build is to make, worked out and checked before anything is written.

`wordle build` plans from the user's lists, and `wordle add` from the live build's own words. A
dataset keeps its extras, their options and its objective until someone names them.
"""

import math
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from typing import Any

from pydantic_core import to_jsonable_python

from wordle_pipeline.base.errors import InputError, WordleError, first_few, with_flags
from wordle_pipeline.base.files import code_hash, fingerprint
from wordle_pipeline.base.notes import notice
from wordle_pipeline.base.options import Option, options_of
from wordle_pipeline.base.vocabulary import CORE, TURNS
from wordle_pipeline.runner.config import read_config
from wordle_pipeline.runner.options import (
    MAX_SHRINK,
    STEP_OPTIONS,
    AddOptions,
    BuildOptions,
    as_inputs,
    content_flags,
    given,
)
from wordle_pipeline.runner.run_options import seconds_in
from wordle_pipeline.search.objective import counts_weights
from wordle_pipeline.steps import ALL_EXTRAS, EXTRAS, STEPS, steps_for
from wordle_pipeline.steps.frequencies import weighed
from wordle_pipeline.steps.searching import USUAL
from wordle_pipeline.steps.step import AnyStep
from wordle_pipeline.store.builds import (
    Build,
    Inputs,
    Manifest,
    ObjectiveRecord,
    Parameters,
    Shape,
    by_table,
    changed_files,
    shape_of,
    table_files,
)
from wordle_pipeline.store.history import read_history
from wordle_pipeline.store.layout import Store, find_store
from wordle_pipeline.store.old_formats import RETIRED_TABLES
from wordle_pipeline.store.schema import TABLES, tables_of
from wordle_pipeline.wordlists.lists import WordLists, digest
from wordle_pipeline.wordlists.read import load_lists


@dataclass(frozen=True, kw_only=True)
class Plan:
    store: Store
    lists: WordLists
    inputs: Inputs
    # These two have an entry for each step, in the order that they run.
    parameters: dict[str, Parameters]
    keys: dict[str, str]
    workers: int | None
    scheduler: str | None
    # The seconds that each step may take, if it has a budget.
    budgets: dict[str, float]
    # The id of the build that was live when this was planned, and that it keeps things from.
    follows: str | None
    force: bool = False
    max_shrink: float = MAX_SHRINK
    # The live build that `wordle add` starts from.
    base: Build | None = None

    @property
    def shape(self) -> Shape:
        return shape_of(self.inputs, self.parameters)


@dataclass(frozen=True)
class Live:
    """What is known of a dataset's live build."""

    id: str | None = None
    # If its own is damaged, that of the build before it is the best evidence.
    manifest: Manifest | None = None
    extras: Sequence[str] = ()


def word_facts(inputs: Inputs) -> object:
    """What identifies a build's words, whatever files they came from."""
    return inputs.model_dump(include={"guesses", "solutions", "word_length", "spelling"})


def plan_build(options: BuildOptions) -> Plan:
    """Read the lists, and plan the extras that are named and those that the live build has."""
    flags = content_flags(options)
    if options.config:
        options, flags = read_config(options.config).options(options)
    for name, known in options_of(BuildOptions).items():
        known.checked(getattr(options, name))
    max_shrink = MAX_SHRINK if options.max_shrink is None else options.max_shrink
    if not 0 <= max_shrink <= 100:
        raise InputError("--max-shrink must be a percentage, from 0 to 100.")

    store = find_store(options.dataset, options.artifacts)
    live = read_live(store)
    wanted, kept = named_extras(options.extras, options.without), kept_extras(live, options.without)
    named, steps = _named_steps(wanted, kept), steps_for([*kept, *wanted])
    _refuse_to_drop_what_is_needed(steps, options.without)
    had = None if "all" in options.without else live.manifest

    asked = {name: value for name, value in given(options).items() if name in STEP_OPTIONS}
    if had and (had.inputs.weight_by or "frequencies" in kept):
        asked.setdefault("language", had.inputs.language)
    lists, weight_by = _read_lists(options, had, asked.get("language"))
    shared = shared_objective(had, asked, lists)

    values: dict[str, Parameters] = {}
    for step in steps:
        before = had.parameters.get(step.name, {}) if had and step.name in kept else {}
        values[step.name] = step_values(step, before, asked, named, lists) | shared
    _fit_to_needs(steps, values, asked)
    parameters: dict[str, Parameters] = {}
    for step in steps:
        with _naming_the_way_out(step, is_only_kept=step not in named):
            parameters[step.name] = _step_parameters(step, values[step.name], lists)
    own_options = _settled(STEP_OPTIONS.values(), _used_by(parameters) | asked | shared, lists)
    inputs = Inputs.model_validate(
        {
            "lists": options.bundled,
            "guesses": {"count": len(lists.guesses), "sha256": digest(lists.guesses)},
            "solutions": {"count": len(lists.solutions), "sha256": digest(lists.solutions)},
            "word_length": lists.word_length,
            "weighted": lists.weights is not None,
            "ignores_weights": ignores_weights(had, asked),
            "weight_by": weight_by,
            "past_answers": lists.past_answers,
            "spelling": asdict(lists.spelling),
            "with": [step.name for step in steps[1:]],
            **as_inputs(own_options),
            "arguments": flags,
        }
    )
    if not (options.lists or options.guesses or options.solutions):
        _refuse_to_replace_other_lists(store, live, inputs, options.extras)
    _report_idle_options(options, steps)

    keys: dict[str, str] = {}
    for step in steps:
        keys[step.name] = _step_key(step, inputs, parameters[step.name], keys)
    budgets = budgets_for(steps, named, options.budget, had.budgets if had else {})
    return Plan(
        store=store,
        lists=lists,
        inputs=inputs,
        parameters=parameters,
        keys=keys,
        workers=options.workers,
        scheduler=options.scheduler,
        budgets=budgets,
        follows=live.id,
        force=options.force,
        max_shrink=max_shrink,
    )


def plan_addition(extras: Sequence[str], options: AddOptions) -> Plan:
    """Plan the live build again, with these extras added or grown and the rest copied."""
    # A build that has nothing to do must not wait for PyArrow.
    from wordle_pipeline.store.tables import stored_lists

    if not extras:
        raise InputError(f"Name what to add. Choose from {', '.join(EXTRAS)}, all.")
    brought = steps_for(extras)[1:]
    store = find_store(options.name, options.artifacts)
    base = store.current()
    live = base.manifest
    named = _named_steps(named_extras(extras, ()), live.steps)
    known_tables = TABLES.keys() | RETIRED_TABLES
    if later := live.steps.keys() - STEPS.keys() or set(base.tables) - known_tables:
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
    # The live tables may not count weights that a new build would count. Adding a step that has no
    # objective, such as frequencies, is no reason to search for them again.
    can_change = is_reweighed or asked.keys() & shared or any(step.searches for step in named)
    if not can_change:
        shared["weighted"] = live.inputs.objective.weighted

    steps = steps_for([*live.inputs.extras, *extras])
    values = {step.name: live.options_for(step.name) for step in steps}
    for step in named:
        own = values[step.name]
        own |= _grown(own, asked) if step.name in live.parameters else asked
    _fit_to_needs(steps, values, asked)

    parameters: dict[str, Parameters] = {}
    keys: dict[str, str] = {}
    for step in steps:
        name = step.name
        if step in brought:
            pass
        elif can_change and _has_other_objective(step, live, shared):
            notice(f"A build has one objective, so {name} is made again too.")
        elif any(STEPS[need] in brought for need in step.needs):
            notice(f"Since {name} rests on what is added, it is brought up to date too.")
        elif _is_whole(base, step) and not (is_reweighed and name == CORE):
            # With its old key, it is copied as it is, even if the code has changed since.
            parameters[name], keys[name] = live.parameters[name], live.steps[name]
            continue
        parameters[name] = _step_parameters(step, values[name] | shared, lists)
        keys[name] = _step_key(step, live.inputs, parameters[name], keys)

    inputs = Inputs.model_validate(
        live.inputs.model_dump()
        | as_inputs(_used_by(parameters) | shared)
        | {
            "with": list(keys)[1:],
            "arguments": _merged(live.inputs.arguments, options),
            "weighted": lists.weights is not None,
            "ignores_weights": ignores_weights(live, asked),
            "weight_by": options.weight_by or live.inputs.weight_by,
        }
    )
    budgets = budgets_for(steps, named, options.budget, live.budgets)
    return Plan(
        store=store,
        lists=lists,
        inputs=inputs,
        parameters=parameters,
        keys=keys,
        workers=options.workers,
        scheduler=options.scheduler,
        budgets=budgets,
        follows=base.id,
        base=base,
    )


def _named_steps(wanted: Sequence[str], had: Container[str]) -> list[AnyStep]:
    """The steps that options are meant for. One that is only needed keeps those that it had."""
    return [step for step in steps_for(wanted) if step.name in wanted or step.name not in had]


def _refuse_to_drop_what_is_needed(steps: Sequence[AnyStep], unwanted: Sequence[str]) -> None:
    for step in steps:
        for need in set(step.needs).intersection(unwanted):
            raise InputError(
                f"The extra {step.name} needs {need}. Keep that, or drop both with --without "
                f"{need},{step.name}."
            )


def _fit_to_needs(
    steps: Sequence[AnyStep], values: dict[str, Parameters], asked: Parameters
) -> None:
    """Change the steps' values so that each is served by the steps that it needs.

    A book of the best 200 in hard mode needs a ranking of at least those, with the same turns.
    """
    for step in reversed(steps):
        for need in step.needs:
            own, needed = values[step.name], values[need]
            for name in options_of(step.options).keys() & options_of(STEPS[need].options):
                known = STEP_OPTIONS[name]
                mine, theirs = own.get(name, known.default), needed.get(name, known.default)
                if known.cover:
                    needed[name] = known.cover(theirs, mine)
                else:
                    # Unless it is given a value, a step follows the one that it needs.
                    own[name] = needed[name] = mine if mine == asked.get(name) else theirs


def _read_lists(
    options: BuildOptions, had: Manifest | None, language: str | None
) -> tuple[WordLists, str | None]:
    """The lists, and the `--weight-by` that gave them their weights, if one did."""
    weight_by: str | None = None

    def weigh(lists: WordLists) -> WordLists:
        nonlocal weight_by
        # The live build's choice is kept, until the list brings weights of its own.
        kept = had.inputs.weight_by if had and lists.weights is None else None
        if (options.weight_by or kept) != "frequency":
            return lists
        weight_by = "frequency"
        return weighed(lists, language)

    return load_lists(options, weigh), weight_by


@contextmanager
def _naming_the_way_out(step: AnyStep, is_only_kept: bool) -> Iterator[None]:
    try:
        yield
    except WordleError as error:
        if not is_only_kept:
            raise
        raise type(error)(
            f"{with_flags(error)}\nThat is for {step.name}, which the live build has and "
            f"this one would keep. To drop it, add --without {step.name}."
        ) from None


def _report_idle_options(options: BuildOptions, steps: list[AnyStep]) -> None:
    """Mention any option that no step of this build takes.

    Those that the manifest keeps are not idle, since a later `wordle add` takes them up.
    """
    for name in given(options).keys() - {*Inputs.model_fields, *ObjectiveRecord.model_fields}:
        users = [
            step
            for step in STEPS.values()
            if name in options_of(step.options) or (name == "budget" and step.heeds_budget)
        ]
        if users and not any(step in steps for step in users):
            flag = options_of(BuildOptions)[name].flag
            notice(f"{flag} does nothing without --with {users[0].name}.")


def _refuse_to_replace_other_lists(
    store: Store, live: Live, inputs: Inputs, extras: Sequence[str]
) -> None:
    """The lists `original` are only a default, and must not take the place of a user's own."""
    if live.id is None:
        return
    if live.manifest is None:
        is_original = store.name == inputs.lists
    else:
        held = live.manifest.inputs
        has_same_words = word_facts(held) == word_facts(inputs) and held.weighted == inputs.weighted
        is_original = held.lists == inputs.lists or has_same_words
    if not is_original:
        raise InputError(
            f"{store.name!r} holds other lists, and with none named this would replace them with "
            "the English lists `original`. Name the lists with --lists, or --guesses and "
            "--solutions. Or keep its words, and add tables to them:\n"
            + str(store.command("add", ",".join(extras) or "all"))
        )


def _has_other_objective(step: AnyStep, live: Manifest, shared: Parameters) -> bool:
    had = live.parameters[step.name]
    return any(had[name] != shared[name] for name in shared.keys() & had.keys())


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
        known = options_of(AddOptions)[name]
        for at, word in enumerate(old):
            if word in (known.flag, known.negated_flag):
                # A switch stands alone, and any other flag is followed by its value.
                stale |= {at} if isinstance(value, bool) else {at, at + 1}
    return [word for at, word in enumerate(old) if at not in stale] + content_flags(options)


def _settled(options: Iterable[Option], values: Mapping[str, Any], lists: WordLists) -> Parameters:
    """Each option's value or default, checked and in its standard form."""
    found = {}
    for known in options:
        value = known.checked(values.get(known.name, known.default))
        found[known.name] = known.settle(value, lists)
    return dict(to_jsonable_python(found))


def _step_parameters(step: AnyStep, values: Mapping[str, Any], lists: WordLists) -> Parameters:
    own = _settled(options_of(step.options).values(), values, lists)
    return own | step.facts(step.options(**own), lists)


def _used_by(parameters: Mapping[str, Parameters]) -> Parameters:
    """Each option as some step used it. The earlier step's value wins."""
    used: Parameters = {}
    for own in reversed(list(parameters.values())):
        used |= own
    return used


def _step_key(
    step: AnyStep, inputs: Inputs, parameters: Parameters, keys: Mapping[str, str]
) -> str:
    """A hash of all that can change a step's files. `keys` holds those of the earlier steps."""
    needed = [keys[name] for name in step.needs]
    return fingerprint(step.name, word_facts(inputs), parameters, needed, code_hash())


# What a new build takes over from the live one: its extras, their options and its objective.

# The options that name words, which new lists may lack.
_NAMING_WORDS = ("openers", "settle")


def read_live(store: Store) -> Live:
    if not (live_id := store.current_id()):
        return Live()
    try:
        manifest = store.current().manifest
    except WordleError:
        earlier = read_history(store).before(live_id)
        # The files still show which extras it had.
        tables = by_table(table_files(store.pointer))
        extras = sorted({TABLES[table].step for table in tables} - {CORE})
        return Live(live_id, earlier.manifest if earlier else None, extras)
    return Live(live_id, manifest, manifest.inputs.extras)


def named_extras(wanted: Sequence[str], unwanted: Sequence[str]) -> list[str]:
    """Those of `--with`. An extra's own name overrules `all`, whichever flag has which.

    >>> named_extras(["all"], ["pairs", "strategies"]), named_extras(["pairs"], ["all"])
    (['frequencies', 'second-guesses'], ['pairs'])
    """
    if both := sorted({*wanted} & {*unwanted} - {"all"}):
        raise InputError(f"--with and --without both name {both[0]}. Take it out of one.")
    usual = [name for name in ALL_EXTRAS if name not in unwanted] if "all" in wanted else []
    return [*usual, *(name for name in wanted if name != "all")]


def kept_extras(live: Live, unwanted: Sequence[str]) -> list[str]:
    if unknown := sorted({*unwanted} - {*EXTRAS, *live.extras, "all"}):
        raise InputError(f"Unknown extra {unknown[0]!r}. Choose from {', '.join(EXTRAS)}, all.")
    kept = [] if "all" in unwanted else [name for name in live.extras if name not in unwanted]
    if later := sorted({*kept} - STEPS.keys()):
        raise WordleError(
            f"A later release added {', '.join(later)} to this dataset, and this one would lose "
            f"it. Upgrade wordle-pipeline, or build with --without {','.join(later)}."
        )
    return kept


def ignores_weights(live: Manifest | None, asked: Parameters) -> bool:
    if "weighted" in asked:
        return not asked["weighted"]
    return live is not None and live.inputs.ignores_weights


def shared_objective(live: Manifest | None, asked: Parameters, lists: WordLists) -> Parameters:
    """What every step must agree on. Where games can be lost, the limit changes every figure."""
    values = (live.inputs.options if live else {}) | asked
    weighted = False if ignores_weights(live, asked) else asked.get("weighted")
    shared = {
        "weighted": counts_weights(weighted, lists.weights is not None),
        "allow_losses": values.get("allow_losses", False),
    }
    if shared["allow_losses"]:
        shared["max_guesses"] = values.get("max_guesses", TURNS)
    return shared


def step_values(
    step: AnyStep, had: Parameters, asked: Parameters, named: Sequence[AnyStep], lists: WordLists
) -> Parameters:
    """A step's options in a build: those that it had, but for any that are spelt out for it.

    An option is meant for the extras that `--with` names. Only if none of them takes it does it
    reach the kept ones. So a nightly's flags never undo what `wordle add` gave another extra.
    """
    taken = {name for each in named if each is not step for name in options_of(each.options)}
    own = {name: value for name, value in asked.items() if step in named or name not in taken}
    kept = {name: value for name, value in had.items() if name not in own}
    for name in kept.keys() & _NAMING_WORDS:
        kept[name] = _still_guesses(kept[name], lists, step)
    return kept | own


def _still_guesses(words: Sequence[str], lists: WordLists, step: AnyStep) -> list[str]:
    if gone := [word for word in words if word not in lists.guess_numbers and word != USUAL]:
        notice(f"The guesses no longer have {first_few(gone)}, so neither does {step.name}.")
    return [word for word in words if word not in gone]


def budgets_for(
    steps: Iterable[AnyStep], named: Sequence[AnyStep], budget: str | None, had: Mapping[str, float]
) -> dict[str, float]:
    """An extra that is only kept keeps its budget too, or its search could hold up every run."""
    seconds, budgets = seconds_in(budget), {}
    for step in steps:
        if step.heeds_budget and seconds < math.inf:
            budgets[step.name] = seconds
        elif step not in named and step.name in had:
            budgets[step.name] = had[step.name]
    return budgets
