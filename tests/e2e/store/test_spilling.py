"""`verify` and `pull` with less memory than their audits need."""

import os
import resource
from pathlib import Path

import pytest
from support.processes import WORDLE, run

# DuckDB keeps to a Slurm job's megabytes. With no spilling, the audits need more than these.
TIGHT, HOPELESS = 65, 5


@pytest.fixture
def with_memory():
    (spill := Path("spill").absolute()).mkdir()

    def call(megabytes, *arguments, **options):
        environment = os.environ | {"SLURM_MEM_PER_NODE": str(megabytes), "TMPDIR": str(spill)}
        result = run(WORDLE, *arguments, "--workers", 1, env=environment, **options)
        assert not list(spill.iterdir())
        return result

    return call


def changes(folder):
    """A folder's time changes if anything is made in it, even for a moment."""
    return {path: path.stat().st_mtime_ns for path in folder.glob("*/builds/**/")}


def forbid_large_files():
    resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))


def test_verify_spills_outside_the_build(everything_folder, with_memory):
    verify, before = ["verify", "--artifacts", everything_folder], changes(everything_folder)
    with_memory(TIGHT, *verify).ok()
    # This shows that it did need the disk.
    result = with_memory(TIGHT, *verify, preexec_fn=forbid_large_files)
    result.refused("too little space in", "File too large", "TMPDIR", status=1)
    assert changes(everything_folder) == before


def test_pull_spills_and_a_lack_of_memory_is_not_damage(everything_folder, wordle, with_memory):
    wordle("push", "far", "--artifacts", everything_folder).ok()
    with_memory(HOPELESS, "pull", "far").refused("too little memory", status=1)
    assert "now has" in with_memory(TIGHT, "pull", "far").ok().err
