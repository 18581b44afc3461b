"""What a new build takes over from the live one: its extras, their options and its objective.

A dataset keeps each of these until someone names it.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from wordle_pipeline.base.errors import InputError, WordleError, first_few
from wordle_pipeline.base.options import options_of
from wordle_pipeline.base.progress import notice
from wordle_pipeline.base.vocabulary import CORE, TURNS
from wordle_pipeline.runner.run_options import seconds_in
from wordle_pipeline.search.objective import counts_weights
from wordle_pipeline.steps import ALL_EXTRAS, EXTRAS, STEPS
from wordle_pipeline.steps.searching import USUAL
from wordle_pipeline.steps.step import AnyStep
from wordle_pipeline.store.builds import table_files
from wordle_pipeline.store.history import read_history
from wordle_pipeline.store.layout import Store
from wordle_pipeline.store.manifest import Manifest, Parameters, by_table
from wordle_pipeline.store.schema import TABLES
from wordle_pipeline.wordlists.lists import WordLists

# The options that name words, which new lists may lack.
_NAMING_WORDS = ("openers", "settle")


@dataclass(frozen=True)
class Live:
    """What is known of a dataset's live build."""

    id: str | None = None
    # If its own is damaged, that of the build before it is the best evidence.
    manifest: Manifest | None = None
    extras: Sequence[str] = ()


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
