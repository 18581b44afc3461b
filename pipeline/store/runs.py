"""A record of every run, one JSON file each under `runs/`.

A run's record is written as it starts, and locked until it ends. So a record that says `running`
and is not locked is that of a run that was killed.
"""

import fcntl
import secrets
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import chain, dropwhile
from pathlib import Path
from typing import Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, ValidationError

from wordle_pipeline.base.errors import WordleError
from wordle_pipeline.base.files import replacing
from wordle_pipeline.base.notes import duration
from wordle_pipeline.store.layout import Store, dataset_names

RUNS = "runs"
KEPT_DAYS = 90
KILLED = "The run was killed, or its machine stopped. The next one resumes its work."

Command = Literal["build", "add", "pull", "rollback"]
# The success of any other would hide a nightly build's failure.
_SCHEDULED = "build", "pull"


class Run(BaseModel):
    model_config = ConfigDict(defer_build=True)

    dataset: str
    command: Command
    started_at: AwareDatetime
    finished_at: AwareDatetime | None = None
    outcome: Literal["running", "built", "unchanged", "restored", "failed"] = "running"
    message: str = ""
    build: str | None = None
    top_openers: list[str] = []
    objective: str = ""


def new_run(store: Store, command: Command) -> Run:
    return Run(dataset=store.name, command=command, started_at=datetime.now(UTC))


@contextmanager
def marked_running(store: Store, run: Run) -> Iterator[None]:
    """A fault here is left for the build to meet, and to explain."""
    path = store.folder / RUNS / f"running-{secrets.token_hex(4)}.json"
    with ExitStack() as stack:
        with suppress(OSError):
            path.parent.mkdir(exist_ok=True)
            with replacing(path) as temporary:
                temporary.write_text(run.model_dump_json(), "utf-8")
                # Locked before it takes its name, so that it is never seen unlocked. NFS gives
                # an exclusive lock only on a file that is open for writing.
                fcntl.flock(stack.enter_context(temporary.open("r+b")), fcntl.LOCK_EX)
            stack.callback(path.unlink, missing_ok=True)
        yield


def save_run(store: Store, run: Run) -> None:
    """Records are numbered as they end, since the clock can be set back."""
    number = 1 + max((int(path.name.partition("-")[0]) for path in _ended(store)), default=0)
    path = store.folder / RUNS / f"{number:08}-{secrets.token_hex(2)}.json"
    path.parent.mkdir(exist_ok=True)
    with replacing(path) as temporary:
        temporary.write_text(run.model_dump_json(indent=2) + "\n", "utf-8")


def close_killed_runs(store: Store) -> list[Run]:
    """Record as failed any run that was killed, and return those."""
    killed = _killed(store)
    for path, run in killed.items():
        save_run(store, run)
        path.unlink(missing_ok=True)
    return list(killed.values())


def prune_runs(store: Store) -> list[str]:
    """Remove old records, but never the one that `wordle status` goes by, nor any after it."""
    runs = ((path, run) for path in _ended(store) if (run := _read(path)))
    earlier = dropwhile(lambda each: each[1].command not in _SCHEDULED, runs)
    next(earlier, None)  # This is the one that `wordle status` goes by.
    oldest = datetime.now(UTC) - timedelta(days=KEPT_DAYS)
    removed = [path for path, run in earlier if (run.finished_at or run.started_at) < oldest]
    for path in removed:
        path.unlink(missing_ok=True)
    return [f"{RUNS}/{path.name}" for path in removed]


def last_build_run(store: Store) -> Run | None:
    """The latest build or pull to end or, if none has, one that is running."""
    runs = chain(_killed(store).values(), map(_read, _ended(store)), map(_read, _started(store)))
    return next((run for run in runs if run and run.command in _SCHEDULED), None)


def recent_runs(store: Store) -> Iterator[Run]:
    """Any that are running or were killed, and then the others from the last to end."""
    killed = _killed(store)
    runs = (killed.get(path) or _read(path) for path in [*_started(store), *_ended(store)])
    return filter(None, runs)


@dataclass(frozen=True)
class Status:
    """A row of `wordle status`."""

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


def _ended(store: Store) -> list[Path]:
    return sorted((store.folder / RUNS).glob(f"{'[0-9]' * 8}-*.json"), reverse=True)


def _started(store: Store) -> list[Path]:
    return list((store.folder / RUNS).glob("running-*.json"))


def _killed(store: Store) -> dict[Path, Run]:
    killed = {}
    for path in _started(store):
        with suppress(OSError), path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            # A run that has just ended has removed its file by the time that it lets go.
            if run := _read(path):
                killed[path] = run.model_copy(update={"outcome": "failed", "message": KILLED})
    return killed


def _read(path: Path) -> Run | None:
    try:
        return Run.model_validate_json(path.read_bytes())
    except FileNotFoundError:
        return None
    except (OSError, ValidationError):
        # Passing over it could report an older success as the last word.
        message = f"Its record, {path}, is damaged or unreadable."
        when = datetime.fromtimestamp(path.stat().st_mtime, UTC)
        name = path.parent.parent.name
        return Run(
            dataset=name, command="build", started_at=when, outcome="failed", message=message
        )
