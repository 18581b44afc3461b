"""The dashboard's Review page in Chromium, from the Enter key to the last price."""

import shutil
import socket
import subprocess
import time
from collections.abc import Iterator

from measure import DIRECT, WORDLE, Results, once, row
from playwright.sync_api import sync_playwright

# Each opens with one of the best hundred, but for the last, whose first turn needs its own search.
GAMES = [
    "crane moist pound wound",
    "slate crony robin",
    "trace lousy slimy",
    "parse clint groin minor",
    "adieu story mount",
]
IS_PRICED = (
    "w => RegExp(`^${w}.*(That c|No move was better)`)"
    ".test(document.querySelector('.turn')?.textContent)"
)


def run_dashboard(results: Results) -> None:
    once([*DIRECT, "--name", "ranked", "--with", "opener-costs"])
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [WORDLE, "dashboard", "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server, sync_playwright() as tools:
        try:
            browser = tools.chromium.launch(
                executable_path=shutil.which("chromium"), args=["--disable-gpu"]
            )
            page = browser.new_page()
            time.sleep(5)
            page.goto(f"http://127.0.0.1:{port}/review?dataset=ranked")
            field = page.get_by_role("textbox", name="Your guesses")
            for game in GAMES:
                field.fill(game)
                time.sleep(5)  # As long as it takes to type one.
                start = time.perf_counter()
                field.press("Enter")
                page.wait_for_function(IS_PRICED, arg=game[:5], polling=50)
                results.figures[game].append(time.perf_counter() - start)
        finally:
            server.terminate()


def report_dashboard(results: Results) -> Iterator[str]:
    for game in GAMES:
        seconds = results.figure(game)
        yield row(f"The page Review: {game}", None, f"{seconds:.1f} s", "3 s", seconds < 3)
