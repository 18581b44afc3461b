"""Comparing a plan with the live build: whether to build, why, and whether that would be safe."""

from wordle_pipeline import __version__
from wordle_pipeline.base.errors import DamagedError, InputError, WordleError
from wordle_pipeline.base.files import fingerprint
from wordle_pipeline.base.progress import notice
from wordle_pipeline.base.schema import CORE
from wordle_pipeline.runner.keys import word_facts
from wordle_pipeline.runner.options import MAX_SHRINK
from wordle_pipeline.runner.plan import Plan
from wordle_pipeline.steps import SCHEMA
from wordle_pipeline.store.builds import Build
from wordle_pipeline.store.history import read_history
from wordle_pipeline.store.manifest import Inputs
from wordle_pipeline.store.pointer import mend_after_move


def reason_to_build(plan: Plan) -> str | None:
    """None if the live build is whole, and is just what the plan would make. Hold the lock."""
    store = plan.store
    if plan.base and store.current_id() != plan.base.id:
        raise WordleError(f"Another build of {store.name!r} went live just now. Add to it again.")
    mend_after_move(store, SCHEMA)
    if not store.pointer.is_symlink():
        return "This is the first build."
    try:
        live = store.current()
    except DamagedError as error:
        if earlier := read_history(store).before(store.current_id() or ""):
            _check_shrinkage(plan, earlier.manifest.inputs)
        return _repairing([error.cause.removesuffix(".")])

    _check_shrinkage(plan, live.manifest.inputs)
    if dropped := [extra for extra in live.manifest.inputs.extras if extra not in plan.keys]:
        notice(
            f"This build leaves out {', '.join(dropped)}, which the last had. --with keeps them."
        )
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


def _repairing(damage: list[str]) -> str | None:
    for line in damage:
        notice(f"Rebuilding: {line}.")
    return f"The live build was damaged: {damage[0]}." if damage else None


def _check_shrinkage(plan: Plan, had: Inputs) -> None:
    """A list that was read while half written is still a valid list, and only its size tells."""
    limit = MAX_SHRINK if plan.max_shrink is None else plan.max_shrink
    for name in ("solutions", "guesses"):
        before, now = getattr(had, name).count, getattr(plan.inputs, name).count
        if 100 * (before - now) > limit * before:
            loss = f"The {name} shrank by {1 - now / before:.0%}, from {before:,} words to {now:,}"
            if plan.max_shrink is not None:
                raise InputError(
                    f"{loss}, which is over the limit of {limit:g}%. Nothing was published. "
                    "Check the list. If it is right, build once with --max-shrink 100."
                )
            notice(f"{loss}. --max-shrink {MAX_SHRINK:g} would refuse such a list.")
