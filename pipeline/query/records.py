"""The rows of `wordle builds` and `wordle status`: which builds are kept, and how runs ended."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from wordle_pipeline.base.errors import DamagedError, WordleError
from wordle_pipeline.base.progress import duration, notice
from wordle_pipeline.store.history import read_history, read_superseded
from wordle_pipeline.store.layout import Store, dataset_names
from wordle_pipeline.store.runs import RUNS, last_build_run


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


@dataclass(frozen=True)
class Status:
    dataset: str
    build: str | None
    last_run: datetime | None
    outcome: str | None
    message: str

    def trouble(self, max_age: float) -> str | None:
        if self.last_run is None:
            return f"{self.dataset} has never been built."
        if self.outcome == "failed":
            return f"The last run of {self.dataset} failed: {self.message}"
        age = (datetime.now(UTC) - self.last_run).total_seconds()
        # A run dated ahead must not pass for a recent one until the clock catches up.
        if abs(age) > max_age:
            when = f"{duration(age)} old" if age > 0 else "dated in the future"
            return f"The last run of {self.dataset} is {when}. Check its schedule."
        return None


def all_stores(artifacts: Path) -> Iterable[Store]:
    """Those with a build, and those whose every run has failed."""
    tried = (folder.parent.name for folder in artifacts.glob(f"*/{RUNS}/"))
    return (Store(artifacts / name) for name in sorted({*dataset_names(artifacts), *tried}))


def status_of(store: Store) -> Status:
    live = store.name, store.current_id()
    if run := last_build_run(store):
        return Status(*live, run.finished_at or run.started_at, run.outcome, run.message)
    with suppress(WordleError):
        published = store.current().manifest.published_at
        return Status(*live, published, "built", "No run is on record, so this is the live build.")
    return Status(*live, None, None, "No run is on record.")
