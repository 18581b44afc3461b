"""The fixed pairs of guesses that give the most information together, by any weights.

Guesses are ranked by their own information. Each word in turn is tried with its *partners*, which
are all those ranked below it. A partner is skipped if a bound shows that the pair cannot reach the
*floor*: the information of the worst pair still wanted. See [Informative pairs] in docs/lemmas.md.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import astuple, dataclass

import numpy as np
from numpy.typing import NDArray

from wordle_pipeline.base.vocabulary import DECIMALS, Row
from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.scoring.kernel import Integers, entropy
from wordle_pipeline.search.compiled import compiled, small_helper
from wordle_pipeline.search.game import Floats, Game, Indices, blocks
from wordle_pipeline.search.greedy import information
from wordle_pipeline.search.sharing import Search

PAIR_COUNT = 100
PAIR_SLICES = 32
# Bounds give this much away, so that neither float error nor rounding can drop a tied pair.
SLACK = 1e-7
# How many of the best words `pair_floor` tries. More would raise the floor only a little.
FLOOR_WORDS = 24
# The bound on shared letters tabulates every subset of a word's letters, so it uses only this many.
TRACKED_LETTERS = 6

_FOUND = np.dtype([("bits", np.float64), ("first", np.int64), ("second", np.int64)])
Found = NDArray[np.void]


@dataclass(frozen=True)
class Pair:
    first: int
    second: int
    bucket_count: int
    max_bucket: int
    expected_remaining: float
    expected_information: float
    weighted_information: float


def pair_rows(search: Search) -> list[Row]:
    """The rows of `pairs`."""
    guesses = search.words.guesses
    return [(guesses[p.first], guesses[p.second], *astuple(p)[2:]) for p in top_pairs(search)]


def top_pairs(search: Search, count: int = PAIR_COUNT, slices: int = PAIR_SLICES) -> list[Pair]:
    """One task finds a floor, and then each slice of the pairs is a task."""
    [floor] = search.spread("A floor for pairs", pair_floor, search.game, [(count,)])
    calls = [(count, floor, number, slices) for number in range(slices)]
    found = [p for some in search.spread("Pairs", best_pairs, search.game, calls) for p in some]
    found.sort(key=lambda p: (-round(p.weighted_information, DECIMALS), p.first, p.second))
    return found[:count]


def pair_floor(game: Game, count: int, stop: Stop) -> float:
    """A lower bound on the `count`-th best pair's information: that many pairs reach it."""
    found = _search(game, count, 0.0, slice(FLOOR_WORDS), stop)
    return max(0.0, float(found["bits"][-1]) - SLACK) if 0 < count == len(found) else 0.0


def best_pairs(
    game: Game, count: int, floor: float, slice_index: int, slice_count: int, stop: Stop
) -> list[Pair]:
    """The best `count` pairs of one slice that reach `floor`, best first.

    Each pair belongs to one slice. Words are dealt out in turn, which balances the work.
    """
    found = _search(game, count, floor, slice(slice_index, None, slice_count), stop)
    pairs = []
    for _, first, second in found.tolist():
        stop.check()
        pairs.append(_describe(game, first, second))
    return pairs


def pairs_above(search: Search, bits: float) -> int:
    """How many pairs tell more than this. The more there are, the fewer a bound can skip."""
    calls = [(round(bits, DECIMALS), number) for number in range(4 * PAIR_SLICES)]
    return sum(search.spread("Counting the better pairs", _count_above, search.game, calls))


def _count_above(game: Game, bits: float, slice_index: int, stop: Stop) -> int:
    scored = _scored(game, lambda: bits, slice(slice_index, None, 4 * PAIR_SLICES), stop)
    return sum(int((joint.round(DECIMALS) > bits).sum()) for *_, joint in scored)


