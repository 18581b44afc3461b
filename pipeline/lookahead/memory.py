"""Refusing at once a search that the machine has too little memory for."""

import resource
from contextlib import suppress
from pathlib import Path

import psutil

from wordle_pipeline.errors import InputError
from wordle_pipeline.progress import size
from wordle_pipeline.search.game import memory_needed


def check_search_memory(
    guesses: int, solutions: int, length: int, threads: int, letter_count: int = 26
) -> None:
    needed, free = memory_needed(guesses, solutions, length, threads, letter_count), _free_memory()
    if needed > free:
        raise InputError(
            f"Searching {guesses:,} × {solutions:,} words needs an estimated {size(needed)} of "
            f"memory, and {size(free)} is available. Use shorter lists or fewer --workers."
        )


def _free_memory() -> int:
    limits = [psutil.virtual_memory().available]
    if (address_space := resource.getrlimit(resource.RLIMIT_AS)[0]) != resource.RLIM_INFINITY:
        limits.append(address_space)
    # A container's limit is what the out-of-memory killer goes by.
    for name in ("memory.max", "memory/memory.limit_in_bytes"):
        with suppress(OSError, ValueError):
            limits.append(int(Path("/sys/fs/cgroup", name).read_text()))
    return int(min(limits))
