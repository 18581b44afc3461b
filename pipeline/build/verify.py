"""Checking a published build all over again."""

from functools import partial
from pathlib import Path

from wordle_pipeline.build.audits import audit_scores, audit_tables, open_part
from wordle_pipeline.build.pool import Pool
from wordle_pipeline.build.words import read_words
from wordle_pipeline.errors import AuditError
from wordle_pipeline.store.catalog import add_views, connect
from wordle_pipeline.store.manifest import Build, DamagedError, Shape, by_table


def verify(build: Build, pool: Pool) -> None:
    """Raise an error that names each damaged file, or the first that fails an audit."""
    if damage := build.damage() + build.database_damage():
        raise DamagedError("\n".join(damage))
    tables, shape, guesses = by_table(build.files), build.shape, read_words(build.folder).guesses
    counts = [build.files[name]["rows"] // shape.solution_count for name in tables["scores"]]
    if sum(counts) != len(guesses) or 0 in counts:
        raise DamagedError(f"The parts in {build.folder / 'scores'} do not cover every guess.")
    tasks, start = [], 0
    for name, count in zip(tables["scores"], counts, strict=True):
        first, last = guesses[start], guesses[start + count - 1]
        tasks.append(partial(_audit_part, build.folder, shape, name, first, last))
        start += count
    try:
        pool.run("Auditing", tasks)
        with connect(shape, temp_directory="") as connection:
            add_views(connection, build.folder, build.files)
            audit_tables(connection, tables)
    except AuditError as error:
        raise AuditError(f"{error}\nReplace it with `wordle build --force`.") from None


def _audit_part(folder: Path, shape: Shape, file: str, first: str, last: str) -> None:
    with open_part(folder, shape, file, first, last) as connection:
        audit_scores(connection, file)
