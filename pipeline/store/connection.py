"""DuckDB connections that know a dataset's shape: opening one, asking it, and running audits."""

import json
import tempfile
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import duckdb

from wordle_pipeline import sql
from wordle_pipeline.base.errors import AuditError, Choose, WordleError, first_few
from wordle_pipeline.base.vocabulary import DECIMALS, Row
from wordle_pipeline.sql import parquet
from wordle_pipeline.store.builds import Inputs, Parameters, Shape, by_table
from wordle_pipeline.store.old_formats import GAINED_COLUMNS
from wordle_pipeline.store.schema import TABLES

T = TypeVar("T")

Connection = duckdb.DuckDBPyConnection


def connect(shape: Shape, database: Path | None = None, **config: str | int) -> Connection:
    """A connection with the dataset's shape as constants in the schema `internal`."""
    connection = duckdb.connect(
        database or ":memory:",
        config={
            "autoinstall_known_extensions": False,
            # Without this, 1.x clients refuse the file.
            "storage_compatibility_version": "v1.0.0",
            **config,
        },
    )
    connection.execute("set enable_progress_bar = false")
    add_shape(connection, shape)
    return connection


def add_shape(connection: Connection, shape: Shape) -> None:
    connection.execute(
        f"""create schema internal;
        create macro internal.rounded(figure) as round(figure, {DECIMALS});
        create macro internal.word_length() as {shape.word_length:d};
        create macro internal.solution_count() as {shape.solution_count:d};
        create macro internal.is_weighted() as {bool(shape.is_weighted)}"""
    )


@contextmanager
def spilling(shape: Shape, **config: str | int) -> Iterator[Connection]:
    """A connection that spills to a temporary folder, which is removed afterwards."""
    with tempfile.TemporaryDirectory(prefix="wordle-") as folder:
        try:
            with connect(shape, None, temp_directory=folder, **config) as connection:
                yield connection
        except (duckdb.OutOfMemoryException, duckdb.IOException) as error:
            cause = str(error).partition("\n")[0]
            if isinstance(error, duckdb.IOException) and folder not in cause:
                raise
            raise WordleError(
                f"There is too little memory, or too little space in {Path(folder).parent}, to "
                f"check this build ({cause}).",
                Choose("fewer threads", "workers"),
                "free some of either",
                "set TMPDIR to a folder with more room",
            ) from None


@contextmanager
def scratch(connection: Connection) -> Iterator[Connection]:
    """Use a connection and leave no trace in it: a new one costs as much as a small query."""
    with connection.cursor() as cursor:
        cursor.begin()  # Never committed.
        yield cursor


def fetch(connection: Connection, query: str, values: Sequence[object] = ()) -> list[Row]:
    """All the rows of a query, which Ctrl-C can end."""
    return interruptible(connection, lambda: connection.execute(query, values).fetchall())


def interruptible(connection: Connection, ask: Callable[[], T]) -> T:
    """Run a query that may be long, so that Ctrl-C ends it.

    DuckDB does not look for signals while it waits for its own threads, so this thread waits here.
    """
    with ThreadPoolExecutor(1) as thread:
        answer = thread.submit(ask)
        try:
            return answer.result()
        finally:
            while not answer.done():
                connection.interrupt()
                wait([answer], timeout=0.05)


def add_views(connection: Connection, folder: Path, files: Iterable[str]) -> None:
    """Create a view of each table that these files hold."""
    for table, names in by_table(files).items():
        rows = rows_in(connection, folder, table, names)
        connection.execute(f"create or replace view {table} as {rows}")


def rows_in(connection: Connection, folder: Path, table: str, files: Iterable[str]) -> str:
    """The query that reads a table's files, with any columns that it has gained since."""
    # Files are listed, not globbed, so that a missing one is an error rather than fewer rows.
    source = parquet(folder / name for name in files)
    columns = ["*"]
    if gained := GAINED_COLUMNS.get(table):
        stored = connection.sql(f"from {source}").columns
        columns += [f"{gained[name]} as {name}" for name in gained if name not in stored]
    return f"select {', '.join(columns)} from {source}"


def no_rows(table: str) -> str:
    """A query with just a table's columns."""
    nulls = (f"null::{column.type} as {name}" for name, column in TABLES[table].columns.items())
    return f"select {', '.join(nulls)} where false"


def add_macros(connection: Connection, names: Iterable[str]) -> None:
    for name in names:
        connection.execute(sql.load(f"macros/{name}"))


def add_optional(connection: Connection, table: str, tables: Container[str]) -> None:
    """Create the macro `internal.<table>()`: that table, or empty if the build lacks it."""
    rows = f"from {table}" if table in tables else no_rows(table)
    connection.execute(f"create macro internal.{table}() as table {rows}")


# Running audits. Each selects bad rows, so finding any is a failure.

_AUDITS_MACROS = ("to_score", "statistics", "allows", "whole_weight", "stake", "tree_totals")
# Whether a stored figure is right. It must be NULL if the step's parameters say so of its column.
_AGREES = """
    create macro internal.agrees(step, column_name, stored, expected) as
        case
            when list_contains(internal.option(step, 'null_columns')::json::varchar[], column_name)
                then stored is null
            else abs(stored - expected) < 1e-9
        end
"""


def prepare_audits(
    connection: Connection,
    inputs: Inputs,
    parameters: Mapping[str, Parameters],
    unfinished: Sequence[str] = (),
) -> None:
    """Add what audits call. `internal.asked('$.inputs.word_length')` reads the manifest's facts."""
    known = {"inputs": inputs.model_dump(), "parameters": parameters, "unfinished": unfinished}
    facts = sql.literal(json.dumps(known))
    connection.execute(f"create macro internal.asked(path) as json_extract_string({facts}, path)")
    add_macros(connection, _AUDITS_MACROS)
    connection.execute(_AGREES)


def run_audits(connection: Connection, audits: Iterable[sql.Audit]) -> None:
    tables = {name for (name,) in fetch(connection, "show tables")}
    for audit in audits:
        # An audit applies only if the build has the tables that it reads.
        if not tables >= {audit.table, audit.beside or audit.table}:
            continue
        renamed = f"with {audit.called} as (from {audit.table}) " if audit.called else ""
        query = f"{renamed}from (\n{audit.text}\n) limit 3"
        for part in fetch(connection, sql.load(audit.parts)) if audit.parts else [()]:
            if rows := fetch(connection, query, part):
                raise failure(f"{audit.table}.parquet", audit.name, sql.heading(audit.text), rows)


def failure(file: str, name: str, rule: str, rows: Sequence[Row]) -> AuditError:
    return AuditError(
        f"{file} failed the audit {name}. {rule} Bad rows: {first_few(rows, limit=3)}.",
        table=next(iter(by_table([file]))),
    )
