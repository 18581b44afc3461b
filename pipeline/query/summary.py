"""A build's best openers, cheap enough to print after a build that had nothing to do."""

from typing import Any

from wordle_pipeline import sql
from wordle_pipeline.store.builds import Build
from wordle_pipeline.store.connection import add_views, connect


def top_openers(build: Build) -> list[dict[str, Any]]:
    """By true cost if the build has that, and otherwise by information."""
    has_costs = "opener_costs" in build.tables
    table, query = ("opener_costs", "top_costs") if has_costs else ("guess_stats", "top_openers")
    build.check(table)
    with connect(build.shape, threads=1) as connection:
        add_views(connection, build.folder, build.files_of(table))
        result = connection.execute(sql.load(f"queries/{query}"))
        columns = [column[0] for column in result.description]
        return [dict(zip(columns, row, strict=True)) for row in result.fetchall()]
