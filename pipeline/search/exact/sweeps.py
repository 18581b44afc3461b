"""Sweeps: going through all the legal guesses for those that waste little of some candidates.

A guess's *waste* is the weight of the candidates that share a bucket with an earlier, and so
heavier, one. With even weights, that is the number of candidates less the number of buckets. So a
sweep counts buckets, for a stripe of 64 guesses at once: one vector holds a candidate's label under
each of them. The guesses of a stripe that are still in the running are the bits of one integer.

The exact search spends most of its time here. All of it rests on [Counting in stripes].
"""

from typing import Any

import numpy as np

from wordle_pipeline.scoring.kernel import Integers
from wordle_pipeline.search.compiled import helper, small_helper
from wordle_pipeline.search.exact.primitives import (
    WIDTH,
    bit_count,
    filled,
    is_above,
    load,
    lowest_bit,
    mark_count,
    marked,
    plus,
    prefetch,
    reaching,
    store,
    unless_equal,
    unless_set,
)
from wordle_pipeline.search.exact.state import (
    Scratch,
    State,
    find_legal,
    labels_of,
    list_legal,
    weigh,
)
from wordle_pipeline.search.game import Indices, Numbers

# Up to this many candidates, it is quicker to count buckets by comparing than by marking.
MOST_TO_COMPARE = 20
# A vector's items are too narrow for weights. So each weight becomes a *share* of this number,
# which stands for too much waste. Shares are rounded down, so they can only understate the waste.
TOO_MUCH = 255
# Weighing a whole stripe by shares takes as long as weighing one guess for every so many
# candidates.
CANDIDATES_PER_WEIGHING = 4


