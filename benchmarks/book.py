"""The book of the best hundred openers against their ranking, and lookups in it."""

import json
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

import duckdb
from measure import DIRECT, WORDLE, Results, once, row

NAME = ["--name", "booked"]
ADD = [WORDLE, "add", "--direct", *NAME]
# Half are positions of the book, and half follow an opener that it lacks.
CLUES = """
    create temp table given as
    (select clues from book where turn > 1 order by hash(clues) limit 500)
    union all
    (
        select string_agg(guess || ':' || pattern(score), ' ') from scores
        where guess in ('adieu', 'story', 'lunch')
        group by solution order by hash(solution) limit 500
    )
"""


def run_book(results: Results) -> None:
    if "book" in results.timings:
        return
    once([*DIRECT, *NAME])
    once([WORDLE, "openers", "salet", *NAME])  # Compiles.
    results.time("book's ranking", *ADD, "opener-costs", expect="7920")
    results.time("book", *ADD, "book")
    strategy = [WORDLE, "strategy", "crane", "--policy", "optimal", *NAME]
    results.time("stored strategy", *strategy, expect="7930")
    suggest = [WORDLE, "suggest", "crane:BBBBB", "--limit", 1, *NAME]
    results.time("stored move", *suggest, expect="2.7947")
    with duckdb.connect("artifacts/booked/current/wordle.duckdb", read_only=True) as database:
        database.execute(CLUES)
        clues = [text for (text,) in database.execute("from given").fetchall()]
        for name, some in {"in the book": clues[:20], "off the book": clues[-20:]}.items():
            times = [_seconds(database, f"from best_move('{text}')") for text in some]
            results.figures[name].append(statistics.median(times))
        results.figures["a column"].append(_seconds(database, "from given, best_move(clues)"))


def _seconds(database: duckdb.DuckDBPyConnection, query: str) -> float:
    start = time.perf_counter()
    database.execute(query).fetchall()
    return time.perf_counter() - start


def report_book(results: Results) -> Iterator[str]:
    ranking, book = results["book's ranking"], results["book"]
    build = Path("artifacts/booked/current")
    positions = json.loads((build / "manifest.json").read_text())["files"]["book.parquet"]["rows"]
    megabytes = sum(path.stat().st_size for path in build.glob("book*.parquet")) / 1e6
    ratio = book.seconds / ranking.seconds
    result = f"{ratio:.2f}× the ranking's time; {positions:,} positions in {megabytes:.1f} MB"
    yield row("`add opener-costs`: the ranking of the best 100", ranking)
    yield row("`add book`: their trees", book, result, "1×", ratio <= 1)
    yield row("`strategy crane --policy optimal`, from the book", results["stored strategy"])
    yield row("`suggest crane:BBBBB --limit 1`, from the book", results["stored move"])
    for name in ("in the book", "off the book"):
        seconds = results.figure(name)
        yield row(f"`best_move`, {name}", None, f"{seconds * 1000:.0f} ms", "50 ms", seconds < 0.05)
    seconds = results.figure("a column")
    yield row("`best_move` for each of 1,000 rows", None, f"{seconds:.2f} s", "2 s", seconds < 2)
