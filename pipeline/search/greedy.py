"""Strategies that look one guess ahead."""

import numpy as np

from wordle_pipeline.base.vocabulary import DECIMALS, GreedyPolicy
from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.scoring.kernel import Integers
from wordle_pipeline.scoring.modes import Mode
from wordle_pipeline.search.compiled import compiled
from wordle_pipeline.search.game import ABSENT, Floats, Game, Indices, Mask, blocks
from wordle_pipeline.search.position import Plays, Position, play_out, require_winnable


def play_greedy(
    game: Game, position: Position, guess: int, policy: GreedyPolicy, mode: Mode, stop: Stop
) -> Plays:
    """Play this guess, and then follow the policy.

    Every game ends. A candidate is always legal and always splits itself off from the others,
    so under each policy it beats any guess that would make no progress.
    """
    require_winnable(game)

    def choose(candidates: Indices, legal: Mask, _played: tuple[int, ...]) -> int:
        return best_guess(game, candidates, legal, policy, stop)[0]

    return play_out(game, position, guess, mode, choose, stop)


def best_guess(
    game: Game, candidates: Indices, legal: Mask, policy: GreedyPolicy, stop: Stop
) -> tuple[int, float]:
    """The legal guess of least penalty, and that penalty. Ties go to a candidate, then by word."""
    by_size = bucket_penalties(policy, len(candidates))
    largest_only = policy == "minimax"
    perfect = np.round(by_size[1] * (1 if largest_only else len(candidates)), DECIMALS)
    words = game.guess_of[candidates]

    best, least = ABSENT, np.inf
    for guesses in (words[words != ABSENT], np.flatnonzero(legal)):
        for block in blocks(len(guesses), len(candidates)):
            stop.check()
            penalties = _penalties(
                game.labels, game.label_count, guesses[block], candidates, by_size, largest_only
            )
            rounded = penalties.round(DECIMALS)
            if rounded.min() < np.round(least, DECIMALS):
                best, least = int(guesses[block][rounded.argmin()]), penalties[rounded.argmin()]
            # Nothing beats a bucket for each candidate, and later guesses would lose the tie.
            if rounded.min() <= perfect:
                return best, float(least)
    return best, float(least)


def information(game: Game, stop: Stop) -> Floats:
    """Each guess's expected information over all the solutions."""
    guesses, solutions = np.arange(len(game.guesses)), np.arange(len(game.solutions))
    by_size = bucket_penalties("information", len(solutions))
    bits = np.empty(len(guesses))
    for block in blocks(len(guesses), len(solutions)):
        stop.check()
        bits[block] = -_penalties(
            game.labels, game.label_count, guesses[block], solutions, by_size, False
        )
    return bits


def bucket_penalties(policy: GreedyPolicy, candidate_count: int) -> Floats:
    """What a bucket of each size, from zero up, counts against a guess.

    >>> bucket_penalties("information", 2).tolist()
    [0.0, -0.5, 0.0]
    """
    sizes = np.arange(1.0, candidate_count + 1)
    shares = sizes / candidate_count
    penalties = {
        "information": shares * np.log2(shares),
        "remaining": sizes**2,
        "minimax": sizes,
        "buckets": -np.ones_like(sizes),
    }
    return np.append(0.0, penalties[policy])


@compiled
def _penalties(
    labels: Integers,
    label_count: int,
    guesses: Indices,
    candidates: Indices,
    by_size: Floats,
    largest_only: bool,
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
