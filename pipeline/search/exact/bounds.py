"""Lower bounds that need no search: on a move, by adding up its buckets, and on each bucket.

A bucket is a position, and has three bounds. From the cheapest to the tightest, they come from its
size (`size_bound`), from the memo (`known_bound`), and from the least that any guess wastes of it
(`swept_bound`). `bound_move` applies them in that order.

The bound by waste is this. Say that the candidates weigh W. A guess wins at once only if it is the
solution, and the next wins at most one candidate of each bucket, at best the heaviest. The others,
whose weight is the waste, take a third guess at least. So a move costs at least 2W, plus its waste,
less its own weight if it is a candidate.

A stop cuts this work short. Unless a function says otherwise, its result must then be discarded.
"""

from typing import NamedTuple, cast

import numpy as np

from wordle_pipeline.search.compiled import compiled, helper, inlined, shared, small_helper
from wordle_pipeline.search.exact.memo import recall, remember
from wordle_pipeline.search.exact.state import State, labels_of, weigh, write_key
from wordle_pipeline.search.exact.sweeps import count_waste, most_buckets, sweep
from wordle_pipeline.search.game import IMPOSSIBLE, Indices, Numbers

# A bound's *grade* says how much work is behind it, so that none is done twice: hardly any, its
# part of a batch, a sweep or more, or enough to show that it is the true cost. They are NumPy's
# integers, since Numba would compile `learn` once more for each of Python's that it is given.
ROUGH, SCREENED, SWEPT, EXACT = cast(list[int], np.arange(4))
# Up to this many candidates, trying each as the guess is quicker than asking the memo.
FEW_CANDIDATES = 8


class Buckets(NamedTuple):
    """A move's buckets, largest first, each with a bound on its cost and that bound's grade.

    A bucket of one or two is left out if it has a turn for each candidate, as its cost is plain.
    """

    candidates: Numbers  # bucket i is candidates[edges[i] : edges[i + 1]]
    edges: Indices
    bounds: Indices
    grades: Indices


@compiled
def make_buckets(size: int) -> Buckets:
    """Room for the buckets of so many candidates."""
    table = np.empty((3, size + 1), np.int64)
    return Buckets(np.empty(size + 2, np.uint32), table[0], table[1], table[2])


@inlined
def candidates_in(buckets: Buckets, bucket: int) -> Numbers:
    return buckets.candidates[buckets.edges[bucket] : buckets.edges[bucket + 1]]


# Bounds on a move.


@small_helper
def bound_move(
    state: State,
    candidates: Numbers,
    turns: int,
    guess: int,
    branches: int,
    limit: int,
    buckets: Buckets,
) -> tuple[int, int]:
    """[Buckets add up] A bound on the cost of a move, and how many `buckets` it has filled in.

    The guess must have been played. The bound is tightened only until it reaches `limit`. Even
    after a stop, it and the buckets' bounds are sound.
    """
    total, count = split(state, candidates, turns, guess, branches, buckets)
    # One pass asks the memo. The next sweeps the buckets that have the most to gain by it, and the
    # last those that were screened. Within a pass, the largest buckets have the most to gain.
    for step, grade_due in enumerate((ROUGH, ROUGH, SCREENED)):
        for bucket in range(count):
            if total >= limit:
                break
            if buckets.grades[bucket] != grade_due:
                continue
            members = candidates_in(buckets, bucket)
            if step:
                bound, grade = swept_bound(state, members, turns - 1)
            else:
                bound, grade = known_bound(state, members, turns - 1)
            if state.stopped[0]:
                return min(total, IMPOSSIBLE), count
            gain = max(bound - buckets.bounds[bucket], 0)
            total += gain
            buckets.bounds[bucket] += gain
            buckets.grades[bucket] = grade
    return min(total, IMPOSSIBLE), count


