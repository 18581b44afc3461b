"""Each lemma of docs/lemmas.md by itself, against brute force.

A bound that holds is also shown to be met somewhere, so that its test would notice an error of one.
"""

import math
import random
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
import pytest
from support import plain
from support.cases import Case, family

from wordle_pipeline.search.exact.branching import list_moves
from wordle_pipeline.search.exact.focusing import _leaders, focused
from wordle_pipeline.search.exact.solver import layout_of
from wordle_pipeline.search.exact.state import make_state
from wordle_pipeline.search.game import IMPOSSIBLE

pytestmark = pytest.mark.slow

OBJECTIVES = [("even", False), ("small", False), ("zeros", True), ("apart", True)]


class Spot(NamedTuple):
    """A position in words, with its heaviest candidates first."""

    case: Case
    played: tuple[str, ...]
    candidates: tuple[str, ...]
    legal: tuple[str, ...]

    def weigh(self, words):
        return self.case.stakes.of(words)

    def least(self, turns, candidates=None):
        words = tuple(sorted(candidates or self.candidates))
        return plain.least_cost(self.case.mode, words, self.legal, turns, self.case.stakes)

    def cost(self, guess, turns):
        words = tuple(sorted(self.candidates))
        return plain.cost_with(guess, self.case.mode, words, self.legal, turns, self.case.stakes)

    def buckets(self, guess):
        return list(plain.split(guess, self.candidates).values())

    def after(self, guess):
        for clue, bucket in plain.split(guess, self.candidates).items():
            if len(bucket) > 2:
                legal = plain.narrow(self.case.mode, guess, clue, self.legal)
                yield Spot(self.case, (*self.played, guess), bucket, legal)

    def with_later(self):
        """This position, and all that one more guess can lead to."""
        return [self, *(later for guess in self.legal for later in self.after(guess))]

    def focused(self):
        """The solver's state and rows, with a grid for just this position."""
        case, (features, families, grid) = self.case, layout_of(self.case.game)
        state = make_state(case.game, case.mode, case.prices, features, families, grid)
        state.asked[features[[case.guesses.index(word) for word in self.played]]] = 1
        rows = np.array([case.solutions.index(word) for word in self.candidates], np.uint32)
        return focused(state, rows, np.zeros(0, np.int64)), rows


def spots(original, mode, objective=("even", False)):
    cases = [
        *(Case(*plain.random_lists(seed, 3, 11, 9), mode, *objective) for seed in range(3)),
        family(original, "taste", mode, *objective),
    ]
    for case in cases:
        order = sorted(case.solutions, key=lambda word: -case.stakes.of([word]))
        first = Spot(case, (), tuple(order), tuple(case.guesses))
        yield from (spot for guess in case.guesses[::3] for spot in first.after(guess))


@pytest.fixture(params=product(plain.MODES, OBJECTIVES), ids=str)
def everywhere(request, original):
    return list(spots(original, *request.param))


def assert_tight(pairs):
    """Of a bound and the true cost."""
    pairs = list(pairs)
    assert all(bound <= cost for bound, cost in pairs)
    assert any(bound == cost for bound, cost in pairs)


def test_idle_guesses_and_spare_turns_change_nothing(everywhere):
    """The other tests' brute force leans on this, so here is one that tries every guess."""
    mode = everywhere[0].case.mode

    @cache
    def naive(candidates, legal, turns, stakes):
        if turns < 1:
            return plain.least_cost(mode, candidates, legal, 0, stakes)
        return stakes.of(candidates) + min(
            sum(
                naive(bucket, plain.narrow(mode, guess, clue, legal), turns - 1, stakes)
                for clue, bucket in plain.split(guess, candidates).items()
                if bucket != (guess,)
            )
            for guess in legal
        )

    for spot in [spot for spot in everywhere if len(spot.candidates) <= 4][::3]:
        for turns in (2, len(spot.candidates) + 2):
            cost = naive(spot.candidates, spot.legal, turns, spot.case.stakes)
            assert cost == spot.least(min(turns, len(spot.candidates)))


def test_a_guess_costs_at_least_its_bound_by_waste(everywhere):
    def pairs():
        for spot in everywhere:
            for guess in spot.legal:
                late = [word for bucket in spot.buckets(guess) for word in bucket[1:]]
                own = spot.weigh({guess} & {*spot.candidates})
                bound = 2 * spot.weigh(spot.candidates) + spot.weigh(late) - own
                assert len(late) > 1 or bound == spot.cost(guess, 3)
                if spot.case.stakes.allow_losses:
                    assert bound + plain.LOSS * spot.weigh(late) == spot.cost(guess, 2)
                else:
                    assert spot.cost(guess, 2) == (math.inf if late else bound)
                yield bound, spot.cost(guess, 4)

    assert_tight(pairs())


