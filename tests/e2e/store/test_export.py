"""An export: one file that needs nothing else, in a folder, in S3 and over HTTP."""

import os
import re
import shutil
import signal
from pathlib import Path

import duckdb
import pytest
from support import forks
from support.files import ROOT, copy_fixture, damage, runs_of
from support.processes import BIN, needs, run, running, wait_for
from support.servers import answers, free_port
from support.words import WORDS, write_list

import wordle_pipeline as wp
from wordle_pipeline import sql
from wordle_pipeline.steps import EXTRAS
from wordle_pipeline.steps.scores import partitions

OTHER = [*WORDS[:-1], "naval"]
OLD_CLIENTS = ROOT / ".venv/duckdb-1"
CALLS = [
    "from solutions_for('cigar', 'BBBBB')",
    "from candidates('cigar:BBBBB')",
    "from probabilities('cigar:BBBBB')",
    "from next_guesses('cigar:BBBBB', mode := 'hard')",
    "from best_move('cigar:BBBBB')",
    "from buckets('cigar')",
    "from joint_stats(['cigar', 'blush'])",
    "from matching('????h')",
    "from board_guesses(['cigar:BBBBB', ''])",
    "from decision_tree('cigar')",
    "select score('berth', 'frail'), is_legal('humph', 'cigar:BBBBB'), tiles(100)",
    "from help()",
]
# `wordle`, killed as it is about to give a file its name.
KILLED = """
import os, signal
from wordle_pipeline.app.main import main

os.replace = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
main()
"""


def shell(file, query):
    return run(BIN / "duckdb", "-readonly", "-json", Path(file).absolute(), query, cwd="/").json


def approx(value):
    return pytest.approx(value) if isinstance(value, float) else value


def solutions_in(file):
    return [row["solution"] for row in shell(file, "from candidates('')")]


def test_it_has_every_table_macro_and_comment_and_needs_nothing_else(build, monkeypatch):
    monkeypatch.setattr(partitions, "PARTITION_ROWS", 24)
    weighted = [f"{word} {weight}" for weight, word in enumerate(WORDS, 1)]
    flags = ["--with", ",".join(EXTRAS), "--openers", "cigar", "--prove", 2, "--fold", "é=e"]
    build(weighted, *flags, guesses=["naval"]).ok()
    comments = (
        "select table_name, column_name, data_type, comment from duckdb_columns() "
        "where not internal and schema_name = 'main' and table_name <> 'opener_history' "
        "order by all"
    )
    with wp.open_dataset() as data:
        tables = [f"from {table} order by all" for table in [*data.tables, "opener_history"]]
        expected = {query: data.sql(query).to_pylist() for query in [*tables, *CALLS, comments]}
        data.export(Path("it's é [1].duckdb"))
    shutil.rmtree("artifacts")
    moved = Path("it's é [1].duckdb").rename("sent.duckdb")
    assert str(Path.cwd()).encode() not in moved.read_bytes()
    with duckdb.connect(moved, read_only=True) as connection:
        for query, rows in expected.items():
            # Sums are added up in another order.
            close = [{name: approx(value) for name, value in row.items()} for row in rows]
            assert connection.sql(query).to_arrow_table().to_pylist() == close != [], query


@pytest.mark.parametrize("name", ["format-1", "format-2", "format-3"])
def test_a_build_of_any_release_is_exported(wordle, name):
    copy_fixture(name)
    wordle("export", "old.duckdb").ok()
    with wp.open_dataset() as data:
        for table in data.tables:
            query = f"from {table} order by all"
            with duckdb.connect("old.duckdb", read_only=True) as connection:
                assert connection.sql(query).fetchall() == [
                    tuple(row.values()) for row in data.sql(query).to_pylist()
                ]


