"""Macros, commands and the Python API against Wordle by brute force."""

import math
import random
import sys

import duckdb
import pytest
from support.processes import BIN, run
from support.words import WORDS, information, is_legal, marks, random_words, write_list

import wordle_pipeline as wp


def ranking(guesses, candidates, clues, mode):
    legal = [guess for guess in guesses if is_legal(guess, clues, mode)]
    return sorted(
        legal, key=lambda g: (-round(information(g, candidates), 9), g not in candidates, g)
    )


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["normal", "hard", "strict"])
@pytest.mark.parametrize(("length", "alphabet"), [(5, "abcd"), (7, "aéç")])
def test_random_games(built, wordle, current, mode, length, alphabet):
    guesses, generator = random_words(length, 150, length, alphabet), random.Random(mode)
    solutions = guesses[::2]
    built(solutions, guesses=guesses)
    with duckdb.connect(current / "wordle.duckdb", read_only=True) as database:
        for game in range(6):
            solution, candidates, clues = generator.choice(solutions), solutions, []
            for _ in range(3):
                guess = generator.choice(guesses)
                clues.append((guess, marks(guess, solution)))
                candidates = [word for word in candidates if marks(guess, word) == clues[-1][1]]
                typed, expected = (
                    [":".join(c) for c in clues],
                    ranking(guesses, candidates, clues, mode),
                )
                assert solution in candidates

                found = database.execute("from candidates(?)", [" ".join(typed)]).fetchall()
                assert [word for (word,) in found] == candidates
                found = database.execute(
                    "select guess, is_candidate, expected_information "
                    "from next_guesses(?, mode := ?)",
                    [" ".join(typed), mode],
                ).fetchall()
                assert found == [
                    (g, g in candidates, pytest.approx(information(g, candidates)))
                    for g in expected
                ]
                if (game, len(clues)) in [(0, 1), (1, 3)]:
                    flags = ["--limit", 0, "--format", "json"]
                    assert wordle("solutions", *typed, *flags).column("solution") == candidates
                    assert (
                        wordle("suggest", *typed, "--mode", mode, *flags).column("guess")
                        == expected
                    )


def test_no_clues_is_the_opening_position(data):
    assert data.next_guesses()["guess"].to_pylist() == ranking(WORDS, WORDS, [], "normal")
    assert data.next_guesses(exclude=WORDS[1:])["bucket_count"].to_pylist() == [1] * 8


@pytest.mark.parametrize(
    "score", ["BBGYG", "bbgyg", "00212", "⬛⬛🟩🟨🟩", "⬜⬜🟧🟦🟧", "⬜\ufe0f⬛\ufe0f🟩🟨🟩"]
)
def test_ways_to_write_a_score(built, wordle, score):
    built(["dxcye", "zzzzz"], guesses=["abcde"])
    assert wordle("solutions", f"AbCdE:{score}", "--format", "json").column("solution") == ["dxcye"]
    with wp.open_dataset() as data:
        assert data.solutions_for("ABCDE", score) == data.solutions_for("abcde", 212) == ["dxcye"]
        assert (
            data.sql("select to_score($1), pattern($1)", [score]).to_pylist()[0].popitem()[1]
            == "BBGYG"
        )


