"""The true ranking of openers, against an exhaustive search."""

import math
import os
import shlex
import shutil
import signal
import time
from pathlib import Path

import pytest
from support import forks, plain
from support.files import copy_fixture
from support.ranking import COSTS, EVERY, GUESSES, SOLUTIONS, exhaustive, stored
from support.words import WORDS, write_list

import wordle_pipeline as wp
from wordle_pipeline.base import files
from wordle_pipeline.search import best_moves, starting
from wordle_pipeline.steps import searching

pytestmark = pytest.mark.slow

# `wordle`, judging one opener a task, and killed as it starts on the one after the N-th.
KILLED = """
import itertools, os, signal, sys
from wordle_pipeline.app.main import main
from wordle_pipeline.search.exact.solver import Solver

judge, calls, last = Solver.judge, itertools.count(), int(sys.argv.pop(1))

def doomed(self, position, guess, limit, stop, checkpoint=None):
    if checkpoint is None:
        return judge(self, position, guess, limit, stop)
    if next(calls) == last:
        os.kill(os.getpid(), signal.SIGKILL)
    verdict = judge(self, position, guess, limit, stop, checkpoint)
    stop.set()
    return verdict

Solver.judge = doomed
main()
"""


def assert_sound(rows, truth):
    true = {row[0]: row for row in truth}
    assert len(rows) == len(truth)
    for opener, _, status, bound, total, _, best_rank, worst_rank, _, rank in rows:
        _, _, true_status, _, true_total, _, true_rank, *_ = true[opener]
        assert status in ("bounded", true_status)
        if true_status == "proven":
            assert bound <= true_total
            assert total in (None, true_total)
            assert best_rank <= true_rank <= (worst_rank or math.inf)
        assert rank == (true_rank if best_rank == worst_rank else None)


@pytest.mark.parametrize(("seed", "length", "limit"), [(0, 2, 6), (1, 3, 4), (2, 5, 4), (3, 7, 3)])
def test_equals_an_exhaustive_search(build, wordle, seed, length, limit):
    guesses, solutions = plain.random_lists(seed, length, 14, 8)
    flags = ["--modes", "normal,hard,strict", "--max-guesses", limit]
    build(solutions, *EVERY, *flags, guesses=guesses).ok()
    for mode in plain.MODES:
        assert stored(mode) == exhaustive(mode, limit, guesses, solutions)
    wordle("verify").ok()


@pytest.mark.parametrize("mode", plain.MODES)
@pytest.mark.parametrize("count", [1, 4, 9])
def test_the_best_are_settled_with_their_ties_and_the_rest_bounded(rank, mode, count):
    rank(*COSTS, "--prove", count, "--modes", mode)
    rows, truth = stored(mode), exhaustive(mode)
    best = [row for row in truth if row[6] and row[6] <= count]
    assert rows[: len(best)] == best
    assert_sound(rows, truth)
    assert count > 1 or "bounded" in {row[2] for row in rows}


@pytest.mark.parametrize("mode", plain.MODES)
def test_budgeted_pieces_add_up_to_the_whole(rank, judged, mode):
    judged.delay, flags = 0.02, [*EVERY, "--modes", mode, "--budget", "0.1s", "--workers", 2]
    nights = 0
    while "budget is spent" in rank(*flags).err:
        assert_sound(stored(mode), exhaustive(mode))
        assert (nights := nights + 1) < len(GUESSES)
    assert nights > 0
    assert stored(mode) == exhaustive(mode)
    assert len(judged) == len(set(judged))
    assert "up to date" in rank(*flags).err


@pytest.mark.parametrize("mode", plain.MODES)
def test_a_kill_loses_only_the_task_in_hand(rank, judged, mode):
    lists = [
        "--solutions",
        write_list("s.txt", SOLUTIONS),
        "--guesses",
        write_list("g.txt", GUESSES),
    ]
    command = ["build", "--direct", *lists, *EVERY, "--modes", mode, "--workers", 1]
    assert forks.run("-c", KILLED, 7, *command).status == -signal.SIGKILL
    [journal] = Path("artifacts/custom/proofs").iterdir()
    journal.write_text(journal.read_text() + '\n["a line that the kill to')
    rank(*EVERY, "--modes", mode)
    assert stored(mode) == exhaustive(mode)
    assert 0 < len(judged) <= len(GUESSES) - 7


def test_hard_openers_neither_overrun_nor_block_the_rest(rank, judged, monkeypatch):
    monkeypatch.setattr(best_moves, "RECORDED", best_moves.RECORDED._replace(first_seconds=0.05))
    judged.hard = [row[0] for row in exhaustive()[:2]]
    for _ in GUESSES:
        assert "budget is spent" in rank(*EVERY, "--budget", "0.3s", "--workers", 1).err
        if (left := {row[0] for row in stored() if row[2] == "bounded"}) == set(judged.hard):
            break
    assert left == set(judged.hard)
    judged.hard = ()
    rank(*EVERY, "--budget", "1h")
    assert stored() == exhaustive()


