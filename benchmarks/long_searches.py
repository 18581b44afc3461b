"""Single searches, long and short, beside release 1.1.0's time for each."""

from collections.abc import Iterator
from pathlib import Path

from measure import DIRECT, HERE, PYTHON, WORDLE, Results, once, row

RELEASE = "33843dc"
RELEASED = ["env", "PYTHONPATH=release", WORDLE]
# On `nyt-2023`: the arguments, the answer, and how many times as fast as the release it should be.
SEARCHES = {
    "strategy fuzzy --policy optimal": ("12893", 3),
    "strategy least --policy optimal --mode hard": ("11654", 3),
    "strategy crane --policy optimal --mode hard": ("No tree", 3),
    "suggest salet:BBBBB mound:BYBBB --by avg_guesses": ("crook", 2),
    "openers salet --mode hard": ("impossible", 2),
}


def run_long(results: Results) -> None:
    if not Path("release").exists():
        once(["git", "clone", "--quiet", "--no-checkout", HERE.parent, "source"])
        once(["git", "-C", "source", "checkout", "--quiet", RELEASE])
        pip = [PYTHON, "-m", "pip", "install", "--no-deps", "--no-build-isolation"]
        once([*pip, "--target", "release", "./source"])
        once([*RELEASED, *DIRECT[1:], "--lists", "nyt-2023", "--name", "long"])
        for wordle in (RELEASED, [WORDLE]):
            once(
                [*wordle, "strategy", "tarse", "--policy", "optimal", "--name", "long"]
            )  # Compiles.
    for search, (answer, _) in SEARCHES.items():
        arguments, status = [*search.split(), "--name", "long"], int(answer == "No tree")
        results.time(search, WORDLE, *arguments, expect=answer, status=status)
        results.time(f"released {search}", *RELEASED, *arguments, expect=answer, status=status)


def report_long(results: Results) -> Iterator[str]:
    for search, (_, target) in SEARCHES.items():
        ratio = results[f"released {search}"].seconds / results[search].seconds
        result = f"{ratio:.1f}× as fast as release 1.1.0"
        yield row(f"`{search}`", results[search], result, f"{target}×", ratio >= target)
