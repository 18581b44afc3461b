"""`opener_history` has every build that went live, whatever happens to the builds."""

import signal
from datetime import datetime
from pathlib import Path

import pytest
from support import forks, ranking
from support.files import copy_fixture, damage
from support.words import WORDS, information, write_list

import wordle_pipeline as wp
from wordle_pipeline.store import opener_history

OTHER = [*WORDS[:-1], "naval"]
THERE = ["--name", "custom", "--artifacts", "there"]
# `wordle`, killed between the swap of the pointer and the file that it adds to the history.
KILLED = """
import os, signal
from wordle_pipeline.app.main import main
from wordle_pipeline.store import opener_history

opener_history._record = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
main()
"""


def files(artifacts="artifacts"):
    return {path.stem: path.read_bytes() for path in Path(artifacts).glob("*/history/*")}


def history(where="true"):
    with wp.open_dataset() as data:
        return data.sql(f"from opener_history where {where}").to_pylist()


def test_it_has_the_best_by_information_with_their_ties(build, current, monkeypatch):
    monkeypatch.setattr(opener_history, "BEST", 1)
    build().ok()
    bits = {word: round(information(word, WORDS), 9) for word in WORDS}
    best = [word for word in WORDS if bits[word] == max(bits.values())]
    assert 1 < len(best) < len(WORDS)
    [build_row] = wp.list_builds()
    published = datetime.fromisoformat(build_row["published_at"]).replace(tzinfo=None)
    rows = history()
    assert {row.pop("published_at").replace(microsecond=0) for row in rows} == {published}
    same = {"build_id": current.resolve().name, "measure": "expected_information", "mode": None}
    assert rows == [
        {**same, "opener": word, "rank": 1, "value": pytest.approx(bits[word])} for word in best
    ]


def test_weights_count(build):
    build([f"{word} {weight**3}" for weight, word in enumerate(WORDS)]).ok()
    with wp.open_dataset() as data:
        top = data.top().to_pylist()
    assert {(row["measure"], row["opener"], row["value"]) for row in history()} == {
        ("weighted_information", row["guess"], row["weighted_information"]) for row in top
    }


@pytest.mark.slow
def test_it_has_each_true_ranking(built):
    built(ranking.SOLUTIONS, *ranking.EVERY, "--modes", "normal,hard", guesses=ranking.GUESSES)
    for mode in ("normal", "hard"):
        rows = history(f"measure = 'avg_guesses' and mode = '{mode}'")
        assert [(row["opener"], row["rank"], row["value"]) for row in rows] == [
            (row[0], row[9], row[5]) for row in ranking.exhaustive(mode) if row[2] == "proven"
        ]


def test_it_outlasts_pruning_and_a_rollback(built, build, wordle):
    built()
    first = files()
    build(OTHER).ok()
    build(OTHER).ok()
    both = files()
    wordle("rollback").ok()
    assert "Removed" in wordle("prune", "--keep", 0, "--grace-hours", 0).ok().err
    assert first.items() < both.items() == files().items()
    assert len(both) == 2
    assert {row["build_id"] for row in history()} == both.keys()


@pytest.mark.slow
@pytest.mark.parametrize("after", [["build", "--direct", "--solutions", "words.txt"], ["prune"]])
def test_the_next_writer_makes_up_for_a_kill(built, wordle, current, after):
    built()
    command = ["build", "--direct", "--solutions", write_list("words.txt", OTHER)]
    assert forks.run("-c", KILLED, *command).status == -signal.SIGKILL
    assert current.resolve().name not in files()
    wordle(*after).ok()
    assert files().keys() == {build["id"] for build in wp.list_builds()}
    assert len(files()) == 2


def test_the_kept_builds_of_an_earlier_release_are_added(wordle):
    copy_fixture("release-1.1.0")
    assert history() == []
    wordle("prune", "--keep", 1, "--grace-hours", 0).ok()
    assert len(files()) == 2 > len(wp.list_builds())
    assert {row["mode"] for row in history()} == {None, "normal", "hard"}


def test_it_is_pushed_and_pulled_though_its_builds_are_gone(built, build, wordle):
    built()
    build(OTHER).ok()
    wordle("prune", "--keep", 1, "--grace-hours", 0).ok()
    wordle("push", "far").ok()
    assert files("far") == files()
    [gone] = files().keys() - {build["id"] for build in wp.list_builds()}
    damage(Path(f"far/custom/history/{gone}.parquet"))
    assert "`wordle push --force`" in wordle("pull", "far", *THERE).ok().err
    assert files("there").keys() == files().keys() - {gone}
    wordle("push", "far", "--force").ok()
    wordle("pull", "far", *THERE).ok()
    assert files("there") == files()


@pytest.mark.parametrize("place", [0, 1])
def test_a_damaged_file_stops_only_those_who_read_it(built, build, wordle, place):
    built()
    build(OTHER).ok()
    whole = files()
    (path := sorted(Path("artifacts/custom/history").iterdir())[place]).write_text("Cut short.")
    wordle("top").ok()
    for command in (["sql", "from opener_history"], ["export", "out.duckdb"]):
        wordle(*command).refused(f"{path.name} is damaged. Delete it.", status=1)
    path.unlink()
    build(OTHER).ok()
    assert files() == whole
