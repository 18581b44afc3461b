"""Comparing a plan with the live build: whether to build, why, and whether that would be safe."""

from wordle_pipeline import __version__
from wordle_pipeline.base.errors import DamagedError, InputError, WordleError
from wordle_pipeline.base.files import fingerprint
from wordle_pipeline.base.progress import notice
from wordle_pipeline.base.vocabulary import CORE
from wordle_pipeline.runner.keys import word_facts
from wordle_pipeline.runner.plan import Plan
from wordle_pipeline.store.builds import Build
from wordle_pipeline.store.history import read_history
from wordle_pipeline.store.manifest import Inputs
from wordle_pipeline.store.pointer import mend_after_move


def reason_to_build(plan: Plan) -> str | None:
    """None if the live build is whole, and is just what the plan would make. Hold the lock."""
    store = plan.store
    if store.current_id() != plan.follows:
        raise WordleError(
            f"Another build of {store.name!r} went live just now, and this one would lose what it "
            "added. Run this again."
        )
    mend_after_move(store)
    if not store.pointer.is_symlink():
        return "This is the first build."
    try:
        live = store.current()
    except DamagedError as error:
        if earlier := read_history(store).before(store.current_id() or ""):
            _check_shrinkage(plan, earlier.manifest.inputs)
        return _repairing([error.cause.removesuffix(".")])

    _check_shrinkage(plan, live.manifest.inputs)
    return (
        _repairing(live.manifest_damage())
        or _change(plan, live)
        or _repairing(live.table_damage() + live.database_damage())
    )


def _change(plan: Plan, live: Build) -> str | None:
    had = live.manifest
    if word_facts(had.inputs) != word_facts(plan.inputs):
        return "The words changed."
    if had.inputs.extras != plan.inputs.extras:
        return "The extras changed."
    if had.fingerprint == fingerprint(plan.keys):
        if _choices(had.inputs) != _choices(plan.inputs):
            return "The options changed."
        return "It was forced." if plan.force else None
    if had.versions.get("wordle-pipeline") != __version__:
        return "The live build is from another version of wordle-pipeline."
    if had.parameters.get(CORE, {}).get("weights") != plan.parameters[CORE].get("weights"):
        return "The weights changed."
    if had.parameters.get(CORE) != plan.parameters[CORE]:
        return "The spellings changed."
    if had.parameters != plan.parameters:
        return "The options changed."
    if had.unfinished:
        return f"The last build left {', '.join(had.unfinished)} unfinished."
    return "The code changed."


def _choices(inputs: Inputs) -> object:
    """Later runs take these over, even if no table depends on them yet."""
    return inputs.objective, inputs.ignores_weights, inputs.weight_by


def _repairing(damage: list[str]) -> str | None:
    for line in damage:
        notice(f"Rebuilding: {line}.")
    return f"The live build was damaged: {damage[0]}." if damage else None


def _check_shrinkage(plan: Plan, had: Inputs) -> None:
    """A list that was read while half written is still a valid list, and only its size tells."""
    counts = {
        "solutions": (had.solutions.count, plan.inputs.solutions.count),
        "guesses": (had.guesses.count, plan.inputs.guesses.count),
        "past answers": (had.past_answers, plan.inputs.past_answers),
    }
    for name, (before, now) in counts.items():
        if before and now is not None and 100 * (before - now) > plan.max_shrink * before:
            raise InputError(
                f"The {name} shrank by {1 - now / before:.0%}, from {before:,} words to {now:,}, "
                f"which is over the limit of {plan.max_shrink:g}%. Nothing was published. Check "
                "the list. If it is right, build once with --max-shrink 100."
            )
