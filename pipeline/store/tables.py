"""A build's tables in Arrow: making them from rows, writing them, and reading the lists back.

`words.parquet` is a build's own copy of its lists. Tasks read it, so they need not be sent them.
"""

from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, compress
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from wordle_pipeline.base.files import replacing, sha256
from wordle_pipeline.base.vocabulary import Row
from wordle_pipeline.scoring.kernel import Lexicon, make_lexicon
from wordle_pipeline.sql import literal
from wordle_pipeline.store.builds import FileRecord
from wordle_pipeline.store.connection import Connection, fetch
from wordle_pipeline.store.old_formats import spellings_in
from wordle_pipeline.store.schema import TABLES
from wordle_pipeline.wordlists.lists import WordLists
from wordle_pipeline.wordlists.spelling import Spelling

_ARROW_TYPES = {
    "VARCHAR": pa.string(),
    "VARCHAR[]": pa.list_(pa.string()),
    "BIGINT": pa.int64(),
    "DOUBLE": pa.float64(),
    "BOOLEAN": pa.bool_(),
    "TIMESTAMP": pa.timestamp("us"),
}


def arrow_schema(table: str) -> pa.Schema:
    columns = TABLES[table].columns
    return pa.schema((name, _ARROW_TYPES[column.type]) for name, column in columns.items())


def arrow_table(table: str, rows: Sequence[Row]) -> pa.Table:
    if not rows:
        return arrow_schema(table).empty_table()
    return pa.table(list(zip(*rows, strict=True)), schema=arrow_schema(table))


def words_table(lists: WordLists) -> pa.Table:
    guesses, solutions = set(lists.guesses), set(lists.solutions)
    weights = dict(zip(lists.solutions, lists.weights or (), strict=False))
    spellings = lists.spellings()
    words = list(spellings)
    return pa.table(
        {
            "word": words,
            "letters": [list(lists.spelling.split(word)) for word in words],
            "is_guess": [word in guesses for word in words],
            "is_solution": [word in solutions for word in words],
            "weight": pa.array(map(weights.get, words), pa.float64()),
            "spellings": list(spellings.values()),
        }
    )


def provenance(guesses_sha256: str, solutions_sha256: str, objective: str = "") -> dict[str, str]:
    """What a file states of where it came from. With no time in it, a rebuild is the same."""
    lists = {"guesses_sha256": guesses_sha256, "solutions_sha256": solutions_sha256}
    return lists | ({"objective": objective} if objective else {})


def file_metadata(table: str, about: Mapping[str, str], nullable: bool = True) -> dict[str, str]:
    """All that a Parquet file needs to stand alone: its `provenance`, and its descriptions.

    Parquet has no metadata for a column. Arrow keeps that in a copy of the schema, under one key.
    """
    described = TABLES[table]
    own = {"table": table, "description": described.description, **about}
    fields = [
        pa.field(name, _ARROW_TYPES[column.type], nullable, {"description": column.description})
        for name, column in described.columns.items()
    ]
    return own | {"ARROW:schema": b64encode(pa.schema(fields, own).serialize()).decode()}


def write_query(
    connection: Connection,
    query: str,
    path: Path,
    compression: str = "zstd",
    metadata: Mapping[str, str] | None = None,
) -> FileRecord:
    options = f"format parquet, compression {compression}"
    if metadata:
        pairs = ", ".join(f"{literal(key)}: {literal(text)}" for key, text in metadata.items())
        options += f", kv_metadata {{{pairs}}}"
    with replacing(path) as temporary:
        [(rows,)] = fetch(connection, f"copy ({query}) to {literal(temporary)} ({options})")
    return FileRecord(rows=rows, sha256=sha256(path))


def write_table(
    table: str, groups: Iterable[pa.Table], path: Path, about: Mapping[str, str]
) -> FileRecord:
    """Only one group of rows is in memory at a time, and a reader can skip each by itself."""
    rows, schema = 0, arrow_schema(table)
    with (
        replacing(path) as temporary,
        pq.ParquetWriter(temporary, schema, compression="zstd", store_schema=False) as writer,
    ):
        writer.add_key_value_metadata(file_metadata(table, about))
        for group in groups:
            writer.write_table(group.cast(schema))
            rows += group.num_rows
    return FileRecord(rows=rows, sha256=sha256(path))


def stored_lists(folder: Path, spelling: Spelling) -> WordLists:
    with pq.ParquetFile(folder / "words.parquet") as file:
        table = file.read(["word", "is_guess", "is_solution", "weight"], use_threads=False)
        spellings = spellings_in(file) if spelling.fold else []
    words, is_guess, is_solution, weight = table.to_pydict().values()
    guesses, solutions = tuple(compress(words, is_guess)), tuple(compress(words, is_solution))
    weights = tuple(compress(weight, is_solution))
    unfolded = tuple(sorted(chain(*spellings)))
    return WordLists(guesses, solutions, None if None in weights else weights, spelling, unfolded)


def stored_lexicon(folder: Path, spelling: Spelling, weighted: bool = True) -> Lexicon:
    lists = stored_lists(folder, spelling)
    return lexicon_of(lists if weighted else lists.unweighted())


def lexicon_of(lists: WordLists) -> Lexicon:
    return make_lexicon(lists.guesses, lists.solutions, lists.spelling.split, lists.weights)
