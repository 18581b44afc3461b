"""Sorting, for compiled code. NumPy's sorts are slower on small keys, and slow to compile."""

import numpy as np

from wordle_pipeline.search.compiled import compiled
from wordle_pipeline.search.game import IMPOSSIBLE, Indices


@compiled
def sorted_pairs(pairs: Indices) -> Indices:
    """Rows of (item, key), least key first: a stable radix sort, a byte at a time."""
    lowest, highest = IMPOSSIBLE, 0
    for number in range(len(pairs)):
        lowest, highest = min(lowest, pairs[number, 1]), max(highest, pairs[number, 1])
    shift = 0
    while not shift or max(highest - lowest, 0) >> shift:
        places = np.zeros(min(max(highest - lowest, 0) >> shift, 255) + 2, np.int64)
        for number in range(len(pairs)):
            places[((pairs[number, 1] - lowest) >> shift & 255) + 1] += 1
        for byte in range(1, len(places)):
            places[byte] += places[byte - 1]
        ordered = np.empty((len(pairs), 2), np.int64)
        for number in range(len(pairs)):
            byte = (pairs[number, 1] - lowest) >> shift & 255
            ordered[places[byte], 0], ordered[places[byte], 1] = pairs[number, 0], pairs[number, 1]
            places[byte] += 1
        pairs, shift = ordered, shift + 8
    return pairs