@small_helper
def split(
    state: State, candidates: Numbers, turns: int, guess: int, branches: int, buckets: Buckets
) -> tuple[int, int]:
    """Fill in a move's buckets, bounded by size. Returns a bound on the move, and their number."""
    state.nodes[0] += 1
    tallies, labels, spots = state.scratch.tallies, state.scratch.labels, state.scratch.spots
    # Until the grades are known, their room holds the labels of the buckets that are listed.
    listed = buckets.grades

    # The work goes in short loops, as one that must read a tally to know where to write is slow.
    # A candidate's spot starts as the number of heavier ones in its bucket.
    by_index = labels_of(state, guess)
    for number, candidate in enumerate(candidates):
        labels[number] = by_index[state.grid.candidate_index[candidate]]
    for number in range(len(candidates)):
        label = labels[number]
        heavier = tallies[label]
        spots[number], tallies[label] = heavier, heavier + 1

    # The total starts as if every bucket's heaviest candidate took one more guess, and each of the
    # others two. That is exact for the buckets that will not be listed.
    count, total = 0, weigh(state, candidates)
    for number, candidate in enumerate(candidates):
        if state.guess_of[candidate] != guess:
            # This is arithmetic and not an `if`, which the processor would often mispredict. A
            # label is written every time, but kept only when its bucket has become large enough.
            total += state.weights[candidate] * (1 + (spots[number] > 0))
            listed[count] = labels[number]
            count += spots[number] + 1 == min(turns, 3)
    for bucket in range(count):
        _insert_by_size(listed, bucket, listed[bucket], tallies)

    # Copy the candidates out. A listed bucket's tally becomes its first spot. To spare another
    # `if`, the other buckets' candidates all land on the first two spots, which are never read.
    buckets.edges[0] = 2
    for bucket in range(count):
        buckets.edges[bucket + 1] = buckets.edges[bucket] + tallies[listed[bucket]]
    for number in range(len(candidates)):
        tallies[labels[number]] = 0
    for bucket in range(count):
        tallies[listed[bucket]] = buckets.edges[bucket]
    for number in range(len(candidates)):
        spots[number] += tallies[labels[number]]
    for number, candidate in enumerate(candidates):
        buckets.candidates[spots[number]] = candidate

    # [Size] In the total, each listed bucket's bound takes the place of what was counted for it.
    for bucket in range(count):
        tallies[listed[bucket]] = 0
        members = candidates_in(buckets, bucket)
        bound = size_bound(state, members, branches, turns - 1)
        buckets.bounds[bucket] = bound
        buckets.grades[bucket] = EXACT if bound == IMPOSSIBLE or turns <= 2 else ROUGH
        counted = 2 * weigh(state, members) - state.weights[members[0]]
        total = min(total + bound - counted, IMPOSSIBLE)
    return total, count


@small_helper
def _insert_by_size(labels: Indices, count: int, label: int, sizes: Numbers) -> None:
    """Add a label to a list of so many, which runs from the largest bucket to the smallest."""
    while count and sizes[labels[count - 1]] < sizes[label]:
        labels[count] = labels[count - 1]
        count -= 1
    labels[count] = label


@small_helper
def leaves_bucket_over(state: State, candidates: Numbers, guess: int, size: int) -> bool:
    """Whether a guess leaves a bucket of more than so many candidates."""
    labels, index_of = labels_of(state, guess), state.grid.candidate_index
    # Each label counts up from the latest stamp, so the counts never need clearing.
    last_seen = state.scratch.last_seen
    zero = last_seen[-1]
    last_seen[-1] += len(candidates)
    for candidate in candidates:
        label = labels[index_of[candidate]]
        count = max(last_seen[label], zero) + 1
        last_seen[label] = count
        if count > zero + size:
            return True
    return False


# Bounds on a position.


@small_helper
def size_bound(state: State, candidates: Numbers, branches: int, turns: int) -> int:
    """[Size] The cost of the best conceivable tree, if no guess leaves over `branches` buckets.

    Each guess of a tree wins at most one game, so the first turn wins at most one, the second
    `branches`, the third the square of that, and so on. The heaviest candidates are won first, and
    any that are left are lost. With one turn or none, that is the true cost.
    """
    cost, unsolved = 0, weigh(state, candidates)
    won, wins_this_turn = 0, 1
    for _ in range(turns):
        cost += unsolved
        if won + wins_this_turn >= len(candidates):
            return cost
        unsolved -= weigh(state, candidates[won : won + wins_this_turn])
        won += wins_this_turn
        wins_this_turn *= branches
    return cost + unsolved * (1 + state.loss) if state.loss else IMPOSSIBLE


@shared
def cost_ceiling(weight: int, size: int, turns: int, loss: int) -> int:
    """[The ceiling] The most that a position can cost, short of being impossible."""
    return IMPOSSIBLE - 1 if loss else weight * min(turns, size)


@small_helper
def known_bound(state: State, candidates: Numbers, turns: int) -> tuple[int, int]:
    """[The memo] A bound and its grade, with no sweep. It needs three candidates and two turns."""
    twice, heaviest = 2 * weigh(state, candidates), state.weights[candidates[0]]
    cost = twice - heaviest
    if len(candidates) <= FEW_CANDIDATES:
        # [Waste] Only a candidate can cost less than 2W, and only if it wastes less than it weighs.
        excess, is_exact, _ = _best_candidate(state, candidates, turns, heaviest + 1)
        cost = twice + min(excess, 0)
        if is_exact and excess <= 0:
            return cost, EXACT
    length = write_key(state, candidates, turns)
    value = recall(state.memo, state.scratch.key[:length])
    if value:
        return value >> 2, value & 3
    return cost, ROUGH


@helper
def learn(state: State, candidates: Numbers, turns: int, cost: int, grade: int) -> None:
    """Put a bound in the memo, with its grade in the two lowest bits."""
    # [Stopping] A stop may have cut short the work behind it.
    if not state.stopped[0]:
        length = write_key(state, candidates, turns)
        remember(state.memo, state.scratch.key[:length], cost << 2 | grade)


