"""The board of Play along, and the address that holds it."""

import re

import pytest
from playwright.sync_api import expect
from support.browser import (
    PHONE,
    address,
    choose,
    colours,
    column,
    enter,
    field,
    game,
    has_address,
    play,
    reload_unheard,
    settle,
    shows,
    table,
    tiles,
    visit,
)
from support.words import marks

pytestmark = pytest.mark.xdist_group("browser")

GAME = "parse:BBYBB clint:BBYYB"


def test_the_address_holds_the_game(site):
    page = site.open("play?dataset=small")
    choose(page, "Dataset", "original")
    choose(page, "Mode", "hard")
    play(page, 1, "parse:BBYBB")
    play(page, 2, "clint:BBYYB")
    state = {"dataset": "original", "mode": "hard", "clues": GAME}
    has_address(page, **state)

    def is_restored(page):
        expect(page.locator(".st-key-candidates")).to_have_text("groin, minor, robin")
        assert (colours(page, 1), colours(page, 2), address(page)) == ("BBYBB", "BBYYB", state)
        expect(page.get_by_role("combobox", name="Dataset")).to_have_value("original")
        assert all("r" in guess for guess in column(page, "next-guesses", "guess"))

    page.reload()
    is_restored(page)
    is_restored(site.open(page.url.split("/", 3)[3]))
    visit(page, "Builds")
    assert address(page) == state
    visit(page, "Play along")
    is_restored(page)

    tiles(page, 2).last.click()
    has_address(page, clues="parse:BBYBB clint:BBYYY")
    shows(page, "The answer is intro")
    page.go_back()
    is_restored(page)


def test_other_pages_keep_their_choices(site):
    page = site.open("openers?dataset=small")
    choose(page, "Best by", "Buckets")
    # The link is clicked before the server has heard of this.
    field(page, "Search").fill("cig")
    visit(page, "A word")
    enter(page, "Compare with", "sissy")
    visit(page, "Openers")
    page.reload()
    expect(field(page, "Search")).to_have_value("cig")
    expect(page.get_by_role("combobox", name="Best by")).to_have_value("Buckets")
    visit(page, "A word")
    expect(field(page, "Compare with")).to_have_value("sissy")
    assert "compare_bucket" not in address(page)


def test_a_reload_keeps_what_the_server_has_not_heard(site):
    page = site.open("play?dataset=small&clues=focal:BBBBB&answer=cigar")
    assert colours(page, 1) == "BBBBB"

    def click():
        tiles(page, 1).nth(3).click()
        page.get_by_text("Common words only").click()
        choose(page, "Mode", "hard")

    reload_unheard(page, click)
    has_address(page, clues="focal:BBBYB", common="yes", mode="hard", answer=None)
    shows(page, "2 candidates")
    visit(page, "Openers")
    before = address(page)
    reload_unheard(page, lambda: [choose(page, "Best by", "Buckets"), enter(page, "Search", "ci")])
    has_address(page, **before, by="bucket_count", search="ci")
    assert len(address(page)) == len(before) + 2


def test_the_board_does_not_wait_for_the_server(site):
    page = site.open("play?dataset=original")
    page.evaluate("""() => {
        const [send, held] = [WebSocket.prototype.send, []];
        WebSocket.prototype.send = function (message) { held.push(send.bind(this, message)) };
        window.release = () => { WebSocket.prototype.send = send; held.forEach(go => go()) };
    }""")
    play(page, 1, "parse:BBYBB")
    play(page, 2, "clint:BBYYB")
    choose(page, "Mode", "hard")
    assert (colours(page, 1), colours(page, 2)) == ("BBYBB", "BBYYB")
    assert address(page) == {"dataset": "original"}
    page.evaluate("release()")
    has_address(page, clues=GAME, mode="hard")
    shows(page, "3 candidates")


def test_enter_twice_makes_one_row(site):
    page = site.open("play?dataset=original")
    enter(page, "Guess 1", "PARSE")
    page.keyboard.press("Enter")
    page.keyboard.type("cli")
    has_address(page, clues="PARSE:BBBBB")
    settle(page)
    expect(tiles(page, 1)).to_have_text(list("parse"))
    expect(field(page, "Guess 2")).to_have_value("cli")


