"""The page Openers."""

import re

import pytest
from playwright.sync_api import expect
from support.browser import (
    PHONE,
    assert_apart,
    column,
    drawn,
    enter,
    has_address,
    settle,
    shows,
    table,
)
from support.words import WORDS

import wordle_pipeline as wp

pytestmark = pytest.mark.xdist_group("browser")


def test_openers_by_their_true_cost(site, datasets):
    page = site.open("openers?dataset=small")
    expect(page.get_by_text("Page not found")).to_have_count(0)
    shows(page, "Average guesses against bits")
    with wp.open_dataset("small", datasets) as data:
        costs, [worst] = data.openers().to_pylist(), data.openers("sissy").to_pylist()
    ranked, unranked = table(page, "openers"), table(page, "unranked-openers")
    assert {row["guess"]: int(row["rank"]) for row in ranked} == {
        row["opener"]: row["rank"] for row in costs if row["rank"]
    }
    assert {row["guess"]: int(row["estimated_rank"]) for row in unranked} == {
        row["opener"]: row["estimated_rank"] for row in costs if not row["rank"]
    }
    assert (ranked[0]["rank"], ranked[0]["avg_guesses"]) == ("1", str(costs[0]["avg_guesses"]))
    assert [row["guess"] for row in unranked[-2:]] == ["sissy", "humph"]
    assert unranked[-1]["avg_bound"] == str(costs[-1]["lower_bound"] / len(WORDS))
    enter(page, "Search", "sissy")
    shows(
        page, "sissy has no proven average yet", f"proven to be {costs[-1]['best_rank']} or worse"
    )
    page.get_by_text("Find its exact average").click()
    shows(page, f"sissy needs {worst['avg_guesses']:.4f} guesses", "Objective: the fewest guesses")
    # That also settles its rank.
    [row] = table(page, "openers")
    assert (row["avg_guesses"], int(row["rank"])) == (str(worst["avg_guesses"]), worst["rank"])
    shows(page, "leaves out 1 opener with no proven average")
    expect(page.get_by_text("even sample")).to_have_count(0)
    [point] = [point for point in drawn(page, "symbol") if "sissy" in point["about"]]
    assert f"Average guesses: {worst['avg_guesses']:.4g}" in point["about"]


def test_a_ranking_that_is_not_stored_is_not_stood_in_for(site, datasets):
    page = site.open("openers?dataset=small&search=sissy&mode=hard&by=avg_guesses&prove=yes")
    expect(page.get_by_role("combobox", name="Best by")).to_have_value("Bits")
    with wp.open_dataset("small", datasets) as data:
        [exact] = data.openers("sissy", "hard")["avg_guesses"].to_pylist()
    shows(page, "--modes hard", "sissy ranks 7 of 8 by bits. Every answer counts the same")
    shows(page, f"sissy needs {exact:.4f} guesses on average in hard mode")


def test_a_range_that_says_nothing_is_left_out(site):
    page = site.open("openers?dataset=original&search=salet&prove=yes")
    shows(page, "salet needs 3.4212 guesses", "by average guesses. That is an estimate. ")
    shows(page, "To settle it, which can take half an hour")


def test_columns_sort_as_numbers_and_have_no_blanks(site):
    page = site.open("openers?dataset=many")
    unranked = table(page, "unranked-openers")
    assert all(all(row.values()) for row in [*table(page, "openers"), *unranked])
    grid = page.get_by_test_id("stDataFrame").nth(1)
    for arrow in "↑↓":
        settle(page)
        grid.locator("canvas").first.click(position={"x": 20, "y": 17}, force=True)
        expect(grid.get_by_role("columnheader", include_hidden=True).first).to_contain_text(arrow)
    ranks = [row["estimated_rank"] for row in unranked]
    assert max(ranks) != max(ranks, key=int)
    expect(grid.locator("[data-testid^='glide-cell-0-']").first).to_have_text(max(ranks, key=int))


def test_no_toolbar_covers_a_switch_on_a_phone(site):
    page = site.open("openers?dataset=small", PHONE, has_touch=True, is_mobile=True)
    page.get_by_test_id("stDataFrame").first.tap()
    box = page.get_by_text("Common words only").bounding_box()
    page.touchscreen.tap(box["x"] + box["width"] - 5, box["y"] + box["height"] / 2)
    has_address(page, common="yes")


def test_the_chart_follows_the_measure_and_the_search(site, datasets):
    page = site.open("openers?dataset=original&by=bucket_count")
    shows(page, "Buckets against bits")
    labels = drawn(page, "text")
    with wp.open_dataset("original", datasets) as data:
        leaders = data.top("bucket_count", limit=8)["guess"].to_pylist()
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
    points, labels = drawn(page, "symbol"), drawn(page, "text")
    assert len(points) > 300
    assert_apart(labels)
    assert max(point["right"] for point in points) < min(label["left"] for label in labels)
    [marked] = [point for point in points if "adieu" in point["about"]]
    assert labels[-1]["top"] < (marked["top"] + marked["bottom"]) / 2 < labels[-1]["bottom"]


def test_ties_share_a_rank_and_hidden_words_are_explained(site):
    page = site.open("openers?dataset=weighted&by=expected_information")
    assert set(column(page, "openers", "rank")) == {"1"}
    shows(page, "out of all 8 guesses")
    page = site.open("openers?dataset=original&common=yes&search=soare")
    shows(page, "soare ranks 1 of 12,972 by bits. It is hidden because it is not common", "“en”")
    enter(page, "Search", "**zz")
    shows(page, "No guess in original contains “**zz”")


def test_common_words_ask_for_the_language(site):
    page = site.open("openers?dataset=german&common=yes")
    expect(page.get_by_text("wordle add frequencies")).to_have_count(0)
    enter(page, "The words' language", "de")
    shows(page, "wordle add frequencies --language de --name german")
