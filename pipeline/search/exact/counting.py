"""Sweeps: finding the legal guesses that waste little of some candidates' weight.

A guess's *waste* is the weight of the candidates that share a bucket with an earlier, and so
heavier, one. With even weights, that is the number of candidates less the number of buckets.

The exact search spends most of its time here.
"""

import numpy as np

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
    unless_set,
)
from wordle_pipeline.search.exact.state import Scratch, State, find_legal, list_legal, weigh
from wordle_pipeline.search.game import Indices, Numbers

# Up to this many rows, comparing every pair of them beats marking their labels. So it does for
# more rows where there are many labels to mark.
PAIRWISE_ROWS = 20

# A lane cannot hold weights, so it adds up their shares of the waste that is too much: this many
# parts in all. Shares are rounded down, so a lane can only understate its waste.
TOO_MUCH = 255
# Weighing a stripe's lanes all at once beats weighing one alone for every so many rows.
ROWS_PER_LANE = 4


@helper
def sweep(state: State, rows: Numbers, slack: int, best_only: bool) -> int:
    """List in `scratch.found` the legal non-candidates that split the rows within `slack` waste.

    With `best_only`, each find lowers `slack` past itself, so the last is the best. Returns how
    many there are. A stop leaves the list unfinished.
    """
    grid, scratch = state.grid, state.scratch
    stripes = grid.leading if best_only else len(grid.allowed)
    find_legal(state, rows[0])
    packing = _is_sparse(scratch.legal[:stripes], len(rows))
    column_count = list_legal(scratch.legal, stripes, scratch.columns) if packing else 0
    for number in range(len(rows) + 3):
        row = min(number, len(rows) - 1)
        scratch.starts[number] = row * LANES if packing else grid.place_of[rows[row]] * grid.width
    for row in rows:
        scratch.is_candidate[state.guess_of[row]] = True

    pairwise = len(rows) <= max(PAIRWISE_ROWS, grid.ceilings[0] // 4)
    weighing = not state.is_even and (best_only or 2 * slack < weigh(state, rows))
    found, least = 0, _allow(state, rows, slack)
    for first in range(0, column_count if packing else stripes * LANES, LANES):
        if slack < 0 or state.stopped[0]:
            break
        if packing:
            wanted = _pack(state, rows, scratch.columns[first:column_count][:LANES], least)
            cells, offset = scratch.packed, 0
        else:
            # A guess makes no more buckets of these rows than of all the grid's.
            wanted = scratch.legal[first // LANES] * (grid.ceilings[first // LANES] >= least)
            cells, offset = grid.cells, first
        if wanted and not pairwise:
            wanted = _mark(cells, offset, len(rows), least, wanted, scratch)
        is_crowd = weighing and ROWS_PER_LANE * bit_count(wanted) > len(rows)
        if wanted and (pairwise or is_crowd):
            wanted = _compare(state, cells, offset, len(rows), least, wanted)
        while wanted:
            lane = lowest_bit(wanted)
            wanted &= wanted - 1
            guess = grid.guesses[scratch.columns[first + lane] if packing else first + lane]
            if scratch.counts[lane] < least or scratch.is_candidate[guess]:
                continue
            waste = len(rows) - scratch.counts[lane]
            if not state.is_even:
                waste = _waste(state, rows, cells[offset + lane :], slack + 1, True)[0]
            if waste <= slack:
                scratch.found[found, 0], scratch.found[found, 1] = guess, waste
                found += 1
                if best_only:
                    slack = waste - 1
                    least = _allow(state, rows, slack)

    for row in rows:
        scratch.is_candidate[state.guess_of[row]] = False
    return found


@small_helper
def _allow(state: State, rows: Numbers, slack: int) -> int:
    """Work out the rows' shares, and the fewest buckets with which a guess keeps to this slack."""
    if state.is_even or slack < 0:
        return max(len(rows) - slack, 2)
    shares, least, spare = state.scratch.shares, len(rows), slack
    for number in range(len(rows) + 3):
        weight = state.weights[rows[number]] if number < len(rows) else 0
        shares[number] = min(weight * TOO_MUCH // (slack + 1), TOO_MUCH)
    # At best, the rows that it wastes are the lightest.
    while least > 2 and state.weights[rows[least - 1]] <= spare:
        least -= 1
        spare -= state.weights[rows[least]]
    return least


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
            source = grid.cells[grid.place_of[rows[number]] * grid.width :]
            target = packed[number * LANES :]
            for lane in range(len(columns)):
                target[lane] = source[columns[lane]]
    return wanted


@small_helper
def _compare(
    state: State, cells: Integers, offset: int, row_count: int, least: int, wanted: int
) -> int:
    """Count the rows whose label is new: equal to that of no earlier row. Weigh the others.

    Rows go four at a time, to save loads. The last is repeated to fill up, which adds no label.
    """
    scratch, ones = state.scratch, filled(cells, 1)
    starts, shares = scratch.starts, scratch.shares
    counts = wasted = filled(cells, 0)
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
        if not state.is_even:
            wasted = plus(wasted, unless_set(filled(cells, shares[first]), new_a))
            wasted = plus(wasted, unless_set(filled(cells, shares[first + 1]), new_b))
            wasted = plus(wasted, unless_set(filled(cells, shares[first + 2]), new_c))
            wasted = plus(wasted, unless_set(filled(cells, shares[first + 3]), new_d))
            wanted &= ~reaching(wasted, TOO_MUCH)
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
def count_waste(state: State, rows: Numbers, guess: int, enough: int) -> tuple[int, int]:
    """One guess's waste, and how many rows that is. The count ends at a waste of `enough`."""
    return _waste(state, rows, state.grid.labels[state.grid.line_of[guess]], enough, False)


@small_helper
def _waste(
    state: State, rows: Numbers, labels: Integers, enough: int, is_column: bool
) -> tuple[int, int]:
    """The same, from its line or else from its column in the sweep in hand."""
    last_seen = state.scratch.last_seen
    # Labels are stamped with the number of the call, so the stamps never need clearing.
    last_seen[-1] += 1
    stamp, waste, repeats = last_seen[-1], 0, 0
    for number, row in enumerate(rows):
        place = state.scratch.starts[number] if is_column else state.grid.place_of[row]
        label = labels[np.uint64(place)]
        is_repeat = int(last_seen[label] == stamp)
        last_seen[label] = stamp
        repeats += is_repeat
        waste += is_repeat if state.is_even else state.weights[row] * is_repeat
        if waste >= enough:
            break
    return waste, repeats


@small_helper
def most_buckets(state: State, rows: Numbers, waste: int) -> int:
    """The most that a guess can make if it wastes this much: it wastes the heaviest that it can."""
    if state.is_even:
        return len(rows) - waste
    repeats = 0
    while waste > 0 and repeats < len(rows) - 1:
        repeats += 1
        waste -= state.weights[rows[repeats]]
    return len(rows) - repeats
