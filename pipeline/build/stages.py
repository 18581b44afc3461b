"""The order of a build's stages. Both the Prefect flow and `--direct` run it from here."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from wordle_pipeline.build.options import BuildOptions
from wordle_pipeline.build.plan import Plan, make_plan
from wordle_pipeline.build.pool import open_pool
from wordle_pipeline.errors import AuditError, StageError, WordleError
from wordle_pipeline.progress import counted, notice
from wordle_pipeline.store.layout import Store
from wordle_pipeline.store.manifest import Build, DamagedError
from wordle_pipeline.store.pointer import mend_after_move
from wordle_pipeline.store.prune import prune, remove_build

T = TypeVar("T")

# Calls a named stage. The flow's runner makes a Prefect task of it.
Runner = Callable[[str, Callable[[], Any]], Any]


@dataclass(frozen=True)
class Outcome:
    store: Store
    build: Build
    is_new: bool


def run_build(options: BuildOptions, runner: Runner = lambda _, call: call()) -> Outcome:
    stage = _Stages(runner)
    plan = stage("read", make_plan, options)
    with plan.store.locked():
        if build := stage("compare", up_to_date, plan):
            return Outcome(plan.store, build, is_new=False)

        # Imported late: an unchanged build must not wait for NumPy, PyArrow, DuckDB or Dask.
        from wordle_pipeline.build import core, extras, workspace

        with open_pool(options.workers, options.scheduler) as pool:
            work = stage("prepare", workspace.open_workspace, plan, pool)
            try:
                stage("score", core.score, work)
                stage("aggregate", core.aggregate, work)
                for extra in plan.inputs["with"]:
                    stage(extra, extras.add_extra, work, extra)
                stage("audit", core.audit, work)
            except AuditError as error:
                # Nothing that it made can be trusted, so the next build must not resume it.
                remove_build(work.folder)
                raise AuditError(
                    f"{error}\nNothing was published. Build again with --force; if the audit "
                    "fails again, suspect the disk, the memory or a change to the code."
                ) from None
        stage("catalog", core.catalog, work)
        stage("publish", core.publish, work, stage.seconds)
        stage("prune", _prune, plan.store)
        return Outcome(plan.store, plan.store.current(), is_new=True)


def up_to_date(plan: Plan) -> Build | None:
    """The current build, if it is whole and is just what the plan would make. Hold the lock."""
    store = plan.store
    mend_after_move(store)
    if not store.pointer.is_symlink():
        return None
    try:
        build = store.current()
    except DamagedError:
        notice("Rebuilding: the current build's manifest is missing or damaged.")
        return None
    if dropped := [x for x in build.manifest["inputs"]["with"] if x not in plan.inputs["with"]]:
        notice(
            f"This build leaves out {', '.join(dropped)}, which the last had. --with keeps them."
        )
    if plan.options.force or build.manifest["fingerprint"] != plan.fingerprint:
        return None
    damage = build.damage() + build.database_damage()
    for line in damage:
        notice(f"Rebuilding: {line}.")
    return None if damage else build


def _prune(store: Store) -> None:
    # The build is live by now, so trouble with old files must not report it as failed.
    try:
        if removed := prune(store):
            notice(f"Pruned {counted(len(removed), 'old build')}.")
    except OSError as error:
        notice(f"Could not prune old builds: {error}. Run `wordle prune` when that is mended.")


class _Stages:
    """Runs stages, times them, and names the one that fails."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self.seconds: dict[str, float] = {}

    def __call__(self, name: str, stage: Callable[..., T], *arguments: object) -> T:
        def call() -> T:
            start = time.perf_counter()
            try:
                result = stage(*arguments)
            except WordleError:
                raise
            except Exception as error:
                raise StageError(
                    f"The {name} stage failed: {str(error) or type(error).__name__}\n"
                    "Readers still see the last good build. Mend the cause (check the free disk "
                    "space first) and build again; finished work is kept."
                ) from error
            self.seconds[name] = round(time.perf_counter() - start, 3)
            return result

        result: T = self._runner(name, call)
        return result
