"""The benchmarks of exact costs. They take minutes, so only the quick ones run in every round."""

import json
import random
import statistics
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
SAMPLED_PER_TENTH = 8


def run_positions(results: Results) -> None:
    if not Path("artifacts/nyt-2023").exists():
        once([*DIRECT, "--lists", "nyt-2023"])
    suggest = [WORDLE, "suggest", "salet:BBBBB", "--by", "avg_guesses", "--name", "original"]
    if "position" not in results.timings:
        once(suggest)  # Compiles.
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
    if "every opener" in results.figures:
        return
    found = exact_costs("apart", "normal", list(TOTALS))
    assert {opener: total for opener, (total, _) in found.items()} == TOTALS
    results.figures["nine openers"].append(sum(seconds for _, seconds in found.values()))

    # The same number from each tenth of the openers by information, the worst included.
    listing = once([WORDLE, "rank", "--lists", "nyt-2022", "--limit", 0, "--format", "json"])
    ranked, generator = [entry["guess"] for entry in json.loads(listing.output)], random.Random(1)
    tenths = [ranked[len(ranked) * n // 10 : len(ranked) * (n + 1) // 10] for n in range(10)]
    sample = [opener for tenth in tenths for opener in generator.sample(tenth, SAMPLED_PER_TENTH)]
    each = statistics.mean(
        seconds for _, seconds in exact_costs("together", "normal", sample).values()
    )
    results.figures["every opener"].append(each * len(ranked) / 2 / 3600)


def report_totals(results: Results) -> Iterator[str]:
    seconds, hours = results.figure("nine openers"), results.figure("every opener")
    yield row("Nine openers' exact totals", None, f"{seconds:.1f} s of CPU")
    result = f"{hours:.1f} hours on two cores, from {10 * SAMPLED_PER_TENTH} openers"
    yield row("Every opener of `nyt-2022`, estimated", None, result, "8 hours", hours <= 8)


def exact_costs(how: str, objective: str, openers: list[str]) -> dict[str, list[float]]:
    return json.loads(once([PYTHON, HERE / "exact_costs.py", how, objective, *openers]).output)
