"""Writing one table as one Parquet file."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from wordle_pipeline.files import replacing, sha256
from wordle_pipeline.sql import literal
from wordle_pipeline.store.connection import Connection, fetch
from wordle_pipeline.store.manifest import FileRecord


def write_query(
    connection: Connection, query: str, path: Path, compression: str = "zstd"
) -> FileRecord:
    with replacing(path) as temporary:
        options = f"format parquet, compression {compression}"
        [(rows,)] = fetch(connection, f"copy ({query}) to {literal(temporary)} ({options})")
    return FileRecord(rows=rows, sha256=sha256(path))


def write_arrow(table: pa.Table, path: Path) -> FileRecord:
    with replacing(path) as temporary:
        pq.write_table(table, temporary, compression="zstd", store_schema=False)
    return FileRecord(rows=table.num_rows, sha256=sha256(path))
