"""The benchmarks of exact costs. They take minutes, so only the quick ones run in every round."""

import json
from collections.abc import Iterator
from pathlib import Path

from measure import DIRECT, HERE, PYTHON, WORDLE, Results, once, row

# Alex Selby's totals on `nyt-2022`: of some middling and poor openers, and of each mode's 100th.
TOTALS = {
    **{"drone": 8001, "strim": 8150, "perce": 8198, "murti": 8284, "tells": 8341},
    **{"chive": 8354, "titan": 8363, "caman": 8397, "kanga": 8647},
}
HUNDREDTH = {"normal": 7983, "hard": 8193}
# From these openers, no hard-mode strategy wins every game of `nyt-2023` in six guesses.
NO_TREE = ["salet", "adieu"]


def run_positions(results: Results) -> None:
    if not Path("artifacts/nyt-2023").exists():
        once([*DIRECT, "--lists", "nyt-2023"])
    suggest = [WORDLE, "suggest", "salet:BBBBB", "--by", "avg_guesses", "--name", "original"]
    if "position" not in results.timings:
        once([WORDLE, "openers", "salet", "--name", "original"])  # Compiles.
    results.time("position", *suggest, expect=" 609 ")
    for opener in NO_TREE:
        flags = ["--mode", "hard", "--name", "nyt-2023"]
        results.time(f"no tree {opener}", WORDLE, "openers", opener, *flags, expect="impossible")


def report_positions(results: Results) -> Iterator[str]:
    yield results.against_baseline("The best ten moves after `salet:BBBBB`", "position", 10)
    for opener in NO_TREE:
        work = f"Proving that {opener} cannot always win in hard mode, `nyt-2023`"
        yield row(work, results[f"no tree {opener}"])


def run_ranking(results: Results) -> None:
    if "top normal" in results.timings:
        return
    once([WORDLE, "openers", "salet", "--name", "original"])  # Compiles.
    for mode, total in HUNDREDTH.items():
        name = ["--name", f"ranked-{mode}"]
        flags = ["--lists", "nyt-2022", "--with", "opener-costs", "--modes", mode, *name]
        results.time(f"top {mode}", *DIRECT, *flags)
        query = "select max(total_guesses) from opener_costs where worst_rank <= 100"
        once([WORDLE, "sql", query, *name], expect=str(total))


def report_ranking(results: Results) -> Iterator[str]:
    for mode in HUNDREDTH:
        timing = results[f"top {mode}"]
        ratio = timing.seconds / results["baseline"].seconds
        target = "20×, 2 GB" if mode == "normal" else ""
        work, met = (
            f"The top 100 of `nyt-2022`, {mode} mode",
            ratio <= 20 and timing.megabytes < 2000,
        )
        yield row(work, timing, f"{ratio:.1f}× the baseline's time", target, met)


def run_totals(results: Results) -> None:
    if "nine openers" in results.figures:
        return
    found = exact_costs("normal", list(TOTALS))
    assert {opener: total for opener, (total, _) in found.items()} == TOTALS
    results.figures["nine openers"].append(sum(seconds for _, seconds in found.values()))


def report_totals(results: Results) -> Iterator[str]:
    seconds = results.figure("nine openers")
    yield row("Nine openers' exact totals", None, f"{seconds:.1f} s of CPU")


def exact_costs(objective: str, openers: list[str]) -> dict[str, list[float]]:
    return json.loads(once([PYTHON, HERE / "exact_costs.py", objective, *openers]).output)
