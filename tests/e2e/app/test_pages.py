"""Openers, A word, Review and Strategies, and how every page looks."""

import re
from itertools import combinations
from typing import get_args

import pytest
from playwright.sync_api import expect
from support.browser import (
    LAPTOP,
    PHONE,
    choose,
    column,
    enter,
    field,
    has_address,
    photograph,
    play,
    saved,
    settle,
    shows,
    table,
    visit,
)
from support.words import WORDS, marks

import wordle_pipeline as wp
from wordle_pipeline.base.vocabulary import Policy

pytestmark = pytest.mark.xdist_group("browser")

TITLES = ["Openers", "A word", "Play along", "Review", "Strategies", "Builds"]


def drawn(page, kind, chart=0):
    """A chart's marks of one kind, from the top down, each with its box."""
    settle(page)
    marks = page.get_by_test_id("stVegaLiteChart").nth(chart).locator(f".mark-{kind}.role-mark > *")
    expect(marks.first).to_be_attached()
    script = """marks => marks.map(m => ({
        text: m.textContent, about: m.ariaLabel, fill: m.getAttribute('fill'),
        ...m.getBoundingClientRect().toJSON()}))"""
    return sorted(marks.evaluate_all(script), key=lambda mark: mark["top"])


def assert_apart(labels):
    for upper, lower in combinations(labels, 2):
        is_beside = upper["right"] <= lower["left"] or lower["right"] <= upper["left"]
        # A text's box is taller than its letters.
        assert is_beside or upper["bottom"] - 5 <= lower["top"], (upper, lower)


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize("viewport", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_every_page_fits_and_follows_the_theme(site, viewport, theme):
    page = site.open("?dataset=small&clues=focal:BBBYB+awake:GGGGG", viewport, theme)
    assert "/openers?" in page.url
    for title in TITLES:
        page.get_by_role("link", name=title).click()
        expect(page).to_have_title(title)
        settle(page)
        background = page.get_by_test_id("stApp").evaluate("e => getComputedStyle(e).background")
        assert (int(re.search(r"\d+", background)[0]) < 60) == (theme == "dark")
        assert page.get_by_test_id("stMain").evaluate("e => e.scrollWidth <= e.clientWidth")
        expect(page.get_by_role("combobox", name="Dataset")).to_have_value("small")
        photograph(page, f"{title} {viewport['width']} {theme}")


def test_openers_by_their_true_cost(site, datasets):
    page = site.open("openers?dataset=small")
    expect(page.get_by_text("Page not found")).to_have_count(0)
    shows(page, "Average guesses against bits")
    with wp.open_dataset("small", datasets) as data:
        costs, [worst] = data.openers().to_pylist(), data.openers("sissy").to_pylist()
    rows = table(page, "openers")
    assert [row["guess"] for row in rows] == [row["opener"] for row in costs]
    assert (rows[0]["rank"], rows[0]["avg_guesses"]) == ("1", str(costs[0]["avg_guesses"]))
    assert (rows[-1]["guess"], rows[-1]["avg_guesses"]) == ("sissy", "")
    assert rows[-1]["avg_bound"] == str(costs[-1]["lower_bound"] / len(WORDS))
    enter(page, "Search", "sissy")
    shows(page, f"sissy ranks {costs[-1]['best_rank']} or worse, out of 8")
    page.get_by_text("Find its exact average").click()
    shows(page, f"sissy needs {worst['avg_guesses']:.4f} guesses")
    choose(page, "Mode", "hard")
    page.get_by_text("Rank by the true average").click()
    shows(page, "--modes normal,hard")


def test_the_chart_follows_the_measure_and_the_search(site, original):
    page = site.open("openers?dataset=original&by=bucket_count")
    shows(page, "Buckets against bits")
    labels = drawn(page, "text")
    leaders = original.top("bucket_count", limit=8)["guess"].to_pylist()
    assert [label["text"] for label in labels] == leaders
    assert_apart(labels)

    page.get_by_test_id("stVegaLiteChart").scroll_into_view_if_needed()
    top = drawn(page, "symbol")[0]
    page.mouse.move(top["left"] + top["width"] / 2, top["top"] + top["height"] / 2)
    expect(page.locator("#vg-tooltip-element")).to_have_text(re.compile(r"Guess\s*trace\s*Rank"))
    # The button shows only while the pointer is on the chart, or while it has the focus.
    with page.expect_download() as download:
        page.get_by_role("button", name="Download as PNG").press("Enter")
    assert download.value.path().read_bytes().startswith(b"\x89PNG")

    enter(page, "Search", "ADIEU")
    shows(page, "an even sample of the rest")
    expect(page.locator(".role-mark text").last).to_have_text("adieu")
    assert len(drawn(page, "symbol")) > 300
    assert_apart(drawn(page, "text"))


def test_ties_share_a_rank_and_hidden_words_are_explained(site):
    page = site.open("openers?dataset=weighted&by=expected_information")
    assert set(column(page, "openers", "rank")) == {"1"}
    shows(page, "out of all 8 guesses")
    page = site.open("openers?dataset=original&common=yes&search=soare")
    shows(page, "soare ranks 1, out of 12,972. It is hidden because it is not common", "“en”")
    enter(page, "Search", "**zz")
    shows(page, "No guess in original contains “**zz”")


def test_common_words_ask_for_the_language(site):
    page = site.open("openers?dataset=german&common=yes")
    expect(page.get_by_text("wordle add frequencies")).to_have_count(0)
    enter(page, "The words' language", "de")
    shows(page, "wordle add frequencies --language de --name german")


def test_bars_are_largest_first_and_open_their_buckets(site, original):
    page = site.open("word?dataset=original")
    for word in ("fuzzy", "crane"):
        enter(page, "Word", word)
        buckets = original.buckets(word).to_pylist()
        shows(page, f"from {len(buckets)} buckets")
        expect(page.locator(".st-key-word-solutions")).to_have_text(
            ", ".join(original.solutions_for(word, buckets[0]["score"]))
        )
        bars = drawn(page, "rect")
        assert [re.search("[BYG]{5}", bar["about"])[0] for bar in bars] == [
            bucket["pattern"] for bucket in buckets[:12]
        ]
    page.mouse.click(bars[3]["left"] + 5, bars[3]["top"] + 5)
    has_address(page, word="crane", word_bucket=buckets[3]["pattern"])
    expect(page.locator(".st-key-word-solutions")).to_have_text(
        ", ".join(original.solutions_for("crane", buckets[3]["score"]))
    )
    enter(page, "Compare with", "**zzz**")
    shows(page, "'**zzz**' is not a guess")


def test_review_prices_the_game_on_the_board(site, original):
    page = site.open("play?dataset=original")
    guesses = ["essay", "sease", "fuzzy", "asset"]
    for row, guess in enumerate(guesses, start=1):
        play(page, row, f"{guess}:{marks(guess, 'asset')}")
    shows(page, "Solved in 4")
    visit(page, "Review")
    expect(field(page, "Your guesses, in order")).to_have_value(" ".join(guesses))
    shows(page, "Turn 1 needs the ranking", "wordle add opener-costs", "Lost 1.0000 guesses")
    prices = original.review("asset", guesses, exact=True)["guesses_lost"].to_pylist()
    assert column(page, "review", "guesses_lost") == ["", *map(str, prices[1:])]
    expect(page.get_by_text("On the board")).to_have_count(0)
    enter(page, "The answer", "robin")
    shows(page, "On the board, essay has colours that robin would not give it")
    enter(page, "The answer", "guano")
    shows(page, "turn on “Any guess can be the answer”")


def test_strategies(site, datasets):
    page = site.open("strategies?dataset=original", PHONE)
    shows(page, *(f"{policy}: " for policy in get_args(Policy)), "adds up one game for each answer")
    assert table(page, "strategies")[0]["total_guesses"] == "7920"
    assert_apart(drawn(page, "text"))

    def palette():
        bars = drawn(page, "rect")
        return {(re.search(r"policy: (\w+)", bar["about"], re.I)[1], bar["fill"]) for bar in bars}

    with wp.open_dataset("original", datasets) as data:
        tree = data.strategy("salet", "optimal", tree=True, depth=2)
    assert column(page, "decision-tree", "play") == tree["guess"].to_pylist()
    sheet = saved(page, page.get_by_role("button", name="Save a cheat sheet")).decode()
    assert sheet.count("<li>") == len(tree) - 1
    assert "BBBBB</span> <b><bdi>courd</bdi></b> 221" in sheet

    before = palette()
    with wp.open_dataset("small", datasets) as data:
        other = data.sql("select opener from strategies group by 1 having count(*) = 4")[0][0]
    choose(page, "Dataset", "small")
    has_address(page, dataset="small")
    settle(page)
    expect(page.get_by_role("combobox", name="Policy")).to_have_value("optimal")
    page.get_by_role("combobox", name="Opener").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type(other.as_py())
    page.get_by_role("option", name=other.as_py()).click()
    expect(page.get_by_role("combobox", name="Policy")).to_have_value("information")
    assert palette() < before
    choose(page, "Mode", "hard")
    shows(page, "wordle add strategies --modes normal,hard")
