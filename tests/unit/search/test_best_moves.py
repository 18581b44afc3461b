"""Settling a position's best moves, against an exhaustive search."""

import pytest
from support import plain
from support.cases import as_if_large, check_sound, family

from wordle_pipeline.execution.pool import Shared
from wordle_pipeline.execution.workers import open_pool
from wordle_pipeline.scoring.kernel import make_lexicon
from wordle_pipeline.search.best_moves import BestMoves
from wordle_pipeline.search.findings import Findings
from wordle_pipeline.search.game import Verdict, start
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.prices import prices_of
from wordle_pipeline.search.starting import make_search

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("mode", plain.MODES)
def test_the_best_are_found_however_few_can_win_every_game(original, monkeypatch, mode):
    as_if_large(monkeypatch)
    case, sure_counts = family(original, "shake", mode, "small", True), set()
    words = make_lexicon(case.guesses, case.solutions, weights=case.game.weights)
    for turns in (3, 4, 5, 6):
        objective = Objective(mode=mode, weighted=True, allow_losses=True, max_guesses=turns)
        case.prices, first = prices_of(objective, words), start(words, turns)
        costs = [case.cost(first, guess) for guess in range(len(case.guesses))]
        sure_count = sum(cost < case.prices.loss for cost in costs)
        sure_counts.add(sure_count)
        for count in {1, max(sure_count, 1), min(sure_count + 1, len(costs))}:
            findings = Findings(range(len(costs)))
            with open_pool(2) as pool:
                search = make_search(Shared(lambda: words), pool)
                BestMoves(search, objective, first, findings).settle(count, "")
            assert findings.totals(count) == sorted(costs)[:count]
            assert not findings.open(count)
            for move, found in findings.of.items():
                check_sound(Verdict(found.cost, found.is_exact), costs[move])
    assert len(sure_counts) > 1
