"""What a player is told with no flags given."""

import math
from itertools import product

import duckdb
import pytest
from support import plain
from support.words import WORDS, marks, random_words, write_list

import wordle_pipeline as wp
from wordle_pipeline.base import vocabulary
from wordle_pipeline.query import advice, costs
from wordle_pipeline.query.no_fit import contradiction
from wordle_pipeline.query.question import Clue

JSON = ["--format", "json"]
FAMILY = [f"{letter}ight" for letter in "eflmnrstw"]
FIVE_MISSES = [f"{word}:BGGGG" for word in ("light", "night", "sight", "might", "fight")]
# It tells eight, right, tight and wight apart, and is none of them.
TELLING = "rewet"
WEIGHTED = ["bills 1", "fills 1", "gills 1", "hills 50", "mound 40", "pound 30"]


def released_columns(data):
    return data.sql("from next_guesses('') limit 0").column_names


@pytest.mark.slow
class TestOnTheOriginalLists:
    @pytest.fixture
    def ask(self, wordle, original_folder):
        return lambda *command: wordle(*command, "--artifacts", original_folder, *JSON)

    def test_the_advice_is_the_optimal_move(self, ask, original):
        best = ask("suggest", "crane:BBBBB").json[0]
        assert (best["guess"], best["total_guesses"], best["win_chance"]) == ("sloth", 735, 1)
        assert list(best) == [*released_columns(original), *advice.PRICE_COLUMNS]
        informative = ask("suggest", "crane:BBBBB", "--by", "expected_information").json[0]
        assert (informative["guess"], list(informative)) == ("slipt", released_columns(original))

    def test_past_answers_are_less_likely(self, ask):
        past = ["--exclude", write_list("past.txt", ["groin", "minor"]), "--repeat-weight", 0.1]
        for by in ([], ["--by", "weighted_information"]):
            result = ask("suggest", "parse:BBYBB", "clint:BBYYB", *past, *by)
            assert result.json[0]["guess"] == "robin"
            assert result.json[0]["probability"] == pytest.approx(5 / 6)
            assert "no weights" not in result.err

    def test_it_goes_on_when_no_win_is_sure(self, ask):
        best = ask("suggest", "light:BGGGG", "--mode", "hard").json[0]
        assert (best["is_candidate"], best["losses"], best["win_chance"]) == (True, 3, 5 / 8)

    def test_over_the_threshold_it_ranks_by_information_and_says_so(self, ask):
        result = ask("suggest")
        assert (result.json[0]["guess"], result.json[0]["avg_guesses"]) == ("soare", None)
        assert "over 300 candidates left, these are ranked by information" in result.err


def test_the_threshold_is_a_count_of_candidates(data, monkeypatch):
    assert vocabulary.FEW_CANDIDATES >= 300
    monkeypatch.setattr(advice, "FEW_CANDIDATES", len(WORDS) - 1)
    assert data.suggest()["avg_guesses"].null_count == len(WORDS)
    assert data.suggest(exclude=["awake"])["avg_guesses"].null_count == 0


@pytest.mark.slow
def test_over_the_threshold_a_stored_ranking_still_gives_the_best_openers(built, monkeypatch):
    built(random_words(1, 60), "--with", "opener-costs", "--prove", 3)
    monkeypatch.setattr(advice, "FEW_CANDIDATES", 10)
    with wp.open_dataset() as data:
        best = data.openers(limit=3)["total_guesses"]
        assert data.suggest(limit=3)["total_guesses"].to_pylist() == best.to_pylist()
        for unranked in data.suggest(limit=50), data.suggest(mode="hard", limit=3):
            assert unranked["total_guesses"].null_count == len(unranked)


@pytest.mark.parametrize("mode", plain.MODES)
def test_both_solvers_give_the_same_advice(built, monkeypatch, mode):
    guesses, solutions = plain.random_lists(5, 4, 40, 30)
    built([f"{w} {n}" for w, n in plain.random_weights("zeros", solutions)], guesses=guesses)
    with wp.open_dataset() as data:
        monkeypatch.setattr(costs, "LOADING_SECONDS", math.inf)
        plainly = data.suggest(mode=mode, max_guesses=4)
        # One that gives up hands over what it has proven.
        for seconds in (0, 0.003):
            monkeypatch.setattr(costs, "LOADING_SECONDS", seconds)
            assert data.suggest(mode=mode, max_guesses=4) == plainly


def test_the_table_shows_what_a_player_needs(built, wordle):
    built(WEIGHTED)
    heading = wordle("suggest").ok().out.splitlines()[0]
    assert heading.split() == ["guess", "is_candidate", "probability", "avg_guesses", "win_chance"]


