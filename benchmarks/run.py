"""Measure everything side by side, and print the figures for docs/performance.md, with targets.

    make bench ARGS="--rounds 1 build queries"

Every round runs every command once, so that a slow spell on the machine falls on all alike.
"""

import argparse
import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path

import book
import certificates
import costs
import dashboard
import exports
import long_searches
import newcomer
import objectives
import players
import reach
import speed
from measure import (
    DIRECT,
    HERE,
    LISTS,
    PYTHON,
    WORDLE,
    Results,
    made_up_words,
    once,
    row,
    scores_megabytes,
)

FILES = ["guesses.txt", "solutions.txt"]
ORIGINAL = ["--name", "original"]

# Alex Selby's proven totals, which each search must reproduce.
OPTIMAL = [
    ("original", "salet", "normal", 7920),
    ("original", "crane", "normal", 7930),
    ("original", "salet", "hard", 8122),
    ("original", "salet", "strict", 8125),
    ("nyt-2022", "tarse", "normal", 7883),
    ("nyt-2023", "tarse", "normal", 11219),
]


def stage_seconds(dataset: str) -> dict[str, float]:
    return json.loads(Path("artifacts", dataset, "current/manifest.json").read_text())[
        "stage_seconds"
    ]


def run_build(results: Results) -> None:
    results.time("one worker", *DIRECT, "--force", "--workers", 1, expect="soare")
    results.figures["one worker"].append(stage_seconds("original")["score"])
    results.time("two workers", *DIRECT, "--force", "--workers", 2, expect="soare")
    results.figures["two workers"].append(stage_seconds("original")["score"])
    results.time("unchanged", *DIRECT, expect="up to date")
    results.time("rank", WORDLE, "rank", expect="5.8860")
    # Each starts from a Prefect home that has never been used.
    flows = {"empty flow": [PYTHON, HERE / "empty_flow.py"], "flow": [WORDLE, "build", "--force"]}
    for name, command in flows.items():
        shutil.rmtree("prefect", ignore_errors=True)
        for which in ("first", "later"):
            results.time(
                f"{which} {name}", *command, expect="soare" if name == "flow" else "Completed"
            )


def report_build(results: Results) -> Iterator[str]:
    yield results.against_baseline("`wordle rank`", "rank", 35)
    yield results.against_baseline("An unchanged `build --direct`", "unchanged", 40)
    for which in ("first", "later"):
        ours, empty = results[f"{which} flow"], results[f"{which} empty flow"].seconds
        result = f"{ours.seconds / empty:.0%} of an empty flow's {empty:.1f} s"
        work = f"`wordle build` through Prefect, a {which} run"
        yield row(work, ours, result, "80%", ours.seconds <= 0.8 * empty)
    size = scores_megabytes("original")
    yield row("`scores` on disk", None, f"{size:.1f} MB", "16.5 MB", size <= 16.5)
    one, two = results.figure("one worker"), results.figure("two workers")
    result = f"{one / two:.2f}×: {two:.2f} s against {one:.2f} s"
    yield row("The score stage, two workers against one", None, result, "1.7×", one / two >= 1.7)


def run_peers(results: Results) -> None:
    if not Path("doddle").exists():
        once([PYTHON, "-m", "venv", "doddle"])
        once(["doddle/bin/pip", "install", "doddle==1.6.0"])
    script = HERE / "doddle_matrix.py"
    results.time("doddle", "doddle/bin/python", script, *FILES, expect="True")
    query = ["-csv", "-f", HERE / "one_query.sql"]
    results.time("query", PYTHON.with_name("duckdb"), *query, expect="5.88596")


def report_peers(results: Results) -> Iterator[str]:
    yield results.against_baseline("Doddle 1.6.0's score matrix, in memory", "doddle")
    yield results.against_baseline("The baseline's job as one DuckDB query", "query")


def run_scale(results: Results) -> None:
    words = made_up_words(41_000)
    Path("many.txt").write_text("\n".join(words))
    Path("some.txt").write_text("\n".join(words[:7320]))
    lists = ["--guesses", "many.txt", "--solutions", "some.txt", "--name", "large"]
    results.time("large", *DIRECT, "--force", *lists, expect="300,120,000")
    lists = ["--guesses", LISTS / "nyt-guesses.txt", "--name", "square"]
    results.time("square", *DIRECT, "--force", *lists, expect="220,671,025")


def report_scale(results: Results) -> Iterator[str]:
    large, square = results["large"], results["square"]
    ratio = large.seconds / results["direct"].seconds
    result = f"{ratio:.1f}× the time of `original`; {scores_megabytes('large'):.0f} MB of scores"
    met = ratio <= 11 and large.megabytes < 1000
    yield row("41,000 × 7,320 words", large, result, "11×, 1 GB", met)
    result = f"{scores_megabytes('square'):.0f} MB of scores"
    yield row("14,855 × 14,855 words", square, result, "1 GB", square.megabytes < 1000)


def run_queries(results: Results) -> None:
    by = ["--by", "expected_information"]
    results.time(
        "suggest", WORDLE, "suggest", "raise:BBBBB", *by, *ORIGINAL, expect="168 candidates"
    )
    output = once([PYTHON, HERE / "lookup.py", "artifacts/original/current/wordle.duckdb"]).output
    for name, seconds in zip(("lookup", "group-by"), json.loads(output), strict=True):
        results.figures[name].append(seconds)