def _search(game: Game, count: int, floor: float, ranks: slice, stop: Stop) -> Found:
    found: Found = np.empty(0, _FOUND)

    def floor_now() -> float:
        return max(floor, float(found["bits"][-1])) if len(found) == count else floor

    for scored in _scored(game, floor_now, ranks, stop) if count else ():
        found = _keep_best(found, *scored, count)
    return found


def _scored(
    game: Game, floor: Callable[[], float], ranks: slice, stop: Stop
) -> Iterator[tuple[int, Indices, Floats]]:
    """A word, some partners that might reach the floor, and each one's bits with the word."""
    bits, chances = information(game, stop), game.chances(np.arange(len(game.solutions)))
    ranking = np.argsort(-bits, kind="stable")
    for rank in range(len(ranking))[ranks]:
        stop.check()
        word, partners = ranking[rank], ranking[rank + 1 :]
        # A pair tells at most the sum of what its words tell. When no partner makes up enough,
        # none will for the weaker words that follow.
        needed = floor() - SLACK - bits[word]
        partners = partners[bits[partners] >= needed]
        if not len(partners):
            break
        counted_twice = _counted_twice(game, chances, word, partners)
        partners = partners[bits[partners] - counted_twice >= needed]

        order, ends = _largest_buckets_first(game.labels[word])
        for block in blocks(len(partners), len(order)):
            stop.check()
            some = partners[block]
            known = game.labels, game.label_count, order, ends, some, floor()
            if game.weights is None:
                yield word, some, _joint_bits(*known)
            else:
                yield word, some, _weighted_joint_bits(*known, chances[order])


def _counted_twice(game: Game, chances: Floats, word: int, partners: Indices) -> Floats:
    """For each partner, bits that both it and the word are sure to give.

    Either of the two reveals which of their shared letters the solution holds, so the pair tells at
    most the sum of its words less the information in that.
    """
    tracked = game.guesses[word, :TRACKED_LETTERS]
    held = _letters_held(game.solutions.T.copy(), tracked)
    by_subset = _subset_bits(held, len(tracked), chances)
    return by_subset.take(_letters_held(game.spellings, tracked)[partners])


def _largest_buckets_first(labels: Integers) -> tuple[Indices, Indices]:
    """The solutions, grouped by bucket, and where each bucket of two or more ends."""
    sizes = np.bincount(labels)
    order = np.lexsort((labels, -sizes[labels].astype(np.int32)))
    return order, np.sort(sizes[sizes > 1])[::-1].cumsum()


def _keep_best(found: Found, word: int, partners: Indices, joint: Floats, count: int) -> Found:
    """Merge in a word's pairs, less those that were abandoned."""
    finished = joint > -np.inf
    if not finished.any():
        return found
    new = np.empty(finished.sum(), _FOUND)
    new["bits"] = joint[finished].round(DECIMALS)
    new["first"] = np.minimum(word, partners[finished])
    new["second"] = np.maximum(word, partners[finished])
    merged = np.concatenate([found, new])
    return merged[np.lexsort((merged["second"], merged["first"], -merged["bits"]))[:count]]


def _describe(game: Game, first: int, second: int) -> Pair:
    joint_labels = game.labels[first].astype(np.int64) * game.label_count + game.labels[second]
    joint_buckets = np.unique_inverse(joint_labels).inverse_indices
    sizes = np.sort(np.bincount(joint_buckets))
    total = len(joint_labels)
    bits = weighted_bits = entropy(sizes / total)
    if game.weights is not None:
        weighted_bits = entropy(np.bincount(joint_buckets, game.chances(np.arange(total))))
    return Pair(
        first,
        second,
        bucket_count=len(sizes),
        max_bucket=int(sizes[-1]),
        expected_remaining=float((sizes**2).sum() / total),
        expected_information=bits,
        weighted_information=weighted_bits,
    )


@compiled
def _letters_held(spellings: Integers, letters: Integers) -> Integers:
    """For each word, one bit for each of `letters` that it contains."""
    held = np.zeros(spellings.shape[1], np.uint8)
    for bit, letter in enumerate(letters):
        for position in range(len(spellings)):
            for word in range(len(held)):
                # Shifting the comparison, with no `if`, lets the compiler do many words at once.
                held[word] |= (spellings[position, word] == letter) << bit
    return held


