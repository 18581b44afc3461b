"""A DuckDB catalog over a build's Parquet: in memory for queries, or saved as `wordle.duckdb`."""

import glob
import re
import shutil
import tempfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import reduce
from pathlib import Path

import duckdb
import regex

from wordle_pipeline import sql
from wordle_pipeline.schema import TABLES
from wordle_pipeline.sql import literal
from wordle_pipeline.store.files import replacing, sha256, write_json
from wordle_pipeline.store.manifest import DATABASE, DATABASE_NOTE, Shape, by_table
from wordle_pipeline.vocabulary import DECIMALS
from wordle_pipeline.wordlists.spelling import Spelling

Connection = duckdb.DuckDBPyConnection

# DuckDB checks a macro as it is created, so each comes after those that it calls. Macros use
# neither lambdas nor if(): as stored, the first makes DuckDB 2 warn and the second makes 1.x fail.
MACRO_FILES = (
    "to_score",
    "pattern",
    "tiles",
    "known_guess",
    "solutions_for",
    "clues",
    "candidates",
    "probabilities",
    "statistics",
    "allows",
    "legal_guesses",
    "next_guesses",
)


def connect(shape: Shape, database: Path | None = None, **config: str | int) -> Connection:
    """A connection that knows the dataset's shape, as constants in the schema `internal`."""
    connection = duckdb.connect(
        database or ":memory:",
        config={
            "autoinstall_known_extensions": False,
            # Without this, 1.x clients refuse the file.
            "storage_compatibility_version": "v1.0.0",
            **config,
        },
    )
    connection.execute(
        f"""set enable_progress_bar = false;
        create schema internal;
        create macro internal.rounded(figure) as round(figure, {DECIMALS});
        create macro internal.word_length() as {shape.word_length:d};
        create macro internal.solution_count() as {shape.solution_count:d};
        create macro internal.is_weighted() as {bool(shape.is_weighted)}"""
    )
    return connection


@contextmanager
def scratch(connection: Connection) -> Iterator[Connection]:
    """Use a connection and leave no trace in it: a new one costs as much as a small query."""
    with connection.cursor() as cursor:
        cursor.begin()  # Never committed.
        yield cursor


def parquet(paths: Iterable[Path]) -> str:
    """SQL that reads exactly these files, whatever their folders are called."""
    # DuckDB takes `*` and `[` in a path for a pattern, and a folder `a=b` for a column.
    listed = ", ".join(literal(glob.escape(str(path))) for path in paths)
    return f"read_parquet([{listed}], hive_partitioning = false)"


def add_views(connection: Connection, folder: Path, files: Iterable[str]) -> None:
    # Files are listed, not globbed, so that a missing part is an error rather than fewer rows.
    for table, names in by_table(files).items():
        source = parquet(folder / name for name in names)
        connection.execute(f"create or replace view {table} as from {source}")


def add_macros(connection: Connection, names: Iterable[str]) -> None:
    for name in names:
        connection.execute(sql.load(f"macros/{name}"))


def fill(connection: Connection, folder: Path, files: Collection[str], spelling: Spelling) -> None:
    """Create all that users see: the tables and the macros, each with its comment."""
    connection.begin()
    add_views(connection, folder, set(files) - {"words.parquet"})
    # Every macro looks words up, which is quicker in a table than in a file.
    connection.execute(f"create table words as from {parquet([folder / 'words.parquet'])}")
    add_macros(connection, ["spell"])
    connection.execute(f"create macro internal.spell(text) as {_spell(spelling)}")
    add_macros(connection, MACRO_FILES)
    _add_comments(connection, by_table(files))
    connection.commit()


def _spell(spelling: Spelling) -> str:
    """
    >>> _spell(Spelling("codepoint", "tr"))
    'internal.lowered(internal.turkish(trim(text)))'
    """
    compose = ["nfc_normalize"] if spelling.letters == "grapheme" else []
    turkish = ["internal.turkish"] if spelling.is_turkish else []
    steps = ["trim", *compose, *turkish, "internal.lowered", *compose]
    text = reduce(lambda inner, step: f"{step}({inner})", steps, "text")
    if not spelling.fold:
        return text
    if spelling.letters == "codepoint":
        sides = ("".join(side) for side in (spelling.fold, spelling.fold.values()))
        return f"translate({text}, {', '.join(map(literal, sides))})"
    text = f"internal.fenced({text})"
    for letter, folded in spelling.folds:
        fenced = literal(regex.sub(r"\P{M}\p{M}*", "\x02\\g<0>\x03", letter))
        text = f"replace({text}, {fenced}, {literal(folded)})"
    return f"internal.unfenced({text})"


def _add_comments(connection: Connection, tables: Iterable[str]) -> None:
    comments = {}
    for name in tables:
        comments[f"{'table' if name == 'words' else 'view'} {name}"] = TABLES[name].description
        # A build from an earlier release may lack columns that have been added since.
        for column in connection.table(name).columns & TABLES[name].columns.keys():
            comments[f"column {name}.{column}"] = TABLES[name].columns[column].description
    for name in public_macros():
        is_table = re.search(r"\) as table\b", sql.load(f"macros/{name}"))
        comments[f"macro {'table ' if is_table else ''}{name}"] = sql.purpose(f"macros/{name}")
    connection.execute(";".join(f"comment on {on} is {literal(c)}" for on, c in comments.items()))


def public_macros() -> list[str]:
    return [name for name in MACRO_FILES if f"create macro {name}(" in sql.load(f"macros/{name}")]


def write_database(target: Path, folder: Path, files: Collection[str], shape: Shape) -> None:
    # Made elsewhere, because DuckDB cannot write under a folder whose name has a `?`.
    with tempfile.TemporaryDirectory(prefix="wordle-") as elsewhere:
        with connect(shape, draft := Path(elsewhere, DATABASE)) as connection:
            fill(connection, folder, files, shape.spelling)
            # Closing would do this too, but would keep quiet if the disk were full.
            connection.checkpoint()
        # An open shell locks the old file, even read-only, so it is replaced and never changed.
        with replacing(target) as temporary:
            shutil.copyfile(draft, temporary)


def save_database(folder: Path, files: Collection[str], shape: Shape) -> None:
    """Write a build's own database, and the note by which damage or a move is noticed."""
    write_database(folder / DATABASE, folder, files, shape)
    write_json(folder / DATABASE_NOTE, {"folder": str(folder), "sha256": sha256(folder / DATABASE)})
