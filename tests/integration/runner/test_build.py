"""What a build publishes, and what it refuses."""

import hashlib
import json
import math
import os
import random
import shutil
import sys
from itertools import islice, product
from pathlib import Path

import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support.files import ROOT, snapshot
from support.processes import BIN, WORDLE, needs, run
from support.words import WORDS, random_words, write_list

import wordle_pipeline as wp
from wordle_pipeline.base.vocabulary import CORE
from wordle_pipeline.runner import workspace
from wordle_pipeline.scoring import rules
from wordle_pipeline.scoring.measures import MEASURES
from wordle_pipeline.steps import ALL_EXTRAS
from wordle_pipeline.steps.scores import partitions
from wordle_pipeline.store.builds import Shape
from wordle_pipeline.store.schema import TABLES

EVERY_MACRO = """select
    (select list(solution) from solutions_for('CIGAR', 'ggggg')) as a,
    (select count(*) from candidates('cigar:BBBBB')) as b,
    (select first(guess) from next_guesses('cigar:BBBBB', mode := 'hard')) as c,
    (select max(probability) from probabilities('cigar:BBBBB')) as d,
    pattern(100) as e, tiles(120) as f, to_score('BBYBB') as g,
    (select count(*) from scores) as h,
    score('berth', 'frail') as i, is_legal('humph', ['focal:BBYYB']) as j,
    (select bucket_count from joint_stats(['cigar', 'blush'])) as k,
    (select list(word) from matching('????h', without := 'm')) as l,
    (select first(solution_count) from buckets('blush', 'cigar:BBBBB')) as m,
    (select first(guess) from board_guesses(['cigar:BBBBB', 'cigar:YBBGB'])) as n,
    (select count(*) from help() where name = 'scores') as o,
    (select count(*) from (values ('cigar:BBBBB'), ('')) as games (clues), candidates(clues))
        as p,
    (select guess from best_move('cigar:BBBBB')) as q"""
ANSWERS = [["cigar"], 2, "blush", 0.5, "BBYBB", "⬛⬛🟨🟩⬛", 100, 64]
ANSWERS += [100, False, 7, ["blush"], 1, "focal", 1, 10, "blush"]


def test_layout_and_manifest(build, current):
    result = build().ok()
    assert "artifacts/custom/current" in result.err
    assert "suggest" in result.err
    assert len(result.out.splitlines()) == 1 + len(WORDS)
    manifest = json.loads((current / "manifest.json").read_text())
    assert current.readlink() == Path("builds", manifest["id"])
    assert manifest["format_version"] == 4
    assert {"score", "aggregate", "audit"} <= manifest["stage_seconds"].keys()
    assert manifest["versions"]["duckdb"] == duckdb.__version__
    found = {
        path.relative_to(current).as_posix(): {
            "rows": pq.read_metadata(path).num_rows,
            "sha256": hashlib.sha256(path.read_bytes()).hexdigest(),
        }
        for path in current.rglob("*.parquet")
    }
    assert manifest["files"] == found
    assert not list(current.rglob(".*"))


@pytest.mark.slow
@pytest.mark.parametrize("length", [2, 5, 6, 9, 11, 15])
def test_every_row_and_measure_at_any_length(build, wordle, monkeypatch, current, length):
    monkeypatch.setattr(partitions, "PARTITION_ROWS", 200)
    monkeypatch.setattr(partitions, "GROUP_ROWS", (1, 60))
    words, generator = random_words(length, 30, length, "abcdef"), random.Random(length)
    solutions = words[::2]
    build([f"{w} {generator.choice([0, 0.5, 7])}" for w in solutions], guesses=words[1::2]).ok()

    files = sorted(current.glob("scores/*"))
    assert len(files) == 3
    rows = [tuple(row.values()) for file in files for row in pq.read_table(file).to_pylist()]
    assert rows == [(g, s, rules.score(g, s)) for g in words for s in solutions]
    assert all(pq.read_metadata(file).num_rows % len(solutions) == 0 for file in files)

    for by in MEASURES if length == 5 else ["expected_information"]:
        flags = ["--by", by, "--limit", 0, "--format", "json"]
        streamed = wordle("rank", "--guesses", "guesses.txt", "--solutions", "words.txt", *flags)
        assert streamed.json == [
            pytest.approx(row, abs=1e-12) for row in wordle("top", *flags).json
        ]


