"""The real dashboard in headless Chromium. Set WORDLE_SCREENSHOTS to a folder to keep pictures."""

import csv
import os
import shlex
import shutil
from contextlib import contextmanager, suppress
from itertools import combinations
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import TimeoutError as PageTimeoutError
from playwright.sync_api import expect, sync_playwright

from support import forks
from support.processes import WORDLE, needs, running, wait_for
from support.servers import answers, free_port, listening
from support.words import marks

SCREENSHOTS = os.environ.get("WORDLE_SCREENSHOTS")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
# Without these, Chromium emulates a graphics card, which costs more than all that it draws.
NO_GPU = ["--disable-gpu", "--disable-software-rasterizer"]
LAPTOP, PHONE = {"width": 1280, "height": 800}, {"width": 375, "height": 667}

expect.set_options(timeout=60_000)


@contextmanager
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    needs(path, "Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[*QUIET, *NO_GPU])


@contextmanager
def dashboard(browser, artifacts, log, *flags):
    """Yields the `server`; `open`, which takes an address and a browser's settings; and `leave`,
    which ends every page that was opened.
    """
    port, requests, errors = free_port(), [], []
    command = WORDLE, "dashboard", "--port", port, "--artifacts", artifacts, *flags
    with running(*command, log=log) as server:
        # A tab that has run Streamlit's scripts loads a page for a third of the work of a new one.
        usual, idle, in_use = browser.new_context(), [], []

        def new_tab(context):
            page = context.new_page()
            page.set_default_timeout(60_000)
            page.on("request", lambda request: requests.append(request.url))
            page.on("pageerror", lambda error: errors.append(error))
            return page

        def open_page(address, viewport=LAPTOP, theme="light", **settings):
            if settings:
                page = new_tab(browser.new_context(**settings))
            else:
                page = idle.pop() if idle else new_tab(usual)
            in_use.append(page)
            page.set_viewport_size(viewport)
            page.emulate_media(color_scheme=theme, reduced_motion="reduce")
            page.goto(f"http://127.0.0.1:{port}/{address}")
            settle(page)
            return page

        def leave():
            while in_use:
                page = in_use.pop()
                if page.context is usual:
                    # A page of the same site, so that the tab keeps its process.
                    page.goto(f"http://127.0.0.1:{port}/_stcore/health")
                    idle.append(page)
                else:
                    page.context.close()

        wait_for(lambda: answers(port), log=log)
        with usual:
            yield SimpleNamespace(open=open_page, leave=leave, server=server)
        assert {address.ip for address in listening(server)} == {"127.0.0.1"}
    own = (f"http://127.0.0.1:{port}/", "data:", "blob:")
    assert [url for url in requests if not url.startswith(own)] == []
    assert errors == []
    assert "Traceback" not in Path(log).read_text()


def settle(page):
    expect(page.get_by_role("link", name="Builds")).to_be_visible()
    page.wait_for_timeout(300)
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.get_by_test_id("stException")).to_have_count(0)


def shows(page, *texts):
    for text in texts:
        expect(page.get_by_text(text).first).to_be_visible()


def address(page):
    return dict(parse_qsl(urlsplit(page.url).query))


def has_address(page, **wanted):
    """Wait for these parameters. None is one that is absent."""
    for _ in range(600):
        if (found := {name: address(page).get(name) for name in wanted}) == wanted:
            break
        page.wait_for_timeout(100)
    assert found == wanted


def visit(page, title):
    page.get_by_role("link", name=title).click()
    expect(page.get_by_role("heading", name=title, exact=True)).to_be_visible()
    settle(page)


def field(page, label):
    return page.get_by_role("textbox", name=label, exact=True)


def enter(page, label, text):
    field(page, label).fill(text)
    page.keyboard.press("Enter")


def choose(page, label, option):
    """A rerun closes the list, and so does the scroll that brings it into view. So try again."""
    box = page.get_by_role("combobox", name=label).first
    wanted = page.get_by_role("option", name=option, exact=True)
    for _ in range(10):
        box.click()
        with suppress(PageTimeoutError):
            return wanted.click(timeout=5000)
        page.keyboard.press("Escape")
    raise AssertionError(f"{label} does not offer {option}.")


def saved(page, button, name=None):
    with page.expect_download() as download:
        button.click()
    assert name in (None, download.value.suggested_filename)
    return Path(download.value.path()).read_bytes()


def table(page, name):
    """A table's rows, by the button that saves it."""
    settle(page)
    button = page.locator(f".st-key-{name}-csv button:visible")
    return list(csv.DictReader(saved(page, button).decode().splitlines()))


def column(page, name, heading):
    return [row[heading] for row in table(page, name)]


def tiles(page, row):
    return page.get_by_role("group", name=f"Row {row}").locator(".tile:visible")


def colours(page, row):
    # The board's script can load after the rest of the page has settled.
    expect(tiles(page, row).first).to_be_visible()
    return "".join(tiles(page, row).evaluate_all("tiles => tiles.map(t => t.dataset.mark)"))


def play(page, row, clue):
    guess, pattern = clue.split(":")
    enter(page, f"Guess {row}", guess)
    for place, mark in enumerate(pattern):
        for _ in range("BYG".index(mark)):
            tiles(page, row).nth(place).click()


def game(answer, *guesses):
    """Its clues, for an address."""
    return "+".join(f"{guess}:{marks(guess, answer)}" for guess in guesses)


def photograph(page, name):
    if SCREENSHOTS:
        page.wait_for_timeout(1500)
        page.screenshot(path=Path(SCREENSHOTS, f"{name}.png"))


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


def reload_unheard(page, act):
    """Do something that the server never hears of, and reload at once."""
    page.evaluate("WebSocket.prototype.send = () => {}; 0")
    act()
    page.reload()


def run_shown(page, start):
    """Run the command that the page offers, just as it stands, and so through Prefect."""
    command = page.get_by_test_id("stCode").filter(has_text=start).first.inner_text()
    forks.run(WORDLE, *shlex.split(command)[1:]).ok()
    page.reload()
