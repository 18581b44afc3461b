"""The book of the best hundred openers and of all, against their rankings, and lookups in it."""

import json
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

import duckdb
from measure import DIRECT, WORDLE, Results, once, row

NAME = ["--name", "booked"]
ADD = [WORDLE, "add", "--direct", *NAME]
WHOLE = ["--name", "whole"]
# Half are positions of the book, and half follow openers that are not among the best hundred.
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
    _look_up(results, "booked")


def run_whole(results: Results) -> None:
    if "whole book" in results.timings:
        return
    once([*DIRECT, *WHOLE])
    once([WORDLE, "openers", "salet", *WHOLE])  # Compiles.
    add = [WORDLE, "add", "--direct", "--prove", 0, *WHOLE]
    results.time("whole ranking", *add, "opener-costs", expect="7920")
    results.time("whole book", *add, "book")
    once([WORDLE, "sql", "select count(*) from book where turn = 1", *WHOLE], expect="12972")
    results.time("whole export", WORDLE, "export", "whole.duckdb", *WHOLE)
    _look_up(results, "whole")


def _look_up(results: Results, dataset: str) -> None:
    with duckdb.connect(f"artifacts/{dataset}/current/wordle.duckdb", read_only=True) as database:
        database.execute(CLUES)
        clues = [text for (text,) in database.execute("from given").fetchall()]
        for name, some in {"in the book": clues[:20], "off the book": clues[-20:]}.items():
            times = [_seconds(database, f"from best_move('{text}')") for text in some]
            results.figures[f"{dataset} {name}"].append(statistics.median(times))
        seconds = _seconds(database, "from given, best_move(clues)")
        results.figures[f"{dataset} column"].append(seconds)


def _seconds(database: duckdb.DuckDBPyConnection, query: str) -> float:
    start = time.perf_counter()
    database.execute(query).fetchall()
    return time.perf_counter() - start


def report_book(results: Results) -> Iterator[str]:
    ranking, book = results["book's ranking"], results["book"]
    ratio = book.seconds / ranking.seconds
    result = f"{ratio:.2f}× the ranking's time; {_size('booked')}"
    yield row("`add opener-costs`: the ranking of the best 100", ranking)
    yield row("`add book`: their trees", book, result, "1×", ratio <= 1)
    yield row("`strategy crane --policy optimal`, from the book", results["stored strategy"])
    yield row("`suggest crane:BBBBB --limit 1`, from the book", results["stored move"])
    yield from _report_lookups(results, "booked")


def report_whole(results: Results) -> Iterator[str]:
    ranking, book = results["whole ranking"], results["whole book"]
    minutes = (ranking.seconds + book.seconds) / 60
    yield row("`add opener-costs --prove 0`", ranking)
    yield row("`add book --prove 0`", book, _size("whole"))
    yield row("The two together", None, f"{minutes:.0f} min", "60 min", minutes <= 60)
    megabytes = Path("whole.duckdb").stat().st_size / 1e6
    yield row(
        "`wordle export`, with the whole book", results["whole export"], f"{megabytes:.0f} MB"
    )
    yield from _report_lookups(results, "whole")


def _size(dataset: str) -> str:
    build = Path("artifacts", dataset, "current")
    positions = json.loads((build / "manifest.json").read_text())["files"]["book.parquet"]["rows"]
    megabytes = sum(path.stat().st_size for path in build.glob("book*.parquet")) / 1e6
    return f"{positions:,} positions in {megabytes:.1f} MB"


def _report_lookups(results: Results, dataset: str) -> Iterator[str]:
    for name in ("in the book", "off the book"):
        seconds = results.figure(f"{dataset} {name}")
        yield row(f"`best_move`, {name}", None, f"{seconds * 1000:.0f} ms", "50 ms", seconds < 0.05)
    seconds = results.figure(f"{dataset} column")
    yield row("`best_move` for each of 1,000 rows", None, f"{seconds:.2f} s", "2 s", seconds < 2)