@pytest.mark.parametrize(
    ("guesses", "solutions", "length"), [(41_000, 7320, 5), (10**5, 10**5, 15)]
)
def test_partitions_do_not_grow_with_the_lists(guesses, solutions, length):
    found = partitions.cut(guesses, Shape(length, solutions))
    assert [guess for each in found for guess in each.guesses] == list(range(guesses))
    assert max(len(each.guesses) for each in found) * solutions <= partitions.PARTITION_ROWS


def test_pyarrow_and_polars_see_plain_columns(built, current):
    built()
    arrow = pq.read_table(current / "scores")
    assert arrow.schema.types == [pa.string(), pa.string(), pa.int64()]
    polars = pl.read_parquet(current / "scores/*.parquet")
    assert dict(polars.schema) == {"guess": pl.String, "solution": pl.String, "score": pl.Int64}
    assert polars.to_dicts() == arrow.to_pylist()
    for table in ("words", "buckets", "guess_stats"):
        path = current / f"{table}.parquet"
        assert pl.read_parquet(path).to_dicts() == pq.read_table(path).to_pylist()
        assert not any(map(pa.types.is_dictionary, pq.read_schema(path).types))


@pytest.mark.slow
def test_the_database_describes_every_table_column_and_macro(everything_folder):
    database = everything_folder / "original/current/wordle.duckdb"
    tables = [name for name, table in TABLES.items() if table.step in (CORE, *ALL_EXTRAS)]
    with duckdb.connect(database, read_only=True) as connection:
        columns = connection.execute(
            "select table_name, column_name, data_type, comment from duckdb_columns() "
            "where not internal order by table_name, column_index"
        ).fetchall()
        comments = connection.execute(
            "select table_name, comment from duckdb_tables() union all "
            "select view_name, comment from duckdb_views() where not internal union all "
            "select function_name, comment from duckdb_functions() "
            "where not internal and schema_name = 'main'"
        ).fetchall()
    assert columns == [
        (table, name, column.type, column.description)
        for table in sorted(tables)
        for name, column in TABLES[table].columns.items()
    ]
    macros = {"solutions_for", "candidates", "next_guesses", "probabilities", "pattern", "tiles"}
    macros |= {"decision_tree", "score", "is_legal", "joint_stats", "matching", "board_guesses"}
    macros |= {"buckets", "help", "best_move"}
    assert {name for name, comment in comments if comment} == {*tables, *macros, "to_score"}


@pytest.mark.slow
@pytest.mark.parametrize("folder", ["plain", "it's [a] *dir?/guess=x/{y} é$1"])
def test_the_shell_opens_it_from_anywhere(build, folder):
    build(WORDS, "--artifacts", folder, "--fold", "é=e").ok()
    database = Path(folder, "custom/current/wordle.duckdb").absolute()
    [row] = run(BIN / "duckdb", "-readonly", "-json", database, EVERY_MACRO, cwd="/").json
    assert list(row.values()) == ANSWERS
    with wp.open_dataset(artifacts=folder) as data:
        assert list(data.sql(EVERY_MACRO).to_pylist()[0].values()) == ANSWERS


@pytest.mark.slow
def test_a_1x_client_opens_it(build, current):
    needs((old := ROOT / ".venv/duckdb-1").exists(), "DuckDB 1.x, which `make test` installs")
    build(WORDS, "--fold", "é=e").ok()
    script = (
        "import duckdb, json, sys; c = duckdb.connect(sys.argv[1], read_only=True); "
        "print(json.dumps([duckdb.__version__[:2], *c.execute(sys.argv[2]).fetchone()]))"
    )
    command = [sys.executable, "-c", script, current / "wordle.duckdb", EVERY_MACRO]
    assert run(*command, env=os.environ | {"PYTHONPATH": str(old)}).json == ["1.", *ANSWERS]


RECONNECTING = """
import duckdb, json, os, subprocess, sys
path = "artifacts/custom/current/wordle.duckdb"

def words(path):
    with duckdb.connect(path, read_only=True) as connection:
        return connection.execute("select count(*) from words").fetchone()[0]

held = duckdb.connect(path, read_only=True)
subprocess.run(["env", "-u", "PYTHONPATH", *sys.argv[1:]], check=True, capture_output=True)
counts = [words(path), words(os.path.realpath(path))]
held.close()
print(json.dumps([*counts, words(path)]))
"""


