"""What surrounds every run, however it is started.

That is its record, its timeout, any push or export that follows it, and a message when it fails or
recovers.
"""

import logging
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from typing import Any, TypeVar

from wordle_pipeline.base import interrupts
from wordle_pipeline.base.errors import InputError, WordleError, conceal, tellable, with_flags
from wordle_pipeline.base.notes import duration, notice
from wordle_pipeline.base.time_limit import within
from wordle_pipeline.base.urls import Location
from wordle_pipeline.runner.config import Config, expanded, read_config
from wordle_pipeline.runner.options import AddOptions, BuildOptions
from wordle_pipeline.runner.plan import read_live
from wordle_pipeline.runner.run_options import RunOptions, seconds_in
from wordle_pipeline.runner.stages import Outcome
from wordle_pipeline.steps import STEPS
from wordle_pipeline.store.layout import Store, find_store
from wordle_pipeline.store.runs import (
    Command,
    Run,
    close_killed_runs,
    last_build_run,
    marked_running,
    new_run,
    save_run,
)

T = TypeVar("T")

# The command records a run from before Prefect starts, and its flow must not do so again.
_is_recording = ContextVar("is_recording", default=False)
# Within `scheduled`, the runs that have been recorded.
_scheduled = ContextVar[list[Run] | None]("scheduled", default=None)
# The nightly's timeout for a run that has none, before any budget is added.
SCHEDULED_HOURS = 6


@contextmanager
def scheduled() -> Iterator[list[Run]]:
    """For the nightly's runs, which nobody watches. Yields those that get a record."""
    token = _scheduled.set(recorded := list[Run]())
    try:
        yield recorded
    finally:
        _scheduled.reset(token)


@dataclass(frozen=True)
class Recorder:
    """Does the runs of one dataset, and records how each one ends."""

    store: Store
    options: RunOptions = field(default_factory=RunOptions)
    config: Config | None = None
    command: Command = "build"

    def run(self, work: Callable[[], Outcome]) -> Outcome:
        if _is_recording.get():
            return work()
        self.store.create()
        self.report_killed_runs()
        run = new_run(self.store, self.command)
        token = _is_recording.set(True)
        with marked_running(self.store, run):
            try:
                outcome = self.in_time(partial(self._complete, run, work))
            except BaseException as error:
                self.report_failure(run, _described(error))
                raise
            finally:
                _is_recording.reset(token)
            run.outcome = "built" if outcome.is_new else "unchanged"
            run.message = outcome.reason
            self._end(run)
        return outcome

    def in_time(self, work: Callable[[], T]) -> T:
        """Do the work within the run's timeout, if it has one."""
        timeout, budget = self.options.timeout, self.options.budget
        if self.config:
            timeout = timeout or self.config.time(self.store.name, "timeout")
            budget = budget or self.config.time(self.store.name, "budget")
        seconds = seconds_in(timeout, "--timeout")
        if timeout is None and _scheduled.get() is not None:
            seconds = 3600 * SCHEDULED_HOURS + self._budgeted_seconds(budget)
        complaint = (
            f"The run timed out after {duration(seconds)}. Its finished work is kept, and the next "
            "run resumes it. If it needs longer, raise --timeout."
        )
        return within(seconds, work, complaint)

    def report_failure(self, run: Run, message: str) -> None:
        run.outcome, run.message = "failed", tellable(message)
        self._end(run)

    def report_killed_runs(self) -> None:
        with suppress(OSError):
            for run in close_killed_runs(self.store):
                self._announce(run)

    def _budgeted_seconds(self, budget: str | None) -> float:
        if budget:
            return sum(seconds_in(budget) for step in STEPS.values() if step.heeds_budget)
        live = read_live(self.store).manifest
        return sum(live.budgets.values()) if live else 0

    def _complete(self, run: Run, work: Callable[[], Outcome]) -> Outcome:
        outcome = work()
        run.top_openers = [next(iter(row.values())) for row in outcome.openers]
        run.objective = outcome.objective
        if self.config:
            self._copy(self.config, outcome)
        return outcome

    def _copy(self, config: Config, outcome: Outcome) -> None:
        """Push and export, even if the run changed nothing: an earlier try may have failed."""
        faults = []
        for key, copy in {"push": _push, "export": _export}.items():
            if target := config.copy_target(self.store.name, key):
                interrupts.next_job()
                try:
                    copy(outcome, target)
                except WordleError as error:
                    faults.append(f"its {key} failed. {with_flags(error)}")
        if faults:
            raise WordleError("The build is live here, but " + "\nAnd ".join(faults))

    def _end(self, run: Run) -> None:
        last = last_build_run(self.store)
        run.finished_at, run.build = datetime.now(UTC), self.store.current_id()
        try:
            save_run(self.store, run)
        except OSError as error:
            notice(f"Could not record this run in {self.store.folder}: {error.strerror}.")
        if (recorded := _scheduled.get()) is not None:
            recorded.append(run)
        if run.outcome == "failed" or (last and last.outcome == "failed"):
            self._announce(run)

    def _announce(self, run: Run) -> None:
        if self.config:
            _notify(self.config, run)


