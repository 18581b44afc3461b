"""The searches as build stages and as commands. Unit tests hold them to exhaustive ones."""

import resource
import signal
from pathlib import Path

import pytest
from support import forks
from support.processes import WORDLE, on_a_terminal, run, wait_for
from support.searchers import share_every_bucket
from support.words import information, is_legal, marks, random_words

import wordle_pipeline as wp

pytestmark = pytest.mark.slow

GUESSES = random_words(9, 90, 6, "abcé")
SOLUTIONS = GUESSES[::2]
FAMILY = [f"{letter}ight" for letter in "eflmnrstw"]
SEARCHES = ["--with", "second-guesses,pairs,strategies"]


@pytest.mark.parametrize("mode", ["normal", "hard", "strict"])
@pytest.mark.parametrize("policy", ["information", "remaining", "minimax", "buckets", "optimal"])
def test_games_replay_and_add_up(built, wordle, policy, mode):
    built(SOLUTIONS, guesses=GUESSES)
    command = [
        "strategy",
        GUESSES[1].upper(),
        "--policy",
        policy,
        "--mode",
        mode,
        "--format",
        "json",
    ]
    games = wordle(*command, "--games", "--export", "games.txt").json
    assert [game["solution"] for game in games] == SOLUTIONS
    assert Path("games.txt").read_text().splitlines() == [",".join(g["guesses"]) for g in games]
    decisions = {}
    for game in games:
        clues = ()
        for guess in game["guesses"]:
            assert is_legal(guess, clues, mode)
            assert decisions.setdefault(clues, guess) == guess
            clues += ((guess, marks(guess, game["solution"])),)
        assert (clues[0][0], clues[-1][1]) == (GUESSES[1], "GGGGGG")
    if mode == "normal":
        lengths = [len(game["guesses"]) for game in games]
        [row] = wordle(*command).json
        assert list(row.values())[3:] == [sum(lengths), sum(lengths) / 45, max(lengths), 0, 0]


def test_commands_give_the_same_rows_stored_or_not(build, wordle):
    commands = [["pairs", "--limit", 0], ["strategy", GUESSES[0], "--policy", "optimal", "--games"]]
    build(SOLUTIONS, guesses=GUESSES).ok()
    fresh = [wordle(*command, "--format", "json") for command in commands]
    build(SOLUTIONS, *SEARCHES, "--openers", GUESSES[0], guesses=GUESSES).ok()
    stored = [wordle(*command, "--format", "json") for command in commands]
    assert [result.json for result in stored] == [result.json for result in fresh]
    assert ["task" in result.err for result in fresh + stored] == [True, True, False, False]
    assert len(stored[0].json) == 100


def test_second_guesses_even_when_solutions_are_not_guesses(build):
    guesses, opener = GUESSES[1::2], GUESSES[1]
    build(SOLUTIONS, "--exact-guesses", "--with", "second-guesses,pairs", guesses=guesses).ok()
    with wp.open_dataset() as data:
        second_step = 0
        for row in data.sql("from second_guesses where opener = ?", [opener]).to_pylist():
            left = data.solutions_for(opener, row["score"])
            best = min(guesses, key=lambda guess: (-round(information(guess, left), 9), guess))
            assert (row["guess"], row["solution_count"]) == (best, len(left))
            second_step += information(best, left) * len(left) / len(SOLUTIONS)
        [row] = data.sql("from two_step_stats where opener = ?", [opener]).to_pylist()
    assert row["two_step_information"] == pytest.approx(
        information(opener, SOLUTIONS) + second_step
    )


