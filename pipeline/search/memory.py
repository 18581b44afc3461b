"""How much memory a search needs, and so how many threads can run one."""

from wordle_pipeline.base.errors import InputError
from wordle_pipeline.base.progress import size
from wordle_pipeline.base.remedies import Remedy, Use
from wordle_pipeline.base.vocabulary import TURNS
from wordle_pipeline.execution.machine import default_workers, free_memory
from wordle_pipeline.scoring.kernel import Lexicon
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


def search_threads(
    words: Lexicon, workers: int | None, turns: int = TURNS, searches: int = 1
) -> int:
    """The threads asked for, or else as many as fit, with so many `searches` on each.

    Raises an InputError if there is too little memory for them.
    """
    shared = memory_needed(words, 0, turns)
    each = memory_needed(words, searches, turns) - shared
    needed, free = shared + each * (workers or 1), free_memory()
    if needed > free:
        fitting = (free - shared) // each
        remedy: Remedy = (
            Use("workers", fitting) if fitting > 0 else "free some, or use shorter lists"
        )
        raise InputError(
            f"Searching {len(words.guesses):,} × {len(words.solutions):,} words needs an estimated "
            f"{size(needed)} of memory, and {size(free)} is available.",
            remedy,
        )
    return default_workers(each, shared) if workers is None else workers
