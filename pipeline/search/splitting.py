"""One guess in one position: its buckets, and a bound on each."""

from typing import NamedTuple

import numpy as np

from wordle_pipeline.search.bounds import EXACT, ROUGH, known_bound, size_bound, swept_bound
from wordle_pipeline.search.compiled import compiled, small_helper
from wordle_pipeline.search.game import IMPOSSIBLE, Indices, Numbers
from wordle_pipeline.search.state import Search


class Parts(NamedTuple):
    """The buckets of three or more, largest first. A smaller one's cost follows from its size."""

    rows: Numbers  # part i is rows[edges[i] : edges[i + 1]], in the order of the position's rows
    edges: Indices
    bounds: Indices
    grades: Indices


@compiled
def make_parts(size: int) -> Parts:
    """Room for the parts of so many candidates."""
    table = np.empty((3, size + 1), np.int64)
    return Parts(np.empty(size + 1, np.uint32), table[0], table[1], table[2])


@compiled
def bound_guess(
    search: Search, rows: Numbers, turns: int, guess: int, branches: int, limit: int, parts: Parts
) -> tuple[int, int]:
    """A bound on the cost with a guess that has been asked, and how many `parts` it filled in.

    The bound is tightened, cheapest way first, until it reaches `limit`. No guess below may leave
    more than `branches` buckets. A stop leaves every bound sound.
    """
    total, count = _split(search, rows, turns, guess, branches, parts)
    for sweeping in range(2):
        # The largest parts have the most to gain.
        for part in range(count):
            if total >= limit:
                break
            if parts.grades[part] == ROUGH:
                bucket = parts.rows[parts.edges[part] : parts.edges[part + 1]]
                if sweeping:
                    bound, grade = swept_bound(search, bucket, turns - 1)
                else:
                    bound, grade = known_bound(search, bucket, turns - 1)
                if search.stopped[0]:
                    return min(total, IMPOSSIBLE), count
                total += max(bound - parts.bounds[part], 0)
                parts.bounds[part], parts.grades[part] = max(bound, parts.bounds[part]), grade
    return min(total, IMPOSSIBLE), count


@small_helper
def _split(
    search: Search, rows: Numbers, turns: int, guess: int, branches: int, parts: Parts
) -> tuple[int, int]:
    """Fill in the parts, with bounds from their sizes. Returns the total and their number."""
    labels, tallies = search.labels[guess], search.scratch.tallies
    # Until the bounds and grades are known, their room holds the buckets' labels.
    met, large = parts.bounds, parts.grades
    bucket_count, total = 0, len(rows)
    for row in rows:
        if search.guess_of[row] != guess:
            # Written every time but kept only when new: a branch here would be mispredicted.
            met[bucket_count] = labels[row]
            bucket_count += tallies[labels[row]] == 0
            tallies[labels[row]] += 1

    count = 0
    for label in met[:bucket_count]:
        if tallies[label] > 2:
            _insert(large, count, label, tallies)
            count += 1
        else:
            total += 2 * tallies[label] - 1 if tallies[label] < turns else IMPOSSIBLE
            tallies[label] = 0

    # A large bucket's tally becomes the place for its next row. The others' rows land on place 0.
    parts.edges[0] = 1
    for part in range(count):
        parts.edges[part + 1] = parts.edges[part] + tallies[large[part]]
        tallies[large[part]] = parts.edges[part]
    for row in rows:
        place = tallies[labels[row]]
        parts.rows[place] = row
        tallies[labels[row]] = place + (place > 0)

    for part in range(count):
        tallies[large[part]] = 0
        bound = size_bound(parts.edges[part + 1] - parts.edges[part], branches, turns - 1)
        parts.bounds[part], parts.grades[part] = bound, EXACT if bound == IMPOSSIBLE else ROUGH
        total += bound
    return total, count


@small_helper
def _insert(labels: Indices, count: int, label: int, sizes: Numbers) -> None:
    """Add a label to a list that runs from the largest bucket to the smallest."""
    while count and sizes[labels[count - 1]] < sizes[label]:
        labels[count] = labels[count - 1]
        count -= 1
    labels[count] = label
