"""A build in progress: a folder under `builds/` that has no manifest yet.

`open_workspace` prepares it, each step works in it through a `StepWork`, and `audit`, `catalog` and
`publish` finish it. Steps and tasks leave receipts, by which the next try keeps what was finished.
"""

import json
import math
import platform
import shutil
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar, get_type_hints

import dask
import duckdb
import numpy
import pyarrow as pa
from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from wordle_pipeline import __version__
from wordle_pipeline.base.errors import InputError
from wordle_pipeline.base.files import (
    fingerprint,
    read_json,
    replacing,
    write_json,
)
from wordle_pipeline.base.notes import notice, size
from wordle_pipeline.base.vocabulary import CORE, TURNS, Row
from wordle_pipeline.execution.pool import Call, Pool, Shared, spread
from wordle_pipeline.runner.plan import Plan
from wordle_pipeline.steps import STEPS
from wordle_pipeline.steps.step import AnyStep, Written
from wordle_pipeline.store.builds import (
    MANIFEST,
    NEWEST_FORMAT,
    WORK,
    Files,
    Manifest,
    by_table,
    changed_files,
    table_files,
    write_manifest,
)
from wordle_pipeline.store.catalog import save_derived
from wordle_pipeline.store.connection import (
    Connection,
    add_views,
    connect,
    fetch,
    prepare_audits,
    run_audits,
    scratch,
)
from wordle_pipeline.store.journal import Journal, open_journal
from wordle_pipeline.store.publishing import point_to, remove_build, sync_folders
from wordle_pipeline.store.schema import tables_of
from wordle_pipeline.store.tables import (
    arrow_table,
    file_metadata,
    lexicon_of,
    provenance,
    write_query,
    write_table,
)
from wordle_pipeline.wordlists.lists import WordLists

T = TypeVar("T")

# The receipt that says which lists a folder was started for.
_STARTED = "started"


@dataclass(frozen=True)
class _Receipts(Generic[T]):
    """Results of one type, each under a name and with a key that says what it was made from."""

    folder: Path
    kind: TypeAdapter[T]

    def keep(self, name: str, key: str, result: T) -> None:
        """Call this last, when any files are on the disk."""
        value = self.kind.dump_python(result, mode="json")
        receipt = {"result": value, "seal": fingerprint(key, value)}
        if isinstance(result, Written):
            write_json(self._path(name), receipt)
        else:
            # Searches leave thousands, and one that a power cut tears just fails its seal.
            self._path(name).write_text(json.dumps(receipt), "utf-8")

    def recall(self, name: str, key: str) -> T | None:
        """The result kept for this key, if it and any files that it lists are intact."""
        receipt = read_json(self._path(name))
        value: Any = receipt.get("result")
        if receipt.get("seal") != fingerprint(key, value):
            return None
        result = self.kind.validate_json(json.dumps(value))
        is_damaged = isinstance(result, Written) and changed_files(self.folder, result.files)
        return None if is_damaged else result

    def _path(self, name: str) -> Path:
        return self.folder / WORK / f"{name}.json"


def _file_receipts(folder: Path) -> _Receipts[Written]:
    return _Receipts(folder, TypeAdapter(Written))


@dataclass
class Workspace:
    """The folder, and which of the plan's steps are finished in it."""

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
    def _receipts(self) -> _Receipts[Written]:
        return _file_receipts(self.folder)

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
        sources = [plan.base] if plan.base else []
        if not plan.force:
            sources += reversed(plan.store.builds())
        for build in sources:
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
    if plan.scheduler or not any(step.searches for step in to_make):
        return plan.workers
    # A build with no search must not wait for Numba.
    from wordle_pipeline.search.starting import search_threads

    turns = max(step.get("max_guesses", TURNS) for step in plan.parameters.values())
    return search_threads(lexicon_of(plan.lists), plan.workers, turns)


