"""Refusing at once a search that the machine has too little memory for."""

import resource
from contextlib import suppress
from pathlib import Path

import psutil

from wordle_pipeline.base.errors import InputError
from wordle_pipeline.base.progress import size
from wordle_pipeline.search.game import BLOCK_PAIRS, MEMO_BYTES, label_type, room_to_focus

# What Numba needs to compile the searches.
COMPILER_BYTES = 400 * 2**20


def memory_needed(
    guess_count: int, solution_count: int, length: int, threads: int, letter_count: int = 100
) -> int:
    """An upper estimate, in bytes, for one `Game` and any search running on each thread."""
    matrix = guess_count * solution_count * label_type(solution_count + 1, length).itemsize
    per_word = (guess_count + solution_count) * (200 + 16 * length)
    block = 40 * max(BLOCK_PAIRS, solution_count)
    # A grid is a copy of the matrix, with a bit for each guess, letter and way to hold that letter.
    grid = matrix + guess_count * letter_count * 2 * length // 8
    # The exact search needs the most. All solvers share one grid. Each makes smaller ones while it
    # has room, and holds a few arrays over the words for each turn.
    solver = room_to_focus(matrix) + MEMO_BYTES + 2 * per_word
    return COMPILER_BYTES + matrix + grid + per_word + block + threads * solver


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
