"""`wordle add`, and the builds that are refused in its favour."""

import json
import shlex
from pathlib import Path

import pytest
from support.files import copy_fixture, damage, snapshot
from support.words import WORDS, random_words

import wordle_pipeline as wp

FRENCH = ["école 3", "élève 1", "livre 0.5"]


def live():
    with wp.open_dataset() as data:
        return data.candidates(), data.manifest["inputs"]["with"]


def follow(wordle, refusal):
    return wordle(*shlex.split(refusal.err.splitlines()[-1])[1:], "--direct").ok()


def test_it_keeps_the_words_and_never_reads_the_lists(build, wordle, current):
    build(FRENCH, "--fold", "è=e", "--locale", "fr").ok()
    before = json.loads((current / "manifest.json").read_text())
    Path("words.txt").unlink()
    assert "Reused scores" in wordle("add", "frequencies", "--direct").ok().err
    after = json.loads((current / "manifest.json").read_text())
    assert after["inputs"] == before["inputs"] | {"with": ["frequencies"]}
    assert after["files"].items() > before["files"].items()
    assert "livre" in wordle("top", "--common", "--format", "json").column("guess")
    assert "up to date" in wordle("add", "frequencies", "--direct").ok().err
    assert (
        "up to date"
        in build(FRENCH, "--fold", "è=e", "--locale", "fr", "--with", "frequencies").err
    )


@pytest.mark.slow
def test_two_hints_in_a_row_keep_both_tables(build, wordle):
    build(WORDS, "--artifacts", "artifacts").ok()
    hints = [wordle("top", "--common").refused(), wordle("sql", "from pairs").refused()]
    for hint in hints:
        follow(wordle, hint)
    assert live() == (WORDS, ["frequencies", "pairs"])


def test_a_hint_after_a_rollback_keeps_the_rejected_list_out(build, wordle):
    build(WORDS).ok()
    build(WORDS[:2], "--max-shrink", 100).ok()
    wordle("rollback").ok()
    follow(wordle, wordle("top", "--common").refused())
    assert live() == (WORDS, ["frequencies"])


@pytest.mark.slow
def test_options_reach_only_the_extras_named(build, wordle):
    words = random_words(5, 30)

    def column(name, table):
        return wordle("sql", f"select distinct {name} from {table}", "--format", "json").column(
            name
        )

    build(words, "--with", "strategies", "--openers", words[0], "--modes", "hard").ok()
    wordle("add", "second-guesses", "--openers", words[1], "--direct").ok()
    assert (column("opener", "strategies"), column("opener", "two_step_stats")) == (
        [words[0]],
        [words[1]],
    )
    wordle("add", "strategies", "--max-guesses", 9, "--direct").ok()
    assert (column("opener", "strategies"), column("mode", "strategies")) == ([words[0]], ["hard"])
    asked = ["strategy", words[0], "--policy", "optimal", "--mode", "hard"]
    assert "task" not in wordle(*asked, "--max-guesses", 9).ok().err
    assert "task" in wordle(*asked).ok().err


def test_a_damaged_table_is_made_again_but_damaged_words_cannot_be(built, wordle, current):
    built()
    damage(current / "buckets.parquet")
    assert "Scoring" in wordle("add", "frequencies", "--direct").ok().err
    wordle("verify").ok()
    damage(current / "words.parquet")
    wordle("add", "frequencies", "--direct").refused("words.parquet", "rollback", status=1)


def test_mistakes(build, wordle):
    wordle("add", "pairs", "--direct").refused("wordle build")
    build().ok()
    before = snapshot("artifacts")
    wordle("add", "magic", "--direct").refused("'magic'", "second-guesses")
    wordle("add", ",", "--direct").refused("Name what to add")
    wordle("add", "strategies", "--openers", "zzzzz", "--direct").refused("'zzzzz'")
    assert snapshot("artifacts") == before


@pytest.mark.parametrize(("name", "flags"), [("fr", ["--force"]), ("original", [])])
def test_the_default_lists_never_replace_others(build, wordle, name, flags):
    build(FRENCH, "--name", name).ok()
    before = snapshot("artifacts")
    refusal = wordle("build", "--direct", "--name", name, "--with", "frequencies", *flags)
    refusal.refused("holds other lists", "--lists", "--solutions", "wordle add frequencies")
    assert snapshot("artifacts") == before
    follow(wordle, refusal)
    assert live() == (["livre", "école", "élève"], ["frequencies"])


def test_the_default_lists_do_not_replace_a_damaged_dataset(build, wordle):
    build(FRENCH, "--name", "fr").ok()
    Path("artifacts/fr/current/manifest.json").unlink()
    wordle("build", "--direct", "--name", "fr").refused("holds other lists")


def test_format_1_can_be_built_on_and_rolled_back_to(build, wordle):
    current = copy_fixture("format-1")
    old, tables = current.resolve(), snapshot(current)
    build(WORDS, "--name", "tiny").ok()
    assert {"change": "solution added", "word": "sissy"}.items() <= {
        item for row in wordle("diff", "--format", "json").json for item in row.items()
    }
    wordle("rollback").ok()
    assert current.resolve() == old
    assert {p for p, data in snapshot(current).items() if data != tables.get(p)} == {
        old / "datapackage.json",
        old / "wordle.duckdb",
        old / "wordle.duckdb.json",
    }
    wordle("verify").ok()


def test_format_1_can_be_added_to(wordle):
    current = copy_fixture("format-1")
    before = json.loads((current / "manifest.json").read_text())["files"]
    wordle("add", "frequencies", "--language", "fr", "--direct").ok()
    after = json.loads((current / "manifest.json").read_text())["files"]
    assert [name for name in before if before[name] != after[name]] == ["word_frequencies.parquet"]
    wordle("verify").ok()
    stored = ["strategy", "CIGÀR", "--policy", "optimal", "--no-weighted"]
    assert "task" not in wordle(*stored).ok().err
    wordle("rollback").ok()
    assert json.loads((current / "manifest.json").read_text())["files"] == before
