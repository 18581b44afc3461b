"""Steps: what their keys cover, how they resume, and that one file is enough to add one."""

import re
import shutil
import sys
import threading
from dataclasses import replace
from pathlib import Path

import grimp
import numpy as np
import pyarrow.parquet as pq
import pytest
from support.files import ROOT, copy_package
from support.processes import WORDLE, run
from support.words import WORDS, random_words, write_list

from wordle_pipeline.base import files
from wordle_pipeline.execution.pool import Shared
from wordle_pipeline.execution.workers import Threads
from wordle_pipeline.runner.workspace import as_data
from wordle_pipeline.search.game import Position
from wordle_pipeline.sql import Audit
from wordle_pipeline.steps import STEPS
from wordle_pipeline.store.schema import TABLES


@pytest.mark.parametrize("top", ["steps", "search"])
def test_a_packages_hash_covers_all_that_it_imports(top):
    graph = grimp.build_graph("wordle_pipeline", cache_dir=None)
    upstream = graph.find_upstream_modules(f"wordle_pipeline.{top}", as_package=True)
    packages = {name.split(".")[1] for name in upstream - {"wordle_pipeline"}}
    assert len(packages) > 3
    assert packages <= set(files.LAYERS[files.LAYERS.index(top) :])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "is_remade"),
    [
        ("steps/frequencies.py", True),
        ("steps/scores/partitions.py", True),
        ("sql/tables/buckets.sql", True),
        ("wordlists/spelling.py", True),
        ("runner/recording.py", False),
    ],
)
def test_a_change_to_code_that_a_step_can_run_remakes_every_table(
    built, build, monkeypatch, file, is_remade
):
    built(WORDS, "--with", "frequencies")
    leave_out = shutil.ignore_patterns("__pycache__", "bundled")
    package = shutil.copytree(files.PACKAGE, Path(file.replace("/", "-")), ignore=leave_out)
    monkeypatch.setattr(files, "PACKAGE", package)
    (package / file).write_text((package / file).read_text() + "\n")
    report = build(WORDS, "--with", "frequencies").ok().err
    assert ("up to date" not in report) == is_remade
    assert "Reused" not in report


def test_tasks_that_differ_deep_in_an_array_have_different_receipts():
    one = Position(np.arange(5000), np.ones(5000, np.bool_), 6)
    other = replace(one, legal=np.arange(5000) != 2500)
    assert repr(one) == repr(other)
    assert as_data((one, range(3))) != as_data((other, range(3)))
    assert as_data((one, range(3))) == as_data((replace(one), range(3)))


@pytest.mark.slow
def test_a_search_resumes_from_its_finished_tasks(build, wordle, monkeypatch):
    from wordle_pipeline.search import second_guesses

    words, best_replies = random_words(4, 30), second_guesses.best_replies
    flags = ["--with", "second-guesses", "--workers", 1]
    build(words, *flags, "--name", "whole").ok()
    tried = []

    def failing(game, opener, stop):
        tried.append(opener)
        if len(tried) == 21:
            raise OSError("A passing fault")
        return best_replies(game, opener, stop)

    failing.__annotations__ = best_replies.__annotations__
    monkeypatch.setattr(second_guesses, "best_replies", failing)
    build(words, *flags).refused("second-guesses stage failed", status=1)
    assert "20 of 30 tasks are already complete" in build(words, *flags).ok().err
    assert len(tried) == 31
    query = ["sql", "from second_guesses", "--format", "json", "--name"]
    assert wordle(*query, "custom").json == wordle(*query, "whole").json


def test_a_result_is_taken_before_slower_tasks_finish():
    first_taken = threading.Event()

    def task(_shared, is_slow, _stop):
        return first_taken.wait(60) if is_slow else True

    taken = []
    Threads(2).run(
        task, Shared(dict), [(True,), (False,)], lambda *r: (taken.append(r), first_taken.set())
    )
    assert taken == [(1, True), (0, True)]


def test_a_build_from_before_its_step_gained_a_table_is_intact(built, wordle, monkeypatch):
    built(WORDS, "--with", "frequencies")
    step = STEPS["frequencies"]
    monkeypatch.setitem(TABLES, "later", TABLES["word_frequencies"])
    audits = (*step.audits, Audit("later", "later_is_empty", "-- It has no rows.\nfrom later"))
    monkeypatch.setitem(STEPS, "frequencies", replace(step, audits=audits))
    assert "intact" in wordle("verify").ok().err
    assert len(wordle("sql", "from word_frequencies", "--format", "json").json) == len(WORDS)


OTHER_WAYS_IN = """
import inspect
import wordle_pipeline as wp
from wordle_pipeline.flows.build import wordle_build
for function in (wp.build, wordle_build.fn):
    assert "rarest" in inspect.signature(function).parameters
wp.build(solutions="words.txt", extras=["letters"], rarest=3)
wp.build(config="wordle.toml", name="file")
"""


@pytest.mark.slow
def test_a_description_and_a_step_add_a_table_and_an_option(wordle):
    page = (ROOT / "docs/contributing.md").read_text().partition("## Add a table")[2]
    package, environment = copy_package()
    table, step = re.findall(r"```py\n(.*?)```", page, re.DOTALL)[:2]
    schema = package / "store/schema.py"
    schema.write_text(schema.read_text().replace("TABLES = {\n", f"TABLES = {{\n{table}"))
    (package / "steps/letters.py").write_text(step)

    def fewest(name):
        counts = pq.read_table(f"artifacts/{name}/current/letter_counts.parquet")
        return min(counts["solution_count"].to_pylist())

    write_list("words.txt", WORDS)
    Path("wordle.toml").write_text(
        '[datasets.file]\nsolutions = "words.txt"\nwith = ["letters"]\nrarest = 4'
    )
    run(sys.executable, "-c", OTHER_WAYS_IN, env=environment).ok()
    assert (fewest("custom"), fewest("file")) == (3, 4)
    flags = ["--direct", "--name", "custom", "--rarest", 2]
    assert "Reused scores" in run(WORDLE, "add", "letters", *flags, env=environment).ok().err
    assert fewest("custom") == 2

    # To this release, that is a build with a table from a later one.
    assert len(wordle("top", "--name", "custom", "--format", "json").json) == len(WORDS)
    wordle("verify", "--name", "custom").ok()
    refusal = wordle("add", "frequencies", "--direct", "--name", "custom")
    refusal.refused("later release added letters", status=1)
    rebuild = ["build", "--direct", "--solutions", "words.txt"]
    wordle(*rebuild).refused("later release added letters", "--without letters", status=1)
    wordle(*rebuild, "--without", "letters").ok()
