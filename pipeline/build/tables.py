"""Writing one table as one Parquet file."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from wordle_pipeline.sql import literal
from wordle_pipeline.store.catalog import Connection
from wordle_pipeline.store.files import replacing
from wordle_pipeline.store.manifest import FileRecord, record


def write_query(
    connection: Connection, query: str, path: Path, compression: str = "zstd"
) -> FileRecord:
    with replacing(path) as temporary:
        options = f"format parquet, compression {compression}"
        copied = connection.execute(f"copy ({query}) to {literal(temporary)} ({options})")
        [(rows,)] = copied.fetchall()
    return record(path, rows)


def write_arrow(table: pa.Table, path: Path) -> FileRecord:
    with replacing(path) as temporary:
        pq.write_table(table, temporary, compression="zstd", store_schema=False)
    return record(path, table.num_rows)
