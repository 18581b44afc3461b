"""The best fixed pairs, against an exhaustive search."""

import math
from itertools import combinations

import pytest
from support import plain
from support.cases import as_if_large, family
from support.searchers import search_of

from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.search.exact import solver
from wordle_pipeline.search.fixed_pairs import PairFindings, Partners, settle_pairs
from wordle_pipeline.search.game import IMPOSSIBLE, start
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.prices import prices_of

pytestmark = pytest.mark.slow


def exhaustive(case, objective):
    """Rows of (cost, word, partner), best first, with the guesses in their own order."""
    prices, rows = prices_of(objective, case.game), []
    for (word, a), (partner, b) in combinations(enumerate(case.guesses), 2):
        known = case.solutions, case.guesses, objective.max_guesses, case.stakes
        cost = min(plain.pair_cost(a, b, *known), plain.pair_cost(b, a, *known))
        if cost < math.inf:
            rows.append((prices.cost(*divmod(cost, plain.LOSS)), word, partner))
    return sorted(rows)


@pytest.mark.parametrize("turns", [2, 3, 4, 10**30])
@pytest.mark.parametrize("allow_losses", [False, True])
@pytest.mark.parametrize("weights", plain.WEIGHTS)
def test_equals_exhaustive_search_as_more_are_wanted(original, weights, allow_losses, turns):
    case = family(original, "shake", "normal", weights, allow_losses)
    objective = Objective(max_guesses=turns, weighted=True, allow_losses=allow_losses)
    search = search_of(case.guesses, case.solutions, weights=case.game.weights)
    truth, findings = exhaustive(case, objective), PairFindings(range(len(case.guesses)), 1)
    for findings.count in (1, 9, 3, 0):
        settle_pairs(search, objective, findings, lambda _: None, math.inf)
        worst = max((cost for cost, *_ in truth[: findings.count or None]), default=0)
        assert (findings.best(), findings.open()) == ([row for row in truth if row[0] <= worst], [])


@pytest.mark.parametrize("searches", [1, 2, 5])
def test_a_word_that_is_stopped_mid_search_carries_on(original, monkeypatch, searches):
    as_if_large(monkeypatch)
    case, try_moves, calls = family(original, "batch", "normal"), solver.try_moves, []

    def stopping(state, *arguments):
        calls.append(1)
        state.stopped[0] = len(calls) == searches
        return try_moves(state, *arguments)

    monkeypatch.setattr(solver, "try_moves", stopping)
    word, partners, tried, found = 0, range(1, len(case.guesses)), 0, []
    for run in ("stopped", "finished"):
        known = start(case.game, 6), word, partners, tried, lambda: IMPOSSIBLE, Stop()
        *pairs, (tried, *_) = case.solver().pairs(*known)
        found += [(cost, word, partner) for _, partner, cost in pairs]
        assert (tried == len(partners)) == (run == "finished")
    assert sorted(found) == [row for row in exhaustive(case, Objective()) if row[1] == word]


@pytest.mark.parametrize(
    ("theirs", "are_best", "agrees"),
    [
        ([(7, 1, 0)], True, True),
        ([(8, 1, 0)], False, False),  # another cost for the same pair
        ([(6, 0, 2)], False, False),  # a pair that is ruled out here
        ([(9, 1, 2)], True, False),  # a best that is beaten here
        ([(9, 1, 2)], False, True),
    ],
)
def test_pairs_from_elsewhere_must_agree_with_those_known(theirs, are_best, agrees):
    findings = PairFindings([0, 1, 2], 1, {0: Partners(8, 2, [(1, 7)])})
    assert findings.take_in(theirs, are_best) == agrees
    assert (findings.best(), findings.open()) == ([(7, 0, 1)], [] if agrees and are_best else [1])
