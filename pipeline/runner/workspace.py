"""A build in progress: a folder under `builds/` that has no manifest yet."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from wordle_pipeline.base.files import replacing
from wordle_pipeline.base.progress import notice
from wordle_pipeline.base.sources import imported
from wordle_pipeline.base.vocabulary import CORE, TURNS
from wordle_pipeline.execution.pool import Pool
from wordle_pipeline.runner.disk import check_disk
from wordle_pipeline.runner.plan import Plan
from wordle_pipeline.runner.receipts import Receipts, file_receipts
from wordle_pipeline.search.memory import search_threads
from wordle_pipeline.steps import STEPS
from wordle_pipeline.steps.step import AnyStep, Written
from wordle_pipeline.store.builds import WORK, changed_files
from wordle_pipeline.store.connection import Connection, add_views, connect, scratch
from wordle_pipeline.store.manifest import MANIFEST, Files
from wordle_pipeline.store.prune import remove_build
from wordle_pipeline.store.schema import tables_of
from wordle_pipeline.store.words import lexicon_of

# The receipt that says which lists a folder was started for.
_STARTED = "started"


@dataclass
class Workspace:
    plan: Plan
    pool: Pool
    folder: Path
    # Each step's key, as the manifest will give it.
    keys: dict[str, str]
    # Each finished step's files, as the manifest will list them.
    finished: dict[str, Files] = field(default_factory=dict)

    @property
    def files(self) -> Files:
        return {name: record for files in self.finished.values() for name, record in files.items()}

    @property
    def unfinished(self) -> list[str]:
        """The steps that stopped at their budget, now or in the build that they are copied from."""
        base = self.plan.base
        carried = {base.manifest.steps[name] for name in base.manifest.unfinished} if base else ()
        return [
            name for name, key in self.keys.items() if key != self.plan.keys[name] or key in carried
        ]

    @cached_property
    def _connection(self) -> Connection:
        spill = str(self.folder / WORK / "spill")
        return connect(self.plan.shape, threads=self.pool.threads, temp_directory=spill)

    @cached_property
    def _receipts(self) -> Receipts[Written]:
        return file_receipts(self.folder)

    @contextmanager
    def opened(self, files: Iterable[str]) -> Iterator[Connection]:
        """A connection with a view of these files' tables, and nothing from earlier uses."""
        with scratch(self._connection) as connection:
            add_views(connection, self.folder, files)
            yield connection

    def finish(self, step: AnyStep, files: Files) -> None:
        self._receipts.keep(step.name, self.keys[step.name], Written(files))
        self.finished[step.name] = files

    def restore(self, step: AnyStep) -> bool:
        """Take a step's files from an interrupted try or an earlier build, if they are intact."""
        plan, key = self.plan, self.plan.keys[step.name]
        if kept := self._receipts.recall(step.name, key):
            notice(f"Kept {step.name} from the interrupted build.")
            self.finished[step.name] = kept.files
            return True
        earlier = [] if plan.force else plan.store.builds()[::-1]
        for build in [plan.base, *earlier] if plan.base else earlier:
            files = build.files_of(*tables_of(step.name))
            if build.manifest.steps.get(step.name) != key or build.changed_fields:
                continue
            if not changed_files(build.folder, files) and self._copy(build.folder, files):
                notice(f"Reused {step.name} from build {build.id}.")
                self.finished[step.name] = files
                return True
        return False

    def _copy(self, source: Path, files: Files) -> bool:
        # Copies, not hard links: damage to one build must not reach the one to roll back to.
        for name in files:
            (self.folder / name).parent.mkdir(exist_ok=True)
            with replacing(self.folder / name) as temporary:
                shutil.copy2(source / name, temporary)
        return not changed_files(self.folder, files)


def threads_for(plan: Plan) -> int | None:
    """A search on this machine may leave room for fewer threads than there are cores."""
    live_keys = plan.base.manifest.steps if plan.base else {}
    to_make = [STEPS[name] for name, key in plan.keys.items() if live_keys.get(name) != key]
    if plan.scheduler or "search" not in imported(*(step.code for step in to_make)):
        return plan.workers
    turns = max(step.get("max_guesses", TURNS) for step in plan.parameters.values())
    return search_threads(lexicon_of(plan.lists), plan.workers, turns)


def open_workspace(plan: Plan, pool: Pool) -> Workspace:
    """Resume the interrupted build of these lists, or start a new one, if the machine can do it."""
    store, key, folder = plan.store, plan.keys[CORE], None
    pool.check(store.builds_folder, [STEPS[name].code for name in plan.keys])
    for other in store.build_folders():
        if (other / MANIFEST).exists() or other == store.pointer.resolve():
            continue
        if folder is None and file_receipts(other).recall(_STARTED, key):
            folder = other
        elif (other / WORK).exists():
            # It can never be resumed now, and failures must not fill the disk night by night.
            remove_build(other)

    counts = len(plan.lists.guesses), len(plan.lists.solutions), plan.lists.word_length
    written = sum(path.stat().st_size for path in folder.rglob("*.parquet")) if folder else 0
    check_disk(store.builds_folder, *counts, written)

    folder = folder or store.new_build_folder()
    (folder / WORK).mkdir(parents=True, exist_ok=True)
    file_receipts(folder).keep(_STARTED, key, Written({}))
    return Workspace(plan, pool, folder, dict(plan.keys))
