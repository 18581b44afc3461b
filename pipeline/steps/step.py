"""What a step declares, and what the runner gives it to work with."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from wordle_pipeline.schema import TABLES, Row
from wordle_pipeline.sql import Audit
from wordle_pipeline.store.builds import Shape
from wordle_pipeline.store.journal import Journal
from wordle_pipeline.store.manifest import Files, Parameters
from wordle_pipeline.vocabulary import Mode
from wordle_pipeline.wordlists.lists import WordLists

if TYPE_CHECKING:
    import pyarrow as pa

    from wordle_pipeline.execution.pool import Spread
    from wordle_pipeline.lookahead.searcher import Searcher

# Beside its own modules, every search runs these.
SEARCH_CODE = (
    *("lookahead/searcher.py", "store/words.py", "wordlists/lists.py", "wordlists/spelling.py"),
    *("scoring/lexicon.py", "scoring/kernel.py", "search/game.py", "search/compiled.py"),
)
# The exact search.
SOLVER_CODE = tuple(
    f"search/{name}.py"
    for name in (
        *("bounds", "branching", "counting", "features", "focusing", "grid", "lanes", "memo"),
        *("position", "proof", "rules", "scanning", "solver", "splitting", "state", "tree"),
    )
)


@dataclass(frozen=True)
class Choices:
    """The options that steps take their parameters from, checked and in a standard form."""

    openers: list[str]
    modes: list[Mode]
    max_guesses: int
    language: str
    prove: int


@dataclass(frozen=True)
class Written:
    """The result of a task that writes its own files. It is kept only while they are intact."""

    files: Files


class Work(Protocol):
    """A build in progress, as one step sees it."""

    @property
    def folder(self) -> Path: ...

    @property
    def lists(self) -> WordLists: ...

    @property
    def shape(self) -> Shape: ...

    @property
    def parameters(self) -> Parameters: ...

    @property
    def spread(self) -> Spread:
        """Runs partitions. Each result is kept as it comes, so an interrupted build resumes."""

    @property
    def searcher(self) -> Searcher: ...

    @property
    def deadline(self) -> float:
        """When `--budget` runs out, by `time.monotonic`. A step that can stop early heeds it."""

    def leave_unfinished(self) -> None:
        """Publish the tables as they stand, and run the step again in the next build."""

    def journal(self, *facts: object) -> Journal:
        """Storage that outlives the build, for results that these words and facts determine."""

    def select(self, query: str) -> list[Row]:
        """Ask the tables that the step needs, and those that it has written."""

    def write(self, table: str, content: str | Sequence[Row] | pa.Table, **given: pa.Table) -> None:
        """Write a table from its rows, or from a query, which can also read what is `given`."""

    def adopt(self, files: Files) -> None:
        """Publish files that tasks wrote."""


@dataclass(frozen=True, kw_only=True)
class Step:
    name: str
    # The steps whose tables it reads. Their keys are part of its own.
    needs: tuple[str, ...] = ()
    # Picks and checks the options that its tables depend on.
    parameters: Callable[[Choices, WordLists], Parameters] = lambda choices, lists: {}
    # The files that it runs, beside those that write any table.
    code: tuple[str, ...]
    # Cuts the work into tasks for `work.spread`, and gathers their results.
    partitions: Callable[[Work], Any] = lambda work: None
    # Writes its tables, given those results.
    make: Callable[[Work, Any], None]
    audits: tuple[Audit, ...]
    # Names for `partitions` and `make`, where each is worth timing as a stage of its own.
    stages: tuple[str, str] | None = None

    @property
    def tables(self) -> list[str]:
        return [name for name, table in TABLES.items() if table.step == self.name]

    @property
    def searches(self) -> bool:
        """Whether it holds every score in memory."""
        return set(SEARCH_CODE) <= set(self.code)
