"""Sweeps against plain counting, on lists large enough to reach every way of counting."""

import random

import numpy as np
import pytest
from support import plain
from support.cases import Case

from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.search.exact.batches import BATCH, make_members, make_quads, most_savings
from wordle_pipeline.search.exact.branching import list_moves
from wordle_pipeline.search.exact.focusing import focused
from wordle_pipeline.search.exact.solver import layout_of
from wordle_pipeline.search.exact.state import heaviest_first, make_state
from wordle_pipeline.search.game import IMPOSSIBLE, Position, Verdict, after, start

pytestmark = pytest.mark.slow


def real_words(original, mode, *objective):
    solutions = original.solutions[::4]
    return Case(sorted({*solutions, *original.guesses[::12]}), solutions, mode, *objective)


def long_words(_original, mode, weights="even"):
    """Words with over 256 buckets each, so that labels take two bytes."""
    rng = random.Random(0)
    words = sorted({"".join(rng.choices("abcdefgh", k=7)) for _ in range(700)} | {"aaaaaaa"})
    case = Case(words, words[1:], mode, weights)
    assert case.game.label_count > 256
    return case


def bounds_in(case, position):
    """For each legal guess that splits the candidates, its bound by waste."""
    game, weights = case.game, case.prices.weights[position.candidates].tolist()
    own = dict(zip(game.guess_of[position.candidates].tolist(), weights, strict=True))
    bounds = {}
    for guess in np.flatnonzero(position.legal).tolist():
        labels = game.labels[guess, position.candidates].tolist()
        heaviest = dict(sorted(zip(labels, weights, strict=True)))
        if len(heaviest) > 1:
            bounds[guess] = 3 * sum(weights) - sum(heaviest.values()) - own.get(guess, 0)
    return bounds


def searches(case, step=1):
    """The largest buckets of a weak and a strong opener, or every so many, each ready to sweep."""
    game, layout = case.game, layout_of(case.game)
    found = []
    for opener in layout.grid.guesses[[-1, 0]]:
        search = make_state(game, case.mode, case.prices, layout)
        search.asked[layout.features[opener]] = 1
        positions = after(game, start(game, 6), opener, case.mode)
        positions.sort(key=lambda position: -len(position.candidates))
        found += [(search, each) for each in positions[:12] if len(each.candidates) > 2]
    for search, position in found[::step]:
        yield search, heaviest_first(search, position.candidates), bounds_in(case, position)


@pytest.mark.parametrize("mode", plain.MODES)
@pytest.mark.parametrize(
    ("lists", "weights"),
    [*((real_words, kind) for kind in plain.WEIGHTS), (long_words, "even"), (long_words, "small")],
)
def test_moves_are_the_legal_guesses_with_a_low_enough_bound(original, lists, weights, mode):
    case = lists(original, mode, weights)
    for search, candidates, bounds in searches(case):
        ranked = sorted(bounds.values())
        for limit in (IMPOSSIBLE, ranked[len(ranked) // 8] + 1, ranked[0] + 1, ranked[0]):
            moves, others, branches = list_moves(search, candidates, limit)
            assert dict(moves.tolist()) == {g: b for g, b in bounds.items() if b < limit}
            assert moves.tolist() == sorted(moves.tolist(), key=lambda move: move[1])
            assert all(others <= bound for bound in ranked if bound >= limit)
            # A guess's own word is in no unsolved bucket.
            for guess in list(bounds)[::40]:
                unsolved = candidates[search.guess_of[candidates] != guess]
                assert len(set(case.game.labels[guess, unsolved].tolist())) <= branches


@pytest.mark.parametrize("mode", plain.MODES)
@pytest.mark.parametrize("weights", plain.WEIGHTS)
def test_the_sweep_for_the_least_waste_finds_it(original, weights, mode):
    """With two turns left, a position's cost is just that of its best guess by waste."""
    case = real_words(original, mode, weights, True)
    game, prices, first = case.game, case.prices, start(case.game, 3)
    for opener in (0, 500):
        cost = int(prices.weights.sum())
        for position in after(game, first, opener, mode):
            held = prices.weights[position.candidates].tolist()
            own = dict(zip(game.guess_of[position.candidates].tolist(), held, strict=True))
            costs = (
                bound + (bound - 2 * sum(held) + own.get(guess, 0)) * prices.loss
                for guess, bound in bounds_in(case, position).items()
            )
            cost += min(costs, default=sum(held))
        assert case.solver().judge(first, opener, IMPOSSIBLE, Stop()) == Verdict(cost, True)


@pytest.mark.parametrize("mode", plain.MODES)
def test_every_guess_has_a_rival_in_the_undominated_stripes(original, mode):
    case = real_words(original, mode)
    for search, candidates, bounds in searches(case, 5):
        grid = focused(search, candidates, np.zeros(0, np.int64)).grid
        kept = case.game.labels[grid.guesses[: 64 * grid.undominated_stripes]][
            :, candidates
        ].astype(int)
        for guess in list(bounds)[::7]:
            joint = np.sort(256 * kept + case.game.labels[guess, candidates])
            splits_further = (np.diff(joint) > 0) & (np.diff(joint // 256) == 0)
            assert not splits_further.any(axis=1).all()
            assert mode == "normal" or guess in grid.guesses


@pytest.mark.parametrize("mode", plain.MODES)
@pytest.mark.parametrize("lists", [real_words, long_words])
@pytest.mark.parametrize("least_share", [0, 0.7])
def test_a_batch_finds_the_most_savings_on_each_subset(original, lists, mode, least_share):
    """Large subsets let the batch end before it has tried the poorer guesses."""
    case, rng = lists(original, mode), np.random.default_rng(0)
    for search, candidates, bounds in searches(case, 12):
        is_member = rng.random((len(candidates), BATCH)) < rng.uniform(least_share, 1, BATCH)
        narrow = focused(search, candidates, np.zeros(0, np.int64))
        by_index = is_member[np.argsort(narrow.grid.candidate_index[candidates])]
        members = make_members(len(candidates))
        members[: is_member.size // 8] = np.packbits(by_index, bitorder="little")
        savings = most_savings(make_quads(narrow, candidates), members)
        for subset in range(0, BATCH, 73):
            some = candidates[is_member[:, subset]]
            own = set(search.guess_of[some].tolist())
            plainly = (len(set(case.game.labels[g, some].tolist())) + (g in own) for g in bounds)
            assert savings[subset] == max(plainly)


def test_a_guess_may_make_as_many_buckets_as_a_byte_has_values():
    words = [f"{number:08b}" for number in range(256)]
    game = plain.game_of(words, words)
    assert layout_of(game).grid.bucket_limits.max() == game.label_count == 256


@pytest.mark.parametrize("mode", plain.MODES)
def test_two_byte_labels_give_the_exhaustive_cost(original, mode):
    case = long_words(original, mode)
    solver = case.solver()
    for word in case.solutions[::200]:
        alike = plain.look_alikes(word, case.solutions, 12)
        legal = np.isin(case.guesses, [*alike, "aaaaaaa"])
        position = Position(np.flatnonzero(np.isin(case.solutions, alike)), legal, 4)
        for guess in np.flatnonzero(legal):
            verdict = solver.judge(position, guess, IMPOSSIBLE, Stop())
            assert verdict == Verdict(case.cost(position, guess), True)
