"""Each lemma of docs/lemmas.md by itself, against brute force.

The bounds are the solver's own. Each is also shown to be met somewhere, so that its test would
notice if it were too high by one.
"""

import math
import random
import re
from functools import cache
from itertools import product
from typing import NamedTuple

import numba
import numpy as np
import pytest
from support import plain
from support.cases import Case, family
from support.files import ROOT

from wordle_pipeline.search.exact.batches import make_members, make_quads, most_savings
from wordle_pipeline.search.exact.bounds import cost_ceiling, size_bound
from wordle_pipeline.search.exact.branching import list_moves
from wordle_pipeline.search.exact.focusing import focused, undominated
from wordle_pipeline.search.exact.primitives import WIDTH
from wordle_pipeline.search.exact.screening import bound_by_savings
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

    def compiled(self):
        """The solver's state and candidates."""
        case, layout = self.case, layout_of(self.case.game)
        state = make_state(case.game, case.mode, case.prices, layout)
        state.asked[layout.features[[case.guesses.index(word) for word in self.played]]] = 1
        numbers = [case.solutions.index(word) for word in self.candidates]
        return state, np.array(numbers, np.uint32)

    def focused(self):
        """The same, with a grid for just this position."""
        state, candidates = self.compiled()
        return focused(state, candidates, np.zeros(0, np.int64)), candidates


@pytest.fixture(scope="module")
def spots(original):
    """Many small positions for a mode and an objective. Each such list is made only once."""

    @cache
    def made(mode, objective):
        cases = [
            *(Case(*plain.random_lists(seed, 3, 11, 9), mode, *objective) for seed in range(3)),
            family(original, "taste", mode, *objective),
        ]
        found = []
        for case in cases:
            order = sorted(case.solutions, key=lambda word: -case.stakes.of([word]))
            first = Spot(case, (), tuple(order), tuple(case.guesses))
            found += [spot for guess in case.guesses[::3] for spot in first.after(guess)]
        return found

    return made


@pytest.fixture(params=product(plain.MODES, OBJECTIVES), ids=str)
def everywhere(request, spots):
    return spots(*request.param)


@numba.njit
def by_size(state, candidates, branches, turns):
    return size_bound(state, candidates, branches, turns)


@numba.njit
def by_savings(state, candidates, savings, turns):
    return bound_by_savings(state, candidates, savings, turns)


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
            case = spot.case
            moves = list_moves(*spot.compiled(), IMPOSSIBLE)[0].tolist()
            bounds = {case.guesses[guess]: bound * case.prices.unit for guess, bound in moves}
            assert sorted(bounds) == plain.useful(spot.legal, spot.candidates)
            # Only fixed pairs play a guess that splits nothing, and they bound it by this.
            if_idle = 3 * spot.weigh(spot.candidates) - spot.weigh(spot.candidates[:1])
            for guess in spot.legal:
                bound = bounds.get(guess, if_idle)
                wasted = [word for bucket in spot.buckets(guess) for word in bucket[1:]]
                assert len(wasted) > 1 or bound == spot.cost(guess, 3)
                if case.stakes.allow_losses:
                    assert bound + plain.LOSS * spot.weigh(wasted) == spot.cost(guess, 2)
                else:
                    assert spot.cost(guess, 2) == (math.inf if wasted else bound)
                yield bound, spot.cost(guess, 4)

    assert_tight(pairs())


def test_no_tree_beats_the_bound_by_size(everywhere):
    def pairs():
        for spot in everywhere[::2]:
            branches = list_moves(*spot.focused(), IMPOSSIBLE)[2]
            for later in spot.with_later()[:12]:
                position = later.compiled()
                for turns in (1, 2, 3, 4):
                    yield by_size(*position, branches, turns), spot.case.priced(later.least(turns))

    assert_tight(pairs())


@pytest.mark.parametrize("mode", plain.MODES)
def test_a_guess_leaves_one_bucket_too_many_only_beside_its_rival(mode):
    """With `abc` its rival, `abx` is dropped. It splits alike, and leaves `abc` unsolved."""
    solutions = ["abc", "adc", "ebc", "edc"]
    case = Case(sorted([*solutions, "abx"]), solutions, mode)
    spot = Spot(case, (), tuple(solutions), tuple(case.guesses))
    branches = list_moves(*spot.focused(), IMPOSSIBLE)[2]
    assert (branches, len(spot.buckets("abx"))) == (3 if mode == "normal" else 4, 4)
    assert by_size(*spot.compiled(), 3, 2) == spot.least(2) == spot.cost("abx", 2) - 1


def test_savings_bound_the_cost(everywhere):
    def pairs():
        for spot in everywhere:
            state, candidates = spot.focused()
            # The batch's first subset holds every candidate.
            members = make_members(len(candidates))
            members[: len(candidates) * WIDTH : WIDTH] = 1
            savings = most_savings(make_quads(state, candidates), members)[0]
            yield by_savings(state, candidates, savings, 4), spot.case.priced(spot.least(4))

    assert_tight(pairs())


def test_only_an_impossible_position_costs_more_than_its_ceiling(everywhere):
    """With losses allowed, some cost is above what any tree of wins could come to."""
    above_any_wins = 0
    for spot, turns in product(everywhere, (1, 2, 3, 20)):
        prices, cost = spot.case.prices, spot.case.priced(spot.least(turns))
        position = spot.weigh(spot.candidates) // prices.unit, len(spot.candidates), turns
        assert (cost > cost_ceiling(*position, prices.loss)) == (cost == IMPOSSIBLE)
        if cost_ceiling(*position, 0) < cost < IMPOSSIBLE:
            above_any_wins += 1
    assert (above_any_wins > 0) == everywhere[0].case.stakes.allow_losses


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
    is_kept = undominated(*spot.focused(), numbers)
    return [[w for w, k in zip(spot.legal, is_kept, strict=True) if k == side] for side in (1, 0)]


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_in_normal_mode_no_dropped_guess_is_needed(spots, objective):
    count = 0
    for spot in spots("normal", objective):
        kept, others = dropped(spot)
        few = spot._replace(legal=tuple({*kept, *spot.candidates}))
        assert [few.least(turns) for turns in (2, 3, 5)] == [spot.least(t) for t in (2, 3, 5)]
        count += len(others)
    assert count > 100


def test_in_hard_mode_a_dropped_guess_has_a_rival_wherever_it_is_legal(spots):
    def is_finer(later, rival, guess):
        return all(len(plain.split(guess, bucket)) == 1 for bucket in later.buckets(rival))

    count = 0
    for spot in spots("hard", OBJECTIVES[0]):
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


def test_the_code_and_the_page_name_the_same_lemmas():
    page = (ROOT / "docs/lemmas.md").read_text()
    code = "".join(path.read_text() for path in ROOT.glob("pipeline/search/**/*.py"))
    # A tag stands after white space or a docstring's quotes, unlike a subscript.
    tags = re.findall(r'(?<=[\s"])\[([A-Z][a-z]+(?: [a-zA-Z]+)*)\]', code)
    assert set(tags) == set(re.findall(r"(?m)^\*\*(.+?)\.\*\*", page))
