"""Changing which builds a dataset has: publishing one, rolling back, mending a move, and pruning.

Readers see only the link `current`, and each change to it is one rename.
"""

import shutil
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from wordle_pipeline.base.errors import DamagedError, InputError, WordleError
from wordle_pipeline.base.files import remove_temporaries, replacing, sync
from wordle_pipeline.base.interrupts import point_of_no_return
from wordle_pipeline.base.notes import notice
from wordle_pipeline.base.vocabulary import GRACE_HOURS, KEEP
from wordle_pipeline.store.builds import (
    DATABASE,
    DATABASE_NOTE,
    MANIFEST,
    PACKAGE,
    WORK,
    Build,
    NewerFormatError,
    read_build,
    table_files,
)
from wordle_pipeline.store.catalog import derive_again
from wordle_pipeline.store.history import HISTORY, read_history, read_superseded, write_superseded
from wordle_pipeline.store.journal import prune_journals
from wordle_pipeline.store.layout import Store
from wordle_pipeline.store.opener_history import record_rankings
from wordle_pipeline.store.runs import new_run, prune_runs, save_run


def sync_folders(folder: Path, files: Iterable[str]) -> None:
    """Make a new build's folders last through a power cut. Its files were synced when written."""
    for inner in {folder.parent, *((folder / name).parent for name in files)}:
        remove_temporaries(inner)
        sync(inner)


def point_to(store: Store, folder: Path) -> None:
    """Make a complete build the current one. The caller holds the lock."""
    history, old_id = read_history(store), store.current_id()
    if old_id:
        # Noted first: the old build's grace period must be on record by the time it starts.
        write_superseded(store, read_superseded(store) | {old_id: datetime.now(UTC)})
    with replacing(store.pointer) as link:
        link.symlink_to(Path("builds", folder.name))
        point_of_no_return()
    # Noted last, so that a kill cannot put a build that never went live in the history.
    try:
        history.with_live(folder.name, old_id).save()
    except OSError as error:
        notice(f"Could not save the history ({error}). The next change works it out again.")
    record_rankings(store)


def rollback(store: Store, build_id: str | None) -> Build:
    """Point to the build named, or else to the one that the current build replaced."""
    store.check_exists()
    with store.locked():
        _restore_pointer(store)
        history = read_history(store)
        target = store.build(build_id) if build_id else history.before(store.current_id() or "")
        if target is None:
            raise InputError(f"{store.name!r} has no earlier build.", store.list_builds)
        if target.id not in history.replaced:
            raise InputError(f"Build {target.id} was never live.", store.list_builds)
        if damage := target.damage():
            raise WordleError(
                "\n".join([*damage, "Not rolling back to a damaged build. Name another one."])
            )
        if target.has_moved() or target.derived_damage():
            derive_again(target)
        run, old_id = new_run(store, "rollback"), store.current_id()
        point_to(store, target.folder)
        run.outcome, run.build = "restored", target.id
        run.finished_at = datetime.now(UTC)
        run.message = f"Rolled back from build {old_id} to {target.id}."
        try:
            save_run(store, run)
        except OSError as error:
            notice(f"Could not record this rollback in {store.folder}: {error.strerror}.")
    return target


def mend(store: Store) -> None:
    """Make up for a move or a kill. A moved build gets a database with the right paths."""
    _restore_pointer(store)
    record_rankings(store)
    for build in store.builds():
        if build.has_moved() and not build.derived_damage() and not build.damage():
            with suppress(DamagedError):
                derive_again(build)
                notice(f"Fixed the paths in the database of build {build.id}.")


def _restore_pointer(store: Store) -> None:
    """Some ways of copying turn the link into a folder, which cannot be swapped atomically."""
    if store.pointer.is_symlink() or not store.pointer.exists():
        return
    try:
        copy = read_build(store.pointer)
    except DamagedError:
        raise InputError(
            f"{store.pointer} should be a link to a build, and is something else. Move it away."
        ) from None
    twins = [b for b in store.builds() if b.manifest == copy.manifest and not b.damage()]
    aside = store.pointer.rename(store.new_build_folder())
    # The same build stays live, so this is no move in the pointer's history.
    live = twins[0].folder if twins else aside
    with replacing(store.pointer) as link:
        link.symlink_to(Path("builds", live.name))
    if twins:
        remove_build(aside)


def prune(store: Store, keep: int = KEEP, grace_hours: float = GRACE_HOURS) -> list[str]:
    """Remove what is past keeping. The caller holds the lock, so no build is running."""
    record_rankings(store)
    history, now = read_history(store), datetime.now(UTC)
    newest_first = history.builds()[::-1]
    kept = {store.pointer.resolve(), *(build.folder for build in newest_first[:keep])}
    # After a few rejected builds, the one to roll back to is no longer among the latest.
    if keep > 1 and (fallback := history.before(store.current_id() or "")):
        kept.add(fallback.folder)
    if not (store.folder / HISTORY).exists():
        history.save()  # It was derived from the times and the builds that may now change or go.
    removed = []
    for folder, last_use in _last_uses(store, now).items():
        expired = (now - last_use) / timedelta(hours=1) >= grace_hours
        if expired and folder not in kept and _is_ours(folder):
            remove_build(folder)
            removed.append(folder.name)
    remove_temporaries(store.folder)
    return removed + prune_journals(store) + prune_runs(store)


def _last_uses(store: Store, now: datetime) -> dict[Path, datetime]:
    """When each build was superseded or, if it was never live, last written to.

    A time in the future shows that the clock was set back, and the grace period starts again.
    """
    superseded = read_superseded(store)
    if any(time > now for time in superseded.values()):
        superseded = {name: min(time, now) for name, time in superseded.items()}
        write_superseded(store, superseded)
    uses = {}
    for folder in store.build_folders():
        if (written := datetime.fromtimestamp(folder.stat().st_mtime, UTC)) > now:
            folder.touch()
        uses[folder] = superseded.get(folder.name, min(written, now))
    return uses


def _is_ours(folder: Path) -> bool:
    """False for a later release's build, and for a folder that holds only what others put there."""
    try:
        read_build(folder)
    except NewerFormatError:
        return False
    except DamagedError:
        signs = (WORK, MANIFEST, DATABASE_NOTE)
        return any((folder / name).exists() for name in signs) or not any(folder.iterdir())
    return True


def remove_build(folder: Path) -> None:
    """Delete the files that builds write. Any other file stays, and so does its folder."""
    try:
        tables = list(read_build(folder).files)
    except DamagedError:
        tables = table_files(folder)
    # The signs that the folder is ours go last, so that a removal cut short can be finished.
    for name in (*tables, PACKAGE, DATABASE, DATABASE_NOTE, MANIFEST):
        (folder / name).unlink(missing_ok=True)
    shutil.rmtree(folder / WORK, ignore_errors=True)
    subfolders = {(folder / name).parent for name in tables} - {folder}
    for inner in (*subfolders, folder / "scores", folder):
        remove_temporaries(inner)
        with suppress(OSError):
            inner.rmdir()
