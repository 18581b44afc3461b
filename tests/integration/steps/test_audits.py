"""Each audit can fail: a fault is planted in a real build, and its step's audits find it.

The faults of one scenario share one build. What follows a failed audit depends only on the table,
so one fault for each table of each scenario also goes through the whole command.
"""

from dataclasses import dataclass, replace

import duckdb
import pytest
from support.files import snapshot
from support.words import WORDS, random_words

from wordle_pipeline import sql
from wordle_pipeline.base.errors import AuditError
from wordle_pipeline.runner import workspace
from wordle_pipeline.scoring.measures import MEASURES
from wordle_pipeline.steps import STEPS
from wordle_pipeline.steps.scores import partitions
from wordle_pipeline.store.connection import prepare_audits, run_audits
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
    ("frequencies_cover_words", "word_frequencies", "update t set zipf = 1, is_common = true"),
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
WEIGHTED_SEARCH_FAULTS = [
    (audit, table, f"update t set weighted_information = {value}")
    for audit, table, unweighted in [
        ("pairs_match_scores", "pairs", "expected_information"),
        ("second_guesses_match_scores", "second_guesses", "expected_information"),
        ("two_steps_add_up", "two_step_stats", "two_step_information"),
    ]
    for value in (unweighted, "weighted_information + 1e-6", "null")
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
    ("ranks_follow_costs", "opener_costs", f"update t set rank = rank + 1 {FIRST}"),
    ("ranks_follow_costs", "opener_costs", f"update t set rank = null {FIRST}"),
    ("costs_match_strategies", "opener_costs", shifted(1)),
    ("costs_match_strategies", "opener_costs", shifted(-1)),
]
UNSETTLED_FAULTS = [
    ("ranks_follow_costs", "opener_costs", "update t set rank = best_rank where rank is null"),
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
]
OPENERS, REPLAY = "book_has_the_proven_openers", "book_replays"
ONE_TREE = "where mode = 'strict' and opener = (select min(opener) from t)"
NORMAL, STRICT = "mode = 'normal'", "mode = 'strict'"
# The largest position after an opener, and one of two candidates.
LARGE = "where rowid = (select arg_max(rowid, candidate_count) from t where turn = 2 and {})"
SMALL = "where rowid = (select min(rowid) from t where candidate_count = 2 and mode = 'normal')"
BOOK_FAULTS = [
    (OPENERS, "book", f"delete from t {ONE_TREE}"),
    (OPENERS, "book", "delete from t where turn = 1"),
    (OPENERS, "book", "update t set total_guesses = total_guesses - 1 where turn = 1"),
    (
        OPENERS,
        "book",
        "insert into t select * replace ('hard' as mode) from t where mode = 'strict'",
    ),
    (OPENERS, "book", f"update t set opener = null {SMALL}"),
    (OPENERS, "book_games", f"delete from t {ONE_TREE}"),
    (OPENERS, "book_games", f"update t set mode = null {FIRST}"),
    ("book_moves_are_legal", "book", f"update t set guess = opener {LARGE.format(STRICT)}"),
    (REPLAY, "book", f"update t set guess = opener {LARGE.format(NORMAL)}"),
    (REPLAY, "book", f"update t set guess = opener {SMALL}"),
    (REPLAY, "book", f"update t set guess = 'zzzz' {SMALL}"),
    (REPLAY, "book", f"update t set guess = null {SMALL}"),
    (REPLAY, "book", "update t set guess = 'zzzz' where turn = 1"),
    (REPLAY, "book", f"delete from t {SMALL}"),
    (REPLAY, "book", f"insert into t from t {SMALL}"),
    (REPLAY, "book", f"insert into t select * replace (clues || ' ' as clues) from t {SMALL}"),
    (REPLAY, "book", f"insert into t select * replace (null as clues) from t {SMALL}"),
    *[
        (REPLAY, "book", f"update t set {column} = {value} {SMALL}")
        for column in ("turn", "candidate_count", "total_guesses", "avg_guesses", "losses")
        for value in (f"{column} + 1", "null")
    ],
    (REPLAY, "book_games", f"delete from t {FIRST}"),
    (REPLAY, "book_games", f"insert into t from t {FIRST}"),
    (REPLAY, "book_games", f"update t set solution = 'zzzz' {FIRST}"),
    (REPLAY, "book_games", f"update t set guess_count = guess_count + 1 {FIRST}"),
]
# The lists weigh 820, and games are lost.
LOST_BOOK_FAULTS = [
    (OPENERS, "book", "update t set losses = losses - 1 where turn = 1"),
    (REPLAY, "book", "update t set losses = 0 where turn = 2"),
    (REPLAY, "book", "update t set avg_guesses = total_guesses / candidate_count"),
    (
        REPLAY,
        "book",
        f"insert into t select * replace (3 as turn, clues || ' x' as clues) from t {SMALL}",
    ),
    (REPLAY, "book_games", "update t set guess_count = 4 where guess_count = 3"),
]


