"""The benchmarks of weights and losses. Only the advice is measured in every round."""

from collections.abc import Iterator
from pathlib import Path

from costs import TOTALS, exact_costs
from measure import DIRECT, WORDLE, Results, once, row

WEIGHED = ["--lists", "nyt-2023", "--weight-by", "frequency"]
# In hard mode, openers that have a plain total to compare with.
SAMPLES = {"normal": list(TOTALS), "hard": ["salet", "least", "clasp", "stare", "crane"]}
FLAGS = {"weighted": "--weighted", "allow_losses": "--allow-losses"}
ADVICE = [
    ["salet:BBBBB"],
    ["salet:BBBBB", "--mode", "hard", "--no-weighted"],
    ["crane:BBYBB", "--mode", "hard"],
    ["salet:BBBBB", "mound:BGGGG", "--mode", "hard"],
]


def run_advice(results: Results) -> None:
    suggest = [WORDLE, "suggest", "--by", "avg_guesses", "--name", "weighed"]
    if not Path("artifacts/weighed").exists():
        once([*DIRECT, *WEIGHED, "--name", "weighed"])
        once([WORDLE, "openers", "salet", "--name", "original"])  # Compiles.
    for asked in ADVICE:
        results.time(" ".join(asked), *suggest, *asked, expect="losses")


def report_advice(results: Results) -> Iterator[str]:
    for asked in map(" ".join, ADVICE):
        timing = results[asked]
        yield row(f"The best ten moves: `{asked}`", timing, "", "3 s", timing.seconds <= 3)


def run_objectives(results: Results) -> None:
    if "normal" in results.figures:
        return
    for mode, openers in SAMPLES.items():
        totals = {}
        for objective in (mode, *(f"{mode},{flag}" for flag in FLAGS)):
            found = exact_costs(objective, openers).values()
            totals[objective] = [total for total, _ in found]
            results.figures[objective].append(sum(seconds for _, seconds in found))
        assert totals[mode] == totals[f"{mode},allow_losses"]


def report_objectives(results: Results) -> Iterator[str]:
    for mode, openers in SAMPLES.items():
        for name, flag in FLAGS.items():
            seconds, plain = results.figure(f"{mode},{name}"), results.figure(mode)
            work = f"The totals of {len(openers)} openers of `nyt-2022`, {mode} mode, `{flag}`"
            result = f"{seconds:.1f} s of CPU: {seconds / plain:.1f}× the plain totals' time"
            yield row(work, None, result, "3×", seconds <= 3 * plain)
