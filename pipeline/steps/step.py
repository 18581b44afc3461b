"""What a step declares, and what the runner gives it to work with."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

from wordle_pipeline.base.files import fingerprint
from wordle_pipeline.base.options import options_of
from wordle_pipeline.base.vocabulary import Row
from wordle_pipeline.sql import Audit
from wordle_pipeline.store.builds import Files, Parameters, Shape
from wordle_pipeline.store.journal import Journal
from wordle_pipeline.wordlists.lists import WordLists

if TYPE_CHECKING:
    import pyarrow as pa

    from wordle_pipeline.execution.pool import Pool, Spread

Options_co = TypeVar("Options_co", covariant=True)
Options = TypeVar("Options")


@dataclass(frozen=True)
class NoOptions:
    """For a step whose tables depend on the lists alone."""


@dataclass(frozen=True)
class Written:
    """The result of a task that writes its own files. It is kept only while they are intact."""

    files: Files


class View(Protocol[Options_co]):
    """A build, as one step sees it."""

    lists: WordLists

    @property
    def options(self) -> Options_co: ...

    def journal(self, *facts: object) -> Journal:
        """Storage that outlives the build, for results that these words and facts determine."""

    def select(self, query: str) -> list[Row]:
        """Ask the tables that the step needs, and those that it has written."""


class Work(View[Options_co], Protocol[Options_co]):
    """A build in progress."""

    folder: Path
    shape: Shape
    pool: Pool
    # When `--budget` runs out, by `time.monotonic`.
    deadline: float

    @property
    def spread(self) -> Spread:
        """Runs tasks. Each result is kept as it comes, so an interrupted build resumes."""

    def leave_unfinished(self) -> None:
        """Publish the tables as they stand, and run the step again in the next build."""

    def write(self, table: str, content: str | Sequence[Row] | pa.Table, **given: pa.Table) -> None:
        """Write a table from its rows, or from a query, which can also read what is `given`."""

    def write_in_groups(self, table: str, groups: Iterable[pa.Table]) -> None:
        """Write a large table, with only one group of its rows in memory at a time."""

    def adopt(self, files: Files) -> None:
        """Publish files that tasks wrote."""


@dataclass(frozen=True, kw_only=True)
class Step(Generic[Options]):
    # Filled in when the steps are gathered. `second_guesses.py` holds the step `second-guesses`.
    name: str = ""
    # The steps whose tables it reads. Their keys are part of its own.
    needs: tuple[str, ...] = ()
    # A dataclass whose fields are made by `base.options.option`.
    options: Callable[..., Options]
    # Refuses what it cannot work with, and gives anything else that its tables depend on.
    facts: Callable[[Options, WordLists], Parameters] = lambda options, lists: {}
    # Runs its tasks through `work.spread`, and gathers their results.
    tasks: Callable[[Work[Options]], Any] = lambda work: None
    # Writes its tables, given those results.
    make: Callable[[Work[Options], Any], None]
    audits: tuple[Audit, ...]
    # Brings what a pulled build's tables prove into the journals here, given their parameters.
    learn: Callable[[View[Options], Parameters], None] | None = None
    # Whether it stops at `work.deadline`.
    heeds_budget: bool = False
    # Names for `tasks` and `make`, where each is worth timing as a stage of its own.
    stages: tuple[str, str] | None = None

    def options_in(self, parameters: Parameters) -> Options:
        """Its options, without the facts that its parameters also hold."""
        return self.options(**{name: parameters[name] for name in options_of(self.options)})

    @property
    def searches(self) -> bool:
        """Whether it runs a search. Each search has an objective, if only that weights count."""
        return "weighted" in options_of(self.options)


AnyStep = Step[Any]


def spelling_facts(lists: WordLists) -> Parameters:
    """The facts of a step whose tables depend on how the words were spelt before any folds."""
    return {"spellings": fingerprint(lists.spellings())} if lists.unfolded else {}
