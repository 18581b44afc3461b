"""The largest jobs, each measured once."""

import re
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from math import isqrt
from pathlib import Path
from string import digits

import psutil
from measure import (
    DIRECT,
    LISTS,
    WORDLE,
    Results,
    made_up_words,
    once,
    row,
    scores_megabytes,
)

from wordle_pipeline.scoring.kernel import make_lexicon
from wordle_pipeline.search.starting import memory_needed

PRIMES = [str(n) for n in range(10**4, 10**5) if all(n % d for d in range(2, isqrt(n) + 1))]
FAMILY = [chr(0x4E00 + number) + "aaaa" for number in range(800)]
# From Alex Selby's totals on `nyt-2022`: how many openers have a tree, and the sum of their totals.
EVERY_OPENER = {"normal": "14855,124406919", "hard": "12719,109301757"}
# His best published tree from lants, and the best published total for Primel.
LANTS, PRIMEL = 52_896, 29_011
PRIME_OPENER = "15923"


def run_words(results: Results) -> None:
    if "every all" in results.timings:
        return
    games = {
        "all": (Path("guesses.txt").read_text().split(), ["lants"]),
        "primel": (PRIMES, [PRIME_OPENER]),
        "family": (FAMILY, [FAMILY[0], "--mode", "hard", "--max-guesses", len(FAMILY)]),
    }
    for name, (words, arguments) in games.items():
        Path("words.txt").write_text("\n".join(words), "utf-8")
        once([*DIRECT, "--guesses", "words.txt", "--alphabet", digits, "--name", f"every-{name}"])
        play = [WORDLE, "strategy", *arguments, "--name", f"every-{name}", "--format", "csv"]
        once([*play, "--max-guesses", 1, "--allow-losses", "--policy", "optimal"])  # Compiles.
        results.time(f"every {name}", *play, "--policy", "optimal")


def report_words(results: Results) -> Iterator[str]:
    for name, work, most in [
        ("all", "Optimal lants, with all 12,972 guesses as solutions", LANTS),
        ("primel", f"Optimal {PRIME_OPENER}, for Primel's 8,363 primes", PRIMEL),
    ]:
        timing = results[f"every {name}"]
        total = int(re.findall(r",normal,(\d+),", timing.output)[0])
        met = total <= most and timing.seconds <= 15 * 60 and timing.megabytes <= 4000
        yield row(work, timing, f"{total:,} guesses", f"{most:,}, 15 min, 4 GB", met)
    timing = results["every family"]
    said = memory_needed(make_lexicon(FAMILY, FAMILY), psutil.cpu_count(), len(FAMILY)) / 1e6
    work, result = "One family of 800 words, in hard mode", f"{said:,.0f} MB estimated"
    yield row(work, timing, result, "the estimate", timing.megabytes <= said)


def run_pairs(results: Results) -> None:
    if "pair costs" not in results.timings:
        lists = ["--guesses", "guesses.txt", "--solutions", LISTS / "nyt-2022-solutions.txt"]
        results.time("pair costs", *DIRECT, *lists, "--name", "pairs", "--with", "pair-costs")
        best = [WORDLE, "pairs", "--by", "avg_guesses", "--name", "pairs", "--format", "csv"]
        once(best, expect="parse,clint,8302,")


def report_pairs(results: Results) -> Iterator[str]:
    work, timing = (
        "The best 10 pairs of `original`'s guesses, for `nyt-2022`",
        results["pair costs"],
    )
    yield row(work, timing, "parse, clint: 8,302 guesses", "20 min", timing.seconds <= 20 * 60)


def run_every(results: Results) -> None:
    for mode, answer in EVERY_OPENER.items():
        if (name := f"every-{mode}") not in results.timings:
            flags = ["--with", "opener-costs", "--prove", 0, "--modes", mode, "--name", name]
            results.time(name, *DIRECT, "--lists", "nyt-2022", *flags)
            query = "select count(total_guesses), sum(total_guesses)::bigint from opener_costs"
            once([WORDLE, "sql", query, "--name", name, "--format", "csv"], expect=answer)


def report_every(results: Results) -> Iterator[str]:
    for mode in EVERY_OPENER:
        timing, target = results[f"every-{mode}"], "40 min" * (mode == "normal")
        yield row(
            f"Every opener of `nyt-2022`, {mode} mode", timing, "", target, timing.seconds <= 2400
        )


def run_cluster(results: Results) -> None:
    if "cluster" in results.timings:
        return
    from distributed import LocalCluster

    Path("words.txt").write_text("\n".join(made_up_words(100_000)))
    peak, done = [0], threading.Event()

    def watch() -> None:
        while not done.wait(0.2):
            with suppress(psutil.Error):
                everyone = [psutil.Process(), *psutil.Process().children(recursive=True)]
                peak[0] = max(peak[0], sum(each.memory_info().rss for each in everyone))

    with LocalCluster(host="127.0.0.1", dashboard_address=None, threads_per_worker=1) as cluster:
        threading.Thread(target=watch, daemon=True).start()
        flags = ["--name", "cluster", "--scheduler", cluster.scheduler_address]
        timing = once([*DIRECT, "--guesses", "words.txt", *flags], expect="10,000,000,000")
        done.set()
    results.timings["cluster"].append(replace(timing, megabytes=peak[0] / 1e6))


def report_cluster(results: Results) -> Iterator[str]:
    result = f"{scores_megabytes('cluster') / 1000:.1f} GB of scores; the memory is all processes'"
    yield row("100,000 × 100,000 words, on a local cluster", results["cluster"], result)
