"""Each audit can fail: a fault is planted in a real build, and the build is refused."""

from pathlib import Path

import duckdb
import pytest
from support.files import snapshot
from support.words import WORDS, random_words

from wordle_pipeline import sql
from wordle_pipeline.runner import workspace
from wordle_pipeline.scoring.measures import MEASURES
from wordle_pipeline.steps import STEPS
from wordle_pipeline.steps.scores import partitions
from wordle_pipeline.store.schema import TABLES

FIRST = "where rowid = 1"
FAULTS = [
    ("every_pair_once", "scores", f"delete from t {FIRST}"),
    ("every_pair_once", "scores", f"insert into t from t {FIRST}"),
    ("every_pair_once", "scores", f"update t set solution = 'cigar' {FIRST}"),
    ("every_pair_once", "scores", f"update t set solution = 'other' {FIRST}"),
    ("every_pair_once", "scores", "delete from t where guess = 'cigar'"),
    ("every_pair_once", "scores", "insert into t select 'other', solution, 0 from t limit 8"),
    ("every_pair_once", "scores", f"update t set guess = 'cigar' {FIRST}"),
    ("every_pair_once", "scores", "delete from t where rowid = 63"),
    ("all_green", "scores", f"update t set score = 22222 {FIRST}"),
    ("all_green", "scores", "update t set score = 22220 where rowid = 0"),
    ("buckets_sum", "buckets", f"update t set score = null {FIRST}"),
    ("reference_sample", "scores", f"update t set score = 11111 {FIRST}"),
    ("buckets_sum", "buckets", f"update t set solution_count = solution_count + 1 {FIRST}"),
    ("buckets_sum", "buckets", "delete from t where guess = 'cigar'"),
    ("every_guess_measured", "guess_stats", f"delete from t {FIRST}"),
    ("every_guess_measured", "guess_stats", f"insert into t from t {FIRST}"),
    ("information_in_range", "guess_stats", f"update t set expected_information = -0.1 {FIRST}"),
    (
        "information_in_range",
        "guess_stats",
        "update t set expected_information = log2(bucket_count) + 1e-6",
    ),
    ("information_in_range", "guess_stats", f"update t set weighted_information = 'nan' {FIRST}"),
    ("information_in_range", "guess_stats", f"update t set expected_information = null {FIRST}"),
    ("frequencies_cover_words", "word_frequencies", f"delete from t {FIRST}"),
    ("frequencies_cover_words", "word_frequencies", f"update t set zipf = 12 {FIRST}"),
    ("every_pair_once", "scores", f"update t set score = null {FIRST}"),
    ("words_are_the_lists", "words", f"delete from t {FIRST}"),
    ("words_are_the_lists", "words", f"update t set word = 'other' {FIRST}"),
    ("words_are_the_lists", "words", f"update t set is_solution = false {FIRST}"),
    ("words_are_whole", "words", f"update t set letters = list_reverse(letters) {FIRST}"),
    ("words_are_whole", "words", f"update t set letters = [word] {FIRST}"),
    ("words_are_whole", "words", f"update t set weight = 1 {FIRST}"),
    (
        "words_are_whole",
        "words",
        "insert into t values ('abcde', split('abcde', ''), 0, 0, null, ['abcde'])",
    ),
    ("measures_match_buckets", "guess_stats", f"update t set is_solution = false {FIRST}"),
    *[
        (
            "measures_match_buckets",
            "guess_stats",
            f"update t set {name} = {name} + {1 if measure.type == 'BIGINT' else -1e-6} {FIRST}",
        )
        for name, measure in MEASURES.items()
    ],
]
WEIGHTED_FAULTS = [
    ("words_are_whole", "words", f"update t set weight = null {FIRST}"),
    ("words_are_whole", "words", f"update t set weight = -1 {FIRST}"),
    ("weighted_sample", "words", f"update t set weight = 99 {FIRST}"),
    ("weighted_sample", "guess_stats", "update t set weighted_information = expected_information"),
]
LONG = "where rowid = (select arg_max(rowid, len(guesses)) from t)"
SEARCH_FAULTS = [
    ("second_guesses_match_scores", "second_guesses", f"delete from t {FIRST}"),
    ("second_guesses_match_scores", "second_guesses", "update t set guess = opener"),
    ("two_steps_add_up", "two_step_stats", "delete from t"),
    ("two_steps_add_up", "two_step_stats", "insert into t from t"),
    ("two_steps_add_up", "two_step_stats", "update t set two_step_information = 1"),
    ("totals_match_games", "strategies", f"delete from t {FIRST}"),
    ("totals_match_games", "strategies", f"update t set avg_guesses = 1 {FIRST}"),
    ("pairs_match_scores", "pairs", f"update t set expected_information = 9 {FIRST}"),
    ("pairs_match_scores", "pairs", f"insert into t from t {FIRST}"),
    ("games_are_complete", "strategy_games", f"delete from t {FIRST}"),
    ("games_are_complete", "strategy_games", f"update t set guesses = guesses[:-2] {LONG}"),
    # Repeating the opener is consistent, but strict mode forbids it.
    (
        "games_replay",
        "strategy_games",
        "update t set guesses = [opener] || guesses where len(guesses) > 1",
    ),
    # Going straight to the solution is legal, but the player could not have known it.
    ("games_replay", "strategy_games", f"update t set guesses = [opener, solution] {LONG}"),
    (
        "optimal_is_unbeaten",
        "strategies",
        "update t set total_guesses = 999, max_guesses = 9 where policy = 'optimal'",
    ),
]


