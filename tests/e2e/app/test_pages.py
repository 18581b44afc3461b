"""How every page looks, and the pages A word and Strategies."""

import re
from typing import get_args

import pytest
from playwright.sync_api import expect
from support.browser import (
    LAPTOP,
    PHONE,
    address,
    assert_apart,
    choose,
    column,
    drawn,
    enter,
    has_address,
    photograph,
    saved,
    settle,
    shows,
    table,
)

import wordle_pipeline as wp
from wordle_pipeline.base.vocabulary import Policy

pytestmark = pytest.mark.xdist_group("browser")

TITLES = ["Openers", "A word", "Play along", "Review", "Strategies", "Builds"]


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


def test_bars_are_largest_first_and_open_their_buckets(site, original):
    page = site.open("word?dataset=original")
    for word in ("fuzzy", "crane"):
        enter(page, "Word", word)
        buckets = original.buckets(word).to_pylist()
        shows(page, f"from {len(buckets)} buckets")
        expect(page.locator(".st-key-word-solutions")).to_have_text(
            ", ".join(original.solutions_for(word, buckets[0]["score"]))
        )
        largest = f"{buckets[0]['pattern']}: {buckets[0]['solution_count']:,}"
        expect(page.get_by_role("combobox", name="Bucket").first).to_have_value(
            re.compile(f"{largest}$")
        )
        assert address(page) == {"dataset": "original", "word": word}
        bars = drawn(page, "rect")
        assert [re.search("[BYG]{5}", bar["about"])[0] for bar in bars] == [
            bucket["pattern"] for bucket in buckets[:12]
        ]
    page.mouse.click(bars[3]["left"] + 5, bars[3]["top"] + 5)
    has_address(page, word="crane", word_bucket=buckets[3]["pattern"])
    expect(page.locator(".st-key-word-solutions")).to_have_text(
        ", ".join(original.solutions_for("crane", buckets[3]["score"]))
    )
    page.get_by_text("Chart every bucket").first.click()
    has_address(page, word_all="yes")
    bar = page.get_by_test_id("stVegaLiteChart").first.locator(".mark-rect.role-mark > *").nth(30)
    bar.click()
    has_address(page, word_bucket=buckets[30]["pattern"])
    settle(page)
    expect(bar).to_be_in_viewport()
    expect(page.locator(".st-key-word-solutions")).to_be_in_viewport()
    enter(page, "Word", "slate")
    has_address(page, word="slate", word_bucket=None)
    enter(page, "Compare with", "**zzz**")
    shows(page, "'**zzz**' is not a guess")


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
    enter(page, "Opener", other.as_py())
    shows(page, f"{other} needs", "The optimal policy in normal mode")
    choose(page, "Policy", "minimax")
    shows(page, "The minimax policy in normal mode. Every answer counts the same")
    assert palette() < before
    choose(page, "Mode", "hard")
    shows(page, "wordle add strategies --modes hard", "wordle add pair-costs")


def test_a_tree_for_any_opener(site, datasets):
    page = site.open("strategies?dataset=original&opener=CRANE&common=yes")
    with wp.open_dataset("original", datasets) as data:
        [totals] = data.strategy("crane", "optimal", common=True).to_pylist()
        tree = data.strategy("crane", "optimal", common=True, tree=True, depth=2)
    shows(page, f"crane needs {totals['avg_guesses']:.4f} guesses", "with common words only")
    assert column(page, "decision-tree", "play") == tree["guess"].to_pylist()
    button = page.get_by_role("button", name="Save a cheat sheet")
    assert b"with common words only" in saved(page, button, "crane-cheat-sheet.html")
    enter(page, "Opener", "crxne")
    shows(page, "'crxne' is not a guess")

    page = site.open("strategies?dataset=weighted&opener=bills")
    shows(page, "every solution counts by its weight")
    page.get_by_text("Count answers by their weights").click()
    shows(page, "It loses 2 games", "every solution counts the same")


def test_a_stored_strategy_keeps_its_own_limit_of_turns(site):
    # Five look-alikes are tried one at a time, and the two that are lost count as four guesses.
    page = site.open("strategies?dataset=short")
    shows(page, "bills needs 2.8000 guesses", "It loses 2 games, with 3 turns", "not won in 3")


def test_pairs_by_their_true_cost(site, datasets):
    page = site.open("strategies?dataset=many")
    with wp.open_dataset("many", datasets) as data:
        totals = data.pairs(by="avg_guesses")["total_guesses"].to_pylist()
    assert column(page, "pair-costs", "total_guesses") == list(map(str, totals))
    shows(page, "Optimal play follows, in normal mode. Objective: the fewest guesses")
