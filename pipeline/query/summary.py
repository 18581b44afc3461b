"""A build's best openers, cheap enough to print after a build that had nothing to do."""

from typing import Any

from wordle_pipeline import sql
from wordle_pipeline.store.builds import Build
from wordle_pipeline.store.connection import add_frequencies, add_macros, add_views, connect


def top_openers(build: Build) -> list[dict[str, Any]]:
    """By true cost if the build has that, and otherwise by information."""
    has_costs, inputs = "opener_costs" in build.tables, build.manifest.inputs
    tables = ["opener_costs" if has_costs else "guess_stats", "words", "word_frequencies"]
    query = sql.load("queries/top_costs" if has_costs else "queries/top_openers")
    weighted = inputs.objective.weighted if has_costs else inputs.counts_weights
    build.check(*tables)
    with connect(build.shape, threads=1) as connection:
        add_views(connection, build.folder, build.files_of(*tables))
        add_frequencies(connection, build.tables)
        add_macros(connection, ["weight_of", "zipf_of"])
        result = connection.execute(query, {"weighted": weighted})
        columns = [column[0] for column in result.description]
        rows = [dict(zip(columns, row, strict=True)) for row in result.fetchall()]
    if not weighted:
        for row in rows:
            row.pop("weighted_information", None)
    return rows
