"""An Arrow table's rows, as values that can be printed whatever their types.

Python has no value for a nanosecond, 24:00, the year 10000 or an infinite date. PyArrow raises an
error for some of those and changes others, and gives several more types as their raw storage. So
DuckDB, whose types they are, writes them as text.
"""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise
from typing import Any

import pyarrow as pa

BATCH_ROWS = 10_000
_BLOBS = (pa.binary(), pa.large_binary(), pa.binary_view())
# PyArrow does not know these, and leaves their names in the field's metadata.
_FOREIGN_TYPES = (b"arrow.parquet.variant", b"geoarrow.wkb")


def rows_of(table: pa.Table) -> Iterator[tuple[Any, ...]]:
    for batch in table.to_batches(max_chunksize=BATCH_ROWS):
        yield from zip(*map(_values, batch.columns, batch.schema), strict=True)


def _values(array: pa.Array, field: pa.Field) -> list[Any]:
    kind = field.type
    if not _holds_text(field):
        return list(array.to_pylist())
    if _is_text(field):
        return _texts(array, field)
    if pa.types.is_union(kind):
        members = [_values(array.field(at), member) for at, member in enumerate(kind)]
        codes = (value.type_code for value in array)
        return [members[kind.type_codes.index(code)][row] for row, code in enumerate(codes)]
    values = _structs(array) if pa.types.is_struct(kind) else _lists(array)
    validity = array.is_valid().to_pylist()
    return [value if is_valid else None for value, is_valid in zip(values, validity, strict=True)]


def _structs(array: pa.Array) -> list[Any]:
    # Not `flatten`, which ends the process if a field is a union.
    columns = [_values(array.field(at), field) for at, field in enumerate(array.type)]
    return [dict(zip(array.type.names, row, strict=True)) for row in zip(*columns, strict=True)]


def _lists(array: pa.Array) -> list[Any]:
    """Each list is a run of `array.values`, which also holds those of the other batches."""
    runs = _runs(array)
    first = min((start for start, _ in runs), default=0)
    last = max((end for _, end in runs), default=0)
    items = _values(array.values[first:last], array.type.field(0))
    if pa.types.is_map(array.type):
        items = [tuple(entry.values()) for entry in items]
    return [items[start - first : end - first] for start, end in runs]


def _runs(array: pa.Array) -> list[tuple[int, int]]:
    if isinstance(array, pa.FixedSizeListArray):
        rows = range(array.offset, array.offset + len(array) + 1)
        return list(pairwise(row * array.type.list_size for row in rows))
    starts = array.offsets.to_pylist()
    if isinstance(array, pa.ListViewArray | pa.LargeListViewArray):
        sizes = array.sizes.to_pylist()
        return [(start, start + size) for start, size in zip(starts, sizes, strict=True)]
    return list(pairwise(starts))


def _holds_text(field: pa.Field) -> bool:
    children = map(field.type.field, range(field.type.num_fields))
    return _is_text(field) or any(map(_holds_text, children))


def _is_text(field: pa.Field) -> bool:
    return (
        pa.types.is_temporal(field.type)
        or field.type in _BLOBS
        or isinstance(field.type, pa.OpaqueType)
        or (field.metadata or {}).get(b"ARROW:extension:name") in _FOREIGN_TYPES
    )


def _texts(array: pa.Array, field: pa.Field) -> list[Any]:
    # Most tables have no such column, and a command that needs no DuckDB must not wait for it.
    import duckdb

    column = pa.table([array], schema=pa.schema([field.with_name("cell")]))
    with duckdb.connect(config={"autoinstall_known_extensions": False, "threads": 1}) as connection:
        if zone := getattr(field.type, "tz", None):
            connection.execute("set timezone = ?", [zone])
        relation = connection.from_arrow(column)
        kind = relation.types[0].id
        texts = [text for (text,) in relation.select("cell::varchar").fetchall()]
    if kind in ("hugeint", "uhugeint"):
        return [None if text is None else Decimal(text) for text in texts]
    if kind.startswith("time"):
        return [text and _in_full(text) for text in texts]
    return texts


def _in_full(time: str) -> str:
    """With six decimals and the zone's minutes, which more programs can read.

    >>> _in_full("2024-03-01 12:00:00.5+01"), _in_full("-infinity")
    ('2024-03-01 12:00:00.500000+01:00', '-infinity')
    """
    time = re.sub(r"(?<=\.)\d+", lambda decimals: decimals[0].ljust(6, "0"), time)
    return re.sub(r"[+-]\d\d$", r"\g<0>:00", time)
