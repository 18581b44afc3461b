"""`datapackage.json`: a build's tables, described in the form of a Frictionless Data Package."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from wordle_pipeline.store.builds import FileRecord, Files, Inputs, Parameters, by_table
from wordle_pipeline.store.schema import TABLES, public

# The property that holds what made the tables. It also shows that a package is one of ours.
OWN_PROPERTY = "wordle"
_FIELD_TYPES: dict[str, dict[str, Any]] = {
    "VARCHAR": {"type": "string"},
    # Frictionless reads Parquet through pandas, which gives a NULL integer as NaN.
    "BIGINT": {"type": "integer", "missingValues": ["nan"]},
    "DOUBLE": {"type": "number"},
    "BOOLEAN": {"type": "boolean"},
    # Its validator refuses a Parquet list in a field of the type `array`.
    "VARCHAR[]": {"type": "any"},
}


def package_text(
    folder: Path,
    files: Files,
    inputs: Inputs,
    parameters: Mapping[str, Parameters],
    prefix: str = "",
) -> str:
    """The package of the build in a folder. `prefix` leads to it from where the text will lie."""
    names = by_table(files)
    resources = [
        _resource(folder, table, name, files[name], len(names[table]))
        | {"path": prefix + name}
        | _objective_of(parameters.get(TABLES[table].step, {}))
        for table in public(TABLES)
        for name in names.get(table, [])
    ]
    guesses, solutions = inputs.guesses.count, inputs.solutions.count
    lists = inputs.model_dump(
        include={"guesses", "solutions", "word_length", "weighted", "spelling"}
    )
    package = {
        "name": f"wordle-{folder.name.lower()}",
        "title": f"Wordle: {guesses:,} guesses against {solutions:,} solutions",
        OWN_PROPERTY: {
            "build": folder.name,
            "lists": {"name": inputs.lists, **lists},
            "objective": {**inputs.objective.model_dump(), "max_guesses": inputs.max_guesses},
        },
        "resources": resources,
    }
    return json.dumps(package, indent=2) + "\n"


def _resource(
    folder: Path, table: str, name: str, record: FileRecord, file_count: int
) -> dict[str, Any]:
    """One file's. A resource of several paths would mean that their bytes are to be joined."""
    # A build that has nothing to do must not wait for PyArrow.
    import pyarrow.parquet as pq

    described = TABLES[table]
    # A table that an earlier release stored may lack the later columns.
    with pq.ParquetFile(folder / name) as file:
        stored = file.schema_arrow.names
    fields = [
        {"name": column, **_FIELD_TYPES[known.type], "description": known.description}
        for column, known in described.columns.items()
        if column in stored
    ]
    return {
        "name": table if file_count == 1 else name.removesuffix(".parquet").replace("/", "-"),
        "table": table,
        "description": described.description,
        "type": "table",
        "format": "parquet",
        "mediatype": "application/vnd.apache.parquet",
        "rows": record.rows,
        "hash": f"sha256:{record.sha256}",
        # By default an empty text would be missing, as the clues of an opener's own row are.
        "schema": {"fields": fields, "primaryKey": list(described.key), "missingValues": []},
    }


def _objective_of(parameters: Parameters) -> dict[str, str]:
    return {"objective": parameters["objective"]} if "objective" in parameters else {}
