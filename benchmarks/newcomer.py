"""`wordle suggest` just after an install, with nothing compiled."""

import json
import os
import statistics
import tempfile
from collections.abc import Iterator

from measure import WORDLE, Results, once, row

OPENERS = ["adieu", "audio", "crane", "raise", "salet", "stare"]
# A game is this many apart from the last, among the solutions in order.
STRIDE = 233
TARGET_SECONDS = 3
NAMED = {"crane:BBBBB": "sloth", "adieu:YBBBB": "Objective"}
CLUES = f"""
    select guess || ':' || pattern(score) as clue
    from scores
    where guess in {OPENERS} and solution in (
        select word from words where is_solution
        qualify row_number() over (order by word) % {STRIDE} = 0
    )
    order by clue
"""


def run_newcomer(results: Results) -> None:
    original = ["--name", "original"]
    found = json.loads(once([WORDLE, "sql", CLUES, *original, "--format", "json"]).output)
    with tempfile.TemporaryDirectory() as empty:
        suggest = ["env", f"NUMBA_CACHE_DIR={empty}", WORDLE, "suggest", *original]
        for clue, expected in NAMED.items():
            results.time(f"first {clue}", *suggest, clue, expect=expected)
        for game in found:
            results.figures["first advice"].append(once([*suggest, game["clue"]]).seconds)
        assert not any(name.endswith(".nbc") for *_, names in os.walk(empty) for name in names)


def report_newcomer(results: Results) -> Iterator[str]:
    target, times = f"{TARGET_SECONDS} s", results.figures["first advice"]
    for clue in NAMED:
        timing = results[f"first {clue}"]
        yield row(f"`suggest {clue}`", timing, "", target, timing.seconds <= TARGET_SECONDS)
    quick = sum(seconds <= TARGET_SECONDS for seconds in times)
    result = (
        f"{quick} of {len(times)} within {target}; the median is {statistics.median(times):.1f} s, "
        f"and the slowest {max(times):.1f} s"
    )
    yield row("The second turn of sample games", None, result, target, quick == len(times))
