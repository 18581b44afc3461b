"""A dataset keeps what it has until someone names it."""

from pathlib import Path

import pytest
from support.files import copy_fixture
from support.words import WORDS, random_words, write_list

import wordle_pipeline as wp
from wordle_pipeline.runner.options import BuildOptions
from wordle_pipeline.runner.plan import plan_build
from wordle_pipeline.runner.stages import run_build

pytestmark = pytest.mark.slow

WEIGHTED = [f"{word} {weight}" for weight, word in enumerate(WORDS, 1)]


def manifest():
    with wp.open_dataset() as data:
        return data.manifest


def extras():
    return manifest()["inputs"]["with"]


def distinct(column, table, where="true"):
    with wp.open_dataset() as data:
        query = f"select distinct {column} from {table} where {where} order by 1"
        return data.sql(query)[0].to_pylist()


@pytest.fixture
def add(wordle):
    return lambda *flags: wordle("add", *flags, "--direct").ok()


def test_the_next_build_keeps_every_table_option_and_objective(built, build, add, wordle):
    built(WORDS[1:], "--with", "pairs")
    add("frequencies", "--language", "de", "--weight-by", "frequency")
    add("opener-costs", "--modes", "hard", "--prove", 2, "--allow-losses", "--max-guesses", 2)
    add("strategies", "--openers", "cigar", "--modes", "strict")
    before = manifest()
    assert "up to date" in build(WORDS[1:], "--with", "pairs").ok().err

    build(WORDS, "--with", "pairs").ok()
    after = manifest()
    assert after["files"].keys() == before["files"].keys()
    for step, options in before["parameters"].items():
        assert options | {"weights": 0} == after["parameters"][step] | {"weights": 0}
    assert after["inputs"]["objective"] == {"weighted": True, "allow_losses": True}
    wordle("push", "remote").ok()
    assert Path("remote/custom/latest/opener_costs.parquet").exists()


def test_so_does_the_build_that_repairs_a_moved_or_damaged_dataset(built, build, add):
    built()
    add("frequencies")
    Path("artifacts").rename("moved")
    assert "up to date" in build(WORDS, "--artifacts", "moved").ok().err
    Path("moved").rename("artifacts")
    Path("artifacts/custom/current/manifest.json").write_text("{")
    build().ok()
    assert extras() == ["frequencies"]


@pytest.mark.parametrize(
    ("flags", "left"),
    [
        (["--without", "pairs"], ["frequencies"]),
        (["--without", "pairs,frequencies"], []),
        (["--without", "all"], []),
        (["--without", "all", "--with", "pairs"], ["pairs"]),
        (["--with", "all", "--without", "pairs,strategies"], ["frequencies", "second-guesses"]),
    ],
)
def test_without_drops_what_it_names(built, build, flags, left):
    built(WORDS, "--with", "frequencies,pairs")
    build(WORDS, *flags).ok()
    assert extras() == left


def test_without_in_a_file_and_in_python_and_its_mistakes(built, build, wordle):
    built(WORDS, "--with", "frequencies,pairs")
    build(WORDS, "--without", "magic").refused("Unknown extra 'magic'")
    build(WORDS, "--with", "pairs", "--without", "pairs").refused("both name pairs")
    wp.build(solutions="words.txt", without="pairs").close()
    assert extras() == ["frequencies"]
    write_list("wordle.toml", ["[datasets.custom]", 'solutions = "words.txt"', 'without = "all"'])
    wordle("build", "--direct", "--config", "wordle.toml").ok()
    assert extras() == []


def test_add_only_adds_modes_and_openers_and_a_build_spells_them_out(built, build, add):
    words = random_words(5, 40)
    built(words, "--with", "strategies,opener-costs", "--prove", 1)
    usual, optimal = (distinct("opener", "strategies", w) for w in ("true", "policy = 'optimal'"))
    first, second, *_ = sorted({*words} - {*usual})
    add("opener-costs", "--modes", "hard")
    add("strategies", "--openers", first)
    add("strategies", "--openers", second)
    assert "up to date" in build(words, "--with", "strategies,opener-costs").ok().err
    assert distinct("mode", "opener_costs") == ["hard", "normal"]
    assert distinct("opener", "strategies") == sorted([*usual, first, second])
    assert distinct("opener", "strategies", "policy = 'optimal'") == sorted(
        [*optimal, first, second]
    )

    build(words, "--modes", "hard", "--openers", first).ok()
    assert (distinct("mode", "opener_costs"), distinct("opener", "strategies")) == (
        ["hard"],
        [first],
    )
    build(words, "--openers", "*").ok()
    assert distinct("opener", "strategies") == usual


