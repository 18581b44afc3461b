"""The order of a build's stages. The Prefect flows, `--direct` and Python all run it from here."""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from wordle_pipeline.base import interrupts
from wordle_pipeline.base.errors import AuditError, WordleError
from wordle_pipeline.base.progress import counted, notice
from wordle_pipeline.query.summary import top_openers
from wordle_pipeline.runner.compare import reason_to_build
from wordle_pipeline.runner.faults import explained
from wordle_pipeline.runner.plan import Plan
from wordle_pipeline.search.objective import objective_in
from wordle_pipeline.steps import STEPS
from wordle_pipeline.store.builds import Build
from wordle_pipeline.store.layout import Store
from wordle_pipeline.store.prune import prune, remove_build
from wordle_pipeline.store.schema import tables_of

T = TypeVar("T")
_PRUNED = {"": "old build", "proofs": "old journal", "runs": "old record"}

# Calls a named stage. A flow's wrapper makes a Prefect task of it.
Wrapper = Callable[[str, Callable[[], Any]], Any]


@dataclass(frozen=True)
class Outcome:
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
        # Earlier releases did not store it in words.
        return ranking.get("objective", objective_in(ranking).sentence) if ranking else ""


def run_build(make_plan: Callable[[], Plan], wrapper: Wrapper = lambda _, call: call()) -> Outcome:
    stage = _Stages(wrapper)
    plan = stage("read", make_plan)
    with plan.store.locked():
        if not (reason := stage("compare", reason_to_build, plan)):
            return unchanged(plan.store)
        _make_and_publish(plan, stage)
        stage("prune", prune_quietly, plan.store)
        return Outcome(plan.store, plan.store.current(), True, reason)


def unchanged(store: Store) -> Outcome:
    return Outcome(store, store.current(), False, "Nothing changed, and the live build is intact.")


def _make_and_publish(plan: Plan, stage: "_Stages") -> None:
    # An unchanged build must not wait for NumPy, PyArrow or Dask.
    from wordle_pipeline.execution.choosing import open_pool
    from wordle_pipeline.runner import finish, workspace
    from wordle_pipeline.runner.work import StepWork

    with open_pool(workspace.threads_for(plan), plan.scheduler) as pool:
        space = stage("prepare", workspace.open_workspace, plan, pool)
        works = [StepWork(space, STEPS[name]) for name in plan.keys]
        try:
            for work in works:
                if names := work.step.stages:
                    stage(names[0], work.run_tasks)
                    stage(names[1], work.make_tables)
                else:
                    stage(work.step.name, work.run)
            stage("audit", finish.audit, space)
        except AuditError as error:
            # Nothing that it made can be trusted, so the next build must not resume it.
            remove_build(space.folder)
            for journal in (
                j for w in works if error.table in tables_of(w.step.name) for j in w.journals
            ):
                journal.set_aside()
            raise AuditError(
                f"{error}\nNothing was published. Build again with --force; if the audit "
                "fails again, suspect the disk, the memory or a change to the code."
            ) from None
    stage("catalog", finish.catalog, space)
    stage("publish", finish.publish, space, stage.seconds)


def prune_quietly(store: Store) -> None:
    # The build is live by now, so trouble with old files must not report it as failed.
    try:
        if removed := prune(store):
            kinds = Counter(name.rpartition("/")[0] for name in removed)
            notice(f"Pruned {', '.join(counted(n, _PRUNED[kind]) for kind, n in kinds.items())}.")
    except OSError as error:
        notice(f"Could not prune old builds: {error}. Run `wordle prune` when that is fixed.")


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
                raise explained(name, error) from error
            self.seconds[name] = round(time.perf_counter() - start, 3)
            return result

        result: T = self._wrapper(name, call)
        return result
