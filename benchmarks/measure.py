"""Timing whole processes, and collecting the table."""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
LISTS = HERE.parent / "pipeline/wordlists/bundled"
PYTHON = Path(sys.executable)
WORDLE = PYTHON.with_name("wordle")
DIRECT = [WORDLE, "build", "--direct"]


@dataclass(frozen=True)
class Timing:
    seconds: float
    # The most that any one process held: a pool's or a server's are not added up.
    megabytes: float
    output: str


def once(command: Sequence[object], expect: str = "", status: int = 0) -> Timing:
    """Run a command, which must end so and print `expect`: a wrong answer has no speed."""
    words = list(map(str, command))
    with tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        process = subprocess.Popen(words, stdout=log, stderr=log)
        _, ending, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        log.seek(0)
        output = log.read()
    if os.waitstatus_to_exitcode(ending) != status or expect not in output:
        sys.exit(f"{' '.join(words)} failed, or did not print {expect!r}:\n{output}")
    print(f"{seconds:7.2f} s  {' '.join(Path(w).name for w in words)[:110]}", file=sys.stderr)
    return Timing(
        seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024), output
    )


def made_up_words(count: int) -> list[str]:
    """With the real list's letter frequencies at each position."""
    places = list(zip(*(LISTS / "original-guesses.txt").read_text().split(), strict=True))
    generator, words = random.Random(1), dict[str, None]()
    while len(words) < count:
        words["".join(map(generator.choice, places))] = None
    return list(words)


def scores_megabytes(dataset: str) -> float:
    return sum(p.stat().st_size for p in Path("artifacts", dataset).glob("current/scores/*")) / 1e6


def median(timings: Sequence[Timing]) -> Timing:
    seconds = statistics.median(timing.seconds for timing in timings)
    return Timing(seconds, max(timing.megabytes for timing in timings), timings[-1].output)


def row(
    work: str, timing: Timing | None, result: str = "", target: str = "", met: bool = True
) -> str:
    figures = [f"{timing.seconds:.2f} s", f"{timing.megabytes:,.0f} MB"] if timing else ["", ""]
    verdict = target and f"{target}: {'met' if met else '**missed**'}"
    return f"| {' | '.join([work, *figures, result, verdict])} |"


class Results:
    def __init__(self) -> None:
        self.timings: dict[str, list[Timing]] = defaultdict(list)
        self.figures: dict[str, list[float]] = defaultdict(list)

    def time(self, name: str, *command: object, expect: str = "", status: int = 0) -> None:
        self.timings[name].append(once(command, expect, status))

    def __getitem__(self, name: str) -> Timing:
        return median(self.timings[name])

    def figure(self, name: str) -> float:
        return statistics.median(self.figures[name])

    def against_baseline(self, work: str, name: str, target: float = 0) -> str:
        ratio = self["baseline"].seconds / self[name].seconds
        goal = f"{target}×" if target else ""
        return row(work, self[name], f"{ratio:.1f}× the baseline", goal, ratio >= target)