@pytest.mark.parametrize(
    ("clues", "flags", "phrase"),
    [
        (["cigar:GGGGG"], [], "The game is over"),
        (["sissy:BGBBB"], ["--max-guesses", 1], "No turn is left"),
    ],
)
def test_a_game_that_is_over_still_gets_an_answer(data, wordle, clues, flags, phrase):
    result = wordle("suggest", *clues, *flags, *JSON)
    assert (result.json[0]["guess"], phrase in result.err) == ("cigar", True)


def test_solutions_that_cannot_be_played_are_ranked_by_information(built, wordle):
    built(WORDS, "--exact-guesses", guesses=WORDS[1:])
    assert "cannot be played" in wordle("suggest").ok().err


class TestTheLastTurn:
    @pytest.fixture
    def data(self, built):
        built([f"{word} {3 if word == 'wight' else 1}" for word in FAMILY], guesses=[TELLING])
        with wp.open_dataset() as dataset:
            yield dataset

    @pytest.mark.parametrize("by", [None, "expected_information", "max_bucket", "avg_guesses"])
    def test_only_candidates_are_advised_likeliest_first(self, data, by):
        advised = data.next_guesses(FIVE_MISSES, by=by)["guess"].to_pylist()
        assert advised == ["wight", "eight", "right", "tight"]
        assert data.next_guesses(FIVE_MISSES, by=by, max_guesses=7)["guess"][0].as_py() == TELLING

    def test_so_in_sql(self, data):
        def advised(more="", clues=FIVE_MISSES):
            return data.sql(f"from next_guesses(?{more})", [clues])["guess"].to_pylist()

        assert advised() == ["wight", "eight", "right", "tight"]
        assert advised(", weighted := false") == ["eight", "right", "tight", "wight"]
        assert advised(", max_guesses := 7")[0] == TELLING
        # A guess that is played twice uses two turns.
        assert TELLING not in advised(clues=[*FIVE_MISSES[:4], FIVE_MISSES[0]])

    def test_the_chance_of_a_win_is_the_words_own(self, data):
        assert data.suggest(FIVE_MISSES)["win_chance"].to_pylist() == [3 / 6, *[1 / 6] * 3]

    @pytest.mark.slow
    @pytest.mark.parametrize(("last", "skill"), [(TELLING, 0), ("tight", 1 / 3), ("wight", 1)])
    def test_skill_is_the_chance_of_a_win(self, data, last, skill):
        played = [*(clue[:5] for clue in FIVE_MISSES), last]
        games = write_list("games.csv", ["guesses,solution", f"{' '.join(played)},tight"])
        for turns in (data.review("tight", played), data.review_games(games)):
            turn = turns.to_pylist()[-1]
            assert (turn["best_guess"], turn["skill"]) == ("wight", pytest.approx(skill))

    @pytest.mark.slow
    def test_common_words_never_hide_the_only_ones_that_can_win(self, built):
        built(["bills", "fills", "zills"], "--with", "frequencies")
        with wp.open_dataset() as data:
            assert "zills" not in data.suggest(common=True)["guess"].to_pylist()
            advised = data.suggest("bills:BGGGG fills:BGGGG", common=True)
            assert advised["guess"][0].as_py() == "zills"


class TestColours:
    @pytest.mark.slow
    @pytest.mark.parametrize(
        ("clue", "slip"),
        [("geese:BBYBB", "geese:BYBBB"), ("crane:GGGGY", "crane:GGGGB")],
    )
    def test_impossible_ones_are_named_with_the_likely_slip(self, built, wordle, clue, slip):
        built(WORDS, guesses=["geese", "crane"])
        for command in (
            ["suggest", clue],
            ["suggest", clue, "--all-words"],
            ["suggest", "--board", clue],
            ["solutions", clue, "--all-words"],
            ["buckets", "cigar", clue],
            ["strategy", "--after", clue],
            ["sql", f"from candidates('{clue}')"],
            ["sql", f"from next_guesses('{clue}')"],
        ):
            wordle(*command).refused(f"No word gives the colours {clue}", f"Did you mean {slip}")
        with wp.open_dataset() as data:
            assert data.solutions_for(*clue.split(":")) == []
            assert data.impossible_clue(clue) == clue
            assert slip in data.explain_no_fit(clue)

    @pytest.mark.slow
    def test_just_the_scores_that_no_word_gives_are_refused(self, built, current):
        guesses = ["aaaa", "aaab", "aaba", "abab", "abba", "abca", "abcb", "abcd"]
        built(guesses)
        with duckdb.connect(current / "wordle.duckdb", read_only=True) as database:
            for guess in guesses:
                possible = {marks(guess, word) for word in product("abcdz", repeat=4)}
                patterns = set(map("".join, product("BYG", repeat=4)))
                query = "select count(*) from internal.clues(?)"
                clues = [f"{guess}:{pattern}" for pattern in possible]
                assert database.execute(query, [clues]).fetchall() == [(len(possible),)]
                for pattern in patterns - possible:
                    with pytest.raises(duckdb.InvalidInputException, match="No word gives"):
                        database.execute(query, [f"{guess}:{pattern}"]).fetchall()

    @pytest.mark.parametrize(
        "games",
        [
            product(["aabc", "abab", "cbaa"], ["abca", "bbac", "caab"]),
            product(["aab", "aba", "cba"], ["abc", "bba"], ["caa"]),
        ],
        ids=["two clues", "three clues"],
    )
    def test_just_the_clues_that_no_word_gives_together_are_contradictions(self, games):
        for guesses in games:
            words = product("abcz", repeat=len(guesses[0]))
            together = {tuple(marks(guess, word) for guess in guesses) for word in words}
            for patterns in product(*map(set, zip(*together, strict=True))):
                clues = list(map(Clue, guesses, patterns))
                assert (contradiction(clues) is None) == (patterns in together), clues


