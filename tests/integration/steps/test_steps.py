"""Steps: what their keys cover, how they resume, and that one file is enough to add one."""

import re
import shutil
import sys
import threading
from pathlib import Path
from types import CodeType

import pytest
from support.files import ROOT, copy_package
from support.processes import WORDLE, run
from support.words import WORDS, random_words, write_list

from wordle_pipeline import sql
from wordle_pipeline.base import sources
from wordle_pipeline.base.schema import CORE, STEP_NAMES
from wordle_pipeline.execution import pool
from wordle_pipeline.execution.shared import Shared
from wordle_pipeline.runner import job, keys
from wordle_pipeline.steps import load_step

# These move work and results about, and have no say in what the results are.
PLUMBING = (
    *("runner/", "execution/", "errors.py", "files.py", "progress.py", "vocabulary.py"),
    *("store/builds.py", "store/manifest.py", "store/layout.py", "store/journal.py", "sources.py"),
    *("steps/step.py", "lookahead/memory.py", "app/cli.py"),
)


def compiled_from(code, names, seen):
    """The compiled functions that some code calls, at any depth. No profiler sees inside them."""
    inner = [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    for name in (name for block in (code, *inner) for name in block.co_names):
        called = names.get(name)
        function = getattr(called, "py_func", None) or getattr(called, "_defn", None)
        if function and function not in seen:
            seen.add(function)
            compiled_from(function.__code__, function.__globals__, seen)
    return seen


@pytest.fixture
def traced(monkeypatch):
    """For each step, the files of ours that have run on its behalf."""
    ran, codes = {}, set()

    def watch(frame, event, _):
        code = frame.f_code
        if event == "call" and (code.co_filename, code.co_name) == ("<string>", "__init__"):
            # Making a dataclass runs the file that declares it.
            module = sys.modules[type(frame.f_locals[code.co_varnames[0]]).__module__]
            if module.__name__.startswith("wordle_pipeline."):
                codes.add(Path(module.__file__))
        if event != "call" or not code.co_filename.startswith(str(sources.PACKAGE)):
            return
        if code is sql.load.__code__:
            codes.add(sql.FOLDER / f"{frame.f_locals['name']}.sql")
        elif not code.co_qualname.startswith("Stop."):
            codes.add(Path(code.co_filename))
            for function in compiled_from(code, frame.f_globals, set()):
                codes.add(Path(function.__code__.co_filename))
                codes.add(sources.PACKAGE / "search/compiled.py")

    def trace(method):
        def call(work):
            codes.clear()
            threading.setprofile(watch)
            sys.setprofile(watch)
            try:
                method(work)
            finally:
                sys.setprofile(None)
                threading.setprofile(None)
            ran.setdefault(work.step.name, set()).update(codes)

        return call

    def start():
        for name in ("run_tasks", "make_tables"):
            monkeypatch.setattr(job.StepWork, name, trace(getattr(job.StepWork, name)))
        return ran

    return start


@pytest.mark.slow
def test_a_key_covers_exactly_the_code_that_its_step_runs(build, traced):
    words = random_words(3, 60)
    flags = ["--with", ",".join(STEP_NAMES[1:]), "--openers", words[0], "--modes", "normal,hard"]
    build(words, *flags, "--name", "warm").ok()  # Importing and compiling are not the steps' work.
    ran = traced()
    build(words, *flags).ok()

    def named(paths):
        names = {path.relative_to(sources.PACKAGE).as_posix() for path in paths}
        return {n for n in names if not n.startswith(PLUMBING) and n not in keys.WRITING_CODE}

    for name in STEP_NAMES:
        assert named(sources.source_files(load_step(name).code)) == named(ran[name]), name


@pytest.mark.parametrize(
    ("file", "reused"),
    [
        ("sql/macros/tiles.sql", [CORE, "frequencies"]),
        ("sql/audits/buckets_sum.sql", [CORE, "frequencies"]),
        ("steps/frequencies.py", [CORE]),
        ("sql/tables/guess_stats.sql", ["frequencies"]),
        ("store/words.py", ["frequencies"]),
        ("arrays.py", []),
        ("search/pairs.py", None),
    ],
)
def test_a_change_to_a_file_remakes_only_what_runs_it(build, monkeypatch, file, reused):
    build(WORDS, "--with", "frequencies").ok()
    package = shutil.copytree(sources.PACKAGE, Path("copy"), ignore=shutil.ignore_patterns("*.nb?"))
    monkeypatch.setattr(sources, "PACKAGE", package)
    monkeypatch.setattr(sql, "FOLDER", package / "sql")
    comment = "-- Changed.\n" if file.endswith(".sql") else "# Changed.\n"
    (package / file).write_text(comment + (package / file).read_text())
    report = build(WORDS, "--with", "frequencies").ok().err
    assert ("up to date" in report) == (reused is None)
    assert re.findall(r"Reused (\S+)", report) == (reused or [])


@pytest.mark.slow
def test_a_search_resumes_from_its_finished_tasks(build, wordle, monkeypatch):
    from wordle_pipeline.lookahead import replies

    words, best_replies = random_words(4, 30), replies.best_replies
    flags = ["--with", "second-guesses", "--workers", 1]
    build(words, *flags, "--name", "whole").ok()
    tried = []

    def failing(game, opener, stop):
        tried.append(opener)
        if len(tried) == 21:
            raise OSError("A passing fault")
        return best_replies(game, opener, stop)

    failing.__annotations__ = best_replies.__annotations__
    monkeypatch.setattr(replies, "best_replies", failing)
    build(words, *flags).refused("second-guesses stage failed", status=1)
    assert "20 of 30 parts are already complete" in build(words, *flags).ok().err
    assert len(tried) == 31
    query = ["sql", "from second_guesses", "--format", "json", "--name"]
    assert wordle(*query, "custom").json == wordle(*query, "whole").json


def test_a_result_is_taken_before_slower_tasks_finish():
    first_taken = threading.Event()

    def task(_shared, is_slow, _stop):
        return first_taken.wait(60) if is_slow else True

    taken = []
    pool.Threads(2).run(
        task, Shared(dict), [(True,), (False,)], lambda *r: (taken.append(r), first_taken.set())
    )
    assert taken == [(1, True), (0, True)]


@pytest.mark.slow
def test_the_contributors_page_adds_a_table(wordle):
    page = (ROOT / "docs/contributing.md").read_text().partition("## Add a table")[2]
    description, step = re.findall(r"```py\n(.*?)```", page, re.DOTALL)[:2]
    package, environment = copy_package()
    (package / "steps/letters.py").write_text(step)
    schema = (package / "schema.py").read_text()
    end = schema.index("\n}\n", schema.index("\nTABLES = {"))
    (package / "schema.py").write_text(f"{schema[:end]}\n{description}{schema[end:]}")

    lists = ["--solutions", write_list("words.txt", WORDS)]
    run(WORDLE, "build", "--direct", *lists, env=environment).ok()
    assert "Reused scores" in run(WORDLE, "add", "letters", "--direct", env=environment).ok().err
    query = ["sql", "from letter_counts where letter = 's'", "--format", "json"]
    assert run(WORDLE, *query, env=environment).json == [{"letter": "s", "solution_count": 2}]

    # To this release, that is a build with a table from a later one.
    assert len(wordle("top", "--format", "json").json) == len(WORDS)
    wordle("verify").ok()
    wordle("add", "frequencies", "--direct").refused("later release added letters", status=1)
