"""Random word lists, and each search written in the plainest way, with no bounds."""

import math
import random
from collections import Counter, defaultdict
from functools import cache, cached_property
from itertools import combinations
from operator import ne
from typing import NamedTuple

from wordle_pipeline.scoring import rules
from wordle_pipeline.scoring.kernel import encode
from wordle_pipeline.scoring.rules import Mode
from wordle_pipeline.search.game import make_game

MODES = list(Mode)

score = cache(rules.score)


def game_of(guesses, solutions, weights=None):
    return make_game(*encode(guesses, solutions), weights)


def random_lists(seed, length, solution_count, extra_guesses):
    """Sorted guesses and solutions, in families that differ by a letter or two."""
    rng = random.Random(seed)
    total = solution_count + extra_guesses
    alphabet = "abcdefghijklmnop"[: rng.randint(3, 9) + (7 if length == 2 else 0)]
    while len(alphabet) ** length < 2 * total:
        alphabet += chr(ord(alphabet[-1]) + 1)
    changeable = rng.sample(range(length), rng.randint(1, min(length, 3)))
    strangers = rng.choice([0.03, 0.1, 0.4])

    words = []
    while len(words) < total:
        if not words or rng.random() < (strangers if len(words) < solution_count else 0.7):
            letters = rng.choices(alphabet, k=length)
        else:
            letters = list(rng.choice(words))
            letters[rng.choice(changeable)] = rng.choice(alphabet)
        if "".join(letters) not in words:
            words.append("".join(letters))
    return sorted(words), sorted(words[:solution_count])


def look_alikes(word, words, count):
    """The `count` words that differ from `word` in the fewest positions, sorted."""
    return sorted(sorted(words, key=lambda other: sum(map(ne, word, other)))[:count])


def split(guess, candidates):
    buckets = defaultdict(list)
    for candidate in candidates:
        buckets[score(guess, candidate)].append(candidate)
    return {clue: tuple(buckets[clue]) for clue in sorted(buckets)}


def bits(sizes):
    return sum(size / sum(sizes) * math.log2(sum(sizes) / size) for size in sizes if size)


@cache
def allows(mode, guess, clue, word):
    if mode != "hard":
        return mode == "normal" or score(guess, word) == clue
    shown, greens = _revealed(guess, clue)
    return all(word[green] == guess[green] for green in greens) and shown <= Counter(word)


@cache
def _revealed(guess, clue):
    digits = f"{clue:0{len(guess)}}"
    shown = Counter(letter for letter, digit in zip(guess, digits, strict=True) if digit != "0")
    greens = [position for position, digit in enumerate(digits) if digit == "2"]
    return shown, greens


def narrow(mode, guess, clue, legal):
    return tuple(legal) if mode == "normal" else _narrowed(mode, guess, clue, tuple(legal))


@cache
def _narrowed(mode, guess, clue, legal):
    return tuple(word for word in legal if allows(mode, guess, clue, word))


class _Stakes(NamedTuple):
    weights: tuple[tuple[str, int], ...] = ()
    allow_losses: bool = False


class Stakes(_Stakes):
    """How games count. Words that `weights` leaves out weigh 1."""

    # A named tuple can cache a property only in a subclass.
    @cached_property
    def _weight_of(self):
        return defaultdict(lambda: 1, self.weights)

    def of(self, words):
        return sum(map(self._weight_of.__getitem__, words))

    def among(self, candidates):
        """Candidates that all weigh nothing count the same."""
        return self if self.of(candidates) else self._replace(weights=())


EVEN = Stakes()

# From a guess's buckets, each as its size and its weight.
PENALTIES = {
    "information": lambda buckets: -round(bits([weight for _, weight in buckets]), 9),
    "remaining": lambda buckets: sum(size * weight for size, weight in buckets),
    "minimax": lambda buckets: max(size for size, _ in buckets),
    "buckets": lambda buckets: -len(buckets),
}


def sizes_of(guess, candidates):
    return [len(bucket) for bucket in split(guess, candidates).values()]


def weights_of(guess, candidates, stakes):
    stakes = stakes.among(candidates)
    return [stakes.of(bucket) for bucket in split(guess, candidates).values()]


def preferred(legal, candidates, penalty, stakes=EVEN):
    """Ties go to a candidate, the likelier, and then by word."""

    def order(word):
        return penalty(word), -stakes.of([word]) if word in candidates else 1, word

    return min(legal, key=order)


def greedy_guess(policy, candidates, legal, stakes=EVEN):
    def penalty(word):
        sizes, weights = sizes_of(word, candidates), weights_of(word, candidates, stakes)
        return PENALTIES[policy](list(zip(sizes, weights, strict=True)))

    return preferred(legal, candidates, penalty, stakes)


