"""The page Review."""

import re

import pytest
from playwright.sync_api import expect
from support.browser import (
    column,
    enter,
    field,
    has_address,
    play,
    shows,
    visit,
)
from support.words import marks

import wordle_pipeline as wp

pytestmark = pytest.mark.xdist_group("browser")

GUESSES = "Your guesses, in order"


def test_review_prices_the_game_on_the_board(site, original):
    page = site.open("play?dataset=original")
    guesses = ["essay", "sease", "fuzzy", "asset"]
    for row, guess in enumerate(guesses, start=1):
        play(page, row, f"{guess}:{marks(guess, 'asset')}")
    shows(page, "Solved in 4")
    visit(page, "Review")
    expect(field(page, GUESSES)).to_have_value(" ".join(guesses))
    shows(page, "Turn 1 needs the ranking", "wordle add opener-costs", "Lost 1.0000 guesses")
    prices = original.review("asset", guesses, exact=True)["guesses_lost"].to_pylist()
    assert column(page, "review", "guesses_lost") == ["", *map(str, prices[1:])]
    expect(page.get_by_text("On the board")).to_have_count(0)
    enter(page, "The answer", "robin")
    shows(page, "On the board, essay has colours that robin would not give it")
    enter(page, "The answer", "guano")
    shows(page, "guano is not among the solutions, so this is a review against all words")


def test_a_lost_game(site, original):
    lost = "crane moist pound hound found bound"
    page = site.open(f"review?dataset=original&guesses={lost}")
    shows(page, "This takes bound for the answer", "Won in 6")
    enter(page, "The answer", "wound")
    shows(page, "This game was lost. The answer was wound.", "cost most. Cut the chance of a win")
    turns = original.review("wound", lost, exact=True, allow_losses=True).to_pylist()[1:]
    assert column(page, "review", "win_chance")[1:] == [str(turn["win_chance"]) for turn in turns]
    worst = max(turns, key=lambda turn: turn["best_win_chance"] - turn["win_chance"])
    shows(page, f"Turn {worst['turn']}, {worst['guess']}, cost most")
    marked = page.locator(".turn", has=page.locator("mark")).locator(".tile")
    expect(marked).to_have_text(list(worst["guess"]))

    enter(page, GUESSES, f"{lost} sound")
    has_address(page, answer=None)
    shows(page, "does not count sound", "This game was lost. The answer was sound.")


def test_a_weighted_game_that_no_move_is_sure_to_win(site):
    page = site.open("review?dataset=weighted&guesses=tills pills mills kills hills gills bills")
    shows(page, f"The chance of a win was {25 / 28:.1%}", "every solution counts by its weight")
    page.get_by_text("Count answers by their weights").click()
    shows(page, "The chance of a win was 71.4%", "Turn 1, tills, left no sure win", "is 75.0%")


def test_the_last_answers_are_hidden_during_a_search(site):
    page = site.open("review?dataset=original&clues=qajaq:GGBBB&answer=robin")
    shows(page, "On the board, qajaq has colours", "wordle add opener-costs")
    page.get_by_text("Any guess can be the answer").click()
    enter(page, GUESSES, "qajaq robin")
    shows(page, "takes robin for the answer", "Searching.")
    assert not page.get_by_text("On the board").is_visible()
    assert not page.get_by_text("wordle add opener-costs").is_visible()


def test_a_pasted_share(site):
    words = ["focal", "cigar", "awake"]
    rows = [marks(word, "awake").translate(str.maketrans("BYG", "⬛🟨🟩")) for word in words]
    page = site.open("review?dataset=small")
    share = "Wordle 1,234 3/6\n\n" + "\n".join(rows)
    enter(page, GUESSES, f"{share} {' '.join(words)}")
    shows(page, "Won in 3", "cost most")
    assert column(page, "review", "guess") == words
    enter(page, GUESSES, f"{share} blush focal awake")
    shows(page, "No solution fits", "Check the colours")


def test_a_file_of_games(site, datasets, tmp_path):
    file = tmp_path / "my games.csv"
    file.write_text("day,guesses\n1,focal awake\n2,cigar\n3,focal zzzzz\n4,focal sissy\n", "utf-16")
    page = site.open("review?dataset=small&file=yes&prices=yes&turns=yes")
    page.locator("input[type=file]").set_input_files(file)
    shows(
        page,
        "Skipped 1 bad row",
        re.compile("^my games.csv, line 4: 'zzzzz' is not"),
        "Guesses lost is",
    )
    with wp.open_dataset("small", datasets) as data:
        summary = data.review_games(file, summary=True, exact=True, skip_invalid=True)
    assert column(page, "summary", "opener") == ["focal", "cigar", "(all)"]
    assert column(page, "summary", "guesses_lost") == list(map(str, summary["guesses_lost"]))
    assert column(page, "turns", "day") == ["1", "1", "2", "4", "4"]


def test_messages_keep_their_paragraphs_and_show_tiles(site):
    page = site.open("review?dataset=original&mode=hard&guesses=raise mould shrew")
    shows(page, "mould is illegal in hard mode", "raise 🟨⬜⬜🟨🟨")
    page = site.open("review?dataset=original&guesses=tarse raise")
    parts = page.locator("[data-testid=stAlert] p, [data-testid=stCode]")
    starts = ["'tarse' is not a guess", "The bundled lists", "wordle build"]
    expect(parts).to_have_text([re.compile(f"^{start}") for start in starts])
