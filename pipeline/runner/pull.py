"""Fetching a remote store's live build, and making it the live one here.

Nothing remote is trusted: names must be those of table files, downloads stop at their stated sizes,
every hash and audit must hold, and the database is made here.
"""

import hashlib
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb

from wordle_pipeline.base.errors import AuditError, DamagedError, InputError, WordleError
from wordle_pipeline.base.files import (
    read_json,
    replacing,
    sha256,
    write_json,
)
from wordle_pipeline.base.notes import notice, progress, size
from wordle_pipeline.base.remote import MissingError, Remote
from wordle_pipeline.base.vocabulary import Row
from wordle_pipeline.runner.stages import Outcome, prune_quietly, unchanged
from wordle_pipeline.runner.verify import verify
from wordle_pipeline.steps import STEPS
from wordle_pipeline.steps.step import AnyStep
from wordle_pipeline.store.builds import MANIFEST, WORK, Build, changed_files, read_manifest
from wordle_pipeline.store.catalog import derive_again
from wordle_pipeline.store.connection import Connection, add_views, fetch, spilling
from wordle_pipeline.store.journal import Journal, open_journal
from wordle_pipeline.store.layout import Store
from wordle_pipeline.store.opener_history import FOLDER, history_file, is_whole, prepare_folder
from wordle_pipeline.store.publishing import mend, point_to, remove_build, sync_folders
from wordle_pipeline.store.remote_copy import JSON_BYTES, POINTER, Pointer, read_document, remember
from wordle_pipeline.store.schema import tables_of
from wordle_pipeline.store.tables import stored_lists

# For each URL, when the latest pointer that it has given was pushed.
PULLED = "pulled.json"
# A file of `opener_history` takes some kilobytes, unless a million openers tie.
HISTORY_BYTES = 64 * 2**20


def pull(store: Store, url: str, workers: int | None = None) -> Outcome:
    """`url` is from `urls.locate`. A build that is here already, and intact, is not fetched."""
    remote = Remote(url)
    if (pointer := read_document(remote, f"{store.name}/{POINTER}", Pointer)) is None:
        raise InputError(
            f"There is no {remote.name(f'{store.name}/{POINTER}')}. Check the URL and its bucket, "
            "and give the dataset's --name."
        )
    with store.locked():
        mend(store)
        if _is_stale(store, remote, pointer):
            return unchanged(store)
        folder = _local_twin(store, pointer)
        if folder and folder.name == store.current_id():
            _note_pulled(store, remote, pointer)
            return unchanged(store)
        if folder is None:
            folder = store.builds_folder / pointer.build
            # A damaged or different build may have that id, and readers may be on it.
            if (folder / MANIFEST).exists() or folder.name == store.current_id():
                folder = store.new_build_folder()
            _fetch(remote, store, pointer, folder, workers)
        point_to(store, folder)
        _note_pulled(store, remote, pointer)
        prune_quietly(store)
        return Outcome(store, store.current(), True, f"It was pulled from {remote.url}.")


def _is_stale(store: Store, remote: Remote, pointer: Pointer) -> bool:
    """Whether a cache has served a pointer older than one that this URL has given before."""
    if pointer.pushed_at is None:
        return False
    path = store.folder / PULLED
    latest = read_json(path).get(remote.url)
    if isinstance(latest, float) and pointer.pushed_at.timestamp() < latest and store.current_id():
        notice(
            f"{remote.name(f'{store.name}/{POINTER}')} is older than the last time, so it is taken "
            f"for a cache's stale copy. To follow it all the same, delete {path}."
        )
        return True
    return False


def _note_pulled(store: Store, remote: Remote, pointer: Pointer) -> None:
    """Note what was pulled and from where, and keep its history and what it proves."""
    remember(store, pointer)
    _fetch_history(remote, store, pointer)
    if pointer.pushed_at:
        seen = read_json(store.folder / PULLED)
        write_json(store.folder / PULLED, seen | {remote.url: pointer.pushed_at.timestamp()})
    _learn_from(store, store.current())


