"""The dashboard while its datasets change, and whom its server answers."""

import os
import re
from functools import partial
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support.browser import (
    column,
    dashboard,
    drawn,
    has_address,
    run_shown,
    settle,
    shows,
    table,
    visit,
)
from support.files import copy_fixture, damage
from support.processes import WORDLE, running, wait_for
from support.servers import answers, free_port, status_of
from support.words import WORDS, random_words, write_list

import wordle_pipeline as wp

pytestmark = pytest.mark.xdist_group("browser")


def test_what_is_missing_and_what_changed(browser, wordle, current):
    def build(words, *flags):
        wordle("build", "--direct", "--solutions", write_list("=list", words), *flags).ok()
        return current.resolve().name

    with dashboard(browser, "artifacts", "log") as site:
        page = site.open("")
        shows(page, "wordle build --artifacts")
        first = build(WORDS, "--with", "pairs")
        visit(page, "Strategies")
        shows(page, "wordle add strategies")
        visit(page, "A word")
        shows(page, "wordle add second-guesses")

        second = build(WORDS[:3], "--max-shrink", 100)
        page = site.open(f"builds?since={first}")
        wordle("rollback").ok()
        page.reload()
        compared = page.get_by_role("combobox", name="compared with")
        expect(compared).to_have_value(f"{second}, which it replaced")
        shows(page, "5 words changed: 5 guesses added", "The best openers over time, by bits")
        expect(page.get_by_text("There is no")).to_have_count(0)
        assert column(page, "builds", "id") == [first, second]
        with wp.open_dataset() as data:
            history = data.sql("select build_id, opener from opener_history").to_pylist()
        points = [point["about"] for point in drawn(page, "symbol")]
        charted = [re.search(r"Opener: (\w+).*Build: ([\w-]+)", about).groups() for about in points]
        assert sorted(charted) == sorted((row["opener"], row["build_id"]) for row in history)
        assert column(page, "runs", "message")[0] == f"Rolled back from build {second} to {first}."
        added = random_words(1, 13)
        build([*WORDS[1:], *added], "--with", "frequencies", "--without", "pairs")
        wordle("build", "--direct", "--solutions", "=list", "--length", 9).refused()
        page.reload()
        expect(compared).to_have_value(f"{first}, which it replaced")
        shows(page, "14 words changed: 13 guesses added, 1 guess removed, 13 solutions added")
        shows(page, "Tables gained: word_frequencies", "Tables lost: pairs", "The last run failed")
        assert column(page, "changed-words", "word") == sorted([WORDS[0], *added])
        runs = table(page, "runs")
        assert [row["outcome"] for row in runs] == ["failed", "built", "restored", "built", "built"]
        assert not runs[0]["message"].startswith("=")

        for file, listed in [("words.parquet", 3), ("manifest.json", 2)]:
            damage(current / file)
            page.reload()
            shows(page, file, "Recent runs")
            assert len(table(page, "builds")) == listed

        # The command must not take the dataset, or the folder, to be the usual one.
        command = page.get_by_text("wordle rollback").first.inner_text()
        assert command == f"wordle rollback --name custom --artifacts {Path('artifacts').resolve()}"
        wordle(*command.split()[1:]).ok()
        page.reload()
        shows(page, "The best openers over time")


def test_it_opens_on_todays_game_unless_a_dataset_is_named(browser, build):
    for name in ("early", "nyt", "original"):
        build(WORDS, "--name", name).ok()
    for flags, name in ([], "nyt"), (["--name", "original"], "original"):
        with dashboard(browser, "artifacts", "log", *flags) as site:
            has_address(site.open("play"), dataset=name)


def test_the_command_that_settles_a_rank_on_a_weighted_build(browser, build):
    words = random_words(1, 120)
    weighted = [f"{word} {1 + n % 7}" for n, word in enumerate(words)]
    build(weighted, "--with", "opener-costs", "--prove", 1, "--weighted").ok()
    with wp.open_dataset() as data:
        word = data.openers()["opener"][60].as_py()
        [before] = data.openers(word, weighted=True).to_pylist()
    with dashboard(browser, "artifacts", "log") as site:
        page = site.open(f"openers?search={word}&prove=yes")
        shows(page, f"ranks about {before['estimated_rank']} of 120", "by its weight")
        run_shown(page, "wordle add opener-costs")
        with wp.open_dataset() as data:
            [rank] = data.openers(word, weighted=True)["worst_rank"].to_pylist()
        shows(page, f"needs {before['avg_guesses']:.4f} guesses", f"ranks {rank} of 120")
        # The other pages count the weights too, so the ranking prices the first turn.
        page = site.open(f"review?guesses={word}")
        shows(page, "Turn 1, ", "That c", "every solution counts by its weight")


def test_every_page_opens_a_build_of_the_first_release(browser):
    copy_fixture("format-1")
    with dashboard(browser, "artifacts", "log") as site:
        page = site.open("?common=yes&guesses=cigar")
        for title in ["A word", "Play along", "Review", "Strategies", "Builds", "Openers"]:
            visit(page, title)
            expect(page.get_by_test_id("stDataFrame").first).to_be_visible()
            settle(page)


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