@dataclass(frozen=True)
class Scenario:
    """A build, and the faults to plant in it."""

    name: str
    faults: list
    words: list
    flags: tuple = ()
    # How many journals it keeps proofs in.
    journals: int = 0
    is_slow: bool = True


def weighted(words, lightest):
    return [f"{word} {weight}" for weight, word in enumerate(words, lightest)]


def with_strategies(faults, is_wanted):
    """Some faults are found only beside `strategies`, which would find others too early."""
    return [each for each in faults if ("strategies" in each[0] + each[1]) == is_wanted]


FORTY = random_words(6, 40, 4)
SEARCHES = "--with", "second-guesses,pairs,strategies", "--openers", FORTY[0], "--modes", "strict"
COSTS = "--with", "opener-costs", "--openers", FORTY[9], "--modes", "normal,strict", "--prove", 0
LOSING = "--weighted", "--allow-losses", "--max-guesses", 2
LOSSES = COSTS + LOSING
BOOK = "--with", "book", "--modes", "normal,strict", "--prove", 3
STRATEGIES = "--with", "strategies"
SCENARIOS = [
    Scenario("core", FAULTS, WORDS, ("--with", "frequencies"), is_slow=False),
    Scenario("weights", WEIGHTED_FAULTS, weighted(WORDS, 0), is_slow=False),
    Scenario("searches", SEARCH_FAULTS, FORTY, SEARCHES),
    Scenario("weighted searches", WEIGHTED_SEARCH_FAULTS, weighted(FORTY, 1), SEARCHES),
    Scenario("costs", with_strategies(COST_FAULTS, False), FORTY, COSTS, 2),
    Scenario("costs, strategies", with_strategies(COST_FAULTS, True), FORTY, COSTS + STRATEGIES, 2),
    Scenario("unsettled", UNSETTLED_FAULTS, FORTY, ("--with", "opener-costs", "--prove", 1), 1),
    Scenario("losses", with_strategies(OBJECTIVE_FAULTS, False), weighted(FORTY, 1), LOSSES, 2),
    Scenario(
        "losses, strategies",
        with_strategies(OBJECTIVE_FAULTS, True),
        weighted(FORTY, 1),
        LOSSES + STRATEGIES,
        2,
    ),
    Scenario("book", BOOK_FAULTS, FORTY, BOOK, 4),
    Scenario("book, losses", LOST_BOOK_FAULTS, weighted(FORTY, 1), BOOK + LOSING, 4),
    Scenario("pairs", PAIR_FAULTS, FORTY, ("--with", "pair-costs"), 1),
]


def cases():
    """Those for a shared build, and those for the whole command.

    `scores` is audited by the task that writes it, so all of its faults need the whole command.
    """
    shared, whole = [], []
    for scenario in SCENARIOS:
        marks = [pytest.mark.slow] if scenario.is_slow else []
        tables_seen = set()
        for audit, table, fault in scenario.faults:
            case = pytest.param(
                scenario, audit, table, fault, marks=marks, id=f"{scenario.name}: {table}: {fault}"
            )
            if table == "scores" or table not in tables_seen:
                whole.append(case)
            else:
                shared.append(case)
            tables_seen.add(table)
    return shared, whole


SHARED_CASES, WHOLE_CASES = cases()


def plant(path, fault):
    with duckdb.connect() as connection:
        connection.execute(f"create table t as from read_parquet('{path}'); {fault}")
        connection.execute(f"copy t to '{path}' (format parquet, use_tmp_file false)")


