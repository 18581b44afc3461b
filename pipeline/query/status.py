"""The rows of `wordle status`: how each dataset's last run ended."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from wordle_pipeline.base.errors import WordleError
from wordle_pipeline.base.progress import duration
from wordle_pipeline.store.layout import Store, dataset_names
from wordle_pipeline.store.runs import RUNS, last_build_run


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
