"""How many workers there are, given the cores and the memory that a process may use."""

import os
import sys

import pytest
from support.processes import run
from support.words import random_words

from wordle_pipeline import InputError
from wordle_pipeline.execution import machine
from wordle_pipeline.scoring.kernel import make_lexicon
from wordle_pipeline.search.starting import memory_needed, search_threads

WORDS = make_lexicon(random_words(1, 300), random_words(1, 300))


@pytest.fixture
def limit(tmp_path, monkeypatch):
    """Lay out control groups' files as Linux does, on a machine of 64 cores."""

    def call(memberships, files):
        for name, text in {"own": memberships, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")

    monkeypatch.setattr(machine, "OWN_GROUPS", tmp_path / "own")
    monkeypatch.setattr(machine, "GROUPS", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    return call


def test_the_tightest_group_above_the_process_counts(limit):
    limit(
        "0::/slice/service/task",
        {
            "memory.max": 9000,
            "slice/memory.max": 5000,
            "slice/cpu.max": "250000 100000",
            "slice/service/memory.max": "max",
            "slice/service/cpu.max": "max 100000",
            "other/memory.max": 1,
        },
    )
    assert (machine.free_memory(), machine.cores()) == (5000, 3)


def test_so_in_version_1(limit):
    quotas = {"cpu/cpu.cfs_quota_us": -1, "cpu/job/cpu.cfs_quota_us": 400}
    periods = {"cpu/cpu.cfs_period_us": 100, "cpu/job/cpu.cfs_period_us": 100}
    memory = {"memory/job/memory.limit_in_bytes": 7000}
    limit("5:cpu,cpuacct:/job\n4:memory:/job\n1:name=systemd:/", quotas | periods | memory)
    assert (machine.free_memory(), machine.cores()) == (7000, 4)


def test_many_cores_and_little_memory_give_fewer_threads(limit):
    limit("0::/", {"memory.max": memory_needed(WORDS, threads=3) + 1})
    assert search_threads(WORDS, None) == 3
    assert search_threads(WORDS, None, searches=3) == 1
    with pytest.raises(InputError, match="workers=3"):
        search_threads(WORDS, 4)
    limit("0::/", {"memory.max": memory_needed(WORDS, threads=1) - 1})
    with pytest.raises(InputError, match="shorter lists"):
        search_threads(WORDS, None)


@pytest.mark.slow
def test_a_build_and_a_question_both_use_fewer(limit, build, wordle):
    limit("0::/", {"memory.max": memory_needed(WORDS, threads=2)})
    build(WORDS.solutions[:30], "--with", "pairs").ok()
    wordle("strategy", WORDS.solutions[0]).ok()
    wordle("strategy", WORDS.solutions[0], "--workers", 64).refused("Use --workers 2")


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="Only Linux pins a process.")
def test_cores_that_the_process_is_kept_off_are_not_counted():
    script = (
        "import os; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]);"
        "from wordle_pipeline.execution.machine import default_workers; print(default_workers())"
    )
    assert run(sys.executable, "-c", script).ok().out == "1\n"
