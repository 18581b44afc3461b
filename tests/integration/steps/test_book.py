"""Making the book, against an exhaustive search."""

import signal
from itertools import pairwise
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from support import forks, plain, ranking
from support.book import BOOK, WHOLE, exhaustive, listed, stored
from support.files import copy_fixture
from support.ranking import COSTS, GUESSES, SOLUTIONS
from support.words import WORDS

import wordle_pipeline as wp
from wordle_pipeline.steps.book import growing

pytestmark = pytest.mark.slow

# `wordle`, killed as it starts on the tree after the N-th.
KILLED = """
import itertools, os, signal, sys
from wordle_pipeline.app.main import main
from wordle_pipeline.steps.book import growing

whole_tree, calls, last = growing.whole_tree, itertools.count(), int(sys.argv.pop(1))

def doomed(*arguments):
    if next(calls) == last:
        os.kill(os.getpid(), signal.SIGKILL)
    return whole_tree(*arguments)

growing.whole_tree = doomed
main()
"""


@pytest.fixture
def grown(monkeypatch):
    """The openers whose trees are searched for."""
    openers, whole_tree = [], growing.whole_tree

    def watched(shelf, objective, opener, stop):
        openers.append(GUESSES[opener])
        return whole_tree(shelf, objective, opener, stop)

    monkeypatch.setattr(growing, "whole_tree", watched)
    return openers


def best(count, mode="normal", limit=6):
    return [row[0] for row in ranking.exhaustive(mode, limit) if row[6] and row[6] <= count]


def book_of(openers, mode="normal", limit=6):
    return exhaustive(GUESSES, SOLUTIONS, mode, limit, openers=openers)


def parameters(step, *names):
    with wp.open_dataset() as data:
        return [data.manifest["parameters"][step][name] for name in names]


@pytest.mark.parametrize(
    ("seed", "length", "limit", "weights", "allow_losses"),
    [
        (0, 2, 6, None, False),
        (3, 7, 3, None, False),
        (1, 3, 4, "small", False),
        (4, 4, 5, "zeros", False),
        (2, 5, 3, None, True),
        (5, 4, 3, "apart", True),
        (6, 3, 2, "zeros", True),
        (7, 3, 1, "close", True),
    ],
)
def test_equals_an_exhaustive_search(build, wordle, seed, length, limit, weights, allow_losses):
    guesses, solutions = plain.random_lists(seed, length, 14, 6)
    stakes = plain.Stakes(plain.random_weights(weights, solutions) if weights else (), allow_losses)
    flags = ["--modes", "normal,hard,strict", "--max-guesses", limit]
    flags += ["--allow-losses"] if allow_losses else []
    build(listed(solutions, stakes), *WHOLE, *flags, guesses=guesses).ok()
    for mode in plain.MODES:
        assert stored(mode) == exhaustive(guesses, solutions, mode, limit, stakes)
    assert any(losses for *_, losses in stored("strict")[0]) == allow_losses
    wordle("verify").ok()


def test_one_solution_and_no_tree_at_all(build, wordle):
    build(["cigar"], *BOOK, guesses=["blush"]).ok()
    assert stored() == exhaustive(["blush", "cigar"], ["cigar"])
    result = build(WORDS, *BOOK, "--max-guesses", 1, "--openers", "cigar").ok()
    assert "The book leaves out cigar: no tree is sure to win within 1 guesses" in result.err
    assert stored() == ([], [])
    wordle("verify").ok()


def test_it_has_the_best_with_their_ties_and_those_named(rank):
    truth = [row for row in ranking.exhaustive("hard") if row[2] == "proven"]
    count = next(place for place in range(1, len(truth)) if len(best(place, "hard")) > place)
    flags = [*BOOK, "--prove", count, "--modes", "hard", "--openers", truth[-1][0]]
    rank(*flags)
    assert stored("hard") == book_of([*best(count, "hard"), truth[-1][0]], "hard")
    assert truth[-1][:6] in [row[:6] for row in ranking.stored("hard")]
    assert parameters("opener-costs", "modes", "prove") == [["hard"], count]
    assert "up to date" in rank(*flags).err
    assert "up to date" in rank().err


def test_the_ranking_grows_to_cover_the_book_and_never_shrinks_for_it(ranked, rank, wordle):
    def add(*flags):
        wordle("add", *flags, "--direct").ok()

    ranked(*COSTS, "--prove", 8, "--max-guesses", 5)
    add("book", "--prove", 1)
    assert stored() == book_of(best(1, limit=5), limit=5)
    assert parameters("opener-costs", "prove", "max_guesses") == [8, 5]

    rank(*BOOK, "--prove", 0, "--modes", "hard")
    assert stored("hard") == book_of(GUESSES, "hard", 5)
    assert parameters("opener-costs", "modes", "prove") == [["hard", "normal"], 0]

    # The book keeps its own options, but for the one that the two must share.
    add("opener-costs", "--prove", 1, "--max-guesses", 4)
    assert stored("hard") == book_of(GUESSES, "hard", 4)
    add("book", "--max-guesses", 6)
    assert ranking.stored("hard") == ranking.exhaustive("hard")