def _fetch_history(remote: Remote, store: Store, pointer: Pointer) -> None:
    """Fetch the files of `opener_history` that are not here. A bad one does not stop the pull."""
    for build_id, digest in pointer.history.items():
        path = history_file(store, build_id)
        if path.exists():
            continue
        name = f"{store.name}/{FOLDER}/{path.name}"
        prepare_folder(store)
        try:
            with replacing(path) as temporary:
                temporary.write_bytes(remote.read(name, HISTORY_BYTES))
                if sha256(temporary) != digest or not is_whole(temporary):
                    raise DamagedError(name)
        except (DamagedError, MissingError):
            notice(
                f"{remote.name(name)} is missing or damaged, and is left out. To send it again, "
                "run `wordle push --force` where it came from."
            )


def _local_twin(store: Store, pointer: Pointer) -> Path | None:
    """The folder of an intact build here that is the same as the remote one."""
    twins = (
        build.folder
        for build in reversed(store.builds())
        if sha256(build.folder / MANIFEST) == pointer.manifest_sha256
        and not (build.damage() or build.derived_damage())
    )
    return next(twins, None)


def _fetch(
    remote: Remote, store: Store, pointer: Pointer, folder: Path, workers: int | None
) -> None:
    source = f"{store.name}/builds/{pointer.build}"
    (folder / WORK).mkdir(parents=True, exist_ok=True)
    try:
        text = remote.read(f"{source}/{MANIFEST}", JSON_BYTES)
        if hashlib.sha256(text).hexdigest() != pointer.manifest_sha256:
            raise DamagedError(f"{remote.name(f'{source}/{MANIFEST}')} does not match its SHA-256")
        (folder / WORK / MANIFEST).write_bytes(text)
        build = Build(folder, *read_manifest(folder / WORK))
        if build.files.keys() != pointer.sizes.keys():
            raise DamagedError(f"{POINTER} and {MANIFEST} list different files")
        _download(remote, source, build, pointer.sizes)
        derive_again(build)
        verify(build, workers)
    except (DamagedError, AuditError, MissingError, duckdb.DatabaseError) as error:
        if isinstance(error, duckdb.OperationalError):
            raise WordleError(f"Cannot write to {folder}: {error}") from None
        remove_build(folder)
        cause = error.cause if isinstance(error, DamagedError) else str(error).partition("\n")[0]
        raise WordleError(
            f"The remote build is damaged: {cause}\nNothing changed here. Push it again: that "
            "replaces what is damaged."
        ) from None
    sync_folders(folder, build.files)
    with replacing(folder / MANIFEST) as temporary:
        temporary.write_bytes(text)
    shutil.rmtree(folder / WORK)


def _download(remote: Remote, source: str, build: Build, sizes: dict[str, int]) -> None:
    """What an interrupted pull has already fetched is kept."""
    folder = build.folder
    wanted = [name for name, record in build.files.items() if changed_files(folder, {name: record})]
    needed = sum(sizes[name] for name in wanted)
    free = shutil.disk_usage(folder).free
    if needed > free:
        raise WordleError(
            f"The remote build takes {size(needed)}, and {folder.parent} has {size(free)} free. "
            "Free some space, or choose another --artifacts folder."
        )
    with progress("Pulling", len(wanted), size(needed)) as advance:
        for name in wanted:
            (folder / name).parent.mkdir(exist_ok=True)
            with replacing(folder / name) as temporary, temporary.open("wb") as file:
                remote.download(f"{source}/{name}", file, sizes[name])
            if changed_files(folder, {name: build.files[name]}):
                raise DamagedError(f"{remote.name(f'{source}/{name}')} does not match its SHA-256")
            advance(1)


def _learn_from(store: Store, build: Build) -> None:
    """Add what a build's tables prove to the journals here."""
    for name, parameters in build.manifest.parameters.items():
        if (step := STEPS.get(name)) and step.learn:
            tables = [table for needed in (name, *step.needs) for table in tables_of(needed)]
            with spilling(build.shape) as connection:
                add_views(connection, build.folder, build.files_of(*tables))
                step.learn(_Pulled(store, build, step, connection), parameters)


@dataclass
class _Pulled:
    """A pulled build, as the `View` that a step learns from."""

    store: Store
    build: Build
    step: AnyStep
    connection: Connection

    def __post_init__(self) -> None:
        self.lists = stored_lists(self.build.folder, self.build.shape.spelling)
        self.options: Any = self.step.options_in(self.build.manifest.parameters[self.step.name])

    def journal(self, *facts: object) -> Journal:
        return open_journal(self.store, self.step.name, self.build.manifest.inputs, facts)

    def select(self, query: str) -> list[Row]:
        return fetch(self.connection, query)