@compiled
def _subset_bits(held: Integers, letter_count: int, chances: Floats) -> Floats:
    """For each subset of some letters, the information in knowing which the solution holds."""
    subsets = 1 << letter_count
    holders = np.zeros(subsets)
    for solution, letters in enumerate(held):
        holders[letters] += chances[solution]
    bits = np.zeros(subsets)
    for subset in range(subsets):
        outcomes = np.zeros(subsets)
        for letters in range(subsets):
            outcomes[letters & subset] += holders[letters]
        for chance in outcomes:
            bits[subset] += _surprise(chance)
    return bits


@compiled
def _joint_bits(
    labels: Integers,
    label_count: int,
    order: Indices,
    ends: Indices,
    partners: Indices,
    floor: float,
) -> Floats:
    """One word's information with each partner, or -inf where that is below the floor.

    Telling all n solutions apart would give log2(n) bits, and each joint bucket of size c loses
    c·log2(c)/n of them. Losses only add up, so a partner is abandoned once it has lost too much.
    The word's largest buckets lose the most, which is why they come first.
    """
    most = np.log2(len(order))
    growth = _loss_growth(ends[0] if len(ends) else 0, len(order))
    joint = np.empty(len(partners))
    sizes = np.zeros(label_count, np.uint32)
    for number, partner in enumerate(partners):
        bits, start = most, np.uint64(0)
        for end in ends:
            for place in range(start, np.uint64(end)):
                label = labels[partner, np.uint64(order[place])]
                bits -= growth[sizes[label]]
                sizes[label] += 1
            for place in range(start, np.uint64(end)):
                sizes[labels[partner, np.uint64(order[place])]] = 0
            start = np.uint64(end)
            if bits < floor - SLACK:
                break
        joint[number] = bits if bits >= floor - SLACK else -np.inf
    return joint


@compiled
def _weighted_joint_bits(
    labels: Integers,
    label_count: int,
    order: Indices,
    ends: Indices,
    partners: Indices,
    floor: float,
    chances: Floats,
) -> Floats:
    """`_joint_bits`, given the chances of the solutions in `order`.

    A joint bucket loses what its solutions would tell apart, less what they tell together.
    """
    apart = np.empty(len(order))
    for place in range(len(order)):
        apart[place] = _surprise(chances[place])
    most = apart.sum()
    joint = np.empty(len(partners))
    bucket_chances, bucket_apart = np.zeros(label_count), np.zeros(label_count)
    for number, partner in enumerate(partners):
        bits, start = most, np.uint64(0)
        for end in ends:
            for place in range(start, np.uint64(end)):
                label = labels[partner, np.uint64(order[place])]
                bucket_chances[label] += chances[place]
                bucket_apart[label] += apart[place]
            for place in range(start, np.uint64(end)):
                label = labels[partner, np.uint64(order[place])]
                # A solution that is alone loses nothing, and its bucket needs no logarithm.
                if bucket_chances[label] > 0 and bucket_apart[label] > apart[place]:
                    bits -= bucket_apart[label] - _surprise(bucket_chances[label])
                bucket_chances[label] = bucket_apart[label] = 0
            start = np.uint64(end)
            if bits < floor - SLACK:
                break
        joint[number] = bits if bits >= floor - SLACK else -np.inf
    return joint


@small_helper
def _surprise(chance: float) -> float:
    """An outcome's part of the expected information."""
    return -chance * math.log2(chance) if chance > 0 else 0.0


@compiled
def _loss_growth(largest: int, solution_count: int) -> Floats:
    """For each size of bucket, how many more bits it loses by gaining a solution."""
    growth = np.zeros(largest)
    for size in range(1, largest):
        growth[size] = ((size + 1) * np.log2(size + 1) - size * np.log2(size)) / solution_count
    return growth