def play(guesses, solutions, opener, mode, choose):
    """Each solution's game, when `choose(candidates, legal, guesses so far)` picks the guesses."""
    games = []
    for solution in solutions:
        played, candidates, legal = [opener], tuple(solutions), tuple(guesses)
        while played[-1] != solution:
            clue = score(played[-1], solution)
            candidates = split(played[-1], candidates)[clue]
            legal = narrow(mode, played[-1], clue, legal)
            played.append(choose(candidates, legal, len(played)))
        games.append(tuple(guesses.index(word) for word in played))
    return games


# A cost is its losses times this, plus its total. Python's integers have room for that.
LOSS = 10**30


def cost_with(guess, mode, candidates, legal, turns, stakes=EVEN):
    # No game outlasts its candidates. Saying so lets the cache serve every roomy limit at once.
    return stakes.of(candidates) + sum(
        least_cost(
            mode, bucket, narrow(mode, guess, clue, legal), min(turns - 1, len(bucket)), stakes
        )
        for clue, bucket in split(guess, candidates).items()
        if bucket != (guess,)
    )


def pair_cost(first, second, candidates, legal, turns, stakes=EVEN):
    """In normal mode, with these two words played first in every game."""
    return stakes.of(candidates) + sum(
        cost_with(second, "normal", bucket, tuple(legal), turns - 1, stakes)
        for bucket in split(first, candidates).values()
        if bucket != (first,)
    )


@cache
def least_cost(mode, candidates, legal, turns, stakes=EVEN):
    """The least cost, from trying every guess everywhere."""
    if turns < 1:
        return stakes.of(candidates) * (LOSS + 1) if stakes.allow_losses else math.inf
    return min(
        cost_with(guess, mode, candidates, legal, turns, stakes)
        for guess in useful(legal, candidates)
    )


@cache
def useful(legal, candidates):
    return [guess for guess in legal if guess in candidates or len(split(guess, candidates)) > 1]


def optimal_games(guesses, solutions, opener, mode, max_guesses, stakes=EVEN):
    """The games of the best tree, or None if no tree fits. Lost games go on by information."""

    @cache
    def choose(candidates, legal, turn):
        if turn >= max_guesses:
            return greedy_guess("information", candidates, legal, stakes)
        position = mode, candidates, legal, max_guesses - turn, stakes
        # On the last turn only a candidate can win, even one of no weight.
        moves = candidates if turn + 1 == max_guesses else useful(legal, candidates)
        return preferred(moves, candidates, lambda word: cost_with(word, *position), stakes)

    if cost_with(opener, mode, tuple(solutions), tuple(guesses), max_guesses, stakes) == math.inf:
        return None
    return play(guesses, solutions, opener, mode, choose)


def shortest_games(guesses, solutions, opener, mode, max_guesses, stakes=EVEN):
    """The same, under the lowest limit that costs no more and loses no game."""
    position, sure = (mode, tuple(solutions), tuple(guesses)), stakes._replace(allow_losses=False)
    cost = cost_with(opener, *position, max_guesses, stakes)
    for turns in range(1, min(max_guesses, len(solutions) + 1) + 1):
        if cost_with(opener, *position, turns, sure) == cost:
            return optimal_games(guesses, solutions, opener, mode, turns, sure)
    return optimal_games(guesses, solutions, opener, mode, max_guesses, stakes)


def random_weights(kind, words):
    """Seeded weights of some awkward kind, as `Stakes` takes them."""
    choices = {
        "even": [1],
        "small": [1, 2, 3, 5],
        "close": range(900, 1000),
        "zeros": [0, 0, 1, 4],
        "apart": [1, 2, 999_999, 10**6],
    }[kind]
    rng = random.Random(f"{kind} {words[0]}")
    weights = [max(choices), *rng.choices(choices, k=len(words) - 1)]
    rng.shuffle(weights)
    return tuple(zip(words, weights, strict=True))


WEIGHTS = ["even", "small", "close", "zeros", "apart"]


def ranked_pairs(guesses, solutions, stakes=EVEN):
    """Every pair as (first, second, joint bucket sizes, their weights), best first."""
    pairs = []
    for (first, one), (second, other) in combinations(enumerate(guesses), 2):
        buckets = defaultdict(list)
        for word in solutions:
            buckets[score(one, word), score(other, word)].append(word)
        sizes, weights = ([*map(measure, buckets.values())] for measure in (len, stakes.of))
        pairs.append((first, second, sizes, weights))
    return sorted(pairs, key=lambda pair: -round(bits(pair[3]), 9))
