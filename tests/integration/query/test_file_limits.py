"""The limits on files of games and strategies, and the work that is done below them."""

import random
import tracemalloc
from itertools import product
from pathlib import Path

import pytest
from support.words import WORDS, is_legal, marks, random_words, write_list

import wordle_pipeline as wp
from wordle_pipeline.base.errors import InputError
from wordle_pipeline.base.text_files import TextFile
from wordle_pipeline.query import strategy
from wordle_pipeline.query.games.entries import GamesOptions
from wordle_pipeline.query.games.read import read_games
from wordle_pipeline.scoring.rules import Mode, check_legal
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.wordlists.lists import WordLists
from wordle_pipeline.wordlists.spelling import Spelling

LISTS = WordLists(tuple(WORDS), tuple(WORDS), None, Spelling())
JSON = ["--format", "json"]


def games_in(text, skip_invalid=False):
    file = TextFile("games.csv", text)
    return read_games(file, LISTS, Objective(), GamesOptions(skip_invalid))[1]


def game(length):
    return " ".join(["cigar"] * (length - 1) + ["humph"]) + "\n"


def columns(count):
    return "guesses," + ",".join(f"note{number}" for number in range(count)) + "\n"


@pytest.mark.parametrize(
    ("text_of", "limit", "phrase"),
    [
        (game, 1_000, "line 1: it has 1,001 guesses, over the limit of 1,000 a game"),
        (lambda n: game(1000) * 249 + game(1) * (n - 249_000), 250_000, "250,000 guesses"),
        (lambda n: "humph" + "\n" * n, 2_000_000, "limit of 2,000,000 lines"),
        (lambda n: "humph".ljust(n, ","), 100_000, "line 1: over the limit of 100,000 characters"),
        (lambda n: columns(n) + game(2), 200, "201 other columns are over the limit of 200"),
        (
            lambda n: columns(1) + f"{game(1000).strip()},{'x' * 50_000}\n" * n,
            2,
            "limit of 100,000,000 characters",
        ),
    ],
)
def test_games_are_read_up_to_each_limit_and_no_further(text_of, limit, phrase):
    assert games_in(text_of(limit))[-1].solution == "humph"
    with pytest.raises(InputError, match=phrase):
        games_in(text_of(limit + 1))


def test_too_many_games_are_refused_before_any_is_checked(data, wordle):
    Path("games.csv").write_text("zzzzz,humph\n" * 200_000)
    result = wordle("review", "--games", "games.csv", "--skip-invalid")
    result.refused("over the limit of 250,000 guesses, from line 125,001 on. Split it")


def test_a_game_that_is_too_long_can_be_skipped():
    assert [each.number for each in games_in(game(1001) + game(2), skip_invalid=True)] == [2]


def peak_memory(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_empty_rows_and_cells_are_not_kept():
    text = "g1,g2\n" + ("cigar,humph" + "," * 1000 + "\n" + ",\n" * 50) * 1000
    assert peak_memory(lambda: games_in(text)) < len(text)


def test_a_strategy_may_have_a_hundred_guesses_to_spare(built, wordle):
    built(["awake", "blush"])
    for length in (102, 103, 40_000):
        write_list("s.txt", ["awake", "awake," * (length - 1) + "blush"])
        result = wordle("strategy", "--from", "s.txt", *JSON)
        if length == 102:
            assert result.column("max_guesses") == [length]
        else:
            result.refused(f"line 2: the game has {length:,} guesses, over the limit of 102")


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        (lambda: "awake\n" * 2_000_001, "over the limit of 2,000,000 lines"),
        (lambda: "awake," * 200_000, "line 1: over the limit of 1,000,000 characters"),
    ],
)
def test_a_huge_strategy_is_refused(data, wordle, text, phrase):
    Path("s.txt").write_text(text())
    wordle("strategy", "--from", "s.txt").refused(phrase)


def test_an_indented_tree_counts_the_guesses_that_it_leaves_out(built, wordle, monkeypatch):
    built(["awake", "blush"])
    monkeypatch.setattr(strategy, "MAX_GUESSES", 100)
    first = " ".join(f"awake BBBBB{turn}" for turn in range(1, 10)) + " blush GGGGG10"
    write_list("s.txt", [first, *["BBBBB9 blush GGGGG10"] * 10])
    wordle("strategy", "--from", "s.txt").refused("line 11", "limit of 100 guesses in all")


def test_a_repeated_game_is_not_kept(built):
    built(["awake", "blush"])
    once, often = (TextFile("s.txt", "awake\nawake,blush\n" * times) for times in (1, 30_000))
    with wp.open_dataset() as data:
        rows = data.strategy(source=once)
        assert peak_memory(lambda: data.strategy(source=often)) < len(often.text)
        assert data.strategy(source=often) == rows


@pytest.mark.slow
def test_an_export_with_a_game_as_long_as_its_list_is_read_back(build, wordle):
    """In hard mode these words can only be tried one by one."""
    words = [f"{chr(0x4E00 + number)}子" for number in range(400)]
    build(words).ok()
    flags = ["--mode", "hard", "--games", *JSON]
    games = wordle("strategy", *flags, "--export", "s.txt").column("guesses")
    assert max(map(len, games)) == 400
    assert wordle("strategy", "--from", "s.txt", *flags).column("guesses") == games


@pytest.mark.parametrize("mode", [Mode.HARD, Mode.STRICT])
def test_the_first_illegal_guess_is_named_with_the_first_clue_that_it_breaks(mode):
    words, rng, outcomes = random_words(0, 40, 4, "abc"), random.Random(0), set()
    for _ in range(500):
        solution, played, first = rng.choice(words), rng.choices(words, k=3), rng.randrange(3)
        clues = [(guess, marks(guess, solution)) for guess in played]
        faults = [
            f"{played[turn]} is illegal in {mode} mode after {':'.join(clues[earlier])}"
            for turn, earlier in product(range(first, 3), range(3))
            if earlier < turn and not is_legal(played[turn], [clues[earlier]], mode)
        ]
        outcomes.add(bool(faults))
        if faults:
            with pytest.raises(InputError, match=f"^{faults[0]}"):
                check_legal(played, solution, first, mode, list)
        else:
            check_legal(played, solution, first, mode, list)
    assert outcomes == {False, True}
