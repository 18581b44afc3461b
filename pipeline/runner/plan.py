"""What a build is to make, worked out and checked before anything is written."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import cast

from wordle_pipeline.errors import InputError
from wordle_pipeline.progress import notice
from wordle_pipeline.runner.config import read_config
from wordle_pipeline.runner.keys import step_key
from wordle_pipeline.runner.options import BuildOptions, content_flags, seconds_in
from wordle_pipeline.schema import ALL_EXTRAS, CORE, EXTRAS
from wordle_pipeline.steps import load_step
from wordle_pipeline.steps.step import Choices
from wordle_pipeline.store.builds import Build, Shape, shape_of
from wordle_pipeline.store.history import read_history
from wordle_pipeline.store.layout import Store, find_store
from wordle_pipeline.store.manifest import Inputs, Parameters
from wordle_pipeline.vocabulary import Mode, at_least_one, checked
from wordle_pipeline.wordlists.lists import WordLists, check_openers, digest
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
    store, extras = find_store(options.dataset, options.artifacts), known_extras(options.extras)
    if not 0 <= (options.max_shrink or 0) <= 100:
        raise InputError("--max-shrink must be a percentage, from 0 to 100.")
    lists = load_lists(options)
    choices = make_choices(options, lists)
    inputs = Inputs.model_validate(
        {
            "lists": options.bundled,
            "guesses": {"count": len(lists.guesses), "sha256": digest(lists.guesses)},
            "solutions": {"count": len(lists.solutions), "sha256": digest(lists.solutions)},
            "word_length": lists.word_length,
            "weighted": lists.weights is not None,
            "spelling": asdict(lists.spelling),
            "with": extras,
            **asdict(choices),
            "arguments": flags,
        }
    )
    if not (options.lists or options.guesses or options.solutions):
        _refuse_to_replace_other_lists(store, inputs)
    if "opener-costs" not in extras and (options.budget or options.prove != BuildOptions.prove):
        notice("--prove and --budget do nothing without --with opener-costs.")

    parameters: dict[str, Parameters] = {}
    keys: dict[str, str] = {}
    for step in map(load_step, (CORE, *extras)):
        parameters[step.name] = step.parameters(choices, lists)
        keys[step.name] = step_key(step, inputs, parameters[step.name], keys)
    effort = options.workers, options.scheduler, seconds_in(options.budget)
    return Plan(store, lists, inputs, parameters, keys, *effort, options.force, options.max_shrink)


def make_choices(options: BuildOptions, lists: WordLists) -> Choices:
    at_least_one(options.max_guesses, "--max-guesses")
    if options.workers is not None:
        at_least_one(options.workers, "--workers")
    if options.prove < 0:
        raise InputError("--prove must be the number of openers to prove, or 0 for all.")
    openers = sorted(set(map(lists.spelling.word, options.openers)))
    check_openers(openers, lists)
    modes = sorted({cast(Mode, checked(mode, Mode, "mode")) for mode in options.modes})
    language = options.language or lists.spelling.locale or "en"
    return Choices(openers, modes or ["normal"], options.max_guesses, language, options.prove)


def known_extras(named: Iterable[str]) -> list[str]:
    """The extras named, and any that they need, in the order that they run."""
    wanted = {extra for name in named for extra in (ALL_EXTRAS if name == "all" else [name])}
    if unknown := wanted - {*EXTRAS}:
        raise InputError(f"Unknown extra {min(unknown)!r}. Choose from {', '.join(EXTRAS)}, all.")
    for extra in reversed(EXTRAS):
        if extra in wanted:
            wanted.update(load_step(extra).needs)
    return [extra for extra in EXTRAS if extra in wanted]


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