def shifted(step, rows="true", weight=40):
    """Totals that are wrong, yet agree with their bounds, averages and ranks."""
    total = f"total_guesses + {step}"
    columns = f"total_guesses = {total}, lower_bound = {total}, avg_guesses = ({total}) / {weight}"
    return f"update t set {columns} where {rows}"


ALL_BOUNDED = "status = 'bounded', total_guesses = null, avg_guesses = null, worst_rank = null"
COST_FAULTS = [
    ("costs_are_well_formed", "opener_costs", f"delete from t {FIRST}"),
    ("costs_are_well_formed", "opener_costs", f"insert into t from t {FIRST}"),
    ("costs_are_well_formed", "opener_costs", "delete from t where mode = 'strict'"),
    ("costs_are_well_formed", "opener_costs", f"update t set status = 'bounded' {FIRST}"),
    ("costs_are_well_formed", "opener_costs", f"update t set avg_guesses = 1 {FIRST}"),
    ("costs_fit_buckets", "opener_costs", f"update t set {ALL_BOUNDED}, lower_bound = 79"),
    ("costs_are_well_formed", "opener_costs", f"update t set losses = 1 {FIRST}"),
    ("costs_fit_buckets", "opener_costs", shifted(2000)),
    ("costs_agree_across_modes", "opener_costs", shifted(1, "mode = 'normal'")),
    ("ranks_follow_costs", "opener_costs", f"update t set best_rank = best_rank + 1 {FIRST}"),
    ("ranks_follow_costs", "opener_costs", f"update t set worst_rank = null {FIRST}"),
    ("costs_match_strategies", "opener_costs", shifted(1)),
    ("costs_match_strategies", "opener_costs", shifted(-1)),
    ("games_are_complete", "opener_games", f"delete from t {FIRST}"),
    ("games_replay", "opener_games", f"update t set guesses = [opener, solution] {LONG}"),
    (
        "trees_add_up",
        "opener_games",
        "update t set guesses = [opener] || guesses where len(guesses) > 1 and mode = 'normal'",
    ),
]
WELL_FORMED = "pair_costs_are_well_formed", "pair_costs"
SWAPPED = "first_guess = second_guess, second_guess = first_guess"
PAIR_FAULTS = [
    (*WELL_FORMED, f"insert into t from t {FIRST}; update t set rank = null"),
    (*WELL_FORMED, f"update t set {SWAPPED} {FIRST}"),
    (*WELL_FORMED, f"update t set second_guess = 'zzzz' {FIRST}"),
    (*WELL_FORMED, f"update t set avg_guesses = 1 {FIRST}"),
    (*WELL_FORMED, f"update t set rank = null {FIRST}"),
    (*WELL_FORMED, "update t set losses = 1"),
    (
        "pair_costs_fit_buckets",
        "pair_costs",
        "update t set total_guesses = 80, avg_guesses = 2, rank = 1",
    ),
    (
        "pair_trees_add_up",
        "pair_costs",
        "update t set total_guesses = total_guesses + 40, avg_guesses = avg_guesses + 1",
    ),
    ("games_are_complete", "pair_games", f"delete from t {FIRST}"),
]
# The lists weigh 820, and games are lost.
OBJECTIVE_FAULTS = [
    ("totals_match_games", "strategies", "update t set losses = losses + 1"),
    ("totals_match_games", "strategies", "update t set losses = null"),
    ("totals_match_games", "strategies", "update t set avg_guesses = total_guesses / 40"),
    ("optimal_is_unbeaten", "strategies", "update t set losses = 820 where policy = 'optimal'"),
    ("costs_are_well_formed", "opener_costs", f"update t set losses = 821 {FIRST}"),
    ("costs_are_well_formed", "opener_costs", f"update t set losses = null {FIRST}"),
    ("costs_are_well_formed", "opener_costs", "update t set avg_guesses = total_guesses / 40"),
    ("costs_agree_across_modes", "opener_costs", "update t set losses = 820 where mode = 'normal'"),
    ("costs_match_strategies", "opener_costs", "update t set losses = losses + 1"),
    ("costs_fit_buckets", "opener_costs", shifted(-800, weight=820)),
    ("ranks_follow_costs", "opener_costs", "update t set losses = 820 where mode = 'strict'"),
    ("trees_add_up", "opener_costs", "update t set losses = losses + 1"),
    ("trees_add_up", "opener_costs", shifted(1, weight=820)),
]


