"""The project's SQL, one thing a file, and the few lines that read it.

tables/    how each derived table is made, during a build
audits/    queries that select bad rows; a build is published only if they find none
macros/    what `wordle.duckdb` and the Python API offer; helpers are in the schema `internal`
queries/   what the commands ask, with `$parameters`
examples/  questions to paste into the shell
"""

import glob
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Audit:
    """A query that selects a table's bad rows, and opens with the rule as a comment."""

    table: str
    name: str
    # Left out, it is the file of this name in `audits/`.
    query: str = ""
    # The table's name in the query, if that was written for another table of the same shape.
    called: str = ""
    # An optional table that it is compared with. Without that one, there is nothing to check.
    beside: str = ""
    # For a table too large to check at once, the file of a query. The audit runs once for each of
    # its rows, whose values are its parameters.
    parts: str = ""

    @property
    def text(self) -> str:
        return dedent(self.query).strip() or load(f"audits/{self.name}")


def load(name: str) -> str:
    """The statement in a file such as `tables/guess_stats`."""
    return (FOLDER / f"{name}.sql").read_text("utf-8").strip().removesuffix(";")


def purpose(name: str) -> str:
    """The first paragraph of the comment that a file opens with.

    >>> purpose("macros/tiles")
    'A score as coloured squares: tiles(100) is ⬛⬛🟨⬛⬛.'
    """
    return heading(load(name))


def heading(query: str) -> str:
    lines = re.split(r"\n(?!-- )", query, maxsplit=1)[0].splitlines()
    return " ".join(line.removeprefix("-- ") for line in lines)


def literal(text: object) -> str:
    """Quote text for the statements that cannot take parameters, such as views and comments.

    >>> print(literal("it's"))
    'it''s'
    """
    return "'" + str(text).replace("'", "''") + "'"


def parquet(paths: Iterable[Path]) -> str:
    """SQL that reads exactly these files, whatever their folders are called."""
    # DuckDB takes `*` and `[` in a path for a pattern, and a folder `a=b` for a column.
    listed = ", ".join(literal(glob.escape(str(path))) for path in paths)
    return f"read_parquet([{listed}], hive_partitioning = false)"