def test_only_an_earlier_export_is_replaced(built, build, wordle, current):
    built()
    wordle("export", "out.duckdb").ok()
    Path("out.duckdb").chmod(0o640)
    Path("link.duckdb").symlink_to("out.duckdb")
    build(OTHER).ok()
    wordle("export", "link.duckdb").ok()
    assert solutions_in("out.duckdb") == sorted(OTHER)
    assert Path("out.duckdb").stat().st_mode & 0o777 == 0o640

    shutil.copy("out.duckdb", "grown.duckdb")
    shutil.copy("out.duckdb", "open.duckdb")
    Path("open.duckdb.wal").touch()
    shutil.copy(current / "wordle.duckdb", "derived.duckdb")
    Path("text.duckdb").write_text("Some notes.")
    for name in ("grown", "mine"):
        run(BIN / "duckdb", f"{name}.duckdb", "create table notes as select 1").ok()
    for name, phrase in {
        "grown.duckdb": "has gained main.notes",
        "open.duckdb": "not yet saved",
        "mine.duckdb": "cannot be read as an earlier export",
        "derived.duckdb": "cannot be read as an earlier export",
        "text.duckdb": "cannot be read as an earlier export",
        current / "wordle.duckdb": "inside the dataset",
        "words.txt": "no name for an export",
    }.items():
        before = Path(name).read_bytes()
        wordle("export", name).refused(phrase)
        assert Path(name).read_bytes() == before
    wordle("export", "missing/out.duckdb").refused("a folder that exists")
    wordle("export", "internal.duckdb").refused("no name for an export")
    wordle("export", f"http://127.0.0.1:{free_port()}/a.duckdb").refused("can only be read")


def test_it_appears_whole_or_not_at_all(built, build, wordle, current, monkeypatch):
    built()
    wordle("export", "out.duckdb").ok()
    build(OTHER).ok()
    assert forks.run("-c", KILLED, "export", "out.duckdb").status == -signal.SIGKILL

    load = sql.load
    with monkeypatch.context() as patch:
        patch.setattr(sql, "load", lambda name: load(name) + " limit 9" * ("numbered" in name))
        refused = wordle("export", "out.duckdb")
        refused.refused("9 rows of scores, and the manifest states 64", status=1)
    damage(current / "scores/part-00000.parquet")
    wordle("export", "out.duckdb").refused("does not match its SHA-256", status=1)
    assert solutions_in("out.duckdb") == WORDS


def test_to_s3(built, build, wordle, s3):
    built()
    target, file = f"{s3.url}/custom.duckdb", s3.folder.with_suffix(".duckdb")
    wordle("export", target).ok()
    build(OTHER).ok()
    wordle("export", target).ok()
    assert solutions_in(file) == sorted(OTHER)
    file.write_text("Some notes.")
    wordle("export", target).refused("cannot be read as an earlier export")
    assert file.read_text() == "Some notes."


def test_the_configuration_key_keeps_it_fresh(wordle):
    def run_once(words):
        write_list("words.txt", words)
        return wordle("build", "--direct", "--config", "wordle.toml")

    Path("wordle.toml").write_text(
        "[datasets.one]\nsolutions = 'words.txt'\nexport = 'site/one.duckdb'\npush = 'far'"
    )
    assert run_once(WORDS).status == 1
    assert "is live here, but its export failed" in runs_of("one")[-1]["message"]
    assert Path("far/one/current.json").exists()
    Path("site").mkdir()
    assert "Exported" in run_once(WORDS).ok().err
    assert "Exported" not in run_once(WORDS).ok().err
    run_once(OTHER).ok()
    assert solutions_in("site/one.duckdb") == sorted(OTHER)
    counted = shell("site/one.duckdb", "select count(distinct build_id) as n from opener_history")
    assert counted == [{"n": 2}]


def test_the_recipe_for_http_works_in_a_real_shell(built, wordle, rclone):
    """The shell is of version 1.5, since only that has a wheel of the extension httpfs."""
    needs(OLD_CLIENTS.exists(), "DuckDB 1.x, which `make test` installs")
    built([*WORDS, "parse", "groin", "minor", "robin"])
    Path("site").mkdir()
    wordle("export", "site/original.duckdb").ok()
    [recipe] = re.findall(r"```duckdb\n(.*?)```", (ROOT / "docs/sharing.md").read_text(), re.DOTALL)
    expected = wordle("sql", recipe.splitlines()[-1], "--format", "json").column("guess")

    port = free_port()
    [extension] = OLD_CLIENTS.rglob("httpfs.duckdb_extension")
    script = f"load '{extension}';" + recipe.replace(
        "https://example.org", f"http://127.0.0.1:{port}"
    )
    flags = ["--addr", f"127.0.0.1:{port}", "--config", os.devnull, "site"]
    with running(rclone, "serve", "http", *flags, log="log"):
        wait_for(lambda: answers(port), log="log")
        home = {"HOME": str(Path.cwd())}
        result = run(OLD_CLIENTS / "duckdb_cli/duckdb", "-bail", "-json", input=script, env=home)
    assert [row["guess"] for row in result.json] == expected != []
