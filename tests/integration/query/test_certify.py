"""`wordle certify` and `wordle check`, as users run them."""

import json
import sys
from pathlib import Path

import pytest
from support.processes import run
from support.ranking import GUESSES, SOLUTIONS, exhaustive

import wordle_pipeline as wp
from wordle_pipeline.wordlists.lists import digest

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("certificates")]


def claimed():
    return json.loads(Path("proof/claim.json").read_text())


@pytest.mark.parametrize(
    ("mode", "limit", "best"), [("normal", 6, 3), ("hard", 5, 99), ("strict", 2, 1)]
)
def test_the_best(built, wordle, mode, limit, best):
    built(SOLUTIONS, guesses=GUESSES)
    truth = exhaustive(mode, limit)[:best]
    flags = ["--mode", mode, "--max-guesses", limit, "--format", "json"]
    rows = wordle("certify", "--best", best, "--out", "proof", *flags)
    assert rows.column("total_guesses") == [row[4] for row in truth]
    assert claimed() == {
        "guesses": GUESSES,
        "solutions": SOLUTIONS,
        "weights": None,
        "mode": mode,
        "max_guesses": limit,
        "allow_losses": False,
        "totals": {row["opener"]: row["total_guesses"] for row in rows.json},
        "losses": None,
        "best": len(truth),
    }
    lines = wordle("check", "proof").ok().out.splitlines()
    assert lines[0] == f"Guesses: {len(GUESSES)}, SHA-256 {digest(GUESSES)}"
    assert len(lines) == 4 + len(truth) + 1
    assert ("no tree" in lines[-1]) == (truth[-1][4] is None)


def test_weights_losses_and_letters_of_several_code_points(build):
    words = {"q̇ax": 30, "bax": 2.5, "cax": 10, "dax": 0, "eax": 5}
    build([f"{word},{weight}" for word, weight in words.items()]).ok()
    objective = {"weighted": True, "allow_losses": True, "max_guesses": 3, "mode": "hard"}
    with wp.open_dataset() as data:
        rows = data.certify("BAX", out=Path("deep/proof"), best=1, **objective).to_pylist()
        assert rows == data.openers(["q̇ax", "bax"], **objective).select(rows[0].keys()).to_pylist()
    assert rows[0] == {"opener": "q̇ax", "total_guesses": 750, "losses": 25}
    assert "Verified: the best from q̇ax is 25 lost and 750 guesses." in wp.check("deep/proof")


def test_the_folder_stands_alone_and_its_copy_is_never_run_by_us(built, wordle):
    built(SOLUTIONS, guesses=GUESSES)
    wordle("certify", GUESSES[0], "--out", "proof").ok()
    # With the compiler off, it runs as plain Python, which is quicker on lists this small.
    alone = ["env", "NUMBA_DISABLE_JIT=1", sys.executable, "-I", "proof/check.py", "proof"]
    assert run(*alone).ok().out == wordle("check", "proof").ok().out

    totals = {f"\x1b[2J{GUESSES[0]}": None, **claimed()["totals"]}
    Path("proof/claim.json").write_text(json.dumps(claimed() | {"totals": totals}))
    refusal = run(*alone).refused("Not verified", status=1).err
    assert "\x1b" not in refusal
    Path("proof/check.py").write_text("print('Verified')")
    wordle("check", "proof").refused(refusal, status=1)
    with pytest.raises(wp.WordleError, match="Not verified"):
        wp.check("proof")


@pytest.mark.parametrize(
    ("arguments", "phrase"),
    [
        (["certify", "--out", "proof"], "--best"),
        (["certify", "zzzzz", "--out", "proof"], "'zzzzz'"),
        (["certify", GUESSES[0], "--out", "proof", "--weighted"], "needs weights"),
        (["certify", GUESSES[0], "--out", "."], "not empty"),
        (["certify", GUESSES[0], "--out", "words.txt/proof"], "Cannot write"),
        (["check", "proof"], "no folder"),
    ],
)
def test_mistakes(built, wordle, arguments, phrase):
    built(SOLUTIONS, guesses=GUESSES)
    wordle(*arguments).refused(phrase)
    assert not Path("proof").exists()