def open_workspace(plan: Plan, pool: Pool) -> Workspace:
    """Resume the interrupted build of these lists, or start a new one, if the machine can do it."""
    store, key = plan.store, plan.keys[CORE]
    pool.check(store.builds_folder)
    folder = None
    for other in store.build_folders():
        if (other / MANIFEST).exists() or other == store.pointer.resolve():
            continue
        if folder is None and _file_receipts(other).recall(_STARTED, key):
            folder = other
        elif (other / WORK).exists():
            # It can never be resumed now, and failures must not fill the disk night by night.
            remove_build(other)

    written = sum(path.stat().st_size for path in folder.rglob("*.parquet")) if folder else 0
    _check_disk(store.builds_folder, plan.lists, written)

    folder = folder or store.new_build_folder()
    (folder / WORK).mkdir(parents=True, exist_ok=True)
    _file_receipts(folder).keep(_STARTED, key, Written({}))
    return Workspace(plan, pool, folder, dict(plan.keys))


def disk_needed(guesses: int, solutions: int, length: int) -> int:
    """Bytes at a build's peak, on the generous side of what real and random lists take."""
    # A score takes about a bit for each letter. A solution takes next to nothing while zstd can
    # see its earlier repeats, and its whole dictionary entry once the lists are too long for that.
    per_row = 0.2 * length + (0.2 if solutions < 20_000 else 3)
    # Buckets stand twice until the partitions' own are merged.
    buckets = 2 * 6 * guesses * min(solutions, 3**length)
    return int(guesses * solutions * per_row) + buckets + 200 * (guesses + solutions) + 2**20


def _check_disk(folder: Path, lists: WordLists, written: int) -> None:
    guesses, solutions = len(lists.guesses), len(lists.solutions)
    needed = disk_needed(guesses, solutions, lists.word_length) - written
    free = shutil.disk_usage(folder).free
    if needed > free:
        raise InputError(
            f"{guesses:,} × {solutions:,} words need an estimated {size(needed)} of disk space, "
            f"and {folder} has {size(free)} free. Free some space, choose another --artifacts "
            "folder, or use `wordle rank`, which stores nothing."
        )


