"""A connection to one build that checks what it reads, and explains what goes wrong."""

import re
import secrets
import tempfile
import threading
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from itertools import chain, count
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from wordle_pipeline.base import interrupts
from wordle_pipeline.base.errors import (
    InputError,
    Remedy,
    RunCommand,
    Use,
    WordleError,
    first_few,
    flag,
)
from wordle_pipeline.base.notes import with_and
from wordle_pipeline.base.vocabulary import Row
from wordle_pipeline.store import catalog
from wordle_pipeline.store.builds import Build, changed_files, damaged
from wordle_pipeline.store.connection import connect, fetch, interruptible
from wordle_pipeline.store.layout import Store, dataset_names
from wordle_pipeline.store.opener_history import FOLDER, check_history, view_statement
from wordle_pipeline.store.schema import OPENER_HISTORY, TABLES, public
from wordle_pipeline.store.tables import stored_lists
from wordle_pipeline.wordlists.bundles import bundles_with
from wordle_pipeline.wordlists.lists import Role, WordLists

Values = Iterable[Any] | Mapping[str, Any] | None

# What DuckDB raises for a mistake in the text of a query, before it has read any table.
_MISTAKES = duckdb.ParserException, duckdb.CatalogException, duckdb.BinderException


class Reader:
    def __init__(self, store: Store, build: Build) -> None:
        self.store, self.build = store, build
        self.tables = public(build.tables)
        self._lock = threading.RLock()
        build.check("words")
        # Hashing `scores` would take longer than most queries, so that is left to `verify`.
        self._unchecked = set(self.tables) - {"scores", "words"}
        # DuckDB makes this folder only if a query spills, and removes it afterwards.
        spill = Path(tempfile.gettempdir(), f"wordle-{secrets.token_hex(8)}")
        # A catalog of its own, not `wordle.duckdb`: that holds absolute paths, which a move
        # breaks, and a writable shell can hold its lock.
        self._connection = connect(build.shape, temp_directory=str(spill))
        # The catalog takes a tenth of a second to fill, and a search may never need it.
        self._is_filled = False

    def close(self) -> None:
        self._connection.close()

    def table(self, query: str, values: Values = None, /, **given: pa.Table) -> pa.Table:
        """The query can also read what is `given`, in place of any table of the same name."""
        # A macro can be handed the name of a table as a value.
        with self._reading(f"{query} {values}"):
            return self._run(query, values, given)

    def derive(self, query: str, values: Values = None, /, **given: pa.Table) -> pa.Table:
        """A query that reads only what is `given`."""
        with self._held():
            return self._run(query, values, given)

    def _run(self, query: str, values: Values, given: Mapping[str, pa.Table]) -> pa.Table:
        def ask() -> pa.Table:
            result = self._connection.sql(query, params=values)
            return pa.table({}) if result is None else result.to_arrow_table()

        with ExitStack() as registered:
            for name, rows in given.items():
                registered.callback(self._connection.register(name, rows).unregister, name)
            return interruptible(self._connection, ask)

    def as_tables(self, frames: Mapping[str, Any]) -> dict[str, pa.Table]:
        """A user's data frames. One with a table's name would stand in for it in the macros too."""
        for name, frame in frames.items():
            if name.lower() in TABLES:
                raise InputError(f"A dataset has a table {name}. Give the data frame another name.")
            if not hasattr(frame, "__arrow_c_stream__"):
                raise InputError(f"`{name}` must be a data frame, not {frame!r:.60}.")
        try:
            return {name: pa.table(frame) for name, frame in frames.items()}
        except (pa.ArrowException, TypeError, ValueError) as error:
            raise InputError(f"A data frame needs columns, each of one type: {error}") from None

    def rows(self, query: str, *values: object) -> list[Row]:
        with self._reading(query):
            return fetch(self._connection, query, values)

    def column(self, query: str, *values: object) -> list[Any]:
        return [row[0] for row in self.rows(query, *values)]

    def check_guess(self, guess: str) -> None:
        try:
            self.column("select internal.known_guess(?)", guess)
        except InputError as error:
            word = self.build.shape.spelling.normalise(guess.strip())
            raise InputError(error.cause, *self.other_lists([word], "guesses")) from None

    def other_lists(self, words: Collection[str], role: Role) -> list[Remedy]:
        """The way to other lists that have some of these words: built ones, or else bundled."""
        root = self.store.folder.parent
        taken = dataset_names(root)
        built: dict[str, list[str]] = {}
        for name in set(taken) - {self.store.name}:
            with suppress(WordleError):
                built[name] = _words_in(Store(root / name).current(), words, role)
        if datasets := _with_most(built):
            have = f"has {first_few(built[datasets[0]])} among its {role}"
            return [Use("name", datasets[0], f"for a dataset that {have}")]

        bundled = bundles_with(words, role)
        best = _with_most(bundled)
        if not best or self.build.manifest.inputs.lists in best:
            return []
        # Building under a name that is taken would replace that dataset's words and tables.
        names = chain([best[0]], (f"{best[0]}-{number}" for number in count(2)))
        free = next(name for name in names if name not in taken)
        lead = (
            f"The bundled lists {with_and(best)} have {first_few(bundled[best[0]])} among "
            f"their {role}. Build {best[0]}, and then ask the dataset {free}"
        )
        return [RunCommand(lead, Store(root / free).command("build", lists=best[0]))]

    @cached_property
    def lists(self) -> WordLists:
        """The build's whole lists, with any weights."""
        return stored_lists(self.build.folder, self.build.shape.spelling)

    @cached_property
    def zipf(self) -> dict[str, float]:
        """How common each word is. It is empty if the build cannot tell."""
        if "word_frequencies" not in self.tables:
            return {}
        return dict(self.rows("select word, zipf from word_frequencies"))

    def common(self) -> str:
        """SQL for whether `guess` is a common word."""
        self.require("word_frequencies")
        return "guess in (select word from word_frequencies where is_common)"

    def common_words(self) -> list[str]:
        self.require("word_frequencies")
        return self.column("select word from word_frequencies where is_common")

    def require(self, table: str) -> None:
        if table == OPENER_HISTORY:
            check_history(self.store)
        if table in (*self.tables, OPENER_HISTORY):
            return
        if table not in (known := public(TABLES)):
            raise InputError(f"Unknown table {table!r}. Choose from {', '.join(known)}.")
        extra, lead = TABLES[table].step, "Add it with this command"
        if extra == "frequencies":
            # English would be taken in silence, whatever the words are.
            lead += f" (and {flag('language')} CODE, if the words are not English)"
        command = self.store.command("add", extra)
        raise InputError(f"This build has no {table} table.", RunCommand(lead, command))

    @contextmanager
    def _reading(self, query: str) -> Iterator[None]:
        """Have the catalog ready for a query, and check the tables that it may read."""
        build, tables = self.build, catalog.names_in(query).intersection(self.tables)
        if not self._is_filled:
            with self._held(self.tables):
                self._fill_catalog()
        # The catalog has its own copy of `words`, so no later damage to that file can matter.
        with self._held(tables - {"words"}):
            build.check(*tables & self._unchecked)
            self._unchecked -= tables
            yield

    def _fill_catalog(self) -> None:
        # Another thread may have done it while this one waited for the lock.
        if not self._is_filled:
            self._connection.execute("set parquet_metadata_cache = true")
            catalog.fill(self._connection, self.build.folder, self.build.files, self.build.shape)
            self._is_filled = True
            # If its first file is damaged there is no view, and only a query that wants one fails.
            with suppress(duckdb.Error):
                self._connection.execute(view_statement(self.store))

    @contextmanager
    def _held(self, tables: Collection[str] = ()) -> Iterator[None]:
        """Be the connection's only user, and turn its errors into ours."""
        try:
            with self._lock:
                yield
        except (duckdb.Error, OSError, RuntimeError) as error:
            interrupts.reraise(error)
            raise self._explained(error, tables) from None

    def _explained(self, error: Exception, tables: Collection[str]) -> WordleError:
        """The fault is the query's own, unless one of the tables that it reads is damaged."""
        if isinstance(error, duckdb.ConnectionException):
            return WordleError("This dataset is closed. Open it again.")
        message = str(error).removeprefix("Invalid Input Error: ")
        if isinstance(error, duckdb.CatalogException):
            # It names what is missing in its first line, and that may be an extra's.
            for name in re.findall(r"\w+", message.partition("\n")[0].lower()):
                for table in public([catalog.OPTIONAL_MACROS.get(name, name)]):
                    self.require(table)
        if str(self.store.folder / FOLDER) in message:
            check_history(self.store)
        files = self.build.files_of(*tables)
        if not isinstance(error, _MISTAKES) and (damage := changed_files(self.build.folder, files)):
            return damaged(self.build.folder, damage)
        if isinstance(error, duckdb.OperationalError):
            return WordleError(message)
        return InputError(message)


def _words_in(build: Build, words: Collection[str], role: Role) -> list[str]:
    build.check("words")
    lists = stored_lists(build.folder, build.shape.spelling)
    return sorted(set(words).intersection(lists.guesses if role == "guesses" else lists.solutions))


def _with_most(found: Mapping[str, Sequence[str]]) -> list[str]:
    """The names, in order, of the lists that have the most words, if any has some."""
    most = max(map(len, found.values()), default=0)
    return sorted(name for name, words in found.items() if words and len(words) == most)