@pytest.mark.parametrize("pause", [0, 70, 200])
def test_every_quick_click_counts(site, pause):
    page = site.open("play?dataset=small&clues=focal:BBBBB")
    for place in [0, 0, 1, 3, 3, 3, 3, 2, 0, 4, 4, 1, 1, 2, 2, 4]:
        tiles(page, 1).nth(place).click()
        page.wait_for_timeout(pause)
    has_address(page, clues="focal:BBBYB")
    expect(page.locator(".st-key-candidates")).to_have_text("awake, evade")
    assert colours(page, 1) == "BBBYB"


def test_how_a_game_ends(site):
    wrong = ["bills", "fills", "gills", "hills", "kills", "mills"]
    page = site.open(f"play?dataset=original&clues={game('shake', *wrong[:5])}")
    shows(page, "This is the last turn")
    play(page, 6, "shake:GGGGG")
    shows(page, "Solved in 6")
    expect(page.get_by_test_id("stDataFrame")).to_have_count(0)

    page = site.open(f"play?dataset=weighted&clues={game('tills', *wrong)}")
    shows(page, "Game over", "The answer was one of pills, tills.")
    expect(page.locator(".board input:visible")).to_have_count(0)
    page = site.open(f"play?dataset=original&clues={game('crane', *6 * ['fuzzy'])}")
    expect(page.get_by_test_id("stAlert")).to_have_text(re.compile(r"^.{0,150} 1,\d+ more\.$"))

    page = site.open(f"play?dataset=original&clues={game('robin', 'parse', 'groin', 'minor')}")
    shows(page, "1 candidate. The answer is robin.")
    expect(page.get_by_test_id("stDataFrame")).to_have_count(0)
    page.get_by_role("button", name="New game").click()
    has_address(page, clues=None)
    shows(page, "2,315 candidates")


def test_a_double_click_removes_one_row(site):
    page = site.open(f"play?dataset=original&clues={game('robin', 'parse', 'clint', 'groin')}")
    page.get_by_role("button", name="Remove row 1").dblclick()
    settle(page)
    has_address(page, clues="clint:BBYYB groin:BYYGG")


def test_mistakes_stay_to_be_put_right(site):
    page = site.open("play?dataset=original&mode=hard")
    for typed in ("parsx", "par", "<b>**x"):
        enter(page, "Guess 1", typed)
        shows(page, f"“{typed}” is not among the 5-letter guesses")
        expect(field(page, "Guess 1")).to_have_value(typed)
        expect(field(page, "Guess 1")).to_be_focused()
    play(page, 1, "parse:BBBBB")
    play(page, 2, "clint:BBYYB")
    play(page, 3, "groin:BYYGG")
    shows(page, "No word at all gives row 1 (parse) and row 3 (groin) together")
    expect(page.locator(".suspect")).to_have_text([re.compile("^parse"), re.compile("^groin")])
    tiles(page, 1).nth(2).click()
    shows(page, "The answer is robin", "Row 2 (clint) is not legal in hard mode")

    page.get_by_role("button", name="Edit row 1").click()
    expect(field(page, "Guess 1")).to_have_value("parse")
    enter(page, "Guess 1", "harsh")
    page.get_by_role("button", name="Remove row 2").click()
    has_address(page, clues="harsh:BBYBB groin:BYYGG")
    expect(page.get_by_text("is not legal")).to_have_count(0)


def test_a_wrong_address_is_explained(site):
    page = site.open("play?dataset=small&mode=easy&clues=cigar:BBBBB+blush:XX")
    shows(page, "There is no 'easy' here", "These colours could not be read", "leaves out row 2")
    shows(site.open("play?dataset=**gone**"), "There is no dataset '**gone**' here")