@helper
def swept_bound(state: State, candidates: Numbers, turns: int) -> tuple[int, int]:
    """The best bound short of a search, and its grade. It needs three candidates and two turns."""
    cost, is_exact, branches = bound_by_waste(state, candidates, turns)
    grade = EXACT
    if not is_exact:
        cost, grade = max(cost, size_bound(state, candidates, branches, turns)), SWEPT
        if cost > cost_ceiling(weigh(state, candidates), len(candidates), turns, state.loss):
            cost, grade = IMPOSSIBLE, EXACT
    learn(state, candidates, turns, cost, grade)
    return cost, grade


@small_helper
def bound_by_waste(state: State, candidates: Numbers, turns: int) -> tuple[int, bool, int]:
    """[Waste] The least of all the moves' bounds, whether it is exact, and the position's branches.

    A bound's *excess* is what it comes to above 2W.
    """
    weight = weigh(state, candidates)
    excess, is_exact, waste = _best_candidate(state, candidates, turns, weight + 1)
    branches = len(candidates)
    # A guess that is no candidate has an excess of zero at least, so it may not be worth a sweep.
    if excess > 0:
        branches = most_buckets(state, candidates, waste) - 1
        # With two turns left and no loss allowed, a guess that wastes anything is of no use.
        allowed_waste = waste if turns > 2 or state.loss else 0
        count = sweep(state, candidates, allowed_waste, True)
        waste = state.scratch.found[count - 1, 1] if count else allowed_waste + 1
        branches = max(branches, most_buckets(state, candidates, waste))
        other_excess = waste * _price_of_waste(state, candidates, turns)
        if other_excess < excess or (other_excess == excess and not is_exact):
            excess, is_exact = other_excess, False
            if count:
                guess = state.scratch.found[count - 1, 0]
                wasted_count = count_waste(state, candidates, guess, IMPOSSIBLE)[1]
                is_exact = _is_exact(state, wasted_count, turns)
    return 2 * weight + excess, is_exact, branches


@small_helper
def _best_candidate(
    state: State, candidates: Numbers, turns: int, too_much: int
) -> tuple[int, bool, int]:
    """The least excess of any candidate as the guess, whether that is exact, and the least waste.

    Waste is counted only up to `too_much`. Candidates are legal in every mode. A later one is
    lighter, so it can do better than the earlier ones only by wasting less.
    """
    price = _price_of_waste(state, candidates, turns)
    least_waste = too_much
    excess, is_exact = too_much * price - state.weights[candidates[0]], False
    for candidate in candidates:
        waste, wasted_count = count_waste(state, candidates, state.guess_of[candidate], least_waste)
        if waste < least_waste:
            least_waste = waste
            if waste * price - state.weights[candidate] < excess:
                excess = waste * price - state.weights[candidate]
                is_exact = _is_exact(state, wasted_count, turns)
        if not least_waste or state.stopped[0]:
            break
    return excess, is_exact, least_waste


@small_helper
def _price_of_waste(state: State, candidates: Numbers, turns: int) -> int:
    """What each unit of waste adds to a cost: a third guess, and with two turns left a loss too."""
    if turns > 2:
        return 1
    if state.loss:
        return 1 + state.loss
    # No loss is allowed. Any price will do that takes the cost past 2W, which is the ceiling.
    return 1 + int(state.weights[candidates[0]])


@small_helper
def _is_exact(state: State, wasted_count: int, turns: int) -> bool:
    """Whether a move that wastes so many candidates costs just its bound by waste."""
    if turns > 2:
        # The third guess wins a lone wasted candidate.
        return wasted_count <= 1
    # All that is wasted is lost, and the bound has the price of that if there is one.
    return wasted_count == 0 or state.loss > 0


@small_helper
def largest_family(state: State, candidates: Numbers, members: Numbers) -> tuple[int, int]:
    """Write the candidates' largest family to `members`. Returns its size, and where it varies.

    A *family* is words that differ in one place only, such as batch, catch and hatch. A guess can
    test only a few of their letters, so families are what makes a position costly or impossible.
    One is quick to search, and comes up again and again, whatever words are beside it.
    """
    sizes, families = state.scratch.family_sizes, state.families
    largest = largest_place = largest_size = 0
    for candidate in candidates:
        for place in range(families.shape[1]):
            family = families[candidate, place]
            sizes[family] += 1
            if sizes[family] > largest_size:
                largest, largest_place, largest_size = family, place, sizes[family]
    count = 0
    for candidate in candidates:
        if families[candidate, largest_place] == largest:
            members[count] = candidate
            count += 1
        for place in range(families.shape[1]):
            sizes[families[candidate, place]] = 0
    return count, largest_place
