"""The project's SQL, one thing a file, and the few lines that read it.

tables/    how each derived table is made, during a build
audits/    queries that select bad rows; a build is published only if they find none
macros/    what `wordle.duckdb` and the Python API offer; helpers are in the schema `internal`
queries/   what the commands ask, with `$parameters`
examples/  questions to paste into the shell
"""

import re
from pathlib import Path

FOLDER = Path(__file__).parent


def load(name: str) -> str:
    """The statement in a file such as `tables/guess_stats`."""
    return (FOLDER / f"{name}.sql").read_text("utf-8").strip().removesuffix(";")


def purpose(name: str) -> str:
    """The first paragraph of the comment that a file opens with.

    >>> purpose("macros/tiles")
    'A score as coloured squares: tiles(100) is ⬛⬛🟨⬛⬛.'
    """
    lines = re.split(r"\n(?!-- )", load(name), maxsplit=1)[0].splitlines()
    return " ".join(line.removeprefix("-- ") for line in lines)


def literal(text: object) -> str:
    """Quote text for the statements that cannot take parameters, such as views and comments.

    >>> print(literal("it's"))
    'it''s'
    """
    return "'" + str(text).replace("'", "''") + "'"