def recorder_for(options: BuildOptions | AddOptions) -> Recorder:
    if isinstance(options, AddOptions):
        store = find_store(options.name, options.artifacts)
        store.check_exists()
        return Recorder(store, options, command="add")
    if options.config is None:
        return Recorder(find_store(options.dataset, options.artifacts), options)
    config = read_config(options.config)
    if options.name is None:
        raise InputError(f"Name one dataset of {config.path}: {', '.join(config.names)}.")
    return Recorder(config.store(options.name, options.artifacts), options, config)


def check_addresses(config: Config) -> None:
    """Raise an error now if a message could never be sent."""
    for number in range(len(config.notify)):
        _recipient(config, number)


def _push(outcome: Outcome, target: Location) -> None:
    # Only a push or an export waits for fsspec to load.
    from wordle_pipeline.store.remote_copy import push

    push(outcome.store, str(target))


def _export(outcome: Outcome, target: Location) -> None:
    from wordle_pipeline.store.export import export

    export(outcome.store, outcome.build, target, only_if_stale=True)


def _described(error: BaseException) -> str:
    if isinstance(error, WordleError):
        return with_flags(error)
    if not isinstance(error, Exception):
        return "The run was interrupted. The next one resumes its work."
    return f"{type(error).__name__}: {error}"


def _notify(config: Config, run: Run) -> None:
    """Tell every address of a failure or a recovery. A fault in that is only a notice."""
    has_failed = run.outcome == "failed"
    title = f"Wordle dataset {run.dataset} {'failed' if has_failed else 'recovered'}"
    body = (
        f"{run.message}\nOn {socket.gethostname()}, started at {run.started_at:%Y-%m-%d %H:%M} UTC."
    )
    kind = "failure" if has_failed else "success"
    # Told that it is plain text, Apprise escapes it for services that take HTML.
    how = {"title": title, "notify_type": kind, "body_format": "text"}
    for number in range(len(config.notify)):
        try:
            is_sent = _recipient(config, number).notify(body, **how)
            fault = None if is_sent else "it did not accept the message"
        except InputError as error:
            fault = str(error)
        except Exception as error:
            fault = type(error).__name__  # Its text could quote the address.
        if fault:
            notice(f"Could not notify address {number + 1} in {config.path}: {fault}")


def _recipient(config: Config, number: int) -> Any:
    # Only a failure or a recovery waits for Apprise to load.
    from apprise import Apprise

    # These would log the address, which is usually a secret.
    for name in ("apprise", "urllib3"):
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    address, recipient = expanded(config.notify[number], config.path), Apprise()
    conceal(address, f"notify address {number + 1}")
    if not recipient.add(address):
        raise InputError(
            f"Apprise does not know the kind of notify address {number + 1} in {config.path}. "
            "For a plain webhook, write jsons://host/path in place of https://host/path."
        )
    return recipient
