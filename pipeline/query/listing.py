"""The rows of `wordle builds`."""

from typing import Any

from wordle_pipeline.base.errors import DamagedError
from wordle_pipeline.base.progress import notice
from wordle_pipeline.store.history import read_history, read_superseded
from wordle_pipeline.store.layout import Store


def describe_builds(store: Store) -> list[dict[str, Any]]:
    """The builds that have been live and are kept, from the last to go live to the first."""
    store.check_exists()
    history, current_id = read_history(store), store.current_id()
    builds = history.builds()
    # The list matters most when the current build is damaged and another must be chosen.
    try:
        if current_id not in {build.id for build in builds}:
            builds.append(store.current())
    except DamagedError as error:
        notice(f"The live build is not listed. {error}")
    readable = {build.id for build in builds}
    left = {n: time.isoformat() for n, time in read_superseded(store).items() if n != current_id}
    return [
        {
            "id": build.id,
            "is_current": build.id == current_id,
            "published_at": build.manifest.published_at.isoformat(timespec="seconds"),
            "guesses": build.manifest.inputs.guesses.count,
            "solutions": build.manifest.inputs.solutions.count,
            "seconds": round(sum(build.manifest.stage_seconds.values()), 2),
            "extras": build.manifest.inputs.extras,
            "replaced": history.earlier_id(build.id, readable),
            "superseded_at": left.get(build.id),
        }
        for build in reversed(builds)
    ]