def test_a_nightlys_flags_for_one_extra_leave_another_alone(built, build, add):
    nightly = ["--with", "strategies", "--modes", "hard"]
    built(WORDS, *nightly)
    add("opener-costs", "--modes", "strict")
    assert "up to date" in build(WORDS, *nightly).ok().err
    assert distinct("mode", "opener_costs") == ["strict"]


def test_an_extra_that_is_only_kept_keeps_its_budget(built, build, add):
    built(WORDS[1:])
    add("opener-costs", "--budget", "90m")
    build(WORDS).ok()
    assert manifest()["budgets"] == {"opener-costs": 5400}
    build(WORDS, "--with", "opener-costs", "--force").ok()
    assert manifest()["budgets"] == {}


def test_what_new_lists_cannot_have(built, build):
    built(WORDS, "--with", "strategies", "--openers", "awake,cigar")
    assert "no longer have awake" in build(WORDS[1:]).ok().err
    assert distinct("opener", "strategies") == ["cigar"]
    unplayable = [WORDS[1:], "--exact-guesses"]
    build(*unplayable, guesses=WORDS[2:]).refused("No game can end", "--without strategies")
    build(*unplayable, "--without", "strategies", guesses=WORDS[2:]).ok()


def test_weights_count_once_there_are_any_until_someone_says_otherwise(built, build):
    def counted():
        return {
            step["weighted"] for step in manifest()["parameters"].values() if "weighted" in step
        }

    built(WORDS, "--with", "all,opener-costs,pair-costs")
    past = ["--exclude", write_list("past.txt", ["cigar"]), "--repeat-weight", 0.1]
    even = distinct("avg_guesses", "opener_costs")
    build(WORDS, *past).ok()
    assert counted() == {True}
    assert distinct("avg_guesses", "opener_costs") != even
    build(WORDS, *past, "--no-weighted").ok()
    build(WEIGHTED).ok()
    assert (counted(), distinct("avg_guesses", "opener_costs")) == ({False}, even)
    build(WEIGHTED, "--weighted").ok()
    build(WORDS).ok()
    assert counted() == {False}


def test_an_earlier_releases_extras_are_kept_and_come_to_count_its_weights(build, wordle):
    copy_fixture("release-1.1.0")
    had = extras()
    with wp.open_dataset() as data:
        words = data.sql("from words").to_pylist()
        assert data.manifest["inputs"]["weighted"]
    solutions = [f"{row['word']} {row['weight']}" for row in words if row["is_solution"]]
    build(solutions, "--name", "tiny", guesses=[row["word"] for row in words]).ok()
    assert extras() == had
    assert distinct("mode", "opener_costs") == ["hard", "normal"]
    assert manifest()["inputs"]["objective"]["weighted"]
    wordle("verify").ok()


def test_a_table_that_is_added_while_a_build_reads_its_lists_is_not_lost(built, add):
    built()
    plan = plan_build(BuildOptions(solutions=Path("words.txt"), force=True))
    add("frequencies")
    with pytest.raises(wp.WordleError, match="went live just now"):
        run_build(lambda: plan)
    assert extras() == ["frequencies"]


@pytest.mark.parametrize("flags", [[], ["--repeat-weight", 0.1]])
def test_past_answers_that_have_shrunk_are_refused(build, add, flags):
    words = random_words(1, 40)

    def with_past(count, *more):
        return build(words, "--exclude", write_list("past.txt", words[:count]), *flags, *more)

    with_past(10).ok()
    add("frequencies")
    with_past(0).refused("past answers shrank by 100%, from 10 words to 0", "--max-shrink 100")
    with_past(7).refused("past answers shrank by 30%")
    with_past(8).ok()
    with_past(0, "--max-shrink", 100).ok()
