"""What `pull` adds to the journal of `opener_costs`."""

import shutil
from pathlib import Path

import pytest
from support.ranking import COSTS, EVERY, GUESSES, exhaustive, stored

from wordle_pipeline.search.exact.solver import Solver
from wordle_pipeline.search.game import Verdict
from wordle_pipeline.steps import searching

pytestmark = pytest.mark.slow


@pytest.fixture
def pulled(rank, wordle):
    """Pull a ranking that was made elsewhere with some flags."""

    def call(*flags):
        rank(*flags, "--artifacts", "elsewhere")
        wordle("push", "remote", "--artifacts", "elsewhere").ok()
        return wordle("pull", "remote", "--name", "custom").ok()

    return call


@pytest.mark.parametrize("objective", [[], ["--max-guesses", 3, "--allow-losses"]])
def test_what_it_brings_is_not_proven_again(rank, pulled, judged, objective):
    flags = [*EVERY, "--modes", "normal,hard", *objective]
    assert f"{len(GUESSES)} openers in hard mode" in pulled(*flags).err
    theirs = stored(), stored("hard")
    judged.clear()
    rank(*flags, "--force")
    assert (stored(), stored("hard"), judged) == (*theirs, [])


def test_what_is_proven_here_stays(ranked, rank, pulled, judged):
    ranked(*EVERY)
    assert "Learnt" not in pulled(*COSTS, "--prove", 1).err
    judged.clear()
    rank(*EVERY)
    assert (stored(), judged) == (exhaustive(), [])


def test_a_contradiction_is_reported_and_not_taken_in(ranked, rank, pulled, monkeypatch):
    ranked(*EVERY)
    judge, worst = Solver.judge, GUESSES.index(exhaustive()[-1][0])

    def faulty(self, position, guess, *rest):
        verdict = judge(self, position, guess, *rest)
        return Verdict(verdict.cost + (guess == worst), verdict.is_exact)

    monkeypatch.setattr(Solver, "judge", faulty)
    assert "contradicts" in pulled(*EVERY).err
    rank(*EVERY, "--force")
    assert stored() == exhaustive()


def test_proofs_of_another_version_are_left_out(pulled, wordle, monkeypatch):
    pulled(*EVERY)
    shutil.rmtree("artifacts/custom/proofs")
    monkeypatch.setattr(searching, "PROOF_VERSION", searching.PROOF_VERSION + 1)
    wordle("pull", "remote").ok()
    assert not Path("artifacts/custom/proofs").exists()
