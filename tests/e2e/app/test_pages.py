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

RARE = "cuish"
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
        largest = f"^{buckets[0]['solution_count']:,} in .* {buckets[0]['pattern']}"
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


def test_a_bucket_fits_its_field_on_a_phone(site):
    page = site.open("word?dataset=original&word=salet", PHONE)
    bucket = page.get_by_role("combobox", name="Bucket").first
    expect(bucket).to_have_value("221 in ⬜⬜⬜⬜⬜ BBBBB")
    assert bucket.evaluate("field => field.scrollWidth <= field.clientWidth")


def test_second_guesses_come_from_the_book(site, datasets):
    with wp.open_dataset("many", datasets) as data:
        [opener] = data.openers(limit=1)["opener"].to_pylist()
        tree = data.strategy(opener, "optimal", tree=True, depth=2).to_pylist()[1:]
    page = site.open(f"word?dataset=many&word={opener}")
    largest = min(tree, key=lambda row: (-row["candidates"], row["clues"]))
    shows(page, f"The optimal second guess for this bucket is {largest['guess']}")
    replies = {row["pattern"][-5:]: row["guess"] for row in table(page, "word-replies")}
    assert replies == {row["clues"][-5:]: row["guess"] for row in tree}
    shows(site.open(f"word?dataset=many&word={opener}&word_bucket=GGGGG"), "no second guess")


def test_no_second_guess_follows_a_win(site):
    page = site.open("word?dataset=small&word=cigar&word_bucket=GGGGG")
    shows(page, "no second guess")
    expect(page.locator(".st-key-word-second-guesses-csv")).to_have_count(0)
    patterns = [pattern[-5:] for pattern in column(page, "word-replies", "pattern")]
    assert patterns
    assert "GGGGG" not in patterns


def totals(page):
    return page.get_by_test_id("stMetric")


def test_strategies(site, datasets):
    page = site.open("strategies?dataset=original", PHONE)
    shows(page, *(f"{policy}: " for policy in get_args(Policy)), "adds up one game for each answer")
    stored = {row["policy"]: row for row in table(page, "strategies")}
    greedy = f"{int(stored['information']['total_guesses']):,}"
    expect(totals(page)).to_have_text(
        [re.compile(r"Optimal\s*7,920"), re.compile(rf"Greedy, by information\s*{greedy}")]
    )
    assert "failures" not in stored["optimal"]
    shows(page, "Losses are the games of more than 6 guesses")
    assert_apart(drawn(page, "text"))

    def palette():
        bars = drawn(page, "rect")
        return {(re.search(r"policy: (\w+)", bar["about"], re.I)[1], bar["fill"]) for bar in bars}

    with wp.open_dataset("original", datasets) as data:
        tree, deeper = (data.strategy("salet", "optimal", tree=True, depth=n) for n in (2, 3))
    assert column(page, "decision-tree", "play") == tree["guess"].to_pylist()
    sheet = saved(page, page.get_by_role("button", name="Save a cheat sheet")).decode()
    assert sheet.count("<li>") == len(tree) - 1
    assert "BBBBB</span> <b><bdi>courd</bdi></b> 221" in sheet
    choose(page, "Turns shown", "3")
    has_address(page, depth="3")
    settle(page)
    sheet = saved(page, page.get_by_role("button", name="Save a cheat sheet")).decode()
    assert re.findall("<bdi>(.*?)</bdi>", sheet) == deeper["guess"].to_pylist()[1:]

    before = palette()
    with wp.open_dataset("small", datasets) as data:
        other = data.sql("select opener from strategies group by 1 having count(*) = 4")[0][0]
    choose(page, "Dataset", "small")
    has_address(page, dataset="small")
    settle(page)
    enter(page, "Opener", other.as_py())
    shows(page, f"each answer, from {other}", "The decision tree of the optimal policy")
    choose(page, "Policy", "minimax")
    shows(page, "The decision tree of the minimax policy", "Greedy, by minimax")
    assert palette() < before
    choose(page, "Mode", "hard")
    shows(page, "wordle add strategies --modes hard", "wordle add pair-costs")


def test_a_tree_for_any_opener(site, datasets):
    page = site.open("strategies?dataset=original&opener=CRANE&common=yes")
    with wp.open_dataset("original", datasets) as data:
        [best] = data.strategy("crane", "optimal", common=True).to_pylist()
        tree = data.strategy("crane", "optimal", common=True, tree=True, depth=2)
    shows(page, f"and {best['avg_guesses']:.4f} a game", "from crane, with common words only")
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
    shows(page, "and 2.8000 a game", "It loses 2 games, with 3 turns", "not won in 3")


def test_pairs_by_their_true_cost(site, datasets):
    page = site.open("strategies?dataset=many")
    with wp.open_dataset("many", datasets) as data:
        totals = data.pairs(by="avg_guesses")["total_guesses"].to_pylist()
    assert column(page, "pair-costs", "total_guesses") == list(map(str, totals))
    shows(page, "Optimal play follows, in normal mode. Objective: the fewest guesses")


def test_pairs_of_common_words(site):
    page = site.open("strategies?dataset=rare")
    tables = "pair-costs", "pairs"

    def words_in(name):
        return {row[f"{turn}_guess"] for row in table(page, name) for turn in ("first", "second")}

    assert all(RARE in words_in(name) for name in tables)
    page.get_by_text("Common words only").click()
    shows(page, "with a rare word", "Both are common words or answers")
    assert not any(RARE in words_in(name) for name in tables)