@helper
def sweep(state: State, candidates: Numbers, allowed_waste: int, best_only: bool) -> int:
    """List the legal guesses that split the candidates with no more than the allowed waste.

    They go in `scratch.found`, and it returns how many there are. The candidates themselves are
    left out. With `best_only`, each must waste less than the one before, so the last is the best.
    A stop leaves the list unfinished.
    """
    grid, scratch, size = state.grid, state.scratch, len(candidates)
    # [Dominance in hard mode] A dominated guess wastes no less than its rival.
    stripes = grid.undominated_stripes if best_only else len(grid.allowed)
    find_legal(state, candidates[0])
    is_packing = _pays_to_pack(scratch.legal[:stripes], size)
    if is_packing:
        column_count = list_legal(scratch.legal, stripes, scratch.columns)
    else:
        column_count = stripes * WIDTH

    # Candidates are compared four at a time, so the last is repeated three times to fill up.
    for number in range(size + 3):
        real = min(number, size - 1)
        if is_packing:
            scratch.starts[number] = real * WIDTH
        else:
            scratch.starts[number] = grid.candidate_index[candidates[real]] * grid.stride
    for candidate in candidates:
        scratch.is_candidate[state.guess_of[candidate]] = True

    # Marking slows down with the number of labels, so with many, comparing wins for longer.
    is_comparing = size <= max(MOST_TO_COMPARE, grid.bucket_limits[0] // 4)
    shares_help = not state.is_even and (best_only or 2 * allowed_waste < weigh(state, candidates))
    fewest_buckets = _allow(state, candidates, allowed_waste)
    count = 0
    for first in range(0, column_count, WIDTH):
        if allowed_waste < 0 or state.stopped[0]:
            break

        # Take the stripe's legal guesses, unless even its best guess makes too few buckets.
        if is_packing:
            columns = scratch.columns[first:column_count][:WIDTH]
            running = _pack_stripe(state, candidates, columns, fewest_buckets)
            cells, offset = scratch.packed, 0
        elif grid.bucket_limits[first // WIDTH] >= fewest_buckets:
            running = scratch.legal[first // WIDTH]
            cells, offset = grid.cells, first
        else:
            continue

        # Count the buckets of all of them at once. Comparing also weighs them, roughly.
        if running and not is_comparing:
            running = _count_by_marking(cells, offset, size, fewest_buckets, running, scratch)
        pays_to_weigh = shares_help and CANDIDATES_PER_WEIGHING * bit_count(running) > size
        if running and (is_comparing or pays_to_weigh):
            running = _count_by_comparing(state, cells, offset, size, fewest_buckets, running)

        # Work out the exact waste of each guess that is left.
        while running:
            item = lowest_bit(running)
            running &= running - 1
            guess = grid.guesses[scratch.columns[first + item] if is_packing else first + item]
            if scratch.counts[item] < fewest_buckets or scratch.is_candidate[guess]:
                continue
            waste = size - scratch.counts[item]
            if not state.is_even:
                labels = cells[offset + item :]
                waste = _waste(state, candidates, labels, allowed_waste + 1, True)[0]
            if waste <= allowed_waste:
                scratch.found[count, 0], scratch.found[count, 1] = guess, waste
                count += 1
                if best_only:
                    allowed_waste = waste - 1
                    fewest_buckets = _allow(state, candidates, allowed_waste)

    for candidate in candidates:
        scratch.is_candidate[state.guess_of[candidate]] = False
    return count


@small_helper
def count_waste(state: State, candidates: Numbers, guess: int, too_much: int) -> tuple[int, int]:
    """One guess's waste, and how many candidates that is. It stops counting at `too_much`."""
    return _waste(state, candidates, labels_of(state, guess), too_much, False)


@small_helper
def _waste(
    state: State, candidates: Numbers, labels: Integers, too_much: int, is_column: bool
) -> tuple[int, int]:
    """The same, given the guess's part of `grid.labels`, or its column in the current sweep."""
    last_seen = state.scratch.last_seen
    # Labels are stamped with the number of the call, so the stamps never need clearing.
    last_seen[-1] += 1
    stamp = last_seen[-1]
    waste = wasted_count = 0
    for number, candidate in enumerate(candidates):
        at = state.scratch.starts[number] if is_column else state.grid.candidate_index[candidate]
        label = labels[np.uint64(at)]
        # This is arithmetic and not an `if`, which the processor would often mispredict.
        is_wasted = int(last_seen[label] == stamp)
        last_seen[label] = stamp
        wasted_count += is_wasted
        waste += is_wasted if state.is_even else state.weights[candidate] * is_wasted
        if waste >= too_much:
            break
    return waste, wasted_count


@small_helper
def most_buckets(state: State, candidates: Numbers, waste: int) -> int:
    """[Branches] The most buckets that a guess can make, if it wastes at least this much."""
    if state.is_even:
        return len(candidates) - waste
    # It makes the most if it wastes the heaviest candidates, other than the very first.
    wasted_count = 0
    while waste > 0 and wasted_count < len(candidates) - 1:
        wasted_count += 1
        waste -= state.weights[candidates[wasted_count]]
    return len(candidates) - wasted_count


@small_helper
def _allow(state: State, candidates: Numbers, allowed_waste: int) -> int:
    """Set the shares for this much waste, and return the fewest buckets that keep to it."""
    if state.is_even or allowed_waste < 0:
        return max(len(candidates) - allowed_waste, 2)
    for number in range(len(candidates) + 3):
        weight = state.weights[candidates[number]] if number < len(candidates) else 0
        state.scratch.shares[number] = min(weight * TOO_MUCH // (allowed_waste + 1), TOO_MUCH)
    # A guess can do with the fewest buckets if it wastes the lightest candidates.
    fewest, spare = len(candidates), allowed_waste
    while fewest > 2 and state.weights[candidates[fewest - 1]] <= spare:
        fewest -= 1
        spare -= state.weights[candidates[fewest]]
    return fewest


@small_helper
def _pays_to_pack(legal: Indices, size: int) -> bool:
    """Whether so few guesses are legal that it pays to copy them into stripes of their own."""
    columns, stripes = 0, 0
    for stripe in range(len(legal)):
        columns += bit_count(legal[stripe])
        if legal[stripe]:
            stripes += 1
    # For each candidate, it takes about one cycle to copy a label, and this many to count a stripe.
    counting = min(size // 2, 12) + 4
    return columns + (columns // WIDTH + 1) * counting < stripes * counting


@small_helper
def _pack_stripe(state: State, candidates: Numbers, columns: Numbers, fewest_buckets: int) -> int:
    """Copy columns to `scratch.packed`. Returns a bit for each that might make enough buckets."""
    grid, packed = state.grid, state.scratch.packed
    running = 0
    for item in range(len(columns)):
        # Shifting the comparison, with no `if`, lets the compiler do several at once.
        running |= (grid.bucket_limits[columns[item] // WIDTH] >= fewest_buckets) << item
    if running:
        for number in range(len(candidates)):
            source = grid.cells[grid.candidate_index[candidates[number]] * grid.stride :]
            target = packed[number * WIDTH :]
            for item in range(len(columns)):
                target[item] = source[columns[item]]
    return running


@small_helper
def _count_by_comparing(
    state: State, cells: Integers, offset: int, size: int, fewest_buckets: int, running: int
) -> int:
    """Count a stripe's buckets into `scratch.counts`, and return the guesses still in the running.

    A candidate opens a new bucket if its label equals that of no earlier one. Otherwise its share
    is wasted. Candidates go four at a time, as a, b, c and d, so that each load serves four.
    """
    scratch, ones = state.scratch, filled(cells, 1)
    starts, shares = scratch.starts, scratch.shares
    counts = wasted = filled(cells, 0)
    for first in range(0, size, 4):
        a = _load_ahead(cells, starts[first] + offset)
        b = _load_ahead(cells, starts[first + 1] + offset)
        c = _load_ahead(cells, starts[first + 2] + offset)
        d = _load_ahead(cells, starts[first + 3] + offset)
        new_a = ones
        new_b = unless_equal(ones, b, a)
        new_c = unless_equal(unless_equal(ones, c, a), c, b)
        new_d = unless_equal(unless_equal(unless_equal(ones, d, a), d, b), d, c)
        for number in range(first):
            earlier = load(cells, starts[number] + offset)
            new_a = unless_equal(new_a, a, earlier)
            new_b = unless_equal(new_b, b, earlier)
            new_c = unless_equal(new_c, c, earlier)
            new_d = unless_equal(new_d, d, earlier)
        counts = plus(counts, plus(plus(new_a, new_b), plus(new_c, new_d)))
        # A guess is out if it has too few buckets, even with one for each candidate to come.
        to_come = max(size - first - 4, 0)
        running &= reaching(counts, max(fewest_buckets - to_come, 0))
        if not state.is_even:
            wasted = plus(wasted, unless_set(filled(cells, shares[first]), new_a))
            wasted = plus(wasted, unless_set(filled(cells, shares[first + 1]), new_b))
            wasted = plus(wasted, unless_set(filled(cells, shares[first + 2]), new_c))
            wasted = plus(wasted, unless_set(filled(cells, shares[first + 3]), new_d))
            running &= ~reaching(wasted, TOO_MUCH)
        if not running:
            return 0
    store(scratch.counts, 0, counts)
    return running


@small_helper
def _count_by_marking(
    cells: Integers, offset: int, size: int, fewest_buckets: int, running: int, scratch: Scratch
) -> int:
    """The same without weights, by setting a bit for each label that is met and counting the bits.

    The four vectors a, b, c and d have bits for a few dozen labels, so it goes in passes. The grid
    gives the common labels the lowest numbers, so one pass is often enough.
    """
    starts, bits = scratch.starts, 8 * cells.itemsize
    counts = filled(cells, 0)
    first_label = 0
    while running:
        a = b = c = d = to_come = filled(cells, 0)
        for number in range(size):
            labels = _load_ahead(cells, starts[number] + offset)
            a = marked(a, labels, first_label)
            b = marked(b, labels, first_label + bits)
            c = marked(c, labels, first_label + 2 * bits)
            d = marked(d, labels, first_label + 3 * bits)
            to_come = plus(to_come, is_above(labels, first_label + 4 * bits - 1))
        met = plus(plus(mark_count(a), mark_count(b)), plus(mark_count(c), mark_count(d)))
        counts = plus(counts, met)
        # A guess is out if it has too few buckets, even with one for each candidate to come.
        running &= reaching(plus(counts, to_come), fewest_buckets)
        if not running & reaching(to_come, 1):
            break
        first_label += 4 * bits
    store(scratch.counts, 0, counts)
    return running


@small_helper
def _load_ahead(cells: Integers, start: int) -> Any:
    """A candidate's vector in one stripe, while its vector in the next is sent for.

    The processor cannot foresee reads for so many candidates, and waiting would double the time.
    """
    prefetch(cells, start + WIDTH)
    return load(cells, start)
