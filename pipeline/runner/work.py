"""One step at work in a build. This is the `Work` that the step is given."""

import math
import time
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, get_type_hints

import pyarrow as pa
from pydantic import TypeAdapter

from wordle_pipeline.base.files import fingerprint
from wordle_pipeline.base.progress import notice
from wordle_pipeline.base.vocabulary import Row
from wordle_pipeline.execution.pool import Call, spread
from wordle_pipeline.execution.shared import Shared
from wordle_pipeline.runner.receipts import Receipts, as_data
from wordle_pipeline.runner.workspace import Workspace
from wordle_pipeline.steps.step import AnyStep
from wordle_pipeline.store.connection import fetch
from wordle_pipeline.store.journal import Journal, open_journal
from wordle_pipeline.store.manifest import Files, by_table
from wordle_pipeline.store.schema import tables_of
from wordle_pipeline.store.tables import arrow_table, write_arrow, write_query

T = TypeVar("T")


class StepWork:
    def __init__(self, space: Workspace, step: AnyStep) -> None:
        self.space, self.step, self.folder, self.pool = space, step, space.folder, space.pool
        self.lists, self.shape, self.deadline = space.plan.lists, space.plan.shape, math.inf
        self.options = step.options_in(space.plan.parameters[step.name])
        self.files: Files = {}
        self.journals = set[Journal]()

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

    def spread(
        self, label: str, task: Callable[..., T], shared: Shared[Any], calls: Sequence[Call]
    ) -> list[T]:
        receipts = Receipts(self.folder, TypeAdapter[T](get_type_hints(task)["return"]))
        step_key = self.space.plan.keys[self.step.name]
        keys = [fingerprint(step_key, task.__name__, as_data(call)) for call in calls]
        names = [f"task-{key[:16]}" for key in keys]
        kept = dict(enumerate(map(receipts.recall, names, keys)))
        results = {place: result for place, result in kept.items() if result is not None}
        if results:
            notice(f"Resuming: {len(results)} of {len(calls)} tasks are already complete.")
        todo = [place for place in range(len(calls)) if place not in results]

        def keep(number: int, result: T) -> None:
            receipts.keep(names[todo[number]], keys[todo[number]], result)

        made = spread(self.space.pool, label, task, shared, [calls[n] for n in todo], keep)
        results |= dict(zip(todo, made, strict=True))
        return [results[place] for place in range(len(calls))]

    def leave_unfinished(self) -> None:
        # A key that no plan will ever have.
        self.space.keys[self.step.name] = fingerprint("unfinished", self.folder.name)

    def journal(self, *facts: object) -> Journal:
        journal = open_journal(self.space.plan.store, self.step.name, self.space.plan.inputs, facts)
        self.journals.add(journal)
        return journal

    def select(self, query: str) -> list[Row]:
        with self.space.opened(self._visible()) as connection:
            return fetch(connection, query)

    def write(self, table: str, content: str | Sequence[Row] | pa.Table, **given: pa.Table) -> None:
        path = self.folder / f"{table}.parquet"
        if isinstance(content, str):
            objective = self.space.plan.parameters[self.step.name].get("objective", "")
            with self.space.opened(self._visible()) as connection:
                for name, rows in given.items():
                    connection.register(name, rows)
                self.files[path.name] = write_query(connection, content, path, objective=objective)
            return
        if not isinstance(content, pa.Table):
            content = arrow_table(table, content)
        self.files[path.name] = write_arrow(content, path)

    def adopt(self, files: Files) -> None:
        self.files |= files

    def _visible(self) -> list[str]:
        """A step sees only what it declares that it needs, so its key covers all that it reads."""
        return [*self.files, *(name for s in self.step.needs for name in self.space.finished[s])]