def test_colours_that_cannot_happen(site):
    page = site.open("play?dataset=original&clues=crimp:BBBBB+geese:BBYBB")
    expect(page.get_by_test_id("stAlert")).to_have_text(
        re.compile(r"^The colours of row 2 \(geese\) cannot happen: a repeated e is yellow before")
    )
    expect(page.locator(".suspect")).to_have_text("geese")
    expect(page.get_by_test_id("stCode")).to_have_count(0)
    for _ in range(2):
        tiles(page, 2).nth(2).click()
    shows(page, "candidates.")
    expect(page.locator(".suspect")).to_have_count(0)


def test_green_tiles_do_not_mend_impossible_colours(site):
    page = site.open("play?dataset=original&clues=parse:GGGGY+robin:GGGGG")
    shows(page, "The colours of row 1 (parse) cannot happen")
    expect(page.get_by_text("Solved")).to_have_count(0)
    shows(site.open("play?dataset=original&clues=guano:GGGGG"), "Solved in 1")


def test_hebrew_runs_right_to_left(site):
    pattern = marks("שלומי", "שולחן")
    page = site.open("play?dataset=hebrew")
    enter(page, "Guess 1", "שלומי")
    expect(tiles(page, 1)).to_have_count(5)
    boxes = sorted((tile.bounding_box() for tile in tiles(page, 1).all()), key=lambda b: -b["x"])
    for box, mark in zip(boxes, pattern, strict=True):
        for _ in range("BYG".index(mark)):
            page.mouse.click(box["x"] + 20, box["y"] + 20)
    shows(page, "The answer is \u2068שולחן\u2069")
    page = site.open(f"word?dataset=hebrew&word=שלומי&word_bucket={pattern}")
    assert pattern == "GYYBB"
    expect(page.get_by_role("combobox", name="Bucket").first).to_have_value("1 in ⬜⬜🟨🟨🟩 BBYYG")


def test_hebrew_words_keep_their_places_in_a_sentence(site):
    def lefts(element, *parts):
        """Where on the page each of some parts of an element's text starts."""
        script = """(element, parts) => {
            const node = [...element.childNodes].find(node => node.data?.includes(parts[0]));
            let start = 0;
            return parts.map(part => {
                const range = new Range();
                range.setStart(node, start = node.data.indexOf(part, start));
                range.setEnd(node, start += part.length);
                return range.getBoundingClientRect().left;
            });
        }"""
        return element.evaluate(script, parts)

    words = ["מחברת", "משפחה", "שולחן", "שלומי", "תלמיד"]
    page = site.open(f"review?dataset=hebrew&guesses={words[0]}")
    shows(page, "Won in 1")
    page.add_style_tag(content=".turn p {white-space: nowrap}")
    places = lefts(page.locator(".turn p"), "Turn 1", words[0], "Five", *words)
    assert places == sorted(places)


def test_a_guess_stays_on_one_line_with_the_result_in_view(site):
    clues = game("handle", "banana", "bandit", "simple", "temple", "mantle")
    page = site.open(f"play?dataset=six&clues={clues}")
    for width in (1280, 900, 700, 375, 320):
        page.set_viewport_size({"width": width, "height": 667})
        settle(page)
        for row in range(1, 6):
            expect(tiles(page, row)).to_have_count(6)
            boxes = tiles(page, row).evaluate_all("ts => ts.map(t => t.getBoundingClientRect())")
            assert len({round(box["y"]) for box in boxes}) == 1
            assert all(box["width"] >= 24 and box["right"] <= width for box in boxes)
        expect(page.get_by_text("2 candidates")).to_be_in_viewport(ratio=1)


def test_touch(site):
    page = site.open("play?dataset=weighted", PHONE, has_touch=True, is_mobile=True)
    field(page, "Guess 1").fill("bills")
    page.get_by_role("button", name="Enter").tap()
    for place in [1, 1, 2, 2, 3, 3, 4, 4]:
        tiles(page, 1).nth(place).tap()
    has_address(page, clues="bills:BGGGG")
    assert table(page, "candidates")[0] == {"solution": "tills", "probability": str(8 / 35)}
    page.get_by_role("button", name="Remove row 1").tap()
    has_address(page, clues=None)