def test_proofs_survive_pruning_other_builds_and_an_upgrade(
    ranked, rank, wordle, judged, monkeypatch
):
    ranked(*EVERY)
    rank("--without", "all")
    wordle("prune", "--keep", 0, "--grace-hours", 0).ok()
    package = shutil.copytree(files.PACKAGE, Path("new"), ignore=shutil.ignore_patterns("*.nb?"))
    (package / "search/exact/solver.py").write_text("# A later release.")
    monkeypatch.setattr(files, "PACKAGE", package)
    # The code that runs is the same, so it need not be compiled again.
    monkeypatch.setattr(starting, "compile_once", lambda *_: None)
    judged.clear()
    rank(*EVERY, "--force")
    assert (stored(), judged) == (exhaustive(), [])

    monkeypatch.setattr(searching, "PROOF_VERSION", searching.PROOF_VERSION + 1)
    rank(*EVERY, "--force")
    assert sorted(judged) == GUESSES


@pytest.mark.parametrize(
    ("mode", "limit", "guesses", "solutions"),
    [
        ("strict", 6, GUESSES, SOLUTIONS),
        ("normal", 3, GUESSES, SOLUTIONS),
        ("normal", 6, SOLUTIONS, SOLUTIONS),
        ("normal", 6, GUESSES, SOLUTIONS[1:]),
    ],
)
def test_proofs_serve_no_other_game(ranked, build, mode, limit, guesses, solutions):
    flags = [*EVERY, "--modes", mode, "--max-guesses", limit, "--force", "--max-shrink", 100]
    ranked(*EVERY)
    [first] = Path("artifacts/custom/proofs").iterdir()
    build(solutions, *flags, guesses=guesses).ok()
    assert stored(mode) == exhaustive(mode, limit, guesses, solutions) != exhaustive()
    # Not even under the other game's name.
    [second] = set(first.parent.iterdir()) - {first}
    first.replace(second)
    assert "damaged line" in build(solutions, *flags, guesses=guesses).ok().err
    assert stored(mode) == exhaustive(mode, limit, guesses, solutions)


def test_only_journals_that_nothing_could_use_are_pruned(rank, build, wordle):
    def journals():
        return set(Path("artifacts/custom/proofs").iterdir())

    def pruned(days):
        for age, journal in enumerate([unpublished, kept, gone, unknown]):
            if journal.exists():
                os.utime(journal, (then := time.time() - 86400 * days - age, then))
        wordle("prune", "--keep", 1, "--grace-hours", 0).ok()
        return journals()

    made = []
    for lists in (SOLUTIONS[1:], SOLUTIONS, SOLUTIONS[2:]):
        build(lists, *COSTS, "--prove", 1, guesses=GUESSES).ok()
        made += journals() - {*made}
    gone, kept, unpublished = made
    (unknown := gone.with_name("0123456789abcdef.jsonl")).touch()
    rank("--without", "all")
    assert pruned(29) == {*made, unknown}
    assert pruned(31) == {kept, unpublished, unknown}


def test_a_line_nested_too_deep_is_dropped_like_any_other(ranked, rank):
    ranked(*EVERY)
    [journal] = Path("artifacts/custom/proofs").iterdir()
    journal.write_text(f"{journal.read_text()}\n{'[' * 100_000}")
    Path("artifacts/custom/history.json").write_text("[" * 100_000)
    assert "1 damaged line" in rank(*EVERY, "--force").err


def test_a_changed_proof_is_proven_again(ranked, rank):
    ranked(*EVERY)
    [journal] = Path("artifacts/custom/proofs").iterdir()
    total = exhaustive()[-1][4]
    journal.write_text(journal.read_text().replace(f",{total},true", f",{total - 1},true"))
    assert "1 damaged line" in rank(*EVERY, "--force").err
    assert stored() == exhaustive()


def test_add_carries_on_and_other_additions_leave_it_unfinished(ranked, wordle, judged):
    ranked()
    judged.delay = 0.02
    first = wordle("add", "opener-costs", "--prove", 0, "--budget", "0.01s", "--direct").ok()
    assert "budget is spent" in first.err
    partial = stored()
    wordle("add", "frequencies", "--direct").ok()
    assert stored() == partial != exhaustive()
    wordle("add", "opener-costs", "--direct").ok()
    assert stored() == exhaustive()


def test_the_commands(ranked, rank, wordle):
    def rows(*command):
        found = wordle(*command, "--format", "json").json
        return [(*list(row.values())[:9], row["rank"]) for row in found]

    truth = exhaustive()
    ranked()
    for command in (["openers"], ["top", "--by", "avg_guesses"]):
        wordle(*command).refused("wordle add opener-costs --name custom")
    wordle("openers", "--mode", "hard").refused("wordle add opener-costs --modes hard --name")
    worst, best = truth[-1], truth[0]
    searched = rows("openers", worst[0].upper(), best[0])
    assert [row[:6] for row in searched] == [best[:6], worst[:6]]
    assert searched[1][6] == 2 < worst[6] <= searched[1][7]
    wordle("openers", "zzzzz").refused("'zzzzz'")

    report = rank(*COSTS, "--prove", 2, "--format", "json")
    assert report.column("opener")[:2] == [row[0] for row in truth[:2]]
    assert rows("openers", "--limit", 2) == truth[:2]
    assert len(rows("openers")) == 20
    [row] = rows("openers", worst[0])
    assert row[:6] == worst[:6]
    assert 2 < row[6] <= worst[6] <= row[7]
    top = wordle("top", "--by", "avg_guesses", "--limit", 0, "--format", "json")
    assert top.column("guess") == [row[0] for row in stored()]
    wordle("openers", "--mode", "hard").refused("wordle add opener-costs --modes hard")


