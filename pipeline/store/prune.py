"""Removing old builds, records and journals, and nothing else."""

import shutil
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from wordle_pipeline.base.errors import DamagedError
from wordle_pipeline.base.files import remove_temporaries
from wordle_pipeline.base.vocabulary import GRACE_HOURS, KEEP
from wordle_pipeline.store.builds import DATABASE, DATABASE_NOTE, WORK, read_build, table_files
from wordle_pipeline.store.history import HISTORY, read_history, read_superseded, write_superseded
from wordle_pipeline.store.journal import prune_journals
from wordle_pipeline.store.layout import Store
from wordle_pipeline.store.manifest import MANIFEST, NewerFormatError
from wordle_pipeline.store.runs import prune_runs


def prune(store: Store, keep: int = KEEP, grace_hours: float = GRACE_HOURS) -> list[str]:
    """Remove what is past keeping. The caller holds the lock, so no build is running."""
    history, now = read_history(store), datetime.now(UTC)
    kept = {build.folder for build in history.builds()[::-1][:keep]} | {store.pointer.resolve()}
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
    for name in (*tables, DATABASE, DATABASE_NOTE, MANIFEST):
        (folder / name).unlink(missing_ok=True)
    shutil.rmtree(folder / WORK, ignore_errors=True)
    for inner in (
        *{(folder / name).parent for name in tables} - {folder},
        folder / "scores",
        folder,
    ):
        remove_temporaries(inner)
        with suppress(OSError):
            inner.rmdir()