def test_the_ranking_cannot_be_dropped_from_under_it(ranked, build, rank):
    ranked(*WHOLE)
    refused = build(SOLUTIONS, "--without", "opener-costs", guesses=GUESSES)
    refused.refused("book needs opener-costs", "--without opener-costs,book")
    rank("--without", "book")
    assert parameters("opener-costs", "prove") == [0]


def test_no_tree_is_found_twice(ranked, rank, wordle, grown):
    ranked(*BOOK, "--prove", 1)
    grown.clear()
    wordle("add", "book", "--prove", 0, "--direct").ok()
    rank("--without", "all")
    rank(*WHOLE, "--force")
    assert stored() == book_of(GUESSES)
    assert sorted([*grown, *best(1)]) == GUESSES


def test_budgeted_pieces_add_up_to_the_whole(rank, wordle, judged):
    judged.delay, flags = 0.02, [*BOOK, "--prove", 3, "--budget", "0.001s", "--workers", 1]
    whole, sizes = book_of(GUESSES)[0], []
    while "budget is spent" in rank(*flags).err:
        assert set(stored()[0]) <= set(whole)
        sizes.append(len(stored()[0]))
        assert len(sizes) < 2 * len(GUESSES)
    assert len(sizes) > 1
    assert stored() == book_of(best(3))
    assert "up to date" in rank(*flags).err


def test_add_goes_on_with_a_ranking_that_is_unfinished(ranked, wordle, judged):
    ranked()
    judged.delay = 0.02
    first = wordle("add", "book", "--prove", 0, "--budget", "0.001s", "--direct").ok()
    assert "in the book for normal mode" in first.err
    with wp.open_dataset() as data:
        # An opener has its tree, but is not yet known to be the best.
        assert data.sql("from book where turn = 1")
        assert not data.sql("from best_move('')")
    wordle("verify").ok()
    wordle("add", "book", "--budget", "1h", "--direct").ok()
    assert stored() == book_of(GUESSES)


def test_a_kill_loses_only_the_tree_in_hand(ranked, wordle, grown):
    ranked(*ranking.EVERY)
    command = ["add", "book", "--direct", "--prove", 0, "--workers"]
    before = set(Path("artifacts/custom/proofs").iterdir())
    assert forks.run("-c", KILLED, 7, *command, 1).status == -signal.SIGKILL
    [journal] = set(Path("artifacts/custom/proofs").iterdir()) - before
    journal.write_text(journal.read_text() + '\n["a line that the kill to')
    assert "1 damaged line" in wordle(*command, 3).ok().err
    assert stored() == book_of(GUESSES)
    assert len(grown) == len(GUESSES) - 7


@pytest.mark.parametrize("objective", [[], ["--max-guesses", 3, "--allow-losses"]])
def test_a_pulled_book_is_not_searched_for_again(rank, wordle, grown, objective):
    flags = [*WHOLE, "--modes", "hard", *objective]
    rank(*flags, "--artifacts", "elsewhere")
    wordle("push", "remote", "--artifacts", "elsewhere").ok()
    assert "trees in hard mode" in wordle("pull", "remote", "--name", "custom").ok().err
    theirs = stored("hard")
    grown.clear()
    rank(*flags, "--force")
    assert (stored("hard"), grown) == (theirs, [])


@pytest.mark.parametrize("table", ["book", "book_games"])
def test_an_opener_lies_in_one_row_group(ranked, wordle, current, table):
    ranked(*ranking.EVERY)
    wordle("add", "book", "--prove", 0, "--modes", "hard", "--direct").ok()
    file = pq.ParquetFile(current / f"{table}.parquet")
    ends = []
    for group in map(file.metadata.row_group, range(file.num_row_groups)):
        opener, mode = group.column(0).statistics, group.column(1).statistics
        ends.append(((mode.min, opener.min), (mode.max, opener.max)))
    assert len(ends) > 2
    assert all(last < first for (_, last), (first, _) in pairwise(ends))
    assert file.metadata.metadata[b"objective"].startswith(b"Objective: the fewest guesses")


def test_it_is_added_to_a_stored_build_that_has_the_old_private_table(wordle):
    current = copy_fixture("format-2")
    assert (current / "opener_games.parquet").exists()
    wordle("add", "book", "--modes", "hard", "--direct").ok()
    assert stored("hard") == exhaustive(WORDS, WORDS[:6], "hard")
    assert not (current / "opener_games.parquet").exists()
