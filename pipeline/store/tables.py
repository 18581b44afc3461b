"""Making a table from rows, and writing it as one Parquet file."""

from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from wordle_pipeline.base.files import replacing, sha256
from wordle_pipeline.base.vocabulary import Row
from wordle_pipeline.sql import literal
from wordle_pipeline.store.connection import Connection, fetch
from wordle_pipeline.store.manifest import FileRecord
from wordle_pipeline.store.schema import TABLES

_ARROW_TYPES = {
    "VARCHAR": pa.string(),
    "VARCHAR[]": pa.list_(pa.string()),
    "BIGINT": pa.int64(),
    "DOUBLE": pa.float64(),
    "BOOLEAN": pa.bool_(),
}


def arrow_table(table: str, rows: Sequence[Row]) -> pa.Table:
    columns = TABLES[table].columns
    schema = pa.schema((name, _ARROW_TYPES[column.type]) for name, column in columns.items())
    return pa.table(list(zip(*rows, strict=True)) or [()] * len(schema), schema=schema)


def write_query(
    connection: Connection, query: str, path: Path, compression: str = "zstd", objective: str = ""
) -> FileRecord:
    """Any objective goes in the file's metadata, so that a copy of it alone still states it."""
    with replacing(path) as temporary:
        options = f"format parquet, compression {compression}"
        options += f", kv_metadata {{objective: {literal(objective)}}}" if objective else ""
        [(rows,)] = fetch(connection, f"copy ({query}) to {literal(temporary)} ({options})")
    return FileRecord(rows=rows, sha256=sha256(path))


def write_arrow(table: pa.Table, path: Path) -> FileRecord:
    with replacing(path) as temporary:
        pq.write_table(table, temporary, compression="zstd", store_schema=False)
    return FileRecord(rows=table.num_rows, sha256=sha256(path))
