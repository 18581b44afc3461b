"""A block of guesses' measures, straight from their codes.

This is `sql/macros/statistics.sql` for lists that are never stored; a test holds the two equal.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordle_pipeline.scoring.kernel import Integers

Floats = NDArray[np.float64]


def entropy(chances: NDArray[Any]) -> float:
    """The bits in learning which of some outcomes is the true one.

    >>> entropy(np.array([0.5, 0.25, 0.25, 0]))
    1.5
    """
    possible = chances[chances > 0]
    return abs(float(possible @ np.log2(possible)))


def measure(codes: Integers, weights: Floats | None) -> dict[str, NDArray[Any]]:
    """Each measure as an array with one value for each row of `codes`."""
    guess_count, solution_count = codes.shape
    owners, sizes, bucket_weights = _buckets(codes, weights)
    starts = np.searchsorted(owners, np.arange(guess_count))
    bucket_count = np.diff(starts, append=len(sizes))

    def information(shares: Floats) -> Floats:
        terms = shares * np.log2(shares, where=shares > 0, out=np.zeros_like(shares))
        return np.abs(np.add.reduceat(terms, starts))

    expected = information(sizes / solution_count)
    weighted = expected
    if bucket_weights is not None:
        weighted = information(bucket_weights / np.add.reduceat(bucket_weights, starts)[owners])
    return {
        "bucket_count": bucket_count,
        "min_bucket": np.minimum.reduceat(sizes, starts),
        "avg_bucket": solution_count / bucket_count,
        "max_bucket": np.maximum.reduceat(sizes, starts),
        "singleton_count": np.add.reduceat(sizes == 1, starts),
        "expected_remaining": np.add.reduceat(sizes * sizes, starts) / solution_count,
        "expected_information": expected,
        "weighted_information": weighted,
    }


def _buckets(codes: Integers, weights: Floats | None) -> tuple[Integers, Integers, Any]:
    """For each bucket, in order of guess: the guess's row, its size, and its weight if any."""
    span = int(codes.max()) + 1
    keys = (codes + span * np.arange(len(codes))[:, None]).ravel()
    slots = None
    # A counter for every code is fastest, until long words have far more codes than solutions.
    if span > 8 * codes.shape[1]:
        slots, keys = np.unique(keys, return_inverse=True)
    sizes = np.bincount(keys)
    used = np.flatnonzero(sizes)
    owners = (used if slots is None else slots) // span
    if weights is None:
        return owners, sizes[used], None
    return owners, sizes[used], np.bincount(keys, np.tile(weights, len(codes)))[used]
