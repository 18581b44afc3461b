"""`wordle sql` prints every type that DuckDB has."""

import csv
import io
import json

import duckdb
import pytest
from support.processes import WORDLE, run

from wordle_pipeline.app import cells

# Arrow has no exact form for a few types, unless DuckDB is asked for its own.
LOSSLESS = "set arrow_lossless_conversion = true;"
LIST_VIEWS = "set arrow_output_version = '1.5'; set arrow_output_list_view = true;"
EVERY_TYPE = """
    select
        columns(*),
        [columns(*), null] as "list of \\0",
        array_value(columns(*)) as "array of \\0",
        {'a': columns(*), 'b': 'infinity'::date} as "struct of \\0",
        map {'k': columns(*)} as "map of \\0",
        union_value(a := columns(*)) as "union of \\0"
    from test_all_types()
"""
EXTREMES = """
    select date, time, time_ns, timestamp, timestamp_s, interval, blob, bignum,
        geometry, time_tz, bit, hugeint, uhugeint
    from test_all_types()
"""


@pytest.mark.slow
@pytest.mark.parametrize("style", ["table", "csv", "json"])
def test_every_type_at_its_extremes_alone_and_nested(built, wordle, style):
    built()
    printed = wordle("sql", EVERY_TYPE, "--format", style).ok().out
    if style == "json":
        assert len(json.loads(printed, parse_constant=pytest.fail)) == 3
    else:
        assert len(printed.splitlines()) == 4
    assert "datetime." not in printed


def test_extremes_read_as_duckdb_writes_them(built, wordle):
    built()
    printed = wordle("sql", LOSSLESS + EXTREMES, "--format", "csv").ok().out
    with duckdb.connect() as connection:
        expected = connection.sql(f"select coalesce(columns(*)::varchar, '') from ({EXTREMES})")
        rows = list(map(list, expected.fetchall()))
    assert list(csv.reader(io.StringIO(printed)))[1:] == rows


VALUES = {
    "'2024-03-01 12:00:00.123456789'::timestamp_ns": "2024-03-01 12:00:00.123456789",
    "'infinity'::timestamp_ns": "infinity",
    "'-infinity'::timestamptz": "-infinity",
    "'12:00:00.000000001'::time_ns": "12:00:00.000000001",
    "'24:00:00'::time": "24:00:00",
    "'2024-03-01'::date": "2024-03-01",
    "'2024-03-01 12:00:00.5'::timestamp": "2024-03-01 12:00:00.500000",
    "'2024-03-01 12:00:00+00'::timestamptz": "2024-03-01 21:00:00+09:00",
    "interval '1 month 2 days 3 seconds'": "1 month 2 days 00:00:03",
    "'a\\x00'::blob": "a\\x00",
    "12::bignum": "12",
    "[{'a': 1::variant}]": [{"a": "1"}],
    "['point(1 2)'::geometry]": ["POINT (1 2)"],
    "map {'infinity'::date: [1.5]}": [["infinity", [1.5]]],
    "[{'on': 'infinity'::date, 'n': 1}, null]": [{"on": "infinity", "n": 1}, None],
}


def test_values(built):
    """In a real process, as PyArrow converts times differently once pandas is loaded."""
    built()
    query = f"set timezone = 'Asia/Tokyo'; select {', '.join(VALUES)}"
    [row] = run(WORDLE, "sql", query, "--format", "json").json
    assert list(row.values()) == list(VALUES.values())


@pytest.mark.parametrize("settings", ["", LIST_VIEWS], ids=["lists", "list views"])
def test_nested_values_stay_in_their_rows_between_batches(built, wordle, monkeypatch, settings):
    built()
    monkeypatch.setattr(cells, "BATCH_ROWS", 2)
    query = """
        select
            case when n <> 2 then repeat([day], n) end as list,
            array_value(day, null) as pair,
            case when n <> 3 then {'day': day} end as struct,
            map {n: day} as map,
            if(n % 3 = 0, n::union(n bigint, d date), day::union(n bigint, d date)) as either
        from (select range as n, date '2024-03-01' + range::int as day from range(5))
    """
    for n, row in enumerate(rows := wordle("sql", settings + query, "--format", "json").json):
        day = f"2024-03-0{n + 1}"
        assert row == {
            "list": None if n == 2 else [day] * n,
            "pair": [day, None],
            "struct": None if n == 3 else {"day": day},
            "map": [[n, day]],
            "either": day if n % 3 else n,
        }
    assert len(rows) == 5


def test_a_type_that_arrow_lacks_is_named(built, wordle):
    built()
    wordle("sql", "select 'integer'::type").refused("TYPE")