class StepWork:
    """Runs one step in a workspace. To the step, this is its `Work`."""

    def __init__(self, space: Workspace, step: AnyStep) -> None:
        self.space, self.step = space, step
        self.folder, self.pool = space.folder, space.pool
        self.lists, self.shape = space.plan.lists, space.plan.shape
        self.deadline = math.inf
        self.options = step.options_in(space.plan.parameters[step.name])
        self.files: Files = {}
        self._journals = set[Journal]()

    def run_tasks(self) -> None:
        # A retry of the stage carries on against the same deadline.
        budget = self.space.plan.budgets.get(self.step.name, math.inf)
        self.deadline = min(self.deadline, time.monotonic() + budget)
        if not self.space.restore(self.step):
            self._results = self.step.tasks(self)

    def make_tables(self) -> None:
        if self.step.name not in self.space.finished:
            self.step.make(self, self._results)
            # Audits pass over a table that is not there.
            if unwritten := tables_of(self.step.name) - by_table(self.files).keys():
                raise LookupError(f"The step did not write {', '.join(sorted(unwritten))}.")
            self.space.finish(self.step, self.files)

    def run(self) -> None:
        self.run_tasks()
        self.make_tables()

    def set_journals_aside(self) -> None:
        for journal in self._journals:
            journal.set_aside()

    def spread(
        self, label: str, task: Callable[..., T], shared: Shared[Any], calls: Sequence[Call]
    ) -> list[T]:
        receipts = _Receipts(self.folder, TypeAdapter[T](get_type_hints(task)["return"]))
        step_key = self.space.plan.keys[self.step.name]
        keys = [fingerprint(step_key, task.__name__, as_data(call)) for call in calls]
        names = [f"task-{key[:16]}" for key in keys]
        results: dict[int, T] = {}
        for place in range(len(calls)):
            if (result := receipts.recall(names[place], keys[place])) is not None:
                results[place] = result
        if results:
            notice(f"Resuming: {len(results)} of {len(calls)} tasks are already complete.")
        todo = [place for place in range(len(calls)) if place not in results]

        def keep(number: int, result: T) -> None:
            place = todo[number]
            receipts.keep(names[place], keys[place], result)
            results[place] = result

        spread(self.pool, label, task, shared, [calls[place] for place in todo], keep)
        return [results[place] for place in range(len(calls))]

    def leave_unfinished(self) -> None:
        # A key that no plan will ever have.
        self.space.keys[self.step.name] = fingerprint("unfinished", self.folder.name)

    def journal(self, *facts: object) -> Journal:
        journal = open_journal(self.space.plan.store, self.step.name, self.space.plan.inputs, facts)
        self._journals.add(journal)
        return journal

    def select(self, query: str) -> list[Row]:
        with self.space.opened(self._visible()) as connection:
            return fetch(connection, query)

    def write(self, table: str, content: str | Sequence[Row] | pa.Table, **given: pa.Table) -> None:
        if isinstance(content, str):
            path = self.folder / f"{table}.parquet"
            metadata = file_metadata(table, self._provenance)
            with self.space.opened(self._visible()) as connection:
                for name, rows in given.items():
                    connection.register(name, rows)
                self.files[path.name] = write_query(connection, content, path, metadata=metadata)
        else:
            rows = content if isinstance(content, pa.Table) else arrow_table(table, content)
            self.write_in_groups(table, [rows])

    def write_in_groups(self, table: str, groups: Iterable[pa.Table]) -> None:
        path = self.folder / f"{table}.parquet"
        self.files[path.name] = write_table(table, groups, path, self._provenance)

    def adopt(self, files: Files) -> None:
        self.files |= files

    @property
    def _provenance(self) -> dict[str, str]:
        inputs, parameters = self.space.plan.inputs, self.space.plan.parameters[self.step.name]
        objective = parameters.get("objective", "")
        return provenance(inputs.guesses.sha256, inputs.solutions.sha256, objective)

    def _visible(self) -> list[str]:
        """A step sees only what it declares that it needs, so its key covers all that it reads."""
        needed = [name for step in self.step.needs for name in self.space.finished[step]]
        return [*self.files, *needed]


def as_data(call: object) -> object:
    """A task's arguments as JSON values, whole. Their `repr` would leave out most of an array."""

    def listed(value: Any) -> object:
        return [value.start, value.stop, value.step] if isinstance(value, range) else value.tolist()

    return to_jsonable_python(call, fallback=listed)


def audit(space: Workspace) -> None:
    """Tables that were reused are audited again, beside the new ones."""
    with space.opened(space.files) as connection:
        prepare_audits(connection, space.plan.inputs, space.plan.parameters, space.unfinished)
        for name in space.finished:
            run_audits(connection, STEPS[name].audits)


def catalog(space: Workspace) -> None:
    save_derived(space.folder, space.files, space.plan.inputs, space.plan.parameters)


def publish(space: Workspace, stage_seconds: dict[str, float]) -> None:
    """Write the manifest, last of all, and then move the pointer."""
    folder, plan, files = space.folder, space.plan, space.files
    # An interrupted try may have had other --with choices.
    for name in set(table_files(folder)) - files.keys():
        (folder / name).unlink()
    libraries = {module.__name__: module.__version__ for module in (dask, duckdb, numpy, pa)}
    manifest = Manifest(
        format_version=NEWEST_FORMAT,
        id=folder.name,
        published_at=datetime.now(UTC),
        fingerprint=fingerprint(space.keys),
        inputs=plan.inputs,
        versions={"wordle-pipeline": __version__, "python": platform.python_version(), **libraries},
        stage_seconds=stage_seconds,
        steps=space.keys,
        files=dict(sorted(files.items())),
        parameters=plan.parameters,
        unfinished=space.unfinished,
        budgets=plan.budgets,
    )
    sync_folders(folder, files)
    write_manifest(folder, manifest)
    shutil.rmtree(folder / WORK, ignore_errors=True)
    point_to(plan.store, folder)
