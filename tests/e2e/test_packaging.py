"""The project as people install it, away from the checkout."""

import shutil
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest
from support.files import ROOT
from support.processes import run
from support.words import WORDS, write_list

FOLDERS = {"pipeline": "", "app": "app", "flows": "flows", "sql": "sql"}
PIP = [sys.executable, "-m", "pip", "--quiet"]


@pytest.fixture
def source(tmp_path):
    copy = tmp_path / "source"
    for folder in FOLDERS:
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / file, copy)
    return copy


def install(requirement):
    """A new environment that borrows this one's dependencies, but not its copy of the project."""
    run(sys.executable, "-m", "venv", "--without-pip", "env").ok()
    [packages] = Path("env").glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    flags = ["--no-deps", "--no-build-isolation", "--ignore-installed"]
    run(*PIP, "--python", "env/bin/python", "install", *flags, requirement).ok()
    where = run("env/bin/python", "-c", "import wordle_pipeline as wp; print(wp.__file__)").ok().out
    assert Path(where).is_relative_to(packages.absolute())
    return "env/bin/wordle"


def test_the_wheel_is_whole_and_builds(source):
    expected = {
        Path("wordle_pipeline", package, path.relative_to(source / folder)).as_posix()
        for folder, package in FOLDERS.items()
        for path in (source / folder).rglob("*")
        if path.is_file()
    }
    run(sys.executable, "-m", "build", "--no-isolation", source).ok()
    [wheel] = source.glob("dist/*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected
    assert run(install(wheel), "build", "--format", "json").column("guess")[0] == "soare"


def test_a_git_url_installs_and_builds(source):
    git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Add the source"]):
        run(*git, *command).ok()
    wordle = install(f"git+{source.as_uri()}")
    lists = ["--guesses", write_list("words.txt", WORDS)]
    result = run(wordle, "build", "--direct", *lists, "--format", "json")
    assert sorted(result.column("guess")) == WORDS
