"""The macros for words, letters and several boards, against Wordle by brute force."""

import random
import re
from collections import Counter
from math import log2

import duckdb
import pytest
from support.words import WORDS, information, is_legal, marks, random_words, write_list

import wordle_pipeline as wp
from wordle_pipeline.scoring import rules
from wordle_pipeline.store.catalog import public_macros

GUESSES = random_words(16, 120, 5, "abcdé")
SOLUTIONS = GUESSES[::2]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("macros")
    guesses, solutions = write_list(folder / "g", GUESSES), write_list(folder / "s", SOLUTIONS)
    wp.build(guesses=guesses, solutions=solutions, artifacts=folder).close()
    return folder


@pytest.fixture(scope="module")
def ask(folder):
    with duckdb.connect(folder / "custom/current/wordle.duckdb", read_only=True) as database:
        yield lambda query, *values: database.execute(query, values).fetchall()


def game(seed, turns):
    """Some clues, as pairs and as typed, and the candidates that they leave."""
    generator = random.Random(seed)
    hidden = generator.choice(SOLUTIONS)
    clues = [(guess, marks(guess, hidden)) for guess in generator.sample(GUESSES, turns)]
    left = [word for word in SOLUTIONS if all(marks(g, word) == m for g, m in clues)]
    return clues, [":".join(clue) for clue in clues], left


def test_score_agrees_with_every_stored_score(ask):
    assert ask("select count(*) filter (score(guess, solution) = score) from scores") == [(7200,)]


@pytest.mark.parametrize("length", [2, 6, 15])
def test_score_takes_words_outside_the_lists(ask, length):
    pairs = list(zip(*[random_words(n, 9, length, "xyö") for n in (1, 2)], strict=True))
    query = "select score(upper(p[1]), p[2]) from unnest(?) with ordinality _(p, n) order by n"
    assert ask(query, pairs) == [(rules.score(*pair),) for pair in pairs]


def test_a_null_word_gives_null(ask):
    assert ask("select score(null, 'abcde'), is_legal(null, '')") == [(None, None)]


@pytest.mark.parametrize("mode", ["normal", "hard", "strict"])
def test_is_legal(ask, mode):
    for seed in range(4):
        clues, typed, _ = game(seed, 1 + seed % 2)
        query = "select word from words where is_legal(word, ?, mode := ?) order by word"
        assert ask(query, typed, mode) == [(g,) for g in GUESSES if is_legal(g, clues, mode)]
    assert ask("select is_legal('zzzzz', '', mode := ?)", mode) == [(False,)]


def test_is_legal_takes_clues_from_a_column(ask):
    games = [game(seed, 1) for seed in range(30)]
    rows = [[GUESSES[n], typed[0]] for n, (_, typed, _) in enumerate(games)]
    query = "select is_legal(r[1], r[2]) from unnest(?) with ordinality _(r, n) order by n"
    expected = [(is_legal(GUESSES[n], clues, "hard"),) for n, (clues, _, _) in enumerate(games)]
    assert ask(query, rows) == expected
    assert len(set(expected)) == 2


@pytest.mark.parametrize("count", [1, 2, 3])
def test_joint_stats(ask, count):
    fixed = random.Random(count).sample(GUESSES, count)
    sizes = Counter(tuple(marks(g, word) for g in fixed) for word in SOLUTIONS).values()
    bits = sum(size / 60 * log2(60 / size) for size in sizes)
    query = "select guesses, bucket_count, max_bucket, expected_information from joint_stats(?)"
    expected = [(" ".join(fixed), len(sizes), max(sizes), pytest.approx(bits))]
    assert ask(query, fixed) == ask(query, ", ".join(fixed).upper()) == expected


@pytest.mark.parametrize(
    ("known", "containing", "without"),
    [("?????", "", ""), ("?b???", "", ""), ("????é", "aa", ""), ("a????", "b", "ac")],
)
def test_matching(ask, known, containing, without):
    form = known.replace("?", f"[^{without}]" if without else ".")
    expected = [
        (word, word in SOLUTIONS)
        for word in GUESSES
        if re.fullmatch(form, word) and Counter(containing) <= Counter(word)
    ]
    query = "from matching(?, containing := ?, without := ?)"
    assert expected
    assert ask(query, known, containing, without) == expected
    assert ask(query, known.upper(), list(containing), ", ".join(without)) == expected


