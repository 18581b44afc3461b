"""A build's tables in Arrow: making them from rows, writing them, and reading the lists back.

`words.parquet` is a build's own copy of its lists. Tasks read it, so they need not be sent them.
"""

from collections.abc import Iterable, Sequence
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


def write_query(
    connection: Connection, query: str, path: Path, compression: str = "zstd", objective: str = ""
) -> FileRecord:
    """Any objective goes in the file's metadata, so that a copy of it alone still states it."""
    with replacing(path) as temporary:
        options = f"format parquet, compression {compression}"
        if objective:
            options += f", kv_metadata {{objective: {literal(objective)}}}"
        [(rows,)] = fetch(connection, f"copy ({query}) to {literal(temporary)} ({options})")
    return FileRecord(rows=rows, sha256=sha256(path))


def write_arrow(table: pa.Table, path: Path) -> FileRecord:
    with replacing(path) as temporary:
        pq.write_table(table, temporary, compression="zstd", store_schema=False)
    return FileRecord(rows=table.num_rows, sha256=sha256(path))


def write_row_groups(
    table: str, groups: Iterable[pa.Table], path: Path, objective: str
) -> FileRecord:
    """For a table that may not fit in memory. A reader can skip groups that it does not need."""
    rows, schema = 0, arrow_schema(table)
    with (
        replacing(path) as temporary,
        pq.ParquetWriter(temporary, schema, compression="zstd", store_schema=False) as writer,
    ):
        writer.add_key_value_metadata({"objective": objective})
        for group in groups:
            writer.write_table(group)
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
