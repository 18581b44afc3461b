"""How tables and columns are described. Each step describes its own, once.

That feeds the Parquet column types, the comments in `wordle.duckdb` and the data dictionary.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

# The step that makes the tables that every build has. The other steps are the extras.
CORE = "scores"

# A table's values, in the order of its columns.
Row = tuple[Any, ...]


@dataclass(frozen=True)
class Column:
    type: str
    description: str


@dataclass(frozen=True)
class Table:
    description: str
    columns: dict[str, Column]
    # False for evidence that only the audits read. Users are promised nothing about it.
    is_public: bool = True
    # The step that makes it, filled in when the steps are gathered.
    step: str = ""


# Tables by name. The packages below `steps` are handed one.
Schema = Mapping[str, Table]


def public(schema: Schema, among: Iterable[str]) -> list[str]:
    return [name for name in among if name in schema and schema[name].is_public]