class TestWeights:
    """By count, fghzz tells most. By weight, mhzzz does."""

    @pytest.fixture
    def data(self, built):
        built(WEIGHTED, guesses=["fghzz", "mhzzz"])
        with wp.open_dataset() as dataset:
            yield dataset

    @pytest.mark.parametrize(
        "command",
        [
            ["top"],
            ["rank", "--solutions", "words.txt", "--guesses", "guesses.txt"],
            ["suggest", "--board", ""],
        ],
    )
    def test_they_order_a_ranking(self, data, wordle, command):
        def order(rows, measure):
            figures = [round(row[measure], 9) for row in rows]
            return figures == sorted(figures, reverse=True)

        weighted, even = (wordle(*command, *flags, *JSON).json for flags in ([], ["--no-weighted"]))
        assert order(weighted, "weighted_information")
        assert order(even, "expected_information")
        assert weighted[0]["guess"] != even[0]["guess"] == "fghzz"

    def test_they_order_the_macros_and_python(self, data):
        stakes = plain.Stakes(tuple((line[:5], int(line[6:])) for line in WEIGHTED))
        solutions = [line[:5] for line in WEIGHTED]
        best = plain.greedy_guess("information", solutions, [*solutions, "fghzz", "mhzzz"], stakes)
        for rows in (
            data.sql("from next_guesses('')"),
            data.sql("from board_guesses([''])"),
            data.next_guesses(),
            data.top(),
            wp.rank(["fghzz", "mhzzz", *solutions], dict(stakes.weights)),
        ):
            assert rows["guess"][0].as_py() == best != "fghzz"
        assert wp.list_runs()[0]["top_openers"] == data.top()["guess"].to_pylist()

    def test_they_decide_skill_and_luck(self, data):
        turn = data.review("bills", ["fghzz", "bills"]).to_pylist()[0]
        bits = plain.bits([1, 1, 50, 71])
        assert turn["expected_information"] == pytest.approx(plain.bits([1, 1, 1, 3]))
        assert turn["weighted_information"] == pytest.approx(bits)
        assert turn["skill"] == pytest.approx(bits / turn["best_weighted_information"])
        assert (
            turn["skill"] < 1 == data.review("bills", "fghzz", weighted=False)["skill"][0].as_py()
        )

    def test_they_order_a_diff(self, data, build, wordle):
        build([line[:5] for line in WEIGHTED], guesses=["fghzz", "mhzzz"]).ok()

        def ranks(*flags):
            [row] = (row for row in wordle("diff", *flags, *JSON).json if row["word"] == "fghzz")
            return row["old_rank"], row["new_rank"]

        assert ranks()[0] > ranks()[1] == 1
        assert ranks("--no-weighted") == (1, 1)

    @pytest.mark.slow
    def test_a_tie_goes_to_the_likelier_and_then_the_commoner(self, built):
        built(["bight 2", "fight 2", "right 2", "wight 3"], "--with", "frequencies,opener-costs")
        with wp.open_dataset() as data:
            for rows in (
                data.suggest(),
                data.next_guesses(by="max_bucket"),
                data.sql("from next_guesses('')"),
                data.top("bucket_count"),
                data.openers(),
            ):
                assert rows[0].to_pylist() == ["wight", "right", "fight", "bight"]
            games = write_list("games.txt", ["bight wight right"])
            for turns in (data.review("right", "bight wight right"), data.review_games(games)):
                assert turns["best_guess"].to_pylist() == ["wight", "wight", "right"]
