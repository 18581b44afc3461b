"""Short accounts of builds, cheap enough to print after a build that had nothing to do."""

from contextlib import suppress
from typing import Any

from wordle_pipeline import sql
from wordle_pipeline.store.layout import Store
from wordle_pipeline.store.manifest import Build, DamagedError


def top_openers(build: Build) -> list[dict[str, Any]]:
    from wordle_pipeline.store.catalog import add_views, connect

    with connect(build.shape) as connection:
        add_views(connection, build.folder, ["guess_stats.parquet"])
        result = connection.execute(sql.load("queries/top_openers"))
        columns = [column[0] for column in result.description]
        return [dict(zip(columns, row, strict=True)) for row in result.fetchall()]


def describe_builds(store: Store) -> list[dict[str, Any]]:
    current = None
    # The list matters most when the current build is damaged and another must be chosen.
    with suppress(DamagedError):
        current = store.current()
    builds = store.builds()
    if current and current.id not in {build.id for build in builds}:
        builds.append(current)
    return [
        {
            "id": build.id,
            "is_current": current is not None and build.id == current.id,
            "published_at": build.published_at.isoformat(timespec="seconds"),
            "guesses": build.manifest["inputs"]["guesses"]["count"],
            "solutions": build.shape.solution_count,
            "seconds": round(sum(build.manifest["stage_seconds"].values()), 2),
            "extras": build.manifest["inputs"]["with"],
        }
        for build in reversed(builds)
    ]