def test_the_best_openers_are_covered_unless_some_are_named(build):
    build(random_words(9, 110), "--with", "second-guesses,strategies").ok()
    with wp.open_dataset() as data:

        def openers(query):
            return set(data.sql(query)[0].to_pylist())

        ranked = "select guess from guess_stats order by round({}, 9) desc, guess limit {}".format
        assert openers("from two_step_stats") == openers(ranked("expected_information", 100))
        assert openers("from strategies") == openers(ranked("bucket_count", 10))
        assert openers("from strategies where policy = 'optimal'") == openers(
            "select opener from strategies where policy != 'optimal' "
            "group by opener order by min(total_guesses), opener limit 3"
        )
        assert len(data.sql("from strategies")) == 43


def test_each_step_is_reused_until_its_own_inputs_change(build):
    def reused(*flags):
        lines = build(SOLUTIONS, *flags, guesses=GUESSES).ok().err.splitlines()
        return [line.split()[1] for line in lines if line.startswith("Reused")]

    assert reused("--with", "pairs") == []
    assert reused(*SEARCHES, "--openers", GUESSES[0]) == ["scores", "pairs"]
    assert reused(*SEARCHES, "--openers", GUESSES[1]) == ["scores", "pairs"]
    assert reused(*SEARCHES, "--openers", GUESSES[0], "--modes", "hard") == [
        "scores", "second-guesses", "pairs",
    ]  # fmt: skip
    assert reused("--with", "pairs", "--force") == []
    assert reused("--without", "all") == ["scores"]


def test_long_games_fail_and_no_tree_fits(build, wordle):
    assert "No tree for eight" in build(FAMILY, "--with", "strategies").ok().err
    [row] = wordle("strategy", "light", "--format", "json").json
    assert (row["total_guesses"], row["max_guesses"], row["failures"]) == (45, 9, 3)
    optimal = ["strategy", "light", "--policy", "optimal", "--format", "json"]
    wordle(*optimal).refused("No tree", "--max-guesses", status=1)
    assert wordle(*optimal, "--max-guesses", 9).column("failures") == [3]
    assert "█" * 40 in on_a_terminal("strategy", "light")
    assert "█" not in wordle("strategy", "light").ok().out


def test_a_dataset_of_one_word(build, wordle):
    build(["cigar"], "--with", "all").ok()
    assert wordle("pairs", "--format", "json").json == []
    assert wordle("strategy", "cigar", "--format", "json").column("total_guesses") == [1]


def test_mistakes(build, wordle):
    build(FAMILY[:3], "--exact-guesses", guesses=FAMILY[2:]).ok()
    wordle("strategy", "zzzzz").refused("'zzzzz'")
    wordle("strategy", "light").refused("No game can end on eight, fight")
    wordle("strategy", "light", "--export", "missing/games.txt").refused("--export")


def test_a_search_too_large_for_memory_is_refused():
    Path("words.txt").write_text("\n".join(random_words(10, 80_000, 8)))
    limit = 4 * 2**30
    result = run(
        *(WORDLE, "build", "--direct", "--guesses", "words.txt", "--with", "pairs"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (limit, limit)),
    )
    result.refused("estimated", "GB of memory")


def test_ctrl_c_stops_a_search(original_folder):
    """Unstopped, the worst opener would keep the search busy for far longer than this waits."""
    command = [WORDLE, "strategy", "qajaq", "--policy", "optimal", "--artifacts", original_folder]
    with forks.running(*command, log="log") as process:
        wait_for(lambda: "Optimal qajaq" in Path("log").read_text(), log="log")
        started = process.cpu_times().user
        wait_for(lambda: process.cpu_times().user > started + 1)
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
    assert Path("log").read_text().endswith("Interrupted.\n")


@pytest.mark.slow
def test_a_build_that_shares_its_buckets_stores_the_same_games(build, wordle, monkeypatch):
    words = random_words(6, 40, 4)
    flags, games = ["--with", "strategies", "--openers", words[0]], ["sql", "from strategy_games"]
    build(words, *flags, "--name", "apart").ok()
    shared = share_every_bucket(monkeypatch)
    build(words, *flags).ok()
    assert shared
    assert wordle(*games, "--name", "custom").out == wordle(*games, "--name", "apart").out