def report_queries(results: Results) -> Iterator[str]:
    yield results.against_baseline("`wordle suggest raise:BBBBB`, by information", "suggest", 20)
    lookup, whole = results.figure("lookup"), results.figure("group-by")
    result = (
        f"{lookup * 1000:.1f} ms: {whole / lookup:.0f}× as fast as grouping all of `scores`, "
        f"which takes {whole:.2f} s"
    )
    yield row("`solutions_for`, on an open connection", None, result, "50×", whole / lookup >= 50)


def run_search(results: Results) -> None:
    if "compile" not in results.timings:
        for lists in ("nyt-2022", "nyt-2023"):
            once([*DIRECT, "--lists", lists])
        every = ["--with", "second-guesses,pairs,strategies", "--guesses", "few.txt"]
        Path("few.txt").write_text("\n".join(Path(FILES[1]).read_text().split()[::20]))
        results.time("compile", *DIRECT, *every, expect="Compiling")
        results.time("compiled", *DIRECT, *every, "--force")
    for lists, opener, mode, total in OPTIMAL:
        flags = ["--policy", "optimal", "--mode", mode, "--name", lists, "--format", "csv"]
        results.time(
            f"{lists} {opener} {mode}", WORDLE, "strategy", opener, *flags, expect=f",{total},"
        )
    results.time(
        "pairs", WORDLE, "pairs", *ORIGINAL, "--format", "csv", expect="clint,soare,1104,25,"
    )
    results.time("all", *DIRECT, "--force", "--with", "all", "--name", "all", expect="soare")
    query = "select round(two_step_information, 6), opener from two_step_stats limit 1"
    once([WORDLE, "sql", query, "--name", "all", "--format", "csv"], expect="10.036014,slane")


def report_search(results: Results) -> Iterator[str]:
    for lists, opener, mode, total in OPTIMAL:
        timing = results[f"{lists} {opener} {mode}"]
        yield row(f"Optimal {opener}, {mode}, `{lists}`", timing, f"{total:,} guesses")
    yield results.against_baseline("`wordle pairs`", "pairs", 1)
    yield row("`wordle build --direct --with all`", results["all"])
    compiling = results["compile"].seconds - results["compiled"].seconds
    yield row("Compiling the searches, once", None, f"{compiling:.0f} s, not counted above")


GROUPS = {
    "build": (run_build, report_build),
    "speed": (speed.run_speed, speed.report_speed),
    "peers": (run_peers, report_peers),
    "scale": (run_scale, report_scale),
    "queries": (run_queries, report_queries),
    "search": (run_search, report_search),
    "newcomer": (newcomer.run_newcomer, newcomer.report_newcomer),
    "positions": (costs.run_positions, costs.report_positions),
    "ranking": (costs.run_ranking, costs.report_ranking),
    "book": (book.run_book, book.report_book),
    "export": (exports.run_export, exports.report_export),
    "totals": (costs.run_totals, costs.report_totals),
    "advice": (objectives.run_advice, objectives.report_advice),
    "objectives": (objectives.run_objectives, objectives.report_objectives),
    "long": (long_searches.run_long, long_searches.report_long),
    "words": (reach.run_words, reach.report_words),
    "pairs": (reach.run_pairs, reach.report_pairs),
    "players": (players.run_players, players.report_players),
    "dashboard": (dashboard.run_dashboard, dashboard.report_dashboard),
    "certificates": (certificates.run_certificates, certificates.report_certificates),
}
# These take an hour, or tens of gigabytes of disk, and so run only if they are named.
LARGE = {
    "speed-rankings": (speed.run_rankings, speed.report_rankings),
    "whole-book": (book.run_whole, book.report_whole),
    "every": (reach.run_every, reach.report_every),
    "cluster": (reach.run_cluster, reach.report_cluster),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("groups", nargs="*", help=f"any of {', '.join(GROUPS | LARGE)}")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    if unknown := set(arguments.groups) - (GROUPS | LARGE).keys():
        parser.error(f"unknown groups: {', '.join(unknown)}")
    groups, results = [(GROUPS | LARGE)[name] for name in arguments.groups or GROUPS], Results()

    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        for name in [name for name in os.environ if name.startswith(("PREFECT_", "WORDLE_"))]:
            del os.environ[name]
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ.update(
            PREFECT_HOME=f"{scratch}/prefect",
            PREFECT_SERVER_ANALYTICS_ENABLED="false",
            PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS="120",
            DO_NOT_TRACK="1",
            NUMBA_CACHE_DIR=f"{scratch}/numba",
        )
        for name in FILES:
            shutil.copy(LISTS / f"original-{name}", name)
        once(DIRECT)  # Fills the file cache and writes the bytecode.
        for _ in range(arguments.rounds):
            results.time("baseline", PYTHON, HERE / "baseline.py", *FILES, expect="5.88596")
            results.time("direct", *DIRECT, "--force", expect="5.8860")
            for stage, seconds in stage_seconds("original").items():
                results.figures[f"stage {stage}"].append(seconds)
            for run, _ in groups:
                run(results)

        print("| Work | Time | Peak memory | Result | Target |\n|---|--:|--:|---|---|")
        print(row("The baseline, on all cores", results["baseline"]))
        print(results.against_baseline("`wordle build --direct`", "direct", 16))
        times = [(stage, results.figure(f"stage {stage}")) for stage in stage_seconds("original")]
        print(row("Its stages", None, ", ".join(f"{n} {s:.2f} s" for n, s in times if s >= 0.01)))
        for _, report in groups:
            print(*report(results), sep="\n")


if __name__ == "__main__":
    main()
