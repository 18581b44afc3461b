"""The real dashboard in headless Chromium. Set WORDLE_SCREENSHOTS to a folder to keep pictures."""

import os
import shutil
import socket
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import pytest
from helpers import WORDLE, WORDS, free_port, listening, needs, running, status_of, wait_for
from playwright.sync_api import expect, sync_playwright

pytestmark = pytest.mark.slow

SCREENSHOTS = os.environ.get("WORDLE_SCREENSHOTS")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]

expect.set_options(timeout=60_000)


def answers(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True


@contextmanager
def dashboard(artifacts):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    needs(chromium, "Chromium on the PATH")
    port, requests = free_port(), []
    with (
        running(WORDLE, "dashboard", "--port", port, "--artifacts", artifacts, log="log") as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        page = browser.new_page(viewport={"width": 1400, "height": 1000})
        page.on("request", lambda request: requests.append(request.url))
        wait_for(lambda: answers(port), log="log")
        page.goto(f"http://127.0.0.1:{port}")
        yield page
        assert {address.ip for address in listening(server)} == {"127.0.0.1"}
    own = (f"http://127.0.0.1:{port}/", "data:", "blob:")
    assert [url for url in requests if not url.startswith(own)] == []
    assert "Traceback" not in Path("log").read_text()


def settle(page):
    page.wait_for_timeout(300)
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.get_by_test_id("stException")).to_have_count(0)


def visit(page, title):
    page.get_by_role("link", name=title).click()
    expect(page.get_by_role("heading", name=title, exact=True)).to_be_visible()
    settle(page)


def photograph(page, name):
    if SCREENSHOTS:
        page.wait_for_timeout(1500)
        page.screenshot(path=Path(SCREENSHOTS, f"{name}.png"))


def enter(page, label, text):
    page.get_by_role("textbox", name=label, exact=True).fill(text)
    page.keyboard.press("Enter")
    settle(page)


def cell(page, text):
    return page.get_by_role("gridcell", name=text, exact=True, include_hidden=True).first


def play(page, row, clue):
    guess, pattern = clue.split(":")
    enter(page, "Guess", guess)
    for place, mark in enumerate(pattern):
        tile = page.locator(f".st-key-tile-{row}-{place} button:visible")
        for shape in "◐✓"[: "BYG".index(mark)]:
            tile.click()
            expect(tile).to_contain_text(shape)
            settle(page)


def test_every_page(everything_folder):
    with dashboard(everything_folder) as page:
        expect(cell(page, "soare")).to_be_attached()
        photograph(page, "openers")
        for choice in ("Possible solutions only", "Common words only"):
            page.get_by_text(choice).click()
            settle(page)
        expect(cell(page, "soare")).not_to_be_attached()
        enter(page, "Search", "ROBI")
        expect(page.get_by_text("The first 1 of 1.")).to_be_visible()

        visit(page, "A word")
        expect(page.get_by_test_id("stMetricValue").first).to_have_text("5.8860")
        expect(page.get_by_test_id("stVegaLiteChart")).to_have_count(2)
        photograph(page, "word")
        enter(page, "Compare with", "**zzz**")
        expect(page.get_by_text("'**zzz**' is not a guess")).to_be_visible()

        visit(page, "Play along")
        play(page, 0, "PARSE:BBYBB")
        play(page, 1, "clint:BBYYB")
        expect(page.locator(".st-key-candidates")).to_have_text("groin, minor, robin")
        page.get_by_text("hard", exact=True).click()
        settle(page)
        expect(cell(page, "groin")).to_be_attached()
        photograph(page, "play")
        enter(page, "Guess", "zzzzz")
        expect(page.get_by_text("'zzzzz' is not a guess")).to_be_visible()
        play(page, 2, "robin:BBBBB")
        expect(page.get_by_text("No solution fits: robin:BBBBB")).to_be_visible()
        page.get_by_role("button", name="Undo").click()
        expect(page.get_by_text("3 candidates")).to_be_visible()

        visit(page, "Strategies")
        expect(cell(page, "7920")).to_be_attached()
        expect(cell(page, "clint")).to_be_attached()
        photograph(page, "strategies")

        visit(page, "Builds")
        expect(page.get_by_test_id("stMetricValue").nth(1)).to_have_text("12,972")


def test_what_is_missing_and_what_is_new(build):
    with dashboard("artifacts") as page:
        expect(page.get_by_text("wordle build --artifacts")).to_be_visible()
        build().ok()
        visit(page, "Strategies")
        expect(page.get_by_text("wordle add strategies")).to_be_visible()
        expect(page.get_by_text("wordle add pairs")).to_be_visible()
        visit(page, "Openers")
        page.get_by_text("Common words only").click()
        expect(page.get_by_text("wordle add frequencies")).to_be_visible()

        build([f"{word} {n}" for n, word in enumerate([*WORDS, "don't"])]).ok()
        visit(page, "Builds")
        expect(cell(page, "guess added")).to_be_attached()
        photograph(page, "builds")
        visit(page, "Play along")
        play(page, 0, "don't:GBBBB")
        expect(page.get_by_text("No solution fits: don't:GBBBB")).to_be_visible()
        visit(page, "A word")
        expect(page.get_by_text("wordle add second-guesses").first).to_be_visible()


def test_no_other_page_reaches_streamlit(build):
    """Streamlit's own check of an origin would look this machine up on the internet. So that a
    broken guard cannot cause that here, its look-ups are replaced by a note in the log.
    """
    build().ok()
    Path("site").mkdir()
    Path("site/sitecustomize.py").write_text(
        "from streamlit import net_util\n"
        "net_util.get_external_ip = net_util.get_internal_ip = lambda: print('Looked', flush=True)"
    )
    port, environment = free_port(), os.environ | {"PYTHONPATH": str(Path("site").absolute())}
    handshake = {
        **{"Upgrade": "websocket", "Connection": "Upgrade", "Sec_WebSocket_Version": "13"},
        "Sec_WebSocket_Key": "YSBrZXkgb2Ygc2l4dGVlbg==",
    }
    with running(WORDLE, "dashboard", "--port", port, log="log", env=environment):
        wait_for(lambda: answers(port), log="log")
        for path, extra, welcome in [("/", {}, 200), ("/_stcore/stream", handshake, 101)]:
            ask = partial(status_of, port, "GET", path, **extra)
            assert ask(Origin=f"http://127.0.0.1:{port}") == welcome
            assert ask(Origin="http://elsewhere.invalid") == 403
            assert ask(Host="elsewhere.invalid", Origin="http://elsewhere.invalid") == 403
    assert "Looked" not in Path("log").read_text()
