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
    TABLE_FILE,
    WORK,
    DamagedError,
    NewerFormatError,
    read_build,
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
    try:
        read_build(folder)
    except NewerFormatError:
        return False
    except DamagedError:
        return bool(_our_files(folder)) or (folder / WORK).exists() or not any(folder.iterdir())
    return True


def remove_build(folder: Path) -> None:
    """Delete the files that builds write. Any other file stays, and so does its folder."""
    for path in _our_files(folder):
        path.unlink()
    shutil.rmtree(folder / WORK, ignore_errors=True)
    for inner in (folder / "scores", folder):
        remove_temporaries(inner)
        with suppress(OSError):
            inner.rmdir()


def _our_files(folder: Path) -> list[Path]:
    try:
        tables = list(read_build(folder).files)
    except DamagedError:
        found = [*folder.glob("*.parquet"), *folder.glob("scores/*.parquet")]
        names = (path.relative_to(folder).as_posix() for path in found)
        tables = [name for name in names if TABLE_FILE.fullmatch(name)]
    # The manifest goes first, so that a build half removed never looks whole.
    paths = (folder / name for name in (MANIFEST, DATABASE, DATABASE_NOTE, *tables))
    return [path for path in paths if path.is_file()]