@pytest.mark.parametrize("mode", plain.MODES)
@pytest.mark.parametrize("has_table", [False, True])
def test_the_command_that_openers_names_settles_a_rank(rank, wordle, mode, has_table):
    truth = [row for row in exhaustive(mode) if row[2] == "proven"]
    middling, ask = truth[len(truth) // 2], ["--mode", mode, "--format", "json"]
    rank(*[*COSTS, "--prove", 1, "--modes", mode] * has_table)
    before = wordle("openers", middling[0], *ask)
    [row] = before.json
    assert list(row.items())[-1] == ("rank", None)
    assert row["best_rank"] <= row["estimated_rank"] <= row["worst_rank"] > row["best_rank"]

    wordle(*shlex.split(before.err.splitlines()[-1])[1:], "--direct").ok()
    after = wordle("openers", middling[0], *ask)
    assert [tuple(row.values()) for row in after.json] == [(*middling, middling[6])]
    assert "--settle" not in after.err
    assert_sound(stored(mode), exhaustive(mode))
    # With the best one already proven, no opener that is surely worse has to be.
    assert ("--settle" in wordle("openers", "--limit", 0, *ask).err) == has_table


def test_a_rank_is_settled_before_the_rest_and_under_a_budget(rank, wordle, judged):
    judged.delay, second = 0.02, exhaustive()[1]
    for _ in range(len(GUESSES) // 2):
        rank(*EVERY, "--settle", second[0], "--budget", "0.01s", "--workers", 1)
        if second in stored():
            break
    assert (judged[0], second in stored()) == (second[0], True)
    assert "--prove 1 --settle" in wordle("openers").err


@pytest.mark.parametrize("stored_flags", [[], [*COSTS, "--prove", 3]])
def test_an_estimate_does_not_depend_on_the_other_words_named(rank, stored_flags):
    rank(*stored_flags)
    with wp.open_dataset() as data:
        together = data.openers(GUESSES[::3]).to_pylist()
        alone = [data.openers(row["opener"]).to_pylist()[0] for row in together]
    estimates = [row["estimated_rank"] for row in together]
    assert estimates == [row["estimated_rank"] for row in alone]
    assert len(set(estimates)) > 1
    assert all(row["best_rank"] <= row["estimated_rank"] <= row["worst_rank"] for row in alone)


def test_estimates_keep_the_order_of_the_stored_totals(rank, wordle):
    rank(*COSTS, "--prove", 1, "--settle", exhaustive()[6][0])
    rows = wordle("openers", "--limit", 0, "--format", "json").json
    estimates = [row["estimated_rank"] for row in rows if row["status"] == "proven"]
    assert estimates == sorted(estimates)
    assert len(set(estimates)) > 1


@pytest.mark.parametrize(
    ("flags", "phrase"),
    [
        (["--budget", "6"], "'6' is not a length of time"),
        (["--budget", "6 months"], "6h"),
        (["--budget", "0s"], "6h"),
        (["--prove", -1], "--prove"),
        (["--settle", "zzzzz"], "'zzzzz'"),
        (["--guesses", "one.txt", "--exact-guesses"], "No game can end"),
    ],
)
def test_mistakes(build, flags, phrase):
    write_list("one.txt", ["cigar"])
    build(WORDS, *COSTS, *flags).refused(phrase)


def test_format_version_2_opens_whole(wordle, judged):
    """The fixture stands for datasets that users have stored. Never make it again."""
    copy_fixture("format-2")
    wordle("verify").ok()
    truth = exhaustive("hard", 6, WORDS, WORDS[:6])
    with wp.open_dataset() as data:
        assert data.manifest["format_version"] == 2
        assert data.tables == ["buckets", "guess_stats", "opener_costs", "scores", "words"]
    assert stored("hard") == truth
    wordle("add", "opener-costs", "--prove", 1, "--direct").ok()
    assert (stored("hard"), judged) == (truth, [])


def test_published_totals(wordle):
    """Alex Selby's, for the lists `nyt-2022`."""
    wordle("build", "--direct", "--lists", "nyt-2022").ok()
    normal = wordle("openers", "salet", "tarse", "drone", "--format", "json")
    assert normal.column("total_guesses") == [7883, 7894, 8001]
    hard = wordle("openers", "least", "salet", "--mode", "hard", "--format", "json")
    assert hard.column("total_guesses") == [8097, 8104]
