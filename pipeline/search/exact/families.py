"""Families: words that differ in one place only, such as batch, catch and hatch.

They are what makes a position impossible, since a guess can test only a few of their letters. A
tree for a position serves any part of it, so the position costs at least what its family does.
A family is quick to search, and comes up again and again, whatever words are beside it.
"""

from wordle_pipeline.search.compiled import small_helper
from wordle_pipeline.search.exact.state import State
from wordle_pipeline.search.game import Numbers


@small_helper
def largest_family(state: State, rows: Numbers, members: Numbers) -> tuple[int, int]:
    """Write out the largest family among the rows. Returns its size, and where its words differ."""
    sizes, families = state.scratch.family_sizes, state.families
    largest = place = most = 0
    for row in rows:
        for blank in range(families.shape[1]):
            family = families[row, blank]
            sizes[family] += 1
            if sizes[family] > most:
                largest, place, most = family, blank, sizes[family]
    count = 0
    for row in rows:
        members[count] = row
        count += families[row, place] == largest
        for blank in range(families.shape[1]):
            sizes[families[row, blank]] = 0
    return count, place
