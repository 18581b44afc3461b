"""Running the audits. Each selects bad rows, so finding any is a failure."""

import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from wordle_pipeline import sql
from wordle_pipeline.errors import AuditError, first_few
from wordle_pipeline.scoring import reference
from wordle_pipeline.store.catalog import (
    Connection,
    add_macros,
    add_views,
    connect,
    parquet,
    scratch,
)
from wordle_pipeline.store.manifest import Shape

# Those on `scores` run on each part in the task that wrote it; the rest run on whole tables.
AUDITS = {
    "scores": ("every_pair_once", "all_green"),
    "buckets": ("buckets_sum",),
    "guess_stats": ("every_guess_measured", "information_in_range"),
    "word_frequencies": ("frequencies_cover_words",),
    "second_guesses": ("second_guesses_match_scores",),
    "pairs": ("pairs_match_scores",),
    "strategy_games": ("games_are_complete", "games_replay"),
    "strategies": ("optimal_is_unbeaten",),
}

# Each thread keeps a connection for the build that it last worked on.
_thread = threading.local()


@contextmanager
def open_part(folder: Path, shape: Shape, file: str, first: str, last: str) -> Iterator[Connection]:
    """One part, as a whole dataset whose guesses run from `first` to `last`."""
    if getattr(_thread, "folder", None) != folder:
        # One thread: Dask supplies the parallelism, and sums then add up in a repeatable order.
        # A part is small enough never to spill to the disk.
        _thread.connection, _thread.folder = connect(shape, threads=1, temp_directory=""), folder
    with scratch(_thread.connection) as connection:
        add_views(connection, folder, [file])
        numbered = f"select *, file_row_number from {parquet([folder / file])}"
        connection.execute(f"create view numbered_scores as {numbered}")
        connection.execute(
            "create table words as "
            "select * replace (is_guess and word between $1 and $2 as is_guess) "
            f"from {parquet([folder / 'words.parquet'])} "
            "where is_solution or word between $1 and $2",
            [first, last],
        )
        yield connection


def audit_scores(connection: Connection, file: str) -> None:
    for name in AUDITS["scores"]:
        _run(connection, name, file)
    sample = connection.execute(sql.load("queries/score_sample")).fetchall()
    if wrong := [row[:3] for row in sample if row[2] != reference.score(*row[3:])]:
        raise _failure("reference_sample", "The reference scorer must agree.", file, wrong)


def audit_tables(connection: Connection, tables: Collection[str]) -> None:
    add_macros(connection, ["statistics", "allows"])
    for table, names in AUDITS.items():
        if table in tables and table != "scores":
            for name in names:
                _run(connection, name, f"{table}.parquet")


def _run(connection: Connection, name: str, file: str) -> None:
    if rows := connection.execute(f"from (\n{sql.load(f'audits/{name}')}) limit 3").fetchall():
        raise _failure(name, sql.purpose(f"audits/{name}"), file, rows)


def _failure(name: str, rule: str, file: str, rows: list[tuple[object, ...]]) -> AuditError:
    return AuditError(
        f"{file} failed the audit {name}. {rule} Bad rows: {first_few(rows, limit=3)}."
    )
