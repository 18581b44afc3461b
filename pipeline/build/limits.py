"""Refusing at once the work that the machine could not finish."""

import resource
import shutil
from contextlib import suppress
from pathlib import Path

from wordle_pipeline.errors import InputError


def disk_needed(guesses: int, solutions: int, length: int) -> int:
    """Bytes at a build's peak, on the generous side of what real and random lists take."""
    # A score takes about a bit for each letter. A solution takes next to nothing while zstd can
    # see its earlier repeats, and its whole dictionary entry once the lists are too long for that.
    per_row = 0.2 * length + (0.2 if solutions < 20_000 else 3)
    # Buckets stand twice until the parts' own are merged.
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


def check_search_memory(guesses: int, solutions: int, length: int, threads: int) -> None:
    from wordle_pipeline.search.game import memory_needed

    needed, free = memory_needed(guesses, solutions, length, threads), _free_memory()
    if needed > free:
        raise InputError(
            f"Searching {guesses:,} × {solutions:,} words needs an estimated {size(needed)} of "
            f"memory, and {size(free)} is available. Use shorter lists or fewer --workers."
        )


def _free_memory() -> int:
    import psutil

    limits = [psutil.virtual_memory().available]
    if (address_space := resource.getrlimit(resource.RLIMIT_AS)[0]) != resource.RLIM_INFINITY:
        limits.append(address_space)
    # A container's limit is what the out-of-memory killer goes by.
    for name in ("memory.max", "memory/memory.limit_in_bytes"):
        with suppress(OSError, ValueError):
            limits.append(int(Path("/sys/fs/cgroup", name).read_text()))
    return int(min(limits))


def size(count: int) -> str:
    """
    >>> size(15_600_000), size(2_500_000_000)
    ('15.6 MB', '2.5 GB')
    """
    return f"{count / 1e9:,.1f} GB" if count >= 1e9 else f"{count / 1e6:.1f} MB"
