"""Figures that were computed independently of this project.

The bucket tables were first published by Ron Jeffries, and the optimal totals by Alex Selby.
"""

import shutil

import pytest
from support.words import KNOWN_SCORES, bundled, write_list

import wordle_pipeline as wp
from wordle_pipeline.wordlists.lists import digest
from wordle_pipeline.wordlists.read import ListOptions, load_lists

MOST_BUCKETS = """trace 150 15.43 246, crate 148 15.64 246, salet 148 15.64 221,
reast 147 15.75 227, slate 147 15.75 221, carte 146 15.86 246, parse 146 15.86 270,
caret 145 15.97 246, peart 145 15.97 268, carle 144 16.08 249, crane 142 16.30 263,
earst 142 16.30 227, stale 142 16.30 221, heart 141 16.42 261, reist 141 16.42 247,
least 140 16.54 221, react 140 16.54 246, carse 139 16.65 237, cater 139 16.65 246,
prase 138 16.78 270"""
SAMPLE = """berth 15 3, cupel 15 4, chuts 14 3, doris 14 4, salal 14 4, aahed 13 5, kutis 13 5,
ardri 12 5, eupad 12 7, herns 12 4, recon 12 4, jeans 11 5, pases 11 4, brown 10 5, goeth 10 6,
mitis 10 6, powan 10 8, fouds 9 6, nixed 8 8, lownd 7 8"""


def entries(text):
    return [entry.strip() for entry in text.split(",")]


@pytest.mark.parametrize(
    ("name", "guesses", "solutions"),
    [
        ("original", (12972, "feacc549249b5dcb"), (2315, "f40e47975cf360ff")),
        ("nyt-2022", (14855, "ba86911aea83d038"), (2309, "c495f6cbc3647535")),
        ("nyt-2023", (14855, "ba86911aea83d038"), (3158, "3e443482b78dee0f")),
    ],
)
def test_bundled_lists(name, guesses, solutions):
    lists = load_lists(ListOptions(lists=name))
    assert (len(lists.guesses), digest(lists.guesses)[:16]) == guesses
    assert (len(lists.solutions), digest(lists.solutions)[:16]) == solutions


def test_twenty_by_twenty(build, wordle):
    guesses = bundled("original-guesses")[0:10000:500]
    build(bundled("original-solutions")[0:2000:100], "--exact-guesses", guesses=guesses).ok()
    rows = wordle("top", "--by", "bucket_count", "--limit", 0, "--format", "json").json
    assert ["{guess} {bucket_count} {max_bucket}".format(**r) for r in rows] == entries(SAMPLE)
    with wp.open_dataset() as data:
        assert data.solutions_for("berth", 100) == ["frail", "grasp", "rival"]


@pytest.mark.parametrize("length", sorted({len(guess) for guess, _, _ in KNOWN_SCORES}))
def test_scores_through_a_build(build, length):
    known = [row for row in KNOWN_SCORES if len(row[0]) == length]
    build([row[1] for row in known], guesses=[row[0] for row in known]).ok()
    with wp.open_dataset() as data:
        for guess, solution, pattern in known:
            assert solution in data.solutions_for(guess, pattern)


