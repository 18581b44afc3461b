"""What the docs, the help and the docstrings print is true."""

import doctest
import importlib
import os
import re
import runpy
import shlex
import shutil
from functools import partial
from pathlib import Path

import pytest
from support import forks
from support.files import ROOT
from support.processes import BIN, run

from wordle_pipeline.app.cli import COMMANDS

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# A page starts from a plain build, unless it needs extras that would take it minutes to add.
STARTS = {
    **dict.fromkeys(["README", "book", "cookbook"], "book_folder"),
    **dict.fromkeys(["look-ahead", "dashboards"], "everything_folder"),
}
SERVERS = ("nightly", "dashboard")


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text(), re.DOTALL | re.MULTILINE)


@pytest.fixture
def checkout(request, wordle, monkeypatch):
    """Makes the working folder like a reader's: the SQL, a build and an active environment."""

    def call(folder):
        shutil.copytree(request.getfixturevalue(folder), "artifacts", symlinks=True)
        Path("sql").symlink_to(ROOT / "sql")
        monkeypatch.setenv("PATH", f"{BIN}{os.pathsep}{os.environ['PATH']}")
        wordle("build", "--direct").ok()  # Nothing to build, but it notices the move.

    return call


def check_without_running(wordle, line):
    words = shlex.split(line, comments=True)
    words = words[1:] if "=" in words[0] else words
    if words[0] == "make":
        run("make", "--dry-run", "-C", ROOT, *words[1:]).ok()
    else:
        ask = wordle if words[0] == "wordle" else partial(forks.run, BIN / words[0])
        helped = ask(*words[1:], "--help").ok().out
        assert all(flag in helped for flag in words if flag.startswith("--"))


def shell(wordle, text):
    """What some lines print. Those that need nothing of a shell but its quotes run in-process."""
    lines = text.splitlines()
    if all(re.fullmatch(r"wordle [^<>|&;$`\\~#]*", line) for line in lines):
        return "".join(wordle(*shlex.split(line)[1:]).ok().out for line in lines)
    return run("bash", "-euo", "pipefail", "-c", text).ok().out


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda p: p.stem)
def test_every_block_runs_as_printed(checkout, wordle, page):
    checkout(STARTS.get(page.stem, "original_folder"))
    for language, text in blocks(page):
        if language == "sh":
            shell(wordle, text)
        elif language == "console":
            for command, output in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", text, re.MULTILINE):
                assert shell(wordle, command) == output
        elif language == "sql":
            database = "artifacts/original/current/wordle.duckdb"
            assert run("duckdb", "-readonly", "-bail", "-csv", database, input=text).ok().out
        elif language == "python":
            forks.run("-c", text).ok()
        elif language == "cron":
            Path("wordle-pipeline/artifacts").mkdir(parents=True)
            Path("wordle-pipeline/.venv").symlink_to(BIN.parent)
            cron = {"HOME": str(Path.cwd()), "PATH": "/usr/bin:/bin"}
            run("sh", "-c", text.split(maxsplit=5)[5], env=cron).ok()
        elif language == "bash":
            for line in text.splitlines():
                check_without_running(wordle, line)
        else:
            # `py` marks parts of the package, which test_steps.py puts in place and runs.
            # The one `duckdb` block needs a web server, and test_export.py runs it.
            assert language in ("", "py", "duckdb", "mermaid", "toml")


def test_every_command_has_an_example_that_runs(checkout, wordle):
    checkout("everything_folder")
    # A second build, for `diff` and `rollback`.
    wordle("build", "--direct", "--without", "all").ok()
    for command in sorted(COMMANDS, key=lambda name: (name != "diff", name in ("pull", "check"))):
        [example] = re.findall(rf"Example:\n +(wordle {command}\b.*)", wordle(command, "-h").out)
        if command in SERVERS:
            check_without_running(wordle, example)
        else:
            wordle(*shlex.split(example)[1:]).ok()


def test_the_generated_pages_are_current(book_folder):
    """This also runs every query in sql/examples, and compares its answer with the cookbook's."""
    for path, text in runpy.run_path(ROOT / "docs/generate.py")["pages"](book_folder).items():
        assert path.read_text() == text, "Run `make docs`."


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    targets = re.findall(r'\]\(([^)#]+)|src="([^"]+)', page.read_text())
    assert [t for t in map("".join, targets) if not (page.parent / t).exists()] == []


def test_examples_in_docstrings():
    folders = {"": "pipeline", ".app": "app", ".flows": "flows", ".sql": "sql"}
    results = []
    for package, folder in folders.items():
        for path in (ROOT / folder).rglob("*.py"):
            if ">>>" in path.read_text():
                parts = path.relative_to(ROOT / folder).with_suffix("").parts
                name = ".".join([f"wordle_pipeline{package}", *parts]).removesuffix(".__init__")
                results.append(doctest.testmod(importlib.import_module(name)))
    assert results
    assert [(result.failed, result.attempted > 0) for result in results] == [(0, True)] * len(
        results
    )


def test_the_help_groups_every_command(wordle):
    listed = wordle("--help").ok().out.partition("\nBuild:\n")[2]
    assert sorted(re.findall(r"^  (\w+) ", listed, re.M)) == sorted(COMMANDS)
    assert re.search(r"^Play:\n(  .*\n)*  suggest ", listed, re.M)


def test_each_lemma_names_tests_that_exist():
    text = (ROOT / "docs/lemmas.md").read_text()
    tests = "".join(path.read_text() for path in ROOT.glob("tests/**/test_*.py"))
    assert [n for n in re.findall(r"`(test_\w+)`", text) if f"def {n}(" not in tests] == []
    assert all("`test_" in lemma for lemma in text.split("\n\n") if lemma.startswith("**"))