def plant(path, fault):
    with duckdb.connect() as connection:
        connection.execute(f"create table t as from read_parquet('{path}'); {fault}")
        connection.execute(f"copy t to '{path}' (format parquet, use_tmp_file false)")


@pytest.fixture
def _a_good_build(built):
    built(WORDS[:3])


def assert_refused(build, monkeypatch, audit, table, fault, words, *flags):
    before = snapshot("artifacts")
    write_scores, run_audits = partitions.write_scores, workspace.audit

    def write_badly(path, *arguments):
        write_scores(path, *arguments)
        plant(path, fault)

    def spoil_then_audit(work):
        plant(work.folder / f"{table}.parquet", fault)
        run_audits(work)

    if table == "scores":
        monkeypatch.setattr(partitions, "write_scores", write_badly)
    else:
        monkeypatch.setattr(workspace, "audit", spoil_then_audit)
    build(words, *flags).refused(f"failed the audit {audit}.", "Nothing was published", status=1)
    after = snapshot("artifacts")
    changed = [path for path in {*before, *after} if before.get(path) != after.get(path)]
    assert [p for p in changed if p.suffix != ".rejected" and p.name != "proofs.json"] == []


@pytest.mark.usefixtures("_a_good_build")
@pytest.mark.parametrize(("audit", "table", "fault"), FAULTS)
def test_a_fault_is_caught(build, monkeypatch, audit, table, fault):
    flags = ["--with", "frequencies"] if table == "word_frequencies" else []
    assert_refused(build, monkeypatch, audit, table, fault, WORDS, *flags)


@pytest.mark.usefixtures("_a_good_build")
@pytest.mark.parametrize(("audit", "table", "fault"), WEIGHTED_FAULTS)
def test_a_fault_in_the_weights_is_caught(build, monkeypatch, audit, table, fault):
    weighted = [f"{word} {weight}" for weight, word in enumerate(WORDS)]
    assert_refused(build, monkeypatch, audit, table, fault, weighted)


@pytest.mark.slow
@pytest.mark.usefixtures("_a_good_build")
@pytest.mark.parametrize(("audit", "table", "fault"), SEARCH_FAULTS)
def test_a_fault_in_a_search_is_caught(build, monkeypatch, audit, table, fault):
    words = random_words(6, 40, 4)
    flags = [
        "--with",
        "second-guesses,pairs,strategies",
        "--openers",
        words[0],
        "--modes",
        "strict",
    ]
    assert_refused(build, monkeypatch, audit, table, fault, words, *flags)


@pytest.mark.slow
@pytest.mark.usefixtures("_a_good_build")
@pytest.mark.parametrize(("audit", "table", "fault"), COST_FAULTS)
def test_a_fault_in_the_costs_is_caught(build, monkeypatch, audit, table, fault):
    words, extras = random_words(6, 40, 4), "opener-costs" + ",strategies" * ("strategies" in audit)
    flags = ["--with", extras, "--openers", words[9], "--modes", "normal,strict", "--prove", 0]
    assert_refused(build, monkeypatch, audit, table, fault, words, *flags)
    # The proofs behind it are not used again.
    assert len(list(Path("artifacts").rglob("*.rejected"))) == 2


@pytest.mark.slow
@pytest.mark.usefixtures("_a_good_build")
@pytest.mark.parametrize(("audit", "table", "fault"), OBJECTIVE_FAULTS)
def test_a_fault_in_weighted_totals_or_losses_is_caught(build, monkeypatch, audit, table, fault):
    words = random_words(6, 40, 4)
    extras = "strategies" if table == "strategies" else "opener-costs"
    flags = ["--with", extras + ",strategies" * ("strategies" in audit), "--openers", words[9]]
    flags += ["--modes", "normal,strict", "--prove", 0]
    flags += ["--weighted", "--allow-losses", "--max-guesses", 2]
    weighted = [f"{word} {weight}" for weight, word in enumerate(words, 1)]
    assert_refused(build, monkeypatch, audit, table, fault, weighted, *flags)


@pytest.mark.slow
@pytest.mark.usefixtures("_a_good_build")
@pytest.mark.parametrize(("audit", "table", "fault"), PAIR_FAULTS)
def test_a_fault_in_the_pairs_is_caught(build, monkeypatch, audit, table, fault):
    words = random_words(6, 40, 4)
    assert_refused(build, monkeypatch, audit, table, fault, words, "--with", "pair-costs")
    assert len(list(Path("artifacts").rglob("*.rejected"))) == 1


def test_every_audit_is_run_and_has_a_planted_fault():
    files = {path.stem for path in sql.FOLDER.glob("audits/*.sql")}
    assert files == {audit.name for step in STEPS.values() for audit in step.audits}
    faults = FAULTS + WEIGHTED_FAULTS + SEARCH_FAULTS + COST_FAULTS + PAIR_FAULTS
    planted = {audit for audit, _, _ in faults}
    assert planted == files | partitions.RULES.keys()


def test_every_table_has_an_audit():
    audited = {audit.table for step in STEPS.values() for audit in step.audits}
    assert audited | {"scores"} == TABLES.keys()