@pytest.mark.parametrize(
    ("call", "named"),
    [
        ("solutions_for('zzzzz', 100)", "'zzzzz'"),
        ("solutions_for('cigar', 300)", "'300'"),
        ("solutions_for('cigar', -1)", "'-1'"),
        ("solutions_for('cigar', 222222)", "'222222'"),
        ("solutions_for('cigar', '100')", "'100'"),
        ("solutions_for('cigar', 'BBYB')", "'BBYB'"),
        ("solutions_for('cigar', null)", "NULL"),
        ("solutions_for(null, 100)", "NULL"),
        ("candidates(null)", "NULL"),
        ("candidates('', exclude := ['zzzzz'])", "'zzzzz'"),
        ("candidates(['cigar:BBBBB', null])", "NULL"),
        ("buckets('zzzzz')", "'zzzzz'"),
        ("buckets(null)", "NULL"),
        ("buckets('cigar', 'rebut:B')", "'rebut:B'"),
        ("joint_stats(['cigar', 'zzzzz'])", "'zzzzz'"),
        ("joint_stats([])", "missing"),
        ("joint_stats(['cigar', null])", "NULL"),
        ("matching('?r?e')", "5 letters"),
        ("matching('_r__e')", "'_' is not a letter"),
        ("matching('?????', without := null)", "NULL"),
        ("board_guesses([])", "No board"),
        ("board_guesses(['cigar:GGGGG'])", "No board"),
        ("board_guesses(['', 'cigar:GGGGB'])", "board 2"),
        ("board_guesses(['', 'zzzzz:BBBBB'])", "'zzzzz'"),
        ("board_guesses(['', null])", "NULL"),
        ("(select 1 where score('cigar', 'four') >= 0)", "same length"),
        ("(select 1 where is_legal('cigar', 'zzzzz:BBBBB'))", "'zzzzz'"),
        ("(select 1 where is_legal('zzzzz', 'cigar:B', mode := 'normal'))", "'cigar:B'"),
        ("(select 1 where is_legal('cigar', '', mode := 'easy'))", "'easy'"),
        ("next_guesses('', mode := 'easy')", "'easy'"),
        ("next_guesses('cigar:GGGGB', mode := 'easy')", "'easy'"),
        *[
            (f"{macro}('cigar:GGGGB {clue}')", f"'{named}'")
            for macro in ("candidates", "next_guesses", "probabilities")
            for clue, named in [
                ("zzzzz:BBBBB", "zzzzz"),
                ("rebut", "rebut"),
                ("rebut:100", "rebut:100"),
                ("rebut:BBZBB", "rebut:BBZBB"),
                ("rebut:BBBBB:G", "rebut:BBBBB:G"),
            ]
        ],
    ],
)
def test_a_mistake_is_an_error_never_an_empty_result(tiny_database, call, named):
    for query in (f"from {call}", f"select count(*) from {call}", f"from {call} limit 1"):
        with pytest.raises(duckdb.InvalidInputException, match=named):
            tiny_database.execute(query).fetchall()