@pytest.mark.slow
def test_a_1x_client_sees_a_new_build_in_the_ways_that_the_docs_give(built):
    needs((old := ROOT / ".venv/duckdb-1").exists(), "DuckDB 1.x, which `make test` installs")
    built()
    rebuild = [BIN / "wordle", "build", "--direct", "--solutions", write_list("new.txt", WORDS[1:])]
    environment = os.environ | {"PYTHONPATH": str(old)}
    assert run(sys.executable, "-c", RECONNECTING, *rebuild, env=environment).json == [8, 7, 7]


def test_solutions_join_the_guesses_unless_told_not_to(build, wordle):
    assert "Added 2 solutions" in build(WORDS[:2], guesses=WORDS[2:]).ok().err
    assert sorted(wordle("top", "--format", "json").column("guess")) == WORDS
    build(WORDS[:2], "--exact-guesses", "--max-shrink", 100, guesses=WORDS[2:]).ok()
    assert sorted(wordle("top", "--format", "json").column("guess")) == WORDS[2:]


@pytest.mark.parametrize(
    ("flags", "phrase"),
    [
        (["--solutions", "missing.txt"], "missing.txt"),
        (["--solutions", "."], "Is a directory"),
        (["--solutions", "empty.txt"], "empty"),
        (["--solutions", "mixed.txt"], "'four'"),
        (["--guesses", "short.txt"], "same word length"),
        (["--artifacts", "words.txt/inside"], "writable folder"),
        (["--artifacts", "back\\slash"], "backslash"),
        (["--name", "../escape"], "cannot be a dataset name"),
        (["--name", "/tmp/escape"], "cannot be a dataset name"),
        (["--name", ".."], "cannot be a dataset name"),
        (["--name", ""], "cannot be a dataset name"),
        (["--with", "magic"], "second-guesses"),
        (["--with", "frequencies", "--language", "xx"], "wordfreq has no"),
        (["--with", "strategies", "--openers", "zzzzz"], "'zzzzz'"),
        (["--with", "strategies", "--modes", "easy"], "normal, hard, strict"),
        (["--with", "strategies", "--guesses", "one.txt", "--exact-guesses"], "No game can end"),
        (["--workers", "0"], "--workers"),
    ],
)
def test_bad_input_leaves_the_last_build_alone(built, build, flags, phrase):
    built()
    lists = {"empty": [], "mixed": ["cigar", "rebut", "four"], "short": ["four"], "one": ["cigar"]}
    for name, words in lists.items():
        write_list(f"{name}.txt", words)
    before = snapshot(".")
    build(WORDS, *flags).refused(phrase)
    assert snapshot(".") == before


@pytest.mark.parametrize(
    "command",
    ["top", "suggest", "sql from", "verify", "builds", "diff", "rollback", "prune", "pairs"],
)
def test_a_query_before_any_build(wordle, command):
    wordle(*command.split()).refused("wordle build")
    assert not Path("artifacts").exists()


def test_a_build_too_large_for_the_disk_is_refused(build):
    count = math.isqrt(shutil.disk_usage(".").free // 10) + 20_000
    words = list(map("".join, islice(product("abc", repeat=15), min(count, 1_000_000))))
    build(words).refused("estimated", "GB of disk space", "wordle rank")
    assert not list(Path("artifacts").rglob("*.parquet"))


@pytest.mark.parametrize("length", [3, 5, 15])
def test_the_disk_estimate_is_generous(build, current, length):
    build(random_words(5, 500, length, "abcdefghijkl")).ok()
    used = sum(map(len, snapshot(current).values()))
    assert used < workspace.disk_needed(500, 500, length)


@pytest.mark.slow
def test_heavy_libraries_are_imported_only_when_needed():
    def imported(*arguments):
        result = run(sys.executable, "-X", "importtime", WORDLE, *arguments).ok()
        return {line.split("|")[-1].strip() for line in result.err.splitlines()}

    slow = {"prefect", "numba", "pandas.core", "distributed"}
    lists = ["--solutions", write_list("words.txt", WORDS)]
    assert not imported("--help") & {*slow, "dask", "numpy", "duckdb", "pyarrow"}
    assert imported("build", "--direct", *lists) & {*slow, "dask"} == {"dask"}
    assert not imported("build", "--direct", *lists) & {*slow, "dask", "numpy", "pyarrow"}
    assert not imported("rank", *lists) & {*slow, "dask", "duckdb"}
    assert not imported("suggest", "cigar:BBBBB") & {*slow, "dask"}