def by_size(spot, branches, turns):
    """The heaviest take the first places: one at the first turn, `branches` at the next..."""
    depths = [turn for turn in range(1, turns + 1) for _ in range(min(branches ** (turn - 1), 99))]
    cost = sum(spot.weigh([word]) * n for word, n in zip(spot.candidates, depths, strict=False))
    if not (lost := spot.candidates[len(depths) :]):
        return cost
    price = plain.LOSS + turns + 1
    return cost + spot.weigh(lost) * price if spot.case.stakes.allow_losses else math.inf


def test_no_tree_beats_the_bound_by_size(everywhere):
    def pairs():
        for spot in everywhere[::2]:
            branches = list_moves(*spot.focused(), IMPOSSIBLE)[2]
            for later, turns in product(spot.with_later()[:12], (1, 2, 3, 4)):
                yield by_size(later, branches, turns), later.least(turns)

    assert_tight(pairs())


@pytest.mark.parametrize("mode", plain.MODES)
def test_a_guess_leaves_one_bucket_too_many_only_beside_its_rival(mode):
    """With `abc` its rival, `abx` is dropped. It splits alike, and leaves `abc` unsolved."""
    solutions = ["abc", "adc", "ebc", "edc"]
    case = Case(sorted([*solutions, "abx"]), solutions, mode)
    spot = Spot(case, (), tuple(solutions), tuple(case.guesses))
    branches = list_moves(*spot.focused(), IMPOSSIBLE)[2]
    assert (branches, len(spot.buckets("abx"))) == (3 if mode == "normal" else 4, 4)
    assert by_size(spot, 3, 2) == spot.least(2) == spot.cost("abx", 2) - 1


def test_savings_bound_the_cost(everywhere):
    def pairs():
        for spot in everywhere:
            words = spot.candidates
            savings = max(len(spot.buckets(guess)) + (guess in words) for guess in spot.legal)
            bound = 2 * spot.weigh(words) - spot.weigh(words[:1]) + spot.weigh(words[savings - 1 :])
            yield max(bound, by_size(spot, savings, 4)), spot.least(4)

    assert_tight(pairs())


def test_a_tree_that_wins_every_game_keeps_under_the_ceiling(everywhere):
    for spot, turns in product(everywhere, (2, 3, 20)):
        ceiling = spot.weigh(spot.candidates) * min(turns, len(spot.candidates))
        assert not ceiling < spot.least(turns) < plain.LOSS or spot.case.stakes.allow_losses


def test_a_position_costs_at_least_its_part_and_a_guess_for_the_rest(everywhere):
    rng = random.Random(0)

    def pairs():
        for spot, turns in product(everywhere, (2, 4)):
            part = rng.sample(spot.candidates, len(spot.candidates) - rng.randint(1, 2))
            rest = spot.weigh(set(spot.candidates) - set(part))
            yield spot.least(turns, part) + rest, spot.least(turns)

    assert all(bound <= cost for bound, cost in pairs())


def dropped(spot):
    """The legal guesses that the solver keeps, and the others."""
    numbers = np.array([spot.case.guesses.index(word) for word in spot.legal], np.uint32)
    is_kept = _leaders(*spot.focused(), numbers)
    return [[w for w, k in zip(spot.legal, is_kept, strict=True) if k == side] for side in (1, 0)]


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_in_normal_mode_no_dropped_guess_is_needed(original, objective):
    count = 0
    for spot in spots(original, "normal", objective):
        kept, others = dropped(spot)
        few = spot._replace(legal=tuple({*kept, *spot.candidates}))
        assert [few.least(turns) for turns in (2, 3, 5)] == [spot.least(t) for t in (2, 3, 5)]
        count += len(others)
    assert count > 100


def test_in_hard_mode_a_dropped_guess_has_a_rival_wherever_it_is_legal(original):
    def is_finer(later, rival, guess):
        return all(len(plain.split(guess, bucket)) == 1 for bucket in later.buckets(rival))

    count = 0
    for spot in spots(original, "hard"):
        kept, others = dropped(spot)
        for later, guess in product(spot.with_later(), others):
            if guess in later.legal:
                assert any(is_finer(later, rival, guess) for rival in kept if rival in later.legal)
                count += 1
    assert count > 100


def test_in_hard_mode_a_dropped_guess_can_still_be_the_best_move():
    """`bxyz` tests just b, as `batq` does, but does not then require the a and the t."""
    solutions = [f"{letter}atq" for letter in "bcdefg"]
    case = Case(sorted([*solutions, "bxyz", "cdef"]), solutions, "hard")
    spot = Spot(case, (), tuple(solutions), tuple(case.guesses))
    assert "bxyz" in dropped(spot)[1]
    assert spot.cost("bxyz", 4) < spot.cost("batq", 4) == math.inf
    assert case.guesses.index("bxyz") in list_moves(*spot.focused(), IMPOSSIBLE)[0][:, 0]
