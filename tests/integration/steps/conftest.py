import time

import pytest
from support.processes import wait_for
from support.ranking import GUESSES, SOLUTIONS

from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.search.exact.solver import Solver
from wordle_pipeline.search.game import Verdict


@pytest.fixture
def rank(build):
    return lambda *flags: build(SOLUTIONS, *flags, guesses=GUESSES).ok()


@pytest.fixture
def ranked(built):
    """Start from what `rank` leaves in an empty folder, which is built once for all tests."""
    return lambda *flags: built(SOLUTIONS, *flags, guesses=GUESSES)


@pytest.fixture
def judged(monkeypatch):
    """The openers that the search is asked about. Any in `hard` use up their time to no effect."""

    class Judged(list):
        hard, delay = (), 0

    asked, judge = Judged(), Solver.judge

    def watched(self, position, guess, limit, stop, checkpoint=None):
        if checkpoint is None:  # Playing a tree out.
            return judge(self, position, guess, limit, stop)
        asked.append(GUESSES[guess])
        if GUESSES[guess] in asked.hard:
            wait_for(lambda: stop.flag[0], 30)
            return Verdict(1, False)
        verdict = judge(self, position, guess, limit, Stop(), checkpoint)
        time.sleep(asked.delay)
        return verdict

    monkeypatch.setattr(Solver, "judge", watched)
    return asked
