"""Removing old builds, and nothing else."""

import shutil
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from wordle_pipeline.store.files import read_json, remove_temporaries
from wordle_pipeline.store.layout import Store
from wordle_pipeline.store.manifest import (
    DATABASE,
    DATABASE_NOTE,
    MANIFEST,
    WORK,
    DamagedError,
    NewerFormatError,
    read_build,
    table_files,
)

# When each build stopped being the current one.
SUPERSEDED = "superseded.json"
KEEP = 3
# Long enough for anyone who opened a build just before it was superseded to finish.
GRACE_HOURS = 24


def prune(store: Store, keep: int = KEEP, grace_hours: float = GRACE_HOURS) -> list[str]:
    """Remove what is past keeping. The caller holds the lock, so no build is running."""
    kept = {build.folder for build in store.builds()[::-1][:keep]} | {store.pointer.resolve()}
    superseded = read_json(store.folder / SUPERSEDED)
    removed = []
    for folder in store.build_folders():
        idle = datetime.now(UTC) - _last_in_use(folder, superseded.get(folder.name))
        expired = idle / timedelta(hours=1) >= grace_hours
        if expired and folder not in kept and _is_ours(folder):
            remove_build(folder)
            removed.append(folder.name)
    remove_temporaries(store.folder)
    return removed


def _last_in_use(folder: Path, superseded: str | None) -> datetime:
    """A build that was never current, such as an interrupted one, goes by its last write."""
    with suppress(TypeError, ValueError):
        return datetime.fromisoformat(superseded or "").astimezone(UTC)
    return datetime.fromtimestamp(folder.stat().st_mtime, UTC)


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
    for inner in (folder / "scores", folder):
        remove_temporaries(inner)
        with suppress(OSError):
            inner.rmdir()
