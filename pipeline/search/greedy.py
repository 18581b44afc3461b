"""Strategies that look one guess ahead."""

from collections.abc import Callable
from functools import partial

import numpy as np

from wordle_pipeline.base.vocabulary import DECIMALS, GreedyPolicy
from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.scoring.kernel import Integers, entropy
from wordle_pipeline.scoring.rules import Mode
from wordle_pipeline.search.compiled import compiled, small_helper
from wordle_pipeline.search.game import (
    ABSENT,
    Floats,
    Game,
    Indices,
    Mask,
    Plays,
    Position,
    blocks,
    play_out,
    require_winnable,
)

# How many guesses are measured first, to rule out those that cannot match the best of them.
PROMISING = 30


def play_greedy(
    game: Game, position: Position, guess: int, policy: GreedyPolicy, mode: Mode, stop: Stop
) -> Plays:
    """Play this guess, and then follow the policy.

    Every game ends. A candidate is always legal and always splits itself off from the others,
    so under each policy it beats, or wins the tie with, any guess that would make no progress.
    """
    require_winnable(game)

    def choose(candidates: Indices, legal: Mask, _played: tuple[int, ...]) -> int:
        return best_guess(game, candidates, legal, policy, stop)

    return play_out(game, position, guess, mode, choose, stop)


def best_guess(
    game: Game, candidates: Indices, legal: Mask, policy: GreedyPolicy, stop: Stop
) -> int:
    """The legal guess of least penalty. Ties go to a candidate, the likelier, then by word."""
    chances = game.chances(candidates)
    penalties_of = _penalizer(game, candidates, policy)
    perfect = np.round(_perfect_penalty(chances, policy), DECIMALS)
    words = game.guess_of[candidates]
    words = words[np.lexsort((words, -chances))]

    best, least = ABSENT, np.inf
    for guesses in (words[words != ABSENT], np.flatnonzero(legal)):
        if policy == "information":
            guesses = _could_tell_most(game, candidates, guesses, penalties_of)
        for block in blocks(len(guesses), len(candidates)):
            stop.check()
            penalties = penalties_of(guesses[block]).round(DECIMALS)
            if penalties.min() < least:
                best, least = int(guesses[block][penalties.argmin()]), penalties.min()
            # Nothing beats a bucket for each candidate, and later guesses would lose the tie.
            if least <= perfect:
                return best
    return best


def _could_tell_most(
    game: Game, candidates: Indices, guesses: Indices, penalties_of: Callable[[Indices], Floats]
) -> Indices:
    """[Tile by tile] Those of some guesses that may be the most informative, or tie with it."""
    if len(guesses) <= PROMISING:
        return guesses
    ceilings = bits_at_most(game, candidates, guesses)
    promising = guesses[np.argpartition(-ceilings, PROMISING)[:PROMISING]]
    reached = -float(penalties_of(promising).min())
    # Far more than any rounding, so that no tie is lost.
    return guesses[ceilings >= reached - 1e-6]


def bits_at_most(game: Game, candidates: Indices, guesses: Indices) -> Floats:
    """[Tile by tile] For each guess, the sum of what its tiles would tell if each were alone."""
    words, chances = game.solutions[candidates], game.chances(candidates)
    by_tile = _bits_by_tile(words, chances, game.letter_count)
    return _sum_of_tiles(by_tile, game.guesses, game.earlier_copies, guesses)


def information(game: Game, stop: Stop) -> Floats:
    """Each guess's expected information over all the solutions, by any weights."""
    guesses, solutions = np.arange(len(game.guesses)), np.arange(len(game.solutions))
    penalties_of = _penalizer(game, solutions, "information")
    bits = np.empty(len(guesses))
    for block in blocks(len(guesses), len(solutions)):
        stop.check()
        bits[block] = -penalties_of(guesses[block])
    return bits


def _penalizer(
    game: Game, candidates: Indices, policy: GreedyPolicy
) -> Callable[[Indices], Floats]:
    """A function that gives the penalties of some guesses."""
    known = game.labels, game.label_count, candidates
    chances = game.chances(candidates)
    # The worst case and the number of buckets are no averages, so weights do not change them.
    if policy in ("information", "remaining") and chances.min() < chances.max():
        return partial(_weighted_penalties, *known, chances, policy == "information")
    by_size = bucket_penalties(policy, len(candidates))
    return partial(_penalties, *known, by_size, policy == "minimax")


def _perfect_penalty(chances: Floats, policy: GreedyPolicy) -> float:
    """That of a guess with a bucket for each candidate."""
    if policy == "information":
        return -entropy(chances)
    return -len(chances) if policy == "buckets" else 1