@pytest.fixture(scope="module")
def tiny_database(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny")
    wp.build(guesses=write_list(folder / "w", WORDS), artifacts=folder).close()
    with duckdb.connect(folder / "custom/current/wordle.duckdb", read_only=True) as database:
        yield database


def test_macros_take_columns_as_arguments(tiny_database):
    query = """select count(*) from buckets as b
        where b.solution_count = (select count(*) from solutions_for(b.guess, b.score))"""
    assert (
        tiny_database.execute(query).fetchall()
        == tiny_database.execute("select count(*) from buckets").fetchall()
    )


@pytest.mark.usefixtures("data")
def test_commands_name_mistakes(wordle):
    wordle("solutions", "zzzzz:BBBBB").refused("'zzzzz' is not a guess")
    wordle("suggest", "cigar:BB").refused("'cigar:BB' is not a clue")
    wordle("buckets", "zzzzz").refused("'zzzzz'")
    wordle("top", "--by", "1; drop table words").refused("Cannot rank by")
    wordle("sql", "select nonsense").refused("nonsense")
    wordle("sql", "from pairs").refused("wordle add pairs --name custom")
    wordle("review", "zzzzz", "cigar").refused("not a word in this dataset")
    wordle("review", "cigar", "zzzzz").refused("'zzzzz' is not a guess")
    wordle("review", "cigar", "cigar", "rebut").refused("none after")
    wordle("review", "cigar", "focal", "humph", "--mode", "hard").refused("humph is illegal")


@pytest.mark.usefixtures("data")
@pytest.mark.parametrize("command", ["solutions", "suggest"])
def test_the_clue_that_empties_the_set_is_named(wordle, command):
    result = wordle(command, "cigar:BBBBB", "sissy:GGGGG", "rebut:BBBBB", "--format", "json")
    assert result.json == []
    assert "the clue sissy:GGGGG" in result.err
    assert "No word at all gives" in result.err


@pytest.mark.usefixtures("data")
def test_exclude(wordle):
    flags = ["--exclude", write_list("past.txt", ["BLUSH", "other"]), "--format", "json"]
    result = wordle("solutions", "cigar:BBBBB", *flags)
    assert result.column("solution") == ["humph"]
    assert "ignored: other" in result.err
    best = wordle("suggest", "cigar:BBBBB", *flags).json
    assert [row["guess"] for row in best if row["is_candidate"]] == [best[0]["guess"]] == ["humph"]
    assert "fits is excluded" in wordle("solutions", "blush:GGGGG", *flags).ok().err
    write_list("past.txt", [])
    assert wordle("solutions", *flags).column("solution") == WORDS


@pytest.mark.parametrize("command", ["top", "suggest", "rank --solutions words.txt"])
@pytest.mark.parametrize("weights", ["", " 2"])
def test_ranking_by_weights_says_if_there_are_none(built, wordle, command, weights):
    built([word + weights for word in WORDS])
    message = wordle(*command.split(), "--by", "weighted_information").ok().err
    assert ("the unweighted ranking" in message) == (not weights)


def test_weights_give_probabilities(build, wordle):
    build(["blush 1", "humph 3", "cigar 9", "awake 0", "evade 0"]).ok()

    def chances(clue):
        return [tuple(row.values()) for row in wordle("solutions", clue, "--format", "json").json]

    assert chances("cigar:BBBBB") == [("humph", 0.75), ("blush", 0.25)]
    assert chances("cigar:BBBYB") == [("awake", 0.5), ("evade", 0.5)]
    best = wordle("suggest", "cigar:BBBBB", "--format", "json").json[0]
    assert (best["guess"], best["probability"]) == ("humph", 0.75)
    assert best["weighted_information"] == pytest.approx(0.811278, abs=1e-6)


@pytest.mark.usefixtures("data")
def test_review(wordle):
    played = ["sissy", "humph", "evade", "awake"]
    rows, before, clues = wordle("review", "AWAKE", *played, "--format", "json").json, WORDS, []
    for turn, (guess, row) in enumerate(zip(played, rows, strict=True), start=1):
        after = [word for word in before if marks(guess, word) == marks(guess, "awake")]
        best = ranking(WORDS, before, clues, "normal")[0]
        bits, most = information(guess, before), information(best, before)
        gained = math.log2(len(before) / len(after))
        assert row == pytest.approx(
            {
                "turn": turn, "guess": guess, "score": wp.score(guess, "awake"),
                "pattern": marks(guess, "awake"), "candidates_before": len(before),
                "candidates_after": len(after), "expected_information": bits, "best_guess": best,
                "best_information": most, "skill": bits / most if most else 1,
                "gained_information": gained, "luck": gained - bits,
            },
            abs=1e-8,
        )  # fmt: skip
        before = after


def test_buckets_has_a_chart_only_in_the_table(wordle, data):
    rows = wordle("buckets", "CIGAR", "--format", "csv").csv
    assert list(rows[0]) == ["guess", "score", "pattern", "solution_count"]
    assert all(
        len(data.solutions_for("cigar", r["pattern"])) == int(r["solution_count"]) for r in rows
    )
    lines = wordle("buckets", "cigar").ok().out.splitlines()[1:]
    assert [line.count("█") for line in lines] == [20 * int(row["solution_count"]) for row in rows]


@pytest.mark.slow
def test_common_words(build, wordle):
    build(["raise", "house"], guesses=["soare"]).ok()
    message = wordle("top", "--common").refused("wordle add frequencies", "--language").err
    assert "Reused scores" in run("sh", "-c", f"{BIN}/{message.splitlines()[-1]} --direct").ok().err
    for command in ("top", "suggest"):
        assert wordle(command, "--common", "--format", "json").column("guess") == ["house", "raise"]
    build(["größe", "house"], "--language", "de", guesses=["soare"]).ok()
    assert "größe" in wordle("top", "--common", "--format", "json").column("guess")


@pytest.mark.parametrize(
    ("package", "command"),
    [("wordfreq", "build --direct --with frequencies"), ("streamlit", "dashboard")],
)
def test_a_missing_extra_says_how_to_install_it(wordle, monkeypatch, package, command):
    monkeypatch.setitem(sys.modules, package, None)
    wordle(*command.split()).refused(f"pip install {package}", status=1)


def test_apostrophes_pass_through_every_path(build, wordle):
    words = ["can't", "don't", "o'hoh", "won't"]
    build(words, "--fold", "’='").ok()
    as_json = ["--format", "json"]
    assert wordle("solutions", "DON’T:BGGGG", *as_json).column("solution") == ["won't"]
    assert wordle("suggest", "don't:BGGGG", "--mode", "strict", *as_json).column("guess") == [
        "won't"
    ]
    assert wordle("solutions", "--exclude", write_list("x", words[1:]), *as_json).column(
        "solution"
    ) == ["can't"]
    assert wordle("review", "won't", "don't", "won't", *as_json).column("candidates_after") == [
        1,
        1,
    ]
    assert {row["guess"] for row in wordle("buckets", "o'hoh", "--format", "csv").csv} == {"o'hoh"}
    with wp.open_dataset() as data:
        assert data.solutions_for("don't", "BGGGG") == ["won't"]
        with pytest.raises(wp.InputError, match="is not a guess"):
            data.solutions_for("x'); drop view scores; --", 0)
