"""Writing an export, and its macros against the same ones on the Parquet."""

import time
from collections.abc import Iterator
from pathlib import Path

import duckdb
from measure import WORDLE, Results, row

FILE = Path("export.duckdb")
CALLS = [
    "solutions_for('berth', 'BBYBB')",
    "candidates('parse:BBYBB clint:BBYYB')",
    "next_guesses('raise:BBBBB')",
    "buckets('clint', 'parse:BBYBB')",
    "joint_stats(['parse', 'clint'])",
    "board_guesses(['raise:YBBYY', 'raise:BBBBB'])",
]


def run_export(results: Results) -> None:
    results.time("export", WORDLE, "export", FILE, "--name", "original")
    with (
        duckdb.connect(FILE, read_only=True) as exported,
        duckdb.connect("artifacts/original/current/wordle.duckdb", read_only=True) as parquet,
    ):
        ratios = [_seconds(exported, call) / _seconds(parquet, call) for call in CALLS]
    results.figures["slowest macro"].append(max(ratios))


def _seconds(database: duckdb.DuckDBPyConnection, call: str) -> float:
    """The best of five."""
    times = []
    for _ in range(5):
        start = time.perf_counter()
        assert database.execute(f"from {call}").fetchall()
        times.append(time.perf_counter() - start)
    return min(times)


def report_export(results: Results) -> Iterator[str]:
    timing, megabytes = results["export"], FILE.stat().st_size / 1e6
    met = timing.seconds <= 30 and megabytes <= 120
    yield row("`wordle export`", timing, f"{megabytes:.0f} MB", "30 s, 120 MB", met)
    ratio = results.figure("slowest macro")
    result = f"The slowest takes {ratio:.2f}× its time on the Parquet"
    yield row("Six macros on the export", None, result, "1×", ratio <= 1)