def bucket_penalties(policy: GreedyPolicy, candidate_count: int) -> Floats:
    """What a bucket of each size, from zero up, counts against a guess.

    >>> bucket_penalties("information", 2).tolist()
    [0.0, -0.5, 0.0]
    """
    sizes = np.arange(1.0, candidate_count + 1)
    shares = sizes / candidate_count
    penalties = {
        "information": shares * np.log2(shares),
        "remaining": shares * sizes,
        "minimax": sizes,
        "buckets": -np.ones_like(sizes),
    }
    return np.append(0.0, penalties[policy])


@compiled
def _penalties(
    labels: Integers,
    label_count: int,
    candidates: Indices,
    by_size: Floats,
    largest_only: bool,
    guesses: Indices,
) -> Floats:
    """For each guess, the sum or else the largest of its buckets' penalties."""
    penalties = np.empty(len(guesses))
    sizes = np.zeros(label_count, np.uint32)
    seen = np.empty(len(candidates), labels.dtype)
    for number, guess in enumerate(guesses):
        bucket_count = np.uint64(0)
        for candidate in candidates:
            label = labels[guess, np.uint64(candidate)]
            # Written every time but kept only when new: a branch here would be mispredicted.
            seen[bucket_count] = label
            bucket_count += np.uint64(sizes[label] == 0)
            sizes[label] += 1
        total = 0.0
        for bucket in range(bucket_count):
            penalty = by_size[sizes[seen[bucket]]]
            total = max(total, penalty) if largest_only else total + penalty
            sizes[seen[bucket]] = 0
        penalties[number] = total
    return penalties


@compiled
def _weighted_penalties(
    labels: Integers,
    label_count: int,
    candidates: Indices,
    chances: Floats,
    is_information: bool,
    guesses: Indices,
) -> Floats:
    """For each guess, its expected bits negated, or else the candidates left on average."""
    penalties = np.zeros(len(guesses))
    sizes = np.zeros(label_count, np.uint32)
    bucket_chances = np.zeros(label_count)
    seen = np.empty(len(candidates), labels.dtype)
    for number, guess in enumerate(guesses):
        bucket_count = np.uint64(0)
        for place, candidate in enumerate(candidates):
            label = labels[guess, np.uint64(candidate)]
            # As in `_penalties`, this is arithmetic because a branch would be mispredicted.
            seen[bucket_count] = label
            bucket_count += np.uint64(sizes[label] == 0)
            sizes[label] += 1
            bucket_chances[label] += chances[place]
        for bucket in range(bucket_count):
            label = seen[bucket]
            chance = bucket_chances[label]
            if not is_information:
                penalties[number] += chance * sizes[label]
            elif chance > 0:
                penalties[number] += chance * np.log2(chance)
            sizes[label] = 0
            bucket_chances[label] = 0
    return penalties


@compiled
def _bits_by_tile(words: Integers, chances: Floats, letter_count: int) -> Floats:
    """What a tile tells, by its letter, the guess's earlier copies of that letter, and its place.

    It asks two things of the solution: whether the letter is in that place, and whether there are
    more copies of it than the earlier ones.
    """
    length = words.shape[1]
    has_more = np.zeros((letter_count, length))
    has_both = np.zeros((letter_count, length, length))
    for number, word in enumerate(words):
        for place, letter in enumerate(word):
            has_more[letter, _copies(word, letter, place)] += chances[number]
            for earlier in range(_copies(word, letter, length)):
                has_both[letter, earlier, place] += chances[number]

    bits = np.zeros_like(has_both)
    for letter, earlier, place in np.ndindex(bits.shape):
        both = has_both[letter, earlier, place]
        only_in_place = has_both[letter, 0, place] - both
        only_more = has_more[letter, earlier] - both
        for chance in (both, only_in_place, only_more, 1 - both - only_in_place - only_more):
            if chance > 0:
                bits[letter, earlier, place] -= chance * np.log2(chance)
    return bits


@compiled
def _sum_of_tiles(
    by_tile: Floats, spellings: Integers, earlier_copies: Integers, guesses: Indices
) -> Floats:
    sums = np.empty(len(guesses))
    for number, guess in enumerate(guesses):
        total = 0.0
        for place in range(spellings.shape[1]):
            total += by_tile[spellings[guess, place], earlier_copies[guess, place], place]
        sums[number] = total
    return sums


@small_helper
def _copies(word: Integers, letter: int, before: int) -> int:
    copies = 0
    for place in range(before):
        copies += word[place] == letter
    return copies
