"""An export: a build as one DuckDB file that needs nothing else, in a folder or at a URL."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import duckdb

from wordle_pipeline import __version__, sql
from wordle_pipeline.base.errors import AuditError, InputError, RunCommand, WordleError
from wordle_pipeline.base.files import fingerprint, replacing
from wordle_pipeline.base.notes import counted, notice, progress, size
from wordle_pipeline.base.remote import Remote
from wordle_pipeline.base.urls import Location, shown
from wordle_pipeline.sql import literal, parquet
from wordle_pipeline.store import catalog
from wordle_pipeline.store.builds import Build, damaged
from wordle_pipeline.store.connection import Connection, add_shape, connect, fetch, rows_in
from wordle_pipeline.store.layout import Store, dataset_around
from wordle_pipeline.store.opener_history import check_history, history_files, history_rows
from wordle_pipeline.store.schema import OPENER_HISTORY, TABLES, public

SUFFIX = ".duckdb"
# 1.x clients can read this version. Row groups of the usual size would leave a third of each block
# empty.
_STORAGE = "storage_version 'v1.0.0', row_group_size 65536"
# The names of all that a database holds. An export keeps its own, to show later that it is one and
# that nobody has added to it.
_CONTENTS = """
    select list(name order by name) from (
        select database_name, schema_name || '.' || table_name as name from duckdb_tables()
        union all
        select database_name, schema_name || '.' || view_name from duckdb_views() where not internal
        union all
        select database_name, schema_name || '.' || function_name from duckdb_functions()
    )
    where database_name = current_database() and name <> 'internal.export'
