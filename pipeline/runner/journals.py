"""The steps' journals, and adding to them what another machine has proven."""

from dataclasses import dataclass
from typing import Any

from wordle_pipeline.base.vocabulary import Row
from wordle_pipeline.steps import STEPS
from wordle_pipeline.steps.step import AnyStep
from wordle_pipeline.store.builds import Build
from wordle_pipeline.store.connection import Connection, add_views, fetch
from wordle_pipeline.store.journal import Journal, open_journal
from wordle_pipeline.store.layout import Store
from wordle_pipeline.store.schema import tables_of
from wordle_pipeline.store.spilling import spilling
from wordle_pipeline.store.words import stored_lists


def learn_from(store: Store, build: Build) -> None:
    for name, parameters in build.manifest.parameters.items():
        if (step := STEPS.get(name)) and step.learn:
            tables = [table for needed in (name, *step.needs) for table in tables_of(needed)]
            with spilling(build.shape) as connection:
                add_views(connection, build.folder, build.files_of(*tables))
                step.learn(_Pulled(store, build, step, connection), parameters)


@dataclass
class _Pulled:
    store: Store
    build: Build
    step: AnyStep
    connection: Connection

    def __post_init__(self) -> None:
        self.lists = stored_lists(self.build.folder, self.build.shape.spelling)
        self.options: Any = self.step.options_in(self.build.manifest.parameters[self.step.name])

    def journal(self, *facts: object) -> Journal:
        return open_journal(self.store, self.step.name, self.build.manifest.inputs, facts)

    def select(self, query: str) -> list[Row]:
        return fetch(self.connection, query)
