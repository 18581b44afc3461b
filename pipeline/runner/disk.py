"""Refusing at once a build that the disk has no room for."""

import shutil
from pathlib import Path

from wordle_pipeline.base.errors import InputError
from wordle_pipeline.base.progress import size


def disk_needed(guesses: int, solutions: int, length: int) -> int:
    """Bytes at a build's peak, on the generous side of what real and random lists take."""
    # A score takes about a bit for each letter. A solution takes next to nothing while zstd can
    # see its earlier repeats, and its whole dictionary entry once the lists are too long for that.
    per_row = 0.2 * length + (0.2 if solutions < 20_000 else 3)
    # Buckets stand twice until the partitions' own are merged.
    buckets = 2 * 6 * guesses * min(solutions, 3**length)
    return int(guesses * solutions * per_row) + buckets + 200 * (guesses + solutions) + 2**20


def check_disk(folder: Path, guesses: int, solutions: int, length: int, written: int) -> None:
    needed, free = disk_needed(guesses, solutions, length) - written, shutil.disk_usage(folder).free
    if needed > free:
        raise InputError(
            f"{guesses:,} × {solutions:,} words need an estimated {size(needed)} of disk space, "
            f"and {folder} has {size(free)} free. Free some space, choose another --artifacts "
            "folder, or use `wordle rank`, which stores nothing."
        )