"""


def export(store: Store, build: Build, target: Location, only_if_stale: bool = False) -> None:
    """`target` is from `urls.locate`. Only an earlier export is replaced, and all at once."""
    version = fingerprint(build.id, __version__, [path.name for path in history_files(store)])
    with TemporaryDirectory(prefix="wordle-") as scratch:
        place = _place_of(target, Path(scratch))
        with place.present() as earlier:
            if earlier and _version_of(earlier, shown(target)) == version and only_if_stale:
                return
        if damage := build.damage():
            raise damaged(build.folder, damage)
        check_history(store)
        draft = Path(scratch, "draft.duckdb")
        _write(store, build, draft, version)
        written = size(draft.stat().st_size)
        place.replace_with(draft)
    notice(f"Exported build {build.id} of {store.name} to {shown(target)}: {written}.")


# Making the file.


def _write(store: Store, build: Build, draft: Path, version: str) -> None:
    tables = public(build.tables)
    try:
        with connect(build.shape, temp_directory=str(draft.with_name("spill"))) as connection:
            connection.execute(f"attach {literal(draft)} as draft ({_STORAGE}); use draft")
            add_shape(connection, build.shape)
            for table in tables:
                if table != "scores":
                    rows = rows_in(connection, build.folder, table, build.files_of(table))
                    fetch(connection, f"create table {table} as {rows}")
            _copy_scores(connection, build)
            fetch(connection, f"create table {OPENER_HISTORY} as {history_rows(store)}")
            catalog.complete(connection, build.folder, build.files, build.shape)
            catalog.comment_on_table(connection, OPENER_HISTORY, TABLES[OPENER_HISTORY])
            marker = f"select ? as version, ({_CONTENTS}) as contents"
            connection.execute(f"create table internal.export as {marker}", [version])
            # Closing would do this too, but would keep quiet if the disk were full.
            connection.execute("checkpoint draft")
            _check_counts(connection, store, build, tables)
    except (duckdb.IOException, duckdb.FatalException, duckdb.TransactionException) as error:
        cause = str(error).partition("\n")[0]
        raise WordleError(
            f"Could not draft the export in {draft.parent.parent} ({cause}).",
            "free some space there",
            "set TMPDIR to a folder with more room",
        ) from None


def _copy_scores(connection: Connection, build: Build) -> None:
    """A partition at a time, which bounds the memory."""
    connection.execute(sql.load("tables/exported_scores"))
    partitions = build.files_of("scores")
    with progress("Exporting", len(partitions), counted(len(partitions), "partition")) as advance:
        for name in partitions:
            source = f"with scores as (from {parquet([build.folder / name])})"
            rows = f"{source} from (\n{sql.load('queries/numbered_scores')})"
            fetch(connection, f"insert into internal.scores {rows}")
            advance(1)


def _check_counts(connection: Connection, store: Store, build: Build, tables: list[str]) -> None:
    for table in tables:
        [(rows,)] = fetch(connection, f"select count(*) from {table}")
        stated = sum(record.rows for record in build.files_of(table).values())
        if rows != stated:
            raise AuditError(
                f"The export has {rows:,} rows of {table}, and the manifest states {stated:,}. "
                "Nothing was written.",
                RunCommand("Check the build", store.command("verify")),
            )


# Putting it in place.


class _File(NamedTuple):
    path: Path

    @contextmanager
    def present(self) -> Iterator[Path | None]:
        """What is there now, as a local file. None if there is nothing to lose."""
        path = self.path
        if dataset := dataset_around(path):
            raise InputError(
                f"{path} is inside the dataset {dataset}, whose files only a build may write.",
                "export to a file somewhere else",
            )
        if not path.parent.is_dir() or (path.exists() and not path.is_file()):
            raise InputError(f"Cannot write to {path}.", "name a file in a folder that exists")
        # DuckDB would apply that log to the new file.
        if path.with_name(f"{path.name}.wal").exists():
            raise InputError(
                f"{path} has changes that are not yet saved, in {path.name}.wal.",
                "close the program that has it open",
                "export to another file",
            )
        yield path if path.exists() and path.stat().st_size else None

    def replace_with(self, draft: Path) -> None:
        try:
            with replacing(self.path) as temporary:
                temporary.touch()
                if self.path.exists():
                    shutil.copymode(self.path, temporary)
                shutil.copyfile(draft, temporary)
        except OSError as error:
            cause = f"Cannot write to {self.path}: {error.strerror}."
            raise WordleError(cause, "export to a writable folder that has room") from None


class _RemoteFile(NamedTuple):
    remote: Remote
    scratch: Path

    @contextmanager
    def present(self) -> Iterator[Path | None]:
        if not (length := self.remote.size("")):
            yield None
            return
        copy = self.scratch / "earlier.duckdb"
        with copy.open("wb") as file:
            self.remote.download("", file, length)
        yield copy
        copy.unlink()

    def replace_with(self, draft: Path) -> None:
        self.remote.write("", draft)


def _place_of(target: Location, scratch: Path) -> _File | _RemoteFile:
    name = Path(shown(target))
    # DuckDB names a database after its file, and could not then tell it from our schema `internal`.
    if name.suffix != SUFFIX or name.name.lower().startswith("internal."):
        raise InputError(
            f"{shown(target)} is no name for an export.", f"name a file such as wordle{SUFFIX}"
        )
    if isinstance(target, Path):
        return _File(target.expanduser().resolve())
    remote = Remote(target)
    if remote.is_http:
        raise InputError(f"{remote.url} can only be read. Export to the store behind it.")
    return _File(path) if (path := remote.local_folder) else _RemoteFile(remote, scratch)


def _version_of(file: Path, name: str) -> str:
    """That of an earlier export. Anything else raises an InputError, as it must not be replaced."""
    remedies = "move it away", "export to another file"
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as connection:
        try:
            connection.execute(f"attach {literal(file)} as earlier (type duckdb, read_only)")
            connection.execute("use earlier")
            query = f"select version, contents, ({_CONTENTS}) from internal.export"
            [(version, exported, present)] = connection.execute(query).fetchall()
        except (duckdb.Error, ValueError) as error:
            cause = str(error).partition("\n")[0]
            raise InputError(
                f"{name} exists, and cannot be read as an earlier export ({cause}).", *remedies
            ) from None
    if added := sorted(set(present) - set(exported)):
        raise InputError(f"{name} has gained {added[0]} since it was exported.", *remedies)
    return str(version)
