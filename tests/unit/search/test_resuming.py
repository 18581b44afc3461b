"""Stopping the solver, and carrying on from its checkpoints."""

import random
from itertools import count
from threading import Timer

import numpy as np
import pytest
from support import plain
from support.cases import as_if_large, check, check_sound, family, solver_of

from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.search.exact import proof
from wordle_pipeline.search.exact.branching import try_moves
from wordle_pipeline.search.game import IMPOSSIBLE, Verdict, start

pytestmark = pytest.mark.slow


class Slices:
    """Judges on a fresh solver each time, and stops it after a set number of replies."""

    def __init__(self, monkeypatch, new_solver):
        self.new_solver, self.allowance, self.replies = new_solver, 0, 0
        monkeypatch.setattr(proof, "try_moves", self.try_moves)

    def try_moves(self, search, candidates, turns, moves, *bounds):
        least, best, tried = try_moves(search, candidates, turns, moves[: self.allowance], *bounds)
        self.allowance -= tried
        self.replies += tried
        search.stopped[0] = not self.allowance and tried < len(moves)
        return least, best, tried

    def judge(self, position, guess, limit, checkpoint, allowance):
        self.allowance = allowance
        return self.new_solver().judge(position, guess, limit, Stop(), checkpoint)


@pytest.mark.parametrize("is_large", [False, True])
@pytest.mark.parametrize("mode", plain.MODES)
@pytest.mark.parametrize(
    ("word", "objective"), [("batch", ()), ("taste", ()), ("batch", ("small", True))]
)
def test_slices_with_changing_limits_reach_the_true_cost(
    original, monkeypatch, word, objective, mode, is_large
):
    if is_large:
        as_if_large(monkeypatch, focus_work=100)
    case, rng = family(original, word, mode, *objective), random.Random(0)
    slices = Slices(monkeypatch, case.solver)
    for position, guess, cost in case.moves([4, 6]):
        verdict, near = Verdict(0, False), cost if cost < IMPOSSIBLE else 50
        for limit in rng.choices([near - 2, near - 1, near, near + 1, IMPOSSIBLE], k=6):
            if not verdict.is_exact:
                earlier = verdict
                verdict = slices.judge(
                    position, guess, limit, earlier.checkpoint, rng.randint(0, 3)
                )
                check_sound(verdict, cost)
                assert verdict.cost >= earlier.cost
        check(slices.judge(position, guess, IMPOSSIBLE, verdict.checkpoint, 999), cost, IMPOSSIBLE)


@pytest.mark.parametrize("limit", [7900, IMPOSSIBLE])
def test_slices_repeat_no_replies(original, monkeypatch, limit):
    position, salet = start(original.game, 6), original.guesses.index("salet")
    slices = Slices(monkeypatch, lambda: solver_of(original.game, "normal"))
    whole = slices.judge(position, salet, limit, (), 10**9)
    replies, slices.replies = slices.replies, 0

    verdict = Verdict(0, False)
    for _ in range(13):
        if not verdict.is_exact and verdict.cost < limit:
            verdict = slices.judge(position, salet, limit, verdict.checkpoint, replies // 10)
    check(verdict, 7920, limit)
    assert verdict.is_exact == whole.is_exact


def stop_after(solver, steps):
    """A stop that sets itself deep in compiled code, once so many guesses have been counted.

    Its flag is the byte of the solver's own count that is about to carry from 0 to 1.
    """
    stamps, stop = solver._whole.scratch.last_seen, Stop()
    stamps[:] = 2**32 - steps
    stop.flag = stamps[-1:].view(np.bool_)[4:5]
    return stop


@pytest.mark.parametrize("mode", plain.MODES)
def test_a_stop_at_each_step_leaves_the_memo_and_the_checkpoint_sound(original, mode):
    case = family(original, "shake", mode)
    for position, guess, cost in list(case.moves([5]))[::2]:
        for steps in count(1):
            solver = case.solver()
            verdict = solver.judge(position, guess, IMPOSSIBLE, stop := stop_after(solver, steps))
            check_sound(verdict, cost)
            if not stop.flag[0]:
                break
            for checkpoint in (verdict.checkpoint, ()):
                resumed = solver.judge(position, guess, IMPOSSIBLE, Stop(), checkpoint)
                check(resumed, cost, IMPOSSIBLE)


@pytest.mark.parametrize("mode", plain.MODES)
def test_a_stop_leaves_the_bounds_of_many_moves_sound(original, monkeypatch, mode):
    as_if_large(monkeypatch)
    case = family(original, "shake", mode)
    position, guesses = start(case.game, 5), range(len(case.guesses))
    costs = [case.cost(position, guess) for guess in guesses]
    for steps in count(1):
        solver = case.solver()
        bounds = solver.bounds(position, guesses, max(costs), stop := stop_after(solver, steps))
        assert all(bound <= cost for bound, cost in zip(bounds, costs, strict=True))
        if not stop.flag[0]:
            break
    assert steps > 1


def test_a_stop_among_a_small_buckets_candidates_settles_nothing(original):
    position, salet = start(original.game, 6), original.guesses.index("salet")
    solver = solver_of(original.game, "normal")
    for steps in range(1, 60):
        checkpoint = solver.judge(position, salet, IMPOSSIBLE, stop_after(solver, steps)).checkpoint
        assert solver.judge(position, salet, IMPOSSIBLE, Stop(), checkpoint) == Verdict(7920, True)


@pytest.mark.parametrize(("mode", "total"), [("normal", 7920), ("hard", 8122), ("strict", 8125)])
def test_stops_from_another_thread_change_no_total(original, mode, total):
    position, salet = start(original.game, 6), original.guesses.index("salet")
    solver, verdict = solver_of(original.game, mode), Verdict(0, False)
    delay = 0.0
    while not verdict.is_exact:
        stop = Stop()
        Timer(delay, stop.set).start()
        verdict = solver.judge(position, salet, IMPOSSIBLE, stop, verdict.checkpoint)
        check_sound(verdict, total)
        delay = 1.05 * delay + 0.0001
    assert solver.judge(position, salet, IMPOSSIBLE, Stop()) == verdict
