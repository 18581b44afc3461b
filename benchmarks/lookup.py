"""Seconds for `solutions_for` and for a full group-by, on an open `wordle.duckdb`, as JSON.

python benchmarks/lookup.py DATABASE
"""

import json
import statistics
import sys
import time

import duckdb

GROUP_BY = "select max(n) from (select guess, score, count(*) as n from scores group by all)"


def median_seconds(connection: duckdb.DuckDBPyConnection, queries: list[str]) -> float:
    times = []
    for query in queries:
        start = time.perf_counter()
        assert connection.execute(query).fetchall()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


with duckdb.connect(sys.argv[1], read_only=True) as database:
    # A different guess each time, from all over the list.
    buckets = database.execute("select guess, score from buckets").fetchall()[::10_000]
    lookups = [f"from solutions_for('{guess}', {score})" for guess, score in buckets]
    print(json.dumps([median_seconds(database, lookups), median_seconds(database, [GROUP_BY] * 5)]))
