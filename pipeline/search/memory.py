"""Refusing at once a search that the machine has too little memory for."""

import resource
from contextlib import suppress
from pathlib import Path

import psutil

from wordle_pipeline.base.errors import InputError
from wordle_pipeline.base.progress import size
from wordle_pipeline.base.vocabulary import TURNS
from wordle_pipeline.scoring.lexicon import Lexicon
from wordle_pipeline.search.game import BLOCK_PAIRS, MEMO_BYTES, label_type, room_to_focus

# What Numba needs to compile the searches.
COMPILER_BYTES = 400 * 2**20


def memory_needed(words: Lexicon, threads: int, turns: int = TURNS) -> int:
    """An upper estimate, in bytes, for one `Game` and any search running on each thread."""
    (guesses, length), solutions = map(int, words.guess_letters.shape), len(words.solutions)
    features = 2 * length * (int(words.guess_letters.max()) + 1)
    matrix = guesses * solutions * label_type(solutions + 1, length).itemsize
    per_word = (guesses + solutions) * (200 + 16 * length)
    block = 40 * max(BLOCK_PAIRS, solutions)
    # A grid is a copy of the matrix, with a bit for each guess and feature.
    grid = matrix + guesses * features // 8
    # The exact search needs the most. All solvers share one grid. Each makes smaller ones while it
    # has room, and holds a position's moves and buckets for each turn. Every turn rules out a
    # candidate, and asks about a new feature.
    path = min(turns, solutions, features) * 40 * (guesses + solutions)
    solver = room_to_focus(matrix) + MEMO_BYTES + per_word + path
    return COMPILER_BYTES + matrix + grid + per_word + block + threads * solver


def check_search_memory(words: Lexicon, threads: int, turns: int = TURNS) -> None:
    needed, free = memory_needed(words, threads, turns), _free_memory()
    guesses, solutions = len(words.guesses), len(words.solutions)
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
