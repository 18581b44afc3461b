"""Writing certificates, and checking them."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from measure import DIRECT, WORDLE, Results, once, row

# The arguments, the total that the checker must verify, and the minutes for both commands.
PROOFS = {
    "salet": (["salet", "--name", "original"], "7,920", 1),
    "The best of `original`": (["--best", 1, "--name", "original"], "7,920", 20),
    "The best of `nyt-2022`, hard mode": (
        ["--best", 1, "--mode", "hard", "--name", "nyt-2022"],
        "8,097",
        20,
    ),
}


def run_certificates(results: Results) -> None:
    if "certify salet" in results.timings:
        return
    once([*DIRECT, "--lists", "nyt-2022"])
    once([WORDLE, "certify", *PROOFS["salet"][0], "--out", "proof"])  # Compiles.
    for name, (arguments, total, _) in PROOFS.items():
        shutil.rmtree("proof")
        results.time(f"certify {name}", WORDLE, "certify", *arguments, "--out", "proof")
        results.time(f"check {name}", WORDLE, "check", "proof", expect=f"from salet is {total} ")
        results.figures[name].append(sum(p.stat().st_size for p in Path("proof").iterdir()) / 1e6)


def report_certificates(results: Results) -> Iterator[str]:
    for name, (*_, minutes) in PROOFS.items():
        writing, checking = results[f"certify {name}"], results[f"check {name}"]
        size = results.figure(name)
        met = writing.seconds + checking.seconds <= 60 * minutes and size < 50
        yield row(f"{name}: `certify`", writing, f"{size:.1f} MB on disk")
        yield row(f"{name}: `check`", checking, "", f"{minutes} min for both, 50 MB", met)
