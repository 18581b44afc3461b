"""Looking after a dataset's builds."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from wordle_pipeline import __version__
from wordle_pipeline.base.errors import DamagedError, WordleError
from wordle_pipeline.query.records import Status, all_stores, status_of
from wordle_pipeline.runner.config import read_config
from wordle_pipeline.store import publishing
from wordle_pipeline.store.builds import DATABASE
from wordle_pipeline.store.catalog import write_database
from wordle_pipeline.store.layout import Store, artifacts_folder, find_store
from wordle_pipeline.store.publishing import prune as prune_store


def rollback(store: Store, build_id: str | None) -> str:
    return publishing.rollback(store, build_id).id


def prune(store: Store, keep: int, grace_hours: float) -> list[str]:
    store.check_exists()
    with store.locked():
        return prune_store(store, keep, grace_hours)


def statuses(name: str | None, artifacts: Path | None, config: Path | None) -> list[Status]:
    if config:
        file = read_config(config)
        stores = [file.store(dataset, artifacts) for dataset in ([name] if name else file.names)]
    elif name:
        stores = [find_store(name, artifacts)]
    elif not (stores := list(all_stores(folder := artifacts_folder(artifacts)))):
        raise WordleError(f"Nothing has run in {folder}. Run `wordle build`.")
    return list(map(status_of, stores))


@contextmanager
def database(store: Store) -> Iterator[Path]:
    """The live build's `wordle.duckdb`, or a temporary one if that would not serve."""
    build = store.current()
    build.check(*(table for table in build.tables if table != "scores"))
    # A database that an earlier release wrote lacks the newer macros.
    is_older = build.manifest.versions.get("wordle-pipeline") != __version__
    if not (is_older or build.has_moved() or build.database_damage()):
        yield build.folder / DATABASE
        return
    if damage := build.table_damage():
        raise DamagedError("\n".join(damage))
    with TemporaryDirectory(prefix="wordle-") as folder:
        write_database(Path(folder, DATABASE), build.folder, build.files, build.shape)
        yield Path(folder, DATABASE)