@pytest.mark.parametrize("turns", [0, 1, 2])
def test_buckets_takes_clues(ask, wordle, folder, turns):
    _, typed, left = game(turns, turns)
    sizes = Counter(marks(GUESSES[7], word) for word in left)
    expected = sorted(sizes.items(), key=lambda b: (-b[1], b[0].replace("G", "Z")))
    assert ask("select pattern, solution_count from buckets(?, ?)", GUESSES[7], typed) == expected
    rows = wordle("buckets", GUESSES[7], *typed, "--artifacts", folder, "--format", "json").json
    assert [(row["pattern"], row["solution_count"]) for row in rows] == expected


@pytest.mark.parametrize("macro", ["candidates", "probabilities", "next_guesses"])
@pytest.mark.parametrize("turns", [0, 2])
def test_clues_may_be_a_list(ask, macro, turns):
    typed = game(5, turns)[1]
    as_list, as_text = (ask(f"from {macro}(?)", clues) for clues in (typed, " ".join(typed)))
    assert [row[0] for row in as_list] == [row[0] for row in as_text] != []


@pytest.mark.parametrize("seed", range(6))
def test_several_boards(ask, wordle, folder, seed):
    generator = random.Random(seed)
    hidden, played = generator.sample(SOLUTIONS, 4), generator.sample(GUESSES[1::2], seed % 3)
    played += hidden[: seed // 4]
    boards = [" ".join(f"{guess}:{marks(guess, word)}" for guess in played) for word in hidden]
    unsolved = [
        [other for other in SOLUTIONS if all(marks(g, other) == marks(g, word) for g in played)]
        for word in hidden
        if word not in played
    ]
    rows = [
        (
            g,
            [g] in unsolved,
            any(g in b for b in unsolved),
            sum(information(g, b) for b in unsolved),
        )
        for g in GUESSES
    ]
    rows.sort(key=lambda row: (not row[1], -round(row[3], 9), not row[2], row[0]))
    expected = [(*row[:3], *[pytest.approx(row[3])] * 2) for row in rows]
    assert ask("from board_guesses(?)", boards) == expected
    flags = [part for board in boards for part in ("--board", board)]
    result = wordle("suggest", *flags, "--artifacts", folder, "--format", "json")
    assert [tuple(row.values()) for row in result.json] == expected[:10]


def test_a_sure_win_comes_before_more_information(build, wordle):
    build(["bills", "fills", "hills", "mound"], guesses=["bfhzz", "lllll"]).ok()
    boards = ["--board", "lllll:BBGGB", "--board", "lllll:BBBBB"]
    result = wordle("suggest", *boards, "--format", "json")
    assert result.column("guess")[:2] == ["mound", "bfhzz"]
    assert "Board 1: 3 candidates" in result.err
    wordle("suggest", *boards, "--mode", "hard").refused("leave out --mode")
    wordle("suggest", *boards, "--board", "bills:GGGGB").refused("No solution fits board 3")


def test_help_lists_all_that_the_dataset_has(ask):
    rows = ask("from help()")
    macros = set(public_macros()) - {"decision_tree"}
    assert {name for name, kind, _ in rows if kind == "macro"} == macros
    tables = [name for name, kind, _ in rows if kind == "table"]
    assert tables == ["buckets", "guess_stats", "scores", "words"]
    assert all(description for *_, description in rows)


@pytest.mark.parametrize(
    "call",
    [
        "candidates('cigar:BBBBB')",
        "probabilities('cigar:BBBBB')",
        "next_guesses('cigar:BBBBB')",
        "solutions_for('cigar', 0)",
        "buckets('cigar')",
        "joint_stats(['cigar'])",
        "matching('?????')",
        "board_guesses([''])",
        "help()",
        "best_move('cigar:BBBBB')",
        "is_legal('blush', 'cigar:BBBBB')",
    ],
)
def test_an_attached_dataset_never_answers_from_the_default_one(two_datasets, call):
    database, folder = two_datasets
    connection = database.cursor()
    query = f"from (select n.{call})" if call.startswith("is_") else f"from n.{call}"
    for ending in ("", "limit 1", "where random() < 2"):
        with pytest.raises(duckdb.Error, match="Run USE"):
            connection.execute(f"{query} {ending}").fetchall()
    connection.execute("use n")
    with wp.open_dataset("other", folder) as data:
        expected = data.sql(query.replace("n.", ""))[0].to_pylist()
    if call == "help()":
        expected.remove("opener_history")  # It lies outside any one build's database.
    assert [row[0] for row in connection.execute(query).fetchall()] == expected


def test_an_attached_dataset_of_another_length_gives_no_short_pattern(two_datasets):
    database, _ = two_datasets
    with pytest.raises(duckdb.Error, match="Run USE"):
        database.execute("select six.pattern(100)").fetchall()
    assert database.execute("select n.pattern(100)").fetchall() == [("BBYBB",)]


@pytest.fixture(scope="module")
def two_datasets(tmp_path_factory):
    folder = tmp_path_factory.mktemp("attached")
    for name, words in {"first": WORDS, "other": WORDS[:4], "six": ["cigars"]}.items():
        wp.build(guesses=write_list(folder / "w", words), name=name, artifacts=folder).close()
    with duckdb.connect(folder / "first/current/wordle.duckdb", read_only=True) as connection:
        for name, alias in {"other": "n", "six": "six"}.items():
            connection.execute(f"attach '{folder}/{name}/current/wordle.duckdb' as {alias}")
        yield connection, folder


# Each call, and the arguments for two rows. `{}` stands for an argument.
CALLS = {
    "score({}, {})": [("cigar", "focal"), ("awake", "evade")],
    "is_legal({}, {}, mode := {})": [
        ("focal", "cigar:YBBGB", "hard"),
        ("sissy", "cigar:YBBGB", "hard"),
    ],
    "from solutions_for({}, {})": [("cigar", "BBBBB"), ("sissy", "BBBBB")],
    "from candidates({}, exclude := [{}])": [("cigar:BBBBB", "blush"), ("", "cigar")],
    "from probabilities({})": [("cigar:BBBBB",), ("sissy:BBBBB",)],
    "from buckets({}, {})": [("awake", "sissy:BBBBB"), ("humph", "")],
    "from next_guesses({}, mode := {})": [("cigar:BBBYB", "hard"), ("", "normal")],
    "from best_move({}, mode := {})": [("cigar:BBBYB", "hard"), ("sissy:GGBBB", "normal")],
    "from board_guesses([{}, {}])": [("cigar:BBBBB", "sissy:BBBBB"), ("cigar:BBBYB", "")],
    "from joint_stats([{}, {}])": [("cigar", "sissy"), ("humph", "blush")],
    "from matching({}, containing := {}, without := {})": [("??a??", "e", "d"), ("?????", "s", "")],
    "from decision_tree({}, policy := {}, depth := {}::int)": [
        ("cigar", "optimal", 1),
        ("sissy", "minimax", 9),
    ],
}


def test_every_macro_takes_subqueries_as_arguments(built):
    """A call such as pattern(score(opener, answer)) is one, once DuckDB has pasted it in."""
    built(WORDS, "--with", "strategies", "--openers", "cigar,sissy")
    with wp.open_dataset() as data:
        for call, (row, _) in CALLS.items():
            query = call if "from" in call else f"select {call}"
            plain = data.sql(query.format(*map(repr, row)))
            nested = data.sql(query.format(*(f"(select {value!r})" for value in row)))
            assert plain.num_rows, call
            assert [c.to_pylist() for c in nested] == [c.to_pylist() for c in plain], call


@pytest.mark.slow
@pytest.mark.parametrize("call", CALLS)
def test_a_macro_takes_its_arguments_from_columns_of_any_name(built, call):
    """DuckDB pastes arguments in, so a macro's own names could be taken for the caller's."""
    built(WORDS, "--with", "strategies", "--openers", "cigar,sissy")
    rows, names = (
        CALLS[call],
        ["guess", "solution", "word", "score", "clue", "text", "letter", "mode", "turn"],
    )
    whole = "(select list_sort(list(r::varchar)) from ({}) as r)" if "from" in call else "{}"
    with wp.open_dataset() as data:
        alone = [
            data.sql(f"select {whole.format(call.format(*map(repr, row)))}")[0][0] for row in rows
        ]
        assert alone[0] != alone[1]
        for first in range(0, len(names), 1 + (len(rows[0]) > 2)):
            columns = (names * 2)[first : first + len(rows[0])]
            values = ", ".join(f"({n}, {', '.join(map(repr, row))})" for n, row in enumerate(rows))
            query = f"select {whole.format(call.format(*columns))} from (values {values}) "
            assert (
                list(data.sql(f"{query} as given(n, {', '.join(columns)}) order by n")[0]) == alone
            )
