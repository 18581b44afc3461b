"""The solver against an exhaustive search, and against published totals."""

import random
from dataclasses import replace
from itertools import groupby
from operator import itemgetter

import numpy as np
import pytest
from support import plain
from support.cases import Case, as_if_large, check, family, solver_of

from wordle_pipeline.execution.stop import Stop, Stopped
from wordle_pipeline.scoring.rules import Mode
from wordle_pipeline.search.exact import memo, state
from wordle_pipeline.search.exact import solver as solver_module
from wordle_pipeline.search.exact.solver import Solver
from wordle_pipeline.search.game import IMPOSSIBLE, Position, Verdict, after, start
from wordle_pipeline.search.prices import Prices

pytestmark = pytest.mark.slow


@pytest.fixture(params=["as tuned", "as if large", "tiny memo"])
def _any_tuning(request, monkeypatch):
    if request.param == "as if large":
        as_if_large(monkeypatch)
    elif request.param == "tiny memo":
        monkeypatch.setattr(memo, "MEMO_BYTES", 1000)


def check_every_move(case):
    solver = case.solver()
    rng = random.Random(0)
    for position, guess, cost in case.moves([4, 10**30, 2, 5, 3, 1]):
        weight = int(case.prices.weights[position.candidates].sum())
        near = cost if cost < IMPOSSIBLE else 4 * weight
        limits = [near - weight // 4, near - 3, near - 1, near, near + 1, IMPOSSIBLE]
        for limit in limits if rng.random() < 0.7 else reversed(limits):
            check(solver.judge(position, guess, limit, Stop()), cost, limit)


@pytest.mark.usefixtures("_any_tuning")
@pytest.mark.parametrize("mode", plain.MODES)
@pytest.mark.parametrize("length", [2, 3, 5, 7, 15])
def test_every_move_on_random_lists(length, mode):
    check_every_move(Case(*plain.random_lists(0, length, 12 if length == 2 else 17, 8), mode))


@pytest.mark.usefixtures("_any_tuning")
@pytest.mark.parametrize("mode", plain.MODES)
@pytest.mark.parametrize("word", ["batch", "shake", "taste", "wound"])
def test_every_move_on_look_alikes(original, word, mode):
    check_every_move(family(original, word, mode))


@pytest.mark.usefixtures("_any_tuning")
@pytest.mark.parametrize("mode", plain.MODES)
@pytest.mark.parametrize("allow_losses", [False, True])
@pytest.mark.parametrize("weights", plain.WEIGHTS)
def test_every_move_under_every_objective(original, weights, allow_losses, mode):
    seed = plain.WEIGHTS.index(weights)
    check_every_move(Case(*plain.random_lists(seed, 3, 14, 6), mode, weights, allow_losses))
    word = ["batch", "shake", "taste", "wound", "cover"][seed]
    check_every_move(family(original, word, mode, weights, allow_losses))


@pytest.mark.usefixtures("_any_tuning")
@pytest.mark.parametrize("mode", plain.MODES)
@pytest.mark.parametrize(("weights", "allow_losses"), [("even", False), ("zeros", True)])
def test_moves_that_are_bounded_together_cost_no_less(original, weights, allow_losses, mode):
    case, met = family(original, "shake", mode, weights, allow_losses), 0
    for position, moves in groupby(case.moves([5, 4, 2, 1, 0]), key=itemgetter(0)):
        _, guesses, costs = zip(*moves, strict=True)
        for limit in min(costs), min(costs) + 3, max(costs):
            solver = case.solver()
            bounds = solver.bounds(position, guesses, limit, Stop())
            for guess, bound, cost in zip(guesses, bounds, costs, strict=True):
                assert bound <= cost
                met += bound == cost
                # What the bounds left in the memo must be sound too.
                check(solver.judge(position, guess, limit, Stop()), cost, limit)
    assert met


@pytest.mark.usefixtures("_any_tuning")
@pytest.mark.parametrize("mode", plain.MODES)
@pytest.mark.parametrize("turns", [3, 4, 10**30])
def test_games_equal_the_exhaustive_search(original, mode, turns):
    case = family(original, "shake", mode)
    solver = case.solver()
    for guess, word in enumerate(case.guesses):
        expected = plain.optimal_games(case.guesses, case.solutions, word, mode, turns)
        games = solver.games(start(case.game, turns), guess, Stop())
        assert games == (expected and dict(enumerate(expected)))


@pytest.mark.parametrize("mode", plain.MODES)
def test_one_solver_serves_any_candidates_and_legal_guesses(original, monkeypatch, mode):
    monkeypatch.setattr(solver_module, "SCOPES", 3)
    case, rng = family(original, "batch", mode), np.random.default_rng(0)
    solver = case.solver()
    for _ in range(5):
        candidates = np.sort(rng.choice(len(case.solutions), 10, replace=False))
        for share in (1, 0, 0.5, 1):
            legal = rng.random(len(case.guesses)) < share
            legal[case.game.guess_of[candidates]] = True
            position = Position(candidates, legal, 5)
            for guess in np.flatnonzero(legal):
                verdict = solver.judge(position, guess, IMPOSSIBLE, Stop())
                assert verdict == Verdict(case.cost(position, guess), True)


@pytest.mark.parametrize("mode", plain.MODES)
@pytest.mark.parametrize("length", [3, 6])
def test_after_follows_the_rules(length, mode):
    case = Case(*plain.random_lists(1, length, 30, 30), mode)
    for guess, word in enumerate(case.guesses):
        positions = after(case.game, start(case.game, 6), guess, mode)
        assert [(*case.words(position), position.turns) for position in positions] == [
            (bucket, plain.narrow(mode, word, clue, case.guesses), 5)
            for clue, bucket in plain.split(word, case.solutions).items()
            if bucket != (word,)
        ]


def position_after(original, mode, clues):
    position, mode = start(original.game, 6), Mode(mode)
    for word, clue in clues.items():
        parts = after(original.game, position, original.guesses.index(word), mode)
        [position] = [
            part
            for part in parts
            if plain.score(word, original.solutions[part.candidates[0]]) == clue
        ]
    return position


@pytest.mark.parametrize(
    ("clues", "mode", "totals"),
    [
        ({"salet": 0}, "normal", {"courd": 609, "cornu": 619}),
        ({"parse": 100, "clint": 110}, "normal", {"groin": 5, "minor": 6}),
        ({"raise": 10011}, "normal", {"sheep": 41}),
        ({"raise": 10011}, "hard", {"sheer": 43}),
        ({"light": 2222, "night": 2222, "sight": 2222}, "normal", {"femur": 13}),
    ],
)
def test_positions_that_alex_selbys_solver_gives(original, clues, mode, totals):
    solver, position = solver_of(original.game, Mode(mode)), position_after(original, mode, clues)
    for word, total in totals.items():
        guess = original.guesses.index(word)
        assert solver.judge(position, guess, IMPOSSIBLE, Stop()) == Verdict(total, True)
        assert sum(map(len, solver.games(position, guess, Stop()).values())) == total

    best = min(totals.values())
    for guess in np.flatnonzero(position.legal)[::20]:
        assert solver.judge(position, guess, best, Stop()).cost >= best


@pytest.mark.parametrize(("mode", "total"), [("normal", 7920), ("hard", 8122), ("strict", 8125)])
def test_salet_against_rising_limits(original, mode, total):
    solver, salet = solver_of(original.game, mode), original.guesses.index("salet")
    for limit in (0, total - 200, total - 60, total - 5, total, total + 1):
        check(solver.judge(start(original.game, 6), salet, limit, Stop()), total, limit)


@pytest.mark.parametrize(("mode", "total"), [("normal", 7920), ("hard", 8122), ("strict", 8125)])
def test_weights_of_seven_cost_seven_times_as_much(original, mode, total):
    """`prices_of` would divide them out. Left in, they take the solver's ways for uneven ones."""
    prices = Prices(np.full(len(original.solutions), 7), loss=10**6)
    solver, salet = Solver(original.game, Mode(mode), prices), original.guesses.index("salet")
    assert solver.judge(start(original.game, 6), salet, IMPOSSIBLE, Stop()).cost == 7 * total


def test_no_turns_are_too_few_even_for_the_solution():
    game = plain.game_of(["ab", "ba"], ["ab"])
    solver, last_turn = solver_of(game, "normal"), start(game, 1)

    def cost(position, guess):
        return solver.judge(position, guess, IMPOSSIBLE, Stop()).cost

    assert [cost(last_turn, guess) for guess in (0, 1)] == [1, IMPOSSIBLE]
    assert cost(replace(last_turn, turns=0), 0) == IMPOSSIBLE
    assert solver.games(replace(last_turn, turns=0), 0, Stop()) is None


def test_a_stop_makes_games_raise(original):
    stop = Stop()
    stop.set()
    with pytest.raises(Stopped):
        solver_of(original.game, "normal").games(start(original.game, 6), 0, stop)


@pytest.mark.parametrize("mode", plain.MODES)
@pytest.mark.parametrize("weights", ["even", "small"])
def test_no_way_of_saving_time_changes_a_total(original, monkeypatch, weights, mode):
    """On lists too large for brute force, where batches fill up and grids nest."""
    solutions = original.solutions[::8]
    case = Case(sorted({*solutions, *original.guesses[::40]}), solutions, mode, weights)

    def totals():
        solver, first = case.solver(), start(case.game, 6)
        return [solver.judge(first, guess, IMPOSSIBLE, Stop()) for guess in range(0, 600, 60)]

    as_if_large(monkeypatch)
    eager = totals()
    monkeypatch.setattr(state, "room_to_focus", lambda _: 0)
    assert totals() == eager
