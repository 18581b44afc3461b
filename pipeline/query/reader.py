"""A connection to one build that checks what it reads, and explains what goes wrong."""

import re
import secrets
import tempfile
import threading
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from wordle_pipeline.base import interrupts
from wordle_pipeline.base.errors import (
    ColoursError,
    DamagedError,
    InputError,
    WordleError,
    first_few,
)
from wordle_pipeline.base.vocabulary import COMMON_ZIPF, Row
from wordle_pipeline.store import catalog
from wordle_pipeline.store.builds import Build
from wordle_pipeline.store.connection import connect, fetch, interruptible
from wordle_pipeline.store.layout import Store, dataset_names
from wordle_pipeline.store.schema import TABLES, public
from wordle_pipeline.wordlists.bundle import bundle_with
from wordle_pipeline.wordlists.names import Role

Values = Iterable[Any] | Mapping[str, Any] | None

# The macros' own complaints. They rest on `words` alone, which is checked when the build is opened.
_MISTAKE = re.compile(
    r"is not a (guess|clue|score|word|letter)|(is|are) NULL|cannot be scored|"
    r"^Unknown mode|^No (strategy|board|solution)"
)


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
        with self._using(f"{query} {values}"):
            return self.derive(query, values, **given)

    def derive(self, query: str, values: Values = None, /, **given: pa.Table) -> pa.Table:
        """A query that reads only what is `given`."""

        def ask() -> pa.Table:
            result = self._connection.sql(query, params=values)
            return pa.table({}) if result is None else result.to_arrow_table()

        with self._held(), ExitStack() as registered:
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
        with self._using(query):
            return fetch(self._connection, query, values)

    def column(self, query: str, *values: object) -> list[Any]:
        return [row[0] for row in self.rows(query, *values)]

    def check_guess(self, guess: str) -> None:
        self.column("select internal.known_guess(?)", guess)

    def bundled_hint(self, words: Collection[str], role: Role) -> str:
        """A paragraph that names the bundled lists with some of these words, if there are any."""
        bundle = bundle_with(words, role)
        if bundle is None or bundle[0] == self.build.manifest.inputs.lists:
            return ""
        name, found = bundle
        lead = f"\nThe bundled lists {name} have {first_few(found)} among their {role}."
        root = self.store.folder.parent
        for dataset in (taken := dataset_names(root)):
            with suppress(WordleError):
                if Store(root / dataset).current().manifest.inputs.lists == name:
                    return f"{lead} They are built, so ask with --name {dataset}."
        # Building under a name that is taken would replace that dataset's words and tables.
        free = next(
            n for n in (name, *(f"{name}-{k + 2}" for k in range(len(taken)))) if n not in taken
        )
        command = Store(root / free).command("build", "--lists", name)
        return f"{lead} Build them, and then ask with --name {free}:\n{command}"

    @cached_property
    def zipf(self) -> dict[str, float]:
        """How common each word is. It is empty if the build cannot tell."""
        if "word_frequencies" not in self.tables:
            return {}
        return dict(self.rows("select word, zipf from word_frequencies"))

    def common(self) -> str:
        """SQL for whether `guess` is a common word."""
        self.require("word_frequencies")
        return f"guess in (select word from word_frequencies where zipf >= {COMMON_ZIPF})"

    def common_words(self) -> list[str]:
        self.require("word_frequencies")
        return [word for word, zipf in self.zipf.items() if zipf >= COMMON_ZIPF]

    def require(self, table: str) -> None:
        if table in self.tables:
            return
        if table not in (known := public(TABLES)):
            raise InputError(f"Unknown table {table!r}. Choose from {', '.join(known)}.")
        extra = TABLES[table].step
        # English would be taken in silence, whatever the words are.
        needs = " (and --language CODE, if the words are not English)" * (extra == "frequencies")
        raise InputError(
            f"This build has no {table} table. Add it with this command{needs}:\n"
            + str(self.store.command("add", extra))
        )

    @contextmanager
    def _using(self, text: str) -> Iterator[None]:
        """Have the catalog ready for some SQL, and check the tables that it names."""
        build = self.build
        with self._held():
            named = self._unchecked & catalog.names_in(text)
            build.check(*named)
            self._unchecked -= named
            if not self._is_filled:
                self._connection.execute("set parquet_metadata_cache = true")
                catalog.fill(self._connection, build.folder, build.files, build.shape)
                self._is_filled = True
            yield

    @contextmanager
    def _held(self) -> Iterator[None]:
        """Be the connection's only user, and turn its errors into ours."""
        try:
            with self._lock:
                yield
        except (duckdb.Error, OSError, RuntimeError) as error:
            interrupts.reraise(error)
            raise self._explained(error) from None

    def _explained(self, error: Exception) -> WordleError:
        if isinstance(error, duckdb.ConnectionException):
            return WordleError("This dataset is closed. Open it again.")
        message = str(error).removeprefix("Invalid Input Error: ")
        if message.startswith("No word gives the colours"):
            return ColoursError(message)
        missing = re.match(r'Catalog Error: Table with name "?(\w+)', message)
        if missing and public([missing[1]]):
            self.require(missing[1])
        if absent := re.match(r"Catalog Error: Table Function with name (\w+)", message):
            self.require(catalog.OPTIONAL_MACROS.get(absent[1].lower(), "words"))
        if unknown := re.match(r"'(.*)' is not a guess", message):
            message += self.bundled_hint([unknown[1].strip().lower()], "guesses")
        is_mistake = _MISTAKE.search(message) or isinstance(
            error,
            duckdb.ParserException
            | duckdb.CatalogException
            | duckdb.BinderException
            | duckdb.DataError,
        )
        if not is_mistake and (damage := self.build.table_damage()):
            return DamagedError("\n".join(damage))
        return (WordleError if isinstance(error, duckdb.OperationalError) else InputError)(message)
