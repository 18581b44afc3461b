"""The advice of Play along."""

import re

import pytest
from playwright.sync_api import expect
from support.browser import column, enter, game, play, shows, table
from support.processes import child, is_gone, wait_for

import wordle_pipeline as wp

pytestmark = pytest.mark.xdist_group("browser")


def advises(page, *texts):
    """All are in the page's one box."""
    for text in texts:
        expect(page.get_by_test_id("stAlert")).to_contain_text(text)


def test_one_move_which_is_that_of_suggest(site, original):
    page = site.open("play?dataset=original")
    advises(page, "2,315 candidates. Try soare. It tells the most: 5.89 bits", "at most 183")
    shows(page, "With over 300 candidates left")
    expect(page.locator(".st-key-candidates")).to_have_text(", ".join(original.candidates()))
    play(page, 1, "salet:BBBBB")
    advises(page, "Try courd. It wins soonest: in 2.76 guesses", "It cannot be the answer, but")
    listed = column(page, "next-guesses", "guess")
    assert listed == original.suggest("salet:BBBBB", limit=len(listed))["guess"].to_pylist()
    assert len(listed) > 3
    expect(page.get_by_text("%")).to_have_count(0)


def test_a_stored_ranking_gives_the_opener(site, datasets):
    with wp.open_dataset("many", datasets) as data:
        [best] = data.openers(limit=1).to_pylist()
    advises(site.open("play?dataset=many"), f"Try {best['opener']}. It wins soonest")


def test_weights_count_until_they_are_switched_off(site):
    page = site.open("play?dataset=weighted&clues=bills:BGGGG")
    advises(page, "Try tills. No move is sure to win", f"best chance: {30 / 35:.1%}")
    shows(page, "every solution counts by its weight")
    assert table(page, "next-guesses")[0]["probability"] == str(8 / 35)
    page.get_by_text("Count answers by their weights").click()
    advises(page, f"best chance: {5 / 7:.1%}")
    expect(page.locator(".st-key-candidates")).to_have_text(re.compile("^fills, gills"))


def test_the_last_turn_has_odds_and_no_bits(site):
    clues = game("tills", "bills", "fills", "gills", "hills", "kills")
    page = site.open(f"play?dataset=weighted&clues={clues}")
    advises(page, "This is the last turn. Try tills.", f"its chance of a win is {8 / 21:.1%}")
    assert table(page, "next-guesses") == [
        {"guess": word, "win_chance": str(weight / 21)}
        for word, weight in [("tills", 8), ("pills", 7), ("mills", 6)]
    ]
    expect(page.get_by_text(re.compile(r"\b[Bb]its?\b"))).to_have_count(0)
    page.get_by_text("Count answers by their weights").click()
    advises(page, "Each candidate is as likely, and its chance of a win is 33.3%")


def test_no_filler_is_listed(site, original):
    clues = "parse:BBYBB clint:BBYYB"
    assert not all(original.suggest(clues, limit=6)["is_candidate"].to_pylist())
    page = site.open(f"play?dataset=original&clues={clues}")
    assert sorted(column(page, "next-guesses", "guess")) == ["groin", "minor", "robin"]


def test_it_goes_on_when_the_answer_is_outside_the_solutions(site):
    page = site.open("play?dataset=original&clues=raise:BYBBB+clout:BBYYB")
    shows(
        page, "4 candidates. Try boyau", "goes on with the other words", "wordle build --lists nyt "
    )
    expect(page.locator(".st-key-candidates")).to_have_text("boyau, douma, guano, noyau")


def test_common_words(site, datasets):
    page = site.open("play?dataset=original&clues=salet:BBBBB&common=yes")
    with wp.open_dataset("original", datasets) as data:
        [best] = data.suggest("salet:BBBBB", common=True, limit=1)["guess"].to_pylist()
    assert best != "courd"
    advises(page, f"Try {best}.")
    shows(page, "chosen among common words")


def test_the_next_click_ends_a_search(site):
    def searcher():
        return child(site.server, "app.dashboard.search_process")

    # Left alone, this search would take far longer than the wait below.
    page = site.open("review?dataset=original")
    enter(page, "Your guesses, in order", "immix jujus vozhd")
    shows(page, "takes vozhd for the answer", "Searching.")
    search = wait_for(searcher)
    enter(page, "Your guesses, in order", "")
    wait_for(lambda: is_gone(search), seconds=30)

    # Short searches share one process, and its death while it waits does no harm.
    waiting = wait_for(searcher)
    advises(site.open("play?dataset=small&clues=sissy:BBBBB"), "Try ")
    assert site.server.children() == [waiting]
    waiting.kill()
    wait_for(lambda: is_gone(waiting))
    advises(site.open("play?dataset=small&clues=humph:BBBBB"), "Try ")
