"""`wordle certify` and `wordle check`, as users run them."""

import json
import signal
import sys
from pathlib import Path

import pytest
import regex
from support import forks
from support.files import ROOT, snapshot
from support.interruptions import interrupted, is_stopped
from support.processes import run, wait_for
from support.ranking import GUESSES, SOLUTIONS, exhaustive

import wordle_pipeline as wp
from wordle_pipeline.certificates import prover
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


def test_a_certificate_of_an_earlier_release_still_verifies(wordle):
    """The fixture was written by release 1.2.0. Never make it again."""
    folder = ROOT / "tests/fixtures/certificate-1.2.0"
    words = map("".join, json.loads((folder / "claim.json").read_bytes())["guesses"])
    spaced = digest(" ".join(regex.findall(r"\X", word)) for word in words)
    assert wordle("check", folder).ok().out.splitlines() == [
        f"Guesses: 30, SHA-256 {spaced}, with spaces between letters",
        f"Solutions: 30, SHA-256 {spaced}, with spaces between letters",
        "Weights: equal",
        "Rules: 3 letters, normal mode, a limit of 6, no losses",
        "Verified: the best from ककिर is 73 guesses.",
        "Verified: no other opener beats number 1 of those, at 73 guesses.",
    ]


def test_letters_of_one_code_point_keep_the_hash_of_the_sorted_file(build, wordle):
    words = ["дом", "кот", "сом"]
    build(words).ok()
    wordle("certify", "кот", "--out", "proof").ok()
    assert wp.check("proof")[1] == f"Solutions: 3, SHA-256 {digest(words)}"


def in_another_process(*arguments):
    return f"from wordle_pipeline.app.main import run; sys.exit(run({list(arguments)}))"


def test_of_two_runs_into_one_folder_the_second_is_refused(built, wordle):
    built(SOLUTIONS, guesses=GUESSES)
    first = in_another_process("certify", GUESSES[0], "--out", "proof")
    with forks.running(*interrupted(first, signal.SIGSTOP, 1, "os.rename"), log="log") as process:
        wait_for(lambda: is_stopped(process), log="log")
        wordle("certify", GUESSES[1], "--out", "proof").refused("Another", "--out", status=1)
        process.resume()
        assert process.wait() == 0
    assert wp.check("proof")[-1].startswith(f"Verified: the best from {GUESSES[0]} is")


def test_a_killed_run_does_not_block_its_rerun(built, wordle):
    built(SOLUTIONS, guesses=GUESSES)
    command = "certify", GUESSES[0], "--out", "proof"
    killed = forks.run(*interrupted(in_another_process(*command), signal.SIGKILL, 4, "os.rename"))
    assert killed.status == -signal.SIGKILL
    assert Path("proof/check.py").exists()
    wordle(*command).ok()
    assert len(list(Path("proof").iterdir())) == 4
    wordle("check", "proof").ok()


@pytest.mark.parametrize("request_", [[GUESSES[0]], [GUESSES[0], "--best", 2]])
def test_a_finished_certificate_is_kept(built, wordle, request_):
    built(SOLUTIONS, guesses=GUESSES)
    command = ["certify", *request_, "--out", "proof"]
    rows, files = wordle(*command).ok().out, snapshot("proof")
    assert wordle(*command).ok().out == rows
    for other in [["--mode", "hard"], ["--best", 1], ["--max-guesses", 7]]:
        result = wordle(*command, *other).refused("holds another certificate")
        assert "Objective" not in result.err, "it must be refused before the search"
    assert snapshot("proof") == files


def test_a_run_that_fails_leaves_nothing(built, wordle, monkeypatch):
    built(SOLUTIONS, guesses=GUESSES)
    monkeypatch.setattr(prover, "ROOM", 1)
    wordle("certify", "--best", 3, "--out", "deep/proof").refused("too large", status=1)
    assert not Path("deep").exists()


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
        (["certify", GUESSES[0], "--out", "proof", "--weighted"], "no weights to count"),
        (["certify", GUESSES[0], "--out", "."], "not empty"),
        (["certify", GUESSES[0], "--out", "words.txt/proof"], "Cannot write"),
        (["check", "proof"], "no folder"),
    ],
)
def test_mistakes(built, wordle, arguments, phrase):
    built(SOLUTIONS, guesses=GUESSES)
    wordle(*arguments).refused(phrase)
    assert not Path("proof").exists()
