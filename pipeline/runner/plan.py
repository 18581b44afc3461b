"""What a build is to make, worked out and checked before anything is written."""

from dataclasses import asdict, dataclass

from wordle_pipeline.base.errors import InputError
from wordle_pipeline.base.options import options_of
from wordle_pipeline.base.progress import notice
from wordle_pipeline.runner.config import read_config
from wordle_pipeline.runner.keys import settled, step_key, step_parameters
from wordle_pipeline.runner.options import BuildOptions, as_inputs, content_flags, given
from wordle_pipeline.runner.run_options import seconds_in
from wordle_pipeline.steps import STEPS, steps_for
from wordle_pipeline.steps.frequencies.weights import weighed
from wordle_pipeline.steps.step import AnyStep
from wordle_pipeline.store.builds import Build, Shape, shape_of
from wordle_pipeline.store.history import read_history
from wordle_pipeline.store.layout import Store, find_store
from wordle_pipeline.store.manifest import Inputs, ObjectiveRecord, Parameters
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
    # The seconds that a step may take, if it can stop early.
    budget: float
    force: bool = False
    max_shrink: float | None = None
    # The live build that `wordle add` starts from.
    base: Build | None = None

    @property
    def shape(self) -> Shape:
        return shape_of(self.inputs)


def plan_build(options: BuildOptions) -> Plan:
    flags = content_flags(options)
    if options.config:
        options, flags = read_config(options.config).options(options)
    store, steps = find_store(options.dataset, options.artifacts), steps_for(options.extras)
    if not 0 <= (options.max_shrink or 0) <= 100:
        raise InputError("--max-shrink must be a percentage, from 0 to 100.")
    lists = load_lists(
        options, lambda read: weighed(read, options.language) if options.weight_by else read
    )
    values = settled(options_of(BuildOptions).values(), given(options), lists)
    inputs = Inputs.model_validate(
        {
            "lists": options.bundled,
            "guesses": {"count": len(lists.guesses), "sha256": digest(lists.guesses)},
            "solutions": {"count": len(lists.solutions), "sha256": digest(lists.solutions)},
            "word_length": lists.word_length,
            "weighted": lists.weights is not None,
            "spelling": asdict(lists.spelling),
            "with": [step.name for step in steps[1:]],
            **as_inputs(values),
            "arguments": flags,
        }
    )
    if not (options.lists or options.guesses or options.solutions):
        _refuse_to_replace_other_lists(store, inputs)
    _report_idle_options(options, steps)

    parameters: dict[str, Parameters] = {}
    keys: dict[str, str] = {}
    for step in steps:
        parameters[step.name] = step_parameters(step, values, lists)
        keys[step.name] = step_key(step, inputs, parameters[step.name], keys)
    effort = options.workers, options.scheduler, seconds_in(options.budget)
    return Plan(store, lists, inputs, parameters, keys, *effort, options.force, options.max_shrink)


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


def _refuse_to_replace_other_lists(store: Store, inputs: Inputs) -> None:
    """The lists `original` are only a default, and must not take the place of a user's own."""
    if not (live_id := store.current_id()):
        return
    history = read_history(store)
    # If the live build's manifest is damaged, the one before it is the best evidence.
    live = next((b for b in history.builds() if b.id == live_id), None) or history.before(live_id)
    if live is None:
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
            + store.command("add", ",".join(inputs.extras) or "all")
        )
