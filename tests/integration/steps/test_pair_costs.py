"""The step `pair-costs`, and `wordle pairs --by avg_guesses`."""

import math
import shutil
from functools import cache
from itertools import combinations
from pathlib import Path

import pytest
from support import plain
from support.ranking import GUESSES, SOLUTIONS
from support.words import WORDS

from wordle_pipeline.search.exact.solver import Solver

pytestmark = pytest.mark.slow

PAIRS = ["--with", "pair-costs"]
BY_COST = ["pairs", "--by", "avg_guesses", "--limit", 0, "--format", "json"]


@cache
def exhaustive(count, turns=6, stakes=plain.EVEN):
    """The rows of `pair_costs`."""

    def ordered(*words):
        return plain.pair_cost(*words, SOLUTIONS, GUESSES, turns, stakes), *words

    pairs = sorted(min(ordered(a, b), ordered(b, a)) for a, b in combinations(GUESSES, 2))
    rows = []
    for cost, *words in (pair for pair in pairs if pair[0] < math.inf):
        losses, total = divmod(cost, plain.LOSS)
        rank = 1 + sum(other < cost for other, *_ in pairs)
        rows.append((*words, total, total / len(SOLUTIONS), rank, losses))
    return [row for row in rows if row[4] <= (count or math.inf)]


@pytest.fixture
def stored(wordle):
    query = ["sql", "from pair_costs", "--format", "json"]
    return lambda: [tuple(row.values()) for row in wordle(*query).json]


@pytest.fixture
def tried(monkeypatch):
    """The words that the search is asked about. Each is the last of its task."""
    words, pairs = [], Solver.pairs

    def watched(self, position, word, *rest):
        words.append(word)
        yield from pairs(self, position, word, *rest)
        rest[-1].set()

    monkeypatch.setattr(Solver, "pairs", watched)
    return words


def test_the_best_ten_then_more_and_then_all(ranked, wordle, stored):
    ranked()
    wordle(*BY_COST).refused("wordle add pair-costs --name custom")
    for flags, count in [([], 10), (["--prove", 100], 100), ([], 100), (["--prove", 0], 0)]:
        wordle("add", "pair-costs", *flags, "--direct").ok()
        assert stored() == exhaustive(count)
    assert [tuple(row.values()) for row in wordle(*BY_COST).json] == [r[:5] for r in stored()]
    wordle("verify").ok()
    first, second, total, *_ = stored()[-1]
    played = wordle("strategy", first, second, "--policy", "optimal", "--format", "json")
    assert played.column("total_guesses") == [total]


def test_each_step_has_its_own_default_and_all_leaves_it_out(rank, wordle):
    assert "pair_costs" not in rank("--with", "all").err + wordle("sql", "show tables").out
    rank("--with", "pair-costs,opener-costs")
    manifest = Path("artifacts/custom/current/manifest.json").read_text()
    assert ('"prove": 10,' in manifest, '"prove": 100,' in manifest) == (True, True)


def test_with_losses(rank, wordle, stored):
    rank(*PAIRS, "--max-guesses", 2, "--allow-losses")
    assert stored() == exhaustive(10, 2, plain.Stakes(allow_losses=True))
    assert wordle(*BY_COST).column("losses") == [row[-1] for row in stored()]


def test_when_no_pair_fits(rank, wordle):
    assert "--allow-losses" in rank(*PAIRS, "--max-guesses", 2).err
    assert wordle(*BY_COST).json == []


def test_budgeted_pieces_add_up_to_the_whole(rank, wordle, stored, tried):
    flags, totals = [*PAIRS, "--budget", "0.001s", "--workers", 4], {r[:4] for r in exhaustive(0)}
    nights = 0
    while "budget is spent" in rank(*flags).err:
        assert all(row[:4] in totals and row[4] is None for row in stored())
        assert "best so far" in wordle(*BY_COST).err
        assert (nights := nights + 1) < len(GUESSES)
    assert nights > 0
    assert stored() == exhaustive(10)
    assert len(tried) == len(set(tried))
    assert "up to date" in rank(*flags).err


def test_a_damaged_journal_costs_only_time(ranked, rank, stored):
    ranked(*PAIRS)
    [journal] = Path("artifacts/custom/proofs").iterdir()
    total = exhaustive(1)[0][2]
    journal.write_text(journal.read_text().replace(f",{total}]", f",{total - 1}]"))
    assert "damaged line" in rank(*PAIRS, "--force").err
    assert stored() == exhaustive(10)


def test_pulled_pairs_are_not_proven_again(ranked, rank, wordle, stored, tried):
    ranked(*PAIRS)
    wordle("push", "remote").ok()
    shutil.rmtree("artifacts")
    wordle("pull", "remote", "--name", "custom").ok()
    tried.clear()
    rank(*PAIRS, "--force")
    assert (stored(), tried) == (exhaustive(10), [])
    rank(*PAIRS, "--prove", 200)
    assert stored() == exhaustive(200)


def test_mistakes(build, wordle):
    build(WORDS, *PAIRS, "--max-guesses", 1).refused("Raise --max-guesses")
    wordle("build", "--direct", *PAIRS, "--prove", 0).refused("100,000 pairs at most")
    build(WORDS[:1], *PAIRS).ok()
    wordle(*BY_COST, "--common").refused("Leave out --common")
    wordle("pairs", "--by", "max_bucket").refused("avg_guesses")
