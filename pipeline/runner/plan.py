"""What a build is to make, worked out and checked before anything is written."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass

from wordle_pipeline.base.errors import InputError, WordleError
from wordle_pipeline.base.options import options_of
from wordle_pipeline.base.progress import notice
from wordle_pipeline.runner.config import read_config
from wordle_pipeline.runner.keeping import (
    Live,
    budgets_for,
    ignores_weights,
    kept_extras,
    named_extras,
    read_live,
    shared_objective,
    step_values,
)
from wordle_pipeline.runner.keys import settled, step_key, step_parameters, used_by
from wordle_pipeline.runner.options import (
    MAX_SHRINK,
    STEP_OPTIONS,
    BuildOptions,
    as_inputs,
    content_flags,
    given,
)
from wordle_pipeline.steps import STEPS, steps_for
from wordle_pipeline.steps.frequencies.weights import weighed
from wordle_pipeline.steps.step import AnyStep
from wordle_pipeline.store.builds import Build, Shape, shape_of
from wordle_pipeline.store.layout import Store, find_store
from wordle_pipeline.store.manifest import Inputs, Manifest, ObjectiveRecord, Parameters
from wordle_pipeline.wordlists.lists import WordLists, digest
from wordle_pipeline.wordlists.read import load_lists


@dataclass(frozen=True)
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
        return shape_of(self.inputs)


def plan_build(options: BuildOptions) -> Plan:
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
    named = steps_for(named_extras(options.extras, options.without))
    kept = kept_extras(live, options.without)
    steps = steps_for([*kept, *(step.name for step in named)])
    had = None if "all" in options.without else live.manifest

    asked = {name: value for name, value in given(options).items() if name in STEP_OPTIONS}
    if had and (had.inputs.weight_by or "frequencies" in kept):
        asked.setdefault("language", had.inputs.language)
    lists, weight_by = _read_lists(options, had, asked.get("language"))
    shared = shared_objective(had, asked, lists)

    parameters: dict[str, Parameters] = {}
    for step in steps:
        before = had.parameters.get(step.name, {}) if had and step.name in kept else {}
        values = step_values(step, before, asked, named, lists) | shared
        with _naming_the_way_out(step, is_only_kept=step not in named):
            parameters[step.name] = step_parameters(step, values, lists)
    own_options = settled(STEP_OPTIONS.values(), used_by(parameters) | asked | shared, lists)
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
        keys[step.name] = step_key(step, inputs, parameters[step.name], keys)
    budgets = budgets_for(steps, named, options.budget, had.budgets if had else {})
    effort = options.workers, options.scheduler, budgets
    return Plan(store, lists, inputs, parameters, keys, *effort, live.id, options.force, max_shrink)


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
            f"{error}\nThat is for {step.name}, which the live build has and this one would keep. "
            f"To drop it, add --without {step.name}."
        ) from None


def _report_idle_options(options: BuildOptions, steps: list[AnyStep]) -> None:
    """Those that the manifest keeps are not idle, since a later `wordle add` takes them up."""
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
        words = [(i.guesses, i.solutions, i.weighted, i.spelling) for i in (held, inputs)]
        is_original = held.lists == inputs.lists or words[0] == words[1]
    if not is_original:
        raise InputError(
            f"{store.name!r} holds other lists, and with none named this would replace them with "
            "the English lists `original`. Name the lists with --lists, or --guesses and "
            "--solutions. Or keep its words, and add tables to them:\n"
            + store.command("add", ",".join(extras) or "all")
        )