@pytest.fixture(scope="module")
def _workspaces():
    return {}


@pytest.fixture
def space(scenario, _workspaces, build, tmp_path_factory):
    """The workspace of a build that passed its audits. Only the first test to ask makes it."""
    if scenario.name not in _workspaces:
        audit = workspace.audit

        def audit_and_keep(space):
            audit(space)
            _workspaces[scenario.name] = space

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(workspace, "audit", audit_and_keep)
            folder = tmp_path_factory.mktemp("audited")
            build(scenario.words, *scenario.flags, "--artifacts", folder).ok()
    # A copy opens a connection of its own, which has cached none of the files.
    return replace(_workspaces[scenario.name])


@pytest.mark.parametrize(("scenario", "audit", "table", "fault"), SHARED_CASES)
def test_a_fault_fails_its_audit(space, audit, table, fault):
    path = space.folder / f"{table}.parquet"
    intact = path.read_bytes()
    try:
        plant(path, fault)
        with space.opened(space.files) as connection:
            prepare_audits(connection, space.plan.inputs, space.plan.parameters)
            # The earlier steps' audits have passed already, and do not read this table.
            with pytest.raises(AuditError, match=rf"failed the audit {audit}\."):
                run_audits(connection, STEPS[TABLES[table].step].audits)
    finally:
        path.write_bytes(intact)


@pytest.mark.slow
@pytest.mark.parametrize("scenario", [each for each in SCENARIOS if each.name == "book"])
def test_only_an_unfinished_book_may_lack_an_opener(space):
    def audit(*unfinished):
        with space.opened(space.files) as connection:
            for table in ("book", "book_games"):
                rows = f"from '{space.folder / table}.parquet' where mode = 'normal'"
                connection.execute(f"create or replace view {table} as {rows}")
            prepare_audits(connection, space.plan.inputs, space.plan.parameters, unfinished)
            run_audits(connection, STEPS["book"].audits)

    audit("book")
    with pytest.raises(AuditError, match=OPENERS):
        audit()


@pytest.mark.parametrize(("scenario", "audit", "table", "fault"), WHOLE_CASES)
def test_a_build_with_a_fault_is_refused(built, build, monkeypatch, scenario, audit, table, fault):
    built(WORDS[:3])
    before = snapshot("artifacts")
    write_scores, real_audit = partitions.write_scores, workspace.audit

    def write_badly(path, *arguments):
        write_scores(path, *arguments)
        plant(path, fault)

    def spoil_then_audit(space):
        plant(space.folder / f"{table}.parquet", fault)
        real_audit(space)

    if table == "scores":
        monkeypatch.setattr(partitions, "write_scores", write_badly)
    else:
        monkeypatch.setattr(workspace, "audit", spoil_then_audit)
    result = build(scenario.words, *scenario.flags)
    result.refused(f"failed the audit {audit}.", "Nothing was published", status=1)

    after = snapshot("artifacts")
    changed = [path for path in {*before, *after} if before.get(path) != after.get(path)]
    proofs = [path for path in changed if path.parent.name == "proofs"]
    assert [path for path in changed if path not in proofs and path.name != "proofs.json"] == []
    assert len(proofs) == scenario.journals
    # Proofs are set aside if their own step's table is at fault, and are otherwise kept.
    step = STEPS[TABLES[table].step]
    rejected = [path for path in proofs if path.suffix == ".rejected"]
    own_journals = len(proofs) // 2 if step.name == "book" else len(proofs)
    assert len(rejected) == (own_journals if step.learn else 0)


def test_every_audit_is_run_and_has_a_planted_fault():
    files = {path.stem for path in sql.FOLDER.glob("audits/*.sql")}
    assert files == {audit.name for step in STEPS.values() for audit in step.audits}
    planted = {audit for scenario in SCENARIOS for audit, _, _ in scenario.faults}
    assert planted == files | partitions.RULES.keys()


def test_every_table_has_an_audit():
    audited = {audit.table for step in STEPS.values() for audit in step.audits}
    assert audited | {"scores"} == {name for name, table in TABLES.items() if table.step}
