"""Rollback, diff and pruning go by what was live, and not by the clock."""

import os
import signal
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from support import forks
from support.processes import CRASH
from support.words import WORDS, write_list

import wordle_pipeline as wp
from wordle_pipeline.runner import workspace
from wordle_pipeline.store import layout, publishing

LISTS = {name: WORDS[: 2 + number] for number, name in enumerate("ABCDEF")}
HISTORY = Path("artifacts/custom/history.json")


def live():
    with wp.open_dataset() as data:
        return next(name for name, words in LISTS.items() if words == data.candidates())


@pytest.fixture
def clock(monkeypatch):
    """Sets the time that the store sees, in days from now."""

    def shift(days):
        class Shifted(datetime):
            @classmethod
            def now(cls, zone):
                return datetime.now(zone) + timedelta(days=days)

        for module in (workspace, layout, publishing):
            monkeypatch.setattr(module, "datetime", Shifted)

    return shift


@pytest.fixture(params=["stored", "derived"])
def play(request, built, build, wordle, clock, current):
    """Act out a story: a capital builds, `<` rolls back, a small letter rolls back to that build,
    and `+` and `-` move the clock. Release 1.0.0 stored no history, so each is also told without.
    """
    ids = {}

    def act(story):
        for event in story:
            if event in "+-":
                clock(2 if event == "+" else -2)
            elif event in LISTS:
                if story.startswith("A") and not ids:
                    built(LISTS[event])
                else:
                    build(LISTS[event]).ok()
                ids[event] = current.resolve().name
            else:
                wordle("rollback", *([] if event == "<" else [ids[event.upper()]])).ok()
            if request.param == "derived":
                HISTORY.unlink(missing_ok=True)
        return ids

    return act


@pytest.mark.slow
@pytest.mark.parametrize(
    ("story", "back"),
    [
        ("ABC", "BA"),
        ("AB<C", "A"),
        ("ABCab", "A"),
        ("ABCaD", "A"),
        ("A-B", "A"),
        ("+A-BC", "BA"),
    ],
)
def test_diff_and_rollback_retrace_what_was_live(play, wordle, story, back):
    ids = play(story)
    if (last := story[-1]).isupper():
        changes = wordle("diff", "--format", "json").json
        added = [row["word"] for row in changes if row["change"] == "solution added"]
        assert added == LISTS[last][len(LISTS[back[0]]) :]
        assert wordle("builds", "--format", "json").column("id")[0] == ids[last]
    for expected in back:
        play("<")
        assert live() == expected
    wordle("rollback").refused("no earlier build")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("play", "story"), [("stored", "+AB-CDE"), ("derived", "+A-BCDE")], indirect=["play"]
)
def test_a_build_dated_ahead_is_pruned_in_its_turn(play, wordle, clock, story):
    ids = play(story)

    def kept():
        wordle("prune").ok()
        return set(wordle("builds", "--format", "json").column("id"))

    assert kept() == set(ids.values())
    clock(-0.9)
    assert kept() == {ids[name] for name in "CDE"}


@pytest.mark.slow
def test_pruning_spares_the_build_to_roll_back_to(play, wordle):
    play("AB<C<D<E")
    wordle("prune", "--grace-hours", 0).ok()
    play("<")
    assert live() == "A"
    wordle("rollback").refused("no earlier build")


@pytest.mark.slow
@pytest.mark.parametrize(("syncs", "went_live"), [(7, False), (8, True)])
def test_a_kill_beside_the_swap(play, wordle, current, syncs, went_live):
    """Either way the build is complete, but only one that was live can be returned to."""
    ids = play("A")
    command = ["build", "--direct", "--solutions", write_list("b.txt", LISTS["B"])]
    killed = forks.run(CRASH, "kill", "publish", syncs, *command)
    assert killed.status == -signal.SIGKILL
    [orphan] = {folder.name for folder in current.resolve().parent.iterdir()} - {ids["A"]}
    assert (current.parent / "builds" / orphan / "manifest.json").exists()
    play("C<")
    assert live() == ("B" if went_live else "A")
    assert (orphan in wordle("builds", "--format", "json").column("id")) == went_live
    if not went_live:
        wordle("rollback", orphan).refused("never live")


def test_debris_dated_ahead_is_pruned(built, wordle, current, clock):
    built()
    debris = current.parent / "builds/20990101T000000Z-abcdef"
    (debris / ".work").mkdir(parents=True)
    ahead = (datetime.now(UTC) + timedelta(days=99)).timestamp()
    os.utime(debris, (ahead, ahead))
    assert "Nothing to prune" in wordle("prune").ok().err
    clock(1.1)
    assert debris.name in wordle("prune").ok().err


@pytest.mark.slow
@pytest.mark.parametrize("text", ["", "[]", '{"replaced": 3}', '{"replaced": {"x": [], "y": "y"}}'])
def test_a_damaged_history_is_worked_out_again(built, build, wordle, text):
    built(LISTS["A"])
    build(LISTS["B"]).ok()
    HISTORY.write_text(text)
    wordle("rollback").ok()
    assert live() == "A"
