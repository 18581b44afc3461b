"""The order of a build's stages. The Prefect flows, `--direct` and Python all run it from here."""

import errno
import os
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import duckdb

from wordle_pipeline import __version__, sql
from wordle_pipeline.base import interrupts
from wordle_pipeline.base.errors import (
    AuditError,
    DamagedError,
    InputError,
    RunCommand,
    StageError,
    WordleError,
)
from wordle_pipeline.base.files import fingerprint
from wordle_pipeline.base.notes import counted, notice
from wordle_pipeline.base.vocabulary import CORE
from wordle_pipeline.runner.plan import Plan, word_facts
from wordle_pipeline.steps import STEPS
from wordle_pipeline.store.builds import Build, Inputs
from wordle_pipeline.store.connection import add_macros, add_optional, add_views, connect
from wordle_pipeline.store.history import read_history
from wordle_pipeline.store.layout import Store
from wordle_pipeline.store.publishing import mend, prune, remove_build
from wordle_pipeline.store.schema import tables_of

T = TypeVar("T")

# Calls a named stage. A flow's wrapper makes a Prefect task of it.
Wrapper = Callable[[str, Callable[[], Any]], Any]

# What pruning removes, by the folder that it is in.
_PRUNED = {"": "old build", "proofs": "old journal", "runs": "old record"}
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_NO_ACCESS = (errno.EACCES, errno.EPERM, errno.EROFS, errno.ENOTDIR, errno.EISDIR)
_FROM_OUTSIDE = (OSError, duckdb.IOException, duckdb.TransactionException, duckdb.FatalException)


@dataclass(frozen=True)
class Outcome:
    """How a run ended, if it did not fail: with this build live."""

    store: Store
    build: Build
    is_new: bool
    # Why it was built, or was not.
    reason: str

    @cached_property
    def openers(self) -> list[dict[str, Any]]:
        return top_openers(self.build)

    @property
    def objective(self) -> str:
        """What `openers` are ranked for, if by their true costs."""
        ranking = self.build.manifest.parameters.get("opener-costs")
        return ranking["objective"] if ranking else ""


def run_build(make_plan: Callable[[], Plan], wrapper: Wrapper = lambda _, call: call()) -> Outcome:
    """Plan a build, and make and publish it unless the live one is just the same."""
    stage = _Stages(wrapper)
    plan = stage("read", make_plan)
    with plan.store.locked():
        if not (reason := stage("compare", reason_to_build, plan)):
            return unchanged(plan.store)
        _make_and_publish(plan, stage)
        stage("prune", prune_quietly, plan.store)
        return Outcome(plan.store, plan.store.current(), True, reason)


def _make_and_publish(plan: Plan, stage: "_Stages") -> None:
    # An unchanged build must not wait for NumPy, PyArrow or Dask.
    from wordle_pipeline.execution.workers import open_pool
    from wordle_pipeline.runner import workspace

    with open_pool(workspace.threads_for(plan), plan.scheduler) as pool:
        space = stage("prepare", workspace.open_workspace, plan, pool)
        works = [workspace.StepWork(space, STEPS[name]) for name in plan.keys]
        try:
            for work in works:
                if names := work.step.stages:
                    stage(names[0], work.run_tasks)
                    stage(names[1], work.make_tables)
                else:
                    stage(work.step.name, work.run)
            stage("audit", workspace.audit, space)
        except AuditError as error:
            # Nothing that it made can be trusted, so the next build must not resume it.
            remove_build(space.folder)
            for work in works:
                if error.table in tables_of(work.step.name):
                    work.set_journals_aside()
            raise AuditError(
                f"{error}\nNothing was published. Build again with --force; if the audit "
                "fails again, suspect the disk, the memory or a change to the code."
            ) from None
    stage("catalog", workspace.catalog, space)
    stage("publish", workspace.publish, space, stage.seconds)


def unchanged(store: Store) -> Outcome:
    return Outcome(store, store.current(), False, "Nothing changed, and the live build is intact.")