@pytest.mark.slow
class TestOriginal:
    def test_scores(self, original):
        assert original.sql("select count(*) from scores")[0].to_pylist() == [30_030_180]
        for guess, solution, pattern in (KNOWN_SCORES[0], *KNOWN_SCORES[2:5]):
            assert solution in original.solutions_for(guess, pattern)
        assert original.solutions_for("sease", "YYYYB") == ["asset", "essay"]

    def test_most_buckets(self, original):
        rows = original.top("bucket_count", limit=20).to_pylist()
        shown = ["{guess} {bucket_count} {avg_bucket:.2f} {max_bucket}".format(**r) for r in rows]
        assert shown == entries(MOST_BUCKETS)
        assert original.sql("select distinct min_bucket from guess_stats")[0].to_pylist() == [1]

    def test_information(self, original):
        form = "{expected_information:.6f} {expected_remaining:.4f} {singleton_count}"
        found = {row["guess"]: form.format(**row) for row in original.top().to_pylist()}
        assert [*list(found)[:3], list(found)[-1]] == ["soare", "roate", "raise", "qajaq"]
        assert found["soare"] == "5.885960 62.3011 22"
        assert found["roate"] == "5.882779 60.4246 23"
        assert found["raise"] == "5.877910 61.0009 28"
        assert found["abate"] == "4.633526 166.0592 20"
        assert found["qajaq"] == "1.891836 925.1071 3"

    def test_rank_equals_the_sql(self, original):
        streamed = wp.rank(bundled("original-guesses"), bundled("original-solutions"))
        stored = original.top()
        assert streamed.schema == stored.schema
        for name in stored.column_names:
            assert streamed[name].to_pylist() == pytest.approx(stored[name].to_pylist(), abs=1e-11)

    def test_candidates(self, original):
        assert len(original.candidates("raise:YBBYY")) == 18
        assert original.candidates("parse:BBYBB clint:BBYYB") == ["groin", "minor", "robin"]

    def test_dated_past_answers(self, original_folder, wordle):
        past = write_list("past.txt", ["Mar 01 2024 Day 986 GROIN", "Mar 02 2024 Day 987 CHAIR"])
        flags = ["--exclude", past, "--artifacts", original_folder, "--format", "json"]
        left = wordle("solutions", "parse:BBYBB", "clint:BBYYB", *flags).column("solution")
        assert left == ["minor", "robin"]

    def test_hard_mode_needs_every_revealed_copy(self, original):
        assert "candy" not in original.next_guesses("cecum:GBYBB", "hard")["guess"].to_pylist()
        assert "candy" in original.next_guesses("cecum:GBYBB")["guess"].to_pylist()

    def test_size_on_disk(self, original):
        assert sum(part.stat().st_size for part in original.path.glob("scores/*")) <= 16_500_000


def test_hard_mode_lets_a_yellow_stay_put(build):
    build(["laden", "gamer"], guesses=["tarse", "pagle"]).ok()
    with wp.open_dataset() as data:
        assert "pagle" in data.next_guesses("tarse:BGBBY", "hard")["guess"].to_pylist()
        assert data.next_guesses("tarse:BGBBY", "strict")["guess"].to_pylist() == ["laden"]


@pytest.mark.slow
def test_look_ahead(wordle, everything_folder):
    shutil.copytree(everything_folder, "artifacts", symlinks=True)
    wordle("add", "second-guesses", "--openers", "slane,salet,soare", "--direct").ok()
    with wp.open_dataset() as data:
        rows = data.sql("from two_step_stats").to_pylist()
        two_step = {row["opener"]: row["two_step_information"] for row in rows}
        pairs = data.sql("from pairs").to_pylist()
        strategies = data.sql("from strategies").to_pylist()
    assert len(pairs) == 100
    found = [f"{two_step[opener]:.6f}" for opener in ("slane", "salet", "soare")]
    assert found == ["10.036014", "10.016552", "9.994114"]
    form = "{first_guess} {second_guess} {expected_information:.6f}"
    assert [form.format(**p) for p in pairs[:2]] == ["clint soare 9.632906", "cline roast 9.614524"]
    assert (pairs[0]["bucket_count"], pairs[0]["max_bucket"]) == (1104, 25)

    optimal = {r["opener"]: r["total_guesses"] for r in strategies if r["policy"] == "optimal"}
    assert optimal == {"salet": 7920}


@pytest.mark.slow
@pytest.mark.parametrize(("mode", "total"), [("hard", 8122), ("strict", 8125)])
def test_optimal_salet_in_the_harder_modes(wordle, everything_folder, mode, total):
    flags = ["--policy", "optimal", "--mode", mode, "--artifacts", everything_folder]
    [row] = wordle("strategy", "salet", *flags, "--format", "json").json
    assert (row["total_guesses"], row["max_guesses"], row["failures"]) == (total, 6, 0)
