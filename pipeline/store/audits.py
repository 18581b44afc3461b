"""Running audits. Each selects bad rows, so finding any is a failure."""

import json
from collections.abc import Iterable, Mapping, Sequence

from wordle_pipeline import sql
from wordle_pipeline.base.errors import AuditError, first_few
from wordle_pipeline.base.vocabulary import Row
from wordle_pipeline.store.connection import Connection, add_macros, fetch
from wordle_pipeline.store.manifest import Inputs, Parameters, by_table

# Whether a stored figure is right. It must be NULL if the step's parameters say so of its column.
_AGREES = """
    create macro internal.agrees(step, column_name, stored, expected) as
        case
            when list_contains(internal.option(step, 'null_columns')::json::varchar[], column_name)
                then stored is null
            else abs(stored - expected) < 1e-9
        end
"""


def prepare_audits(
    connection: Connection, inputs: Inputs, parameters: Mapping[str, Parameters]
) -> None:
    """Add what audits call. `internal.asked('$.inputs.word_length')` reads the manifest's facts."""
    facts = sql.literal(json.dumps({"inputs": inputs.model_dump(), "parameters": parameters}))
    connection.execute(f"create macro internal.asked(path) as json_extract_string({facts}, path)")
    add_macros(connection, ["statistics", "allows", "stake", "tree_totals"])
    connection.execute(_AGREES)


def run_audits(connection: Connection, audits: Iterable[sql.Audit]) -> None:
    tables = {name for (name,) in fetch(connection, "show tables")}
    for audit in audits:
        # An audit applies only if the build has the tables that it reads.
        if not tables >= {audit.table, audit.beside or audit.table}:
            continue
        renamed = f"with {audit.called} as (from {audit.table}) " if audit.called else ""
        if rows := fetch(connection, f"{renamed}from (\n{audit.text}\n) limit 3"):
            raise failure(f"{audit.table}.parquet", audit.name, sql.heading(audit.text), rows)


def failure(file: str, name: str, rule: str, rows: Sequence[Row]) -> AuditError:
    return AuditError(
        f"{file} failed the audit {name}. {rule} Bad rows: {first_few(rows, limit=3)}.",
        table=next(iter(by_table([file]))),
    )