def prune_quietly(store: Store) -> None:
    # The build is live by now, so trouble with old files must not report it as failed.
    try:
        if removed := prune(store):
            kinds = Counter(name.rpartition("/")[0] for name in removed)
            counts = [counted(count, _PRUNED[kind]) for kind, count in kinds.items()]
            notice(f"Pruned {', '.join(counts)}.")
    except OSError as error:
        again = RunCommand("When that is fixed, run", store.command("prune"))
        notice(f"Could not prune old builds: {error}.", again)


def reason_to_build(plan: Plan) -> str | None:
    """None if the live build is whole, and is just what the plan would make. Hold the lock."""
    store = plan.store
    if store.current_id() != plan.follows:
        raise WordleError(
            f"Another build of {store.name!r} went live just now, and this one would lose what it "
            "added. Run this again."
        )
    mend(store)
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
        or _repairing(live.table_damage() + live.derived_damage())
    )


def _change(plan: Plan, live: Build) -> str | None:
    """What differs between the live build and the plan, if anything does."""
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
    """The options that later runs keep, and that so count even if no table depends on them."""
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


class _Stages:
    """Runs stages, times them, and names the one that fails."""

    def __init__(self, wrapper: Wrapper) -> None:
        self._wrapper = wrapper
        self.seconds: dict[str, float] = {}

    def __call__(self, name: str, stage: Callable[..., T], *arguments: object) -> T:
        def call() -> T:
            start = time.perf_counter()
            try:
                result = stage(*arguments)
            except Exception as error:
                interrupts.reraise(error)
                if isinstance(error, WordleError):
                    raise
                raise _explained(name, error) from error
            self.seconds[name] = round(time.perf_counter() - start, 3)
            return result

        result: T = self._wrapper(name, call)
        return result


def _explained(stage: str, error: Exception) -> WordleError:
    """The error to report for a stage's unexpected one. Only a StageError is retried."""
    kind, remedy = _diagnose(error)
    cause = str(error) if kind is StageError and str(error) else f"{type(error).__name__}: {error}"
    return kind(
        f"The {stage} stage failed: {cause}\n"
        f"Readers still see the last good build, and finished work is kept. {remedy}"
    )


def _diagnose(error: Exception) -> tuple[type[WordleError], str]:
    # By name, as only a cluster's user has loaded `distributed`.
    if type(error).__name__ == "KilledWorker":
        return StageError, "Workers died running one task. Read their logs, and build again."
    if isinstance(error, MemoryError | duckdb.OutOfMemoryException):
        return StageError, "Free some memory or use fewer --workers, and build again."
    if not isinstance(error, _FROM_OUTSIDE):
        return WordleError, "This is a bug. WORDLE_DEBUG=1 prints the traceback, for a report."
    # DuckDB and PyArrow give the system's reason as text only.
    if any(os.strerror(number) in str(error) for number in _NO_ACCESS):
        return WordleError, "Make that path one that this user can write to, and build again."
    if any(os.strerror(number) in str(error) for number in _NO_ROOM):
        return StageError, "Free some disk space, and build again."
    return StageError, "Check the disk and the network, and build again."


def top_openers(build: Build) -> list[dict[str, Any]]:
    """By true cost if the build has that, or else by information. A build with nothing to do prints
    them too, so this loads no PyArrow.
    """
    has_costs, inputs = "opener_costs" in build.tables, build.manifest.inputs
    tables = ["opener_costs" if has_costs else "guess_stats", "words", "word_frequencies"]
    query = sql.load("queries/top_costs" if has_costs else "queries/top_openers")
    weighted = inputs.objective.weighted if has_costs else inputs.counts_weights
    build.check(*tables)
    with connect(build.shape, threads=1) as connection:
        add_views(connection, build.folder, build.files_of(*tables))
        add_optional(connection, "word_frequencies", build.tables)
        add_macros(connection, ["weight_of", "zipf_of"])
        result = connection.execute(query, {"weighted": weighted})
        columns = [column[0] for column in result.description]
        rows = [dict(zip(columns, row, strict=True)) for row in result.fetchall()]
    if not weighted:
        for row in rows:
            row.pop("weighted_information", None)
    return rows
