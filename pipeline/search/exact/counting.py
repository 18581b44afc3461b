"""Sweeps: counting how many buckets each legal guess makes of some candidates.

The exact search spends most of its time here.
"""

from wordle_pipeline.scoring.kernel import Integers
from wordle_pipeline.search.compiled import helper, small_helper
from wordle_pipeline.search.exact.lanes import (
    LANES,
    bit_count,
    filled,
    is_above,
    load,
    lowest_bit,
    mark_count,
    marked,
    plus,
    reaching,
    store,
    unless_equal,
)
from wordle_pipeline.search.exact.state import Scratch, State, find_legal, list_legal
from wordle_pipeline.search.game import Indices, Numbers

# Up to this many rows, comparing every pair of them beats marking their labels. So it does for
# more rows where there are many labels to mark.
PAIRWISE_ROWS = 20


@helper
def sweep(state: State, rows: Numbers, least: int, best_only: bool) -> int:
    """List in `scratch.found` the legal non-candidates that make `least` buckets or more.

    With `best_only`, each find raises `least` past itself, so the last is the best. Returns how
    many there are. A stop leaves the list unfinished.
    """
    grid, scratch = state.grid, state.scratch
    stripes = grid.leading if best_only else len(grid.allowed)
    find_legal(state, rows[0])
    packing = _is_sparse(scratch.legal[:stripes], len(rows))
    column_count = list_legal(scratch.legal, stripes, scratch.columns) if packing else 0
    for number in range(len(rows) + 3):
        row = min(number, len(rows) - 1)
        scratch.starts[number] = row * LANES if packing else grid.start_of[rows[row]]
    for row in rows:
        scratch.is_candidate[state.guess_of[row]] = True

    pairwise = len(rows) <= max(PAIRWISE_ROWS, grid.ceilings[0] // 4)
    found = 0
    for first in range(0, column_count if packing else stripes * LANES, LANES):
        if least > len(rows) or state.stopped[0]:
            break
        if packing:
            wanted = _pack(state, rows, scratch.columns[first:column_count][:LANES], least)
            cells, offset = scratch.packed, 0
        else:
            # A guess makes no more buckets of these rows than of all the grid's.
            wanted = scratch.legal[first // LANES] * (grid.ceilings[first // LANES] >= least)
            cells, offset = grid.cells, first
        if wanted and pairwise:
            wanted = _compare(cells, offset, len(rows), least, wanted, scratch)
        elif wanted:
            wanted = _mark(cells, offset, len(rows), least, wanted, scratch)
        while wanted:
            lane = lowest_bit(wanted)
            wanted &= wanted - 1
            guess = grid.guesses[scratch.columns[first + lane] if packing else first + lane]
            if scratch.counts[lane] >= least and not scratch.is_candidate[guess]:
                scratch.found[found, 0], scratch.found[found, 1] = guess, scratch.counts[lane]
                found += 1
                least = scratch.counts[lane] + 1 if best_only else least

    for row in rows:
        scratch.is_candidate[state.guess_of[row]] = False
    return found


@small_helper
def _is_sparse(legal: Indices, row_count: int) -> bool:
    """Whether so few columns are legal that it pays to pack them into stripes of their own."""
    columns, stripes = 0, 0
    for stripe in range(len(legal)):
        columns += bit_count(legal[stripe])
        stripes += legal[stripe] != 0
    # In cycles a row: one to copy a cell, and this many to count a stripe.
    counting = min(row_count // 2, 12) + 4
    return columns + (columns // LANES + 1) * counting < stripes * counting


@small_helper
def _pack(state: State, rows: Numbers, columns: Numbers, least: int) -> int:
    """Copy the columns that might make `least` buckets to `scratch.packed`. Returns their lanes."""
    grid, packed = state.grid, state.scratch.packed
    wanted = 0
    for lane in range(len(columns)):
        wanted |= (grid.ceilings[columns[lane] // LANES] >= least) << lane
    if wanted:
        for number in range(len(rows)):
            source, target = grid.cells[grid.start_of[rows[number]] :], packed[number * LANES :]
            for lane in range(len(columns)):
                target[lane] = source[columns[lane]]
    return wanted


@small_helper
def _compare(
    cells: Integers, offset: int, row_count: int, least: int, wanted: int, scratch: Scratch
) -> int:
    """Count the rows whose label is new: equal to that of no earlier row.

    Rows go four at a time, to save loads. The last is repeated to fill up, which adds no label.
    """
    starts, ones, counts = scratch.starts, filled(cells, 1), filled(cells, 0)
    for first in range(0, row_count, 4):
        a, b = load(cells, starts[first] + offset), load(cells, starts[first + 1] + offset)
        c, d = load(cells, starts[first + 2] + offset), load(cells, starts[first + 3] + offset)
        new_a = ones
        new_b = unless_equal(ones, b, a)
        new_c = unless_equal(unless_equal(ones, c, a), c, b)
        new_d = unless_equal(unless_equal(unless_equal(ones, d, a), d, b), d, c)
        for number in range(first):
            earlier = load(cells, starts[number] + offset)
            new_a, new_b = unless_equal(new_a, a, earlier), unless_equal(new_b, b, earlier)
            new_c, new_d = unless_equal(new_c, c, earlier), unless_equal(new_d, d, earlier)
        counts = plus(counts, plus(plus(new_a, new_b), plus(new_c, new_d)))
        # Give up once no lane could reach `least`, even if every row to come were new.
        wanted &= reaching(counts, max(least - max(row_count - first - 4, 0), 0))
        if not wanted:
            return 0
    store(scratch.counts, 0, counts)
    return wanted


@small_helper
def _mark(
    cells: Integers, offset: int, row_count: int, least: int, wanted: int, scratch: Scratch
) -> int:
    """Set a bit for each label that a lane meets, and count the bits.

    A pass has room for a few dozen labels. The common ones come first, so one is often enough.
    """
    starts, bits, counts = scratch.starts, 8 * cells.itemsize, filled(cells, 0)
    first = 0
    while wanted:
        a = b = c = d = beyond = filled(cells, 0)
        for number in range(row_count):
            labels = load(cells, starts[number] + offset)
            a, b = marked(a, labels, first), marked(b, labels, first + bits)
            c, d = marked(c, labels, first + 2 * bits), marked(d, labels, first + 3 * bits)
            beyond = plus(beyond, is_above(labels, first + 4 * bits - 1))
        met = plus(plus(mark_count(a), mark_count(b)), plus(mark_count(c), mark_count(d)))
        counts = plus(counts, met)
        # Give up on a lane that could not reach `least`, even if every row beyond were new.
        wanted &= reaching(plus(counts, beyond), least)
        if not wanted & reaching(beyond, 1):
            break
        first += 4 * bits
    store(scratch.counts, 0, counts)
    return wanted


@small_helper
def count_repeats(state: State, rows: Numbers, guess: int, enough: int) -> int:
    """Under one guess, how many rows repeat the label of an earlier row, up to `enough`."""
    labels, last_seen = state.labels[guess], state.scratch.last_seen
    # Labels are stamped with the number of the call, so the stamps never need clearing.
    last_seen[-1] += 1
    stamp, repeats = last_seen[-1], 0
    for row in rows:
        repeats += last_seen[labels[row]] == stamp
        last_seen[labels[row]] = stamp
        if repeats == enough:
            break
    return repeats
