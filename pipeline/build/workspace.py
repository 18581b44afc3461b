"""A build in progress: a folder under `builds/` that has no manifest yet."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import pyarrow as pa

from wordle_pipeline.build.limits import check_disk, check_search_memory
from wordle_pipeline.build.plan import SCORES, Plan
from wordle_pipeline.build.pool import Pool
from wordle_pipeline.build.receipts import receipted, write_receipt
from wordle_pipeline.build.tables import write_arrow, write_query
from wordle_pipeline.progress import notice
from wordle_pipeline.schema import TABLES
from wordle_pipeline.store.catalog import Connection, add_views, connect, scratch
from wordle_pipeline.store.files import replacing
from wordle_pipeline.store.manifest import MANIFEST, WORK, Files, by_table, changed_files
from wordle_pipeline.store.prune import remove_build

# The receipt that says which lists a folder was started for.
_STARTED = "started"


@dataclass
class Workspace:
    plan: Plan
    pool: Pool
    folder: Path
    # The finished files, as the manifest will list them.
    files: Files = field(default_factory=dict)
    # The parts' own buckets and statistics, until they are merged.
    summaries: Files = field(default_factory=dict)

    @cached_property
    def _connection(self) -> Connection:
        spill = str(self.folder / WORK / "spill")
        return connect(self.plan.shape, threads=self.pool.threads, temp_directory=spill)

    @contextmanager
    def connect(self) -> Iterator[Connection]:
        """A connection with a view of each table finished so far, and nothing from earlier uses."""
        with scratch(self._connection) as connection:
            add_views(connection, self.folder, self.files)
            yield connection

    def write(self, table: str, rows: pa.Table | str) -> None:
        """Write a table from Arrow, or from a query over the finished ones."""
        name = f"{table}.parquet"
        if isinstance(rows, str):
            with self.connect() as connection:
                self.files[name] = write_query(connection, rows, self.folder / name)
        else:
            self.files[name] = write_arrow(rows, self.folder / name)

    def finish(self, step: str) -> None:
        write_receipt(self.folder, step, self.plan.keys[step], _files_of(step, self.files))

    def restore(self, step: str) -> bool:
        """Take a step's files from an interrupted try or an earlier build, if they are intact."""
        key = self.plan.keys[step]
        if files := receipted(self.folder, step, key):
            notice(f"Kept {step} from the interrupted build.")
            self.files |= files
            return True
        for build in [] if self.plan.options.force else reversed(self.plan.store.builds()):
            files = _files_of(step, build.files)
            if build.manifest["steps"].get(step) != key or changed_files(build.folder, files):
                continue
            # Copies, not hard links: damage to one build must not reach the one to roll back to.
            for name in files:
                with replacing(self.folder / name) as temporary:
                    shutil.copy2(build.folder / name, temporary)
            if not changed_files(self.folder, files):
                notice(f"Reused {step} from build {build.id}.")
                self.files |= files
                return True
        return False


def open_workspace(plan: Plan, pool: Pool) -> Workspace:
    """Resume the interrupted build of these lists, or start a new one, if the machine can do it."""
    store, key, folder = plan.store, plan.keys[SCORES], None
    pool.check(store.builds_folder)
    for other in store.build_folders():
        if (other / MANIFEST).exists() or other == store.pointer.resolve():
            continue
        if folder is None and receipted(other, _STARTED, key) is not None:
            folder = other
        elif (other / WORK).exists():
            # It can never be resumed now, and failures must not fill the disk night by night.
            remove_build(other)

    counts = len(plan.lists.guesses), len(plan.lists.solutions), plan.lists.word_length
    if plan.keys.keys() - {SCORES, "frequencies"} and plan.options.scheduler is None:
        check_search_memory(*counts, pool.threads)
    written = sum(path.stat().st_size for path in folder.rglob("*.parquet")) if folder else 0
    check_disk(store.builds_folder, *counts, written)

    folder = folder or store.new_build_folder()
    for inner in (WORK, "scores"):
        (folder / inner).mkdir(parents=True, exist_ok=True)
    write_receipt(folder, _STARTED, key, {})
    return Workspace(plan, pool, folder)


def _files_of(step: str, files: Files) -> Files:
    tables = by_table(files).items()
    names = (name for t, names in tables if (TABLES[t].extra or SCORES) == step for name in names)
    return {name: files[name] for name in names}
