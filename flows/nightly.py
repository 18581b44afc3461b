"""Keeping builds running on a schedule: start the runs that are due, and outlast whatever fails.

Prefect's own runner is not used. It gives up on a server that is down, starts every run that was
missed, and leaves its runs behind when it is killed.
"""

import os
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from uuid import UUID

import prefect
from filelock import FileLock, Timeout
from prefect import get_client
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.objects import StateType
from prefect.client.schemas.responses import SetStateStatus
from prefect.exceptions import ObjectNotFound
from prefect.settings import PREFECT_CLIENT_MAX_RETRIES, get_current_settings, temporary_settings
from prefect.states import Pending

from wordle_pipeline.base.children import start_child, tell
from wordle_pipeline.base.errors import InputError, WordleError, with_flags
from wordle_pipeline.base.files import fingerprint
from wordle_pipeline.base.notes import notice
from wordle_pipeline.base.urls import STDIN, hidden_urls
from wordle_pipeline.flows.build import SERVER_FAULTS, complaint, connected, users_api
from wordle_pipeline.flows.deployments import POLL_SECONDS, Deployment, checked_schedule, claim
from wordle_pipeline.flows.launcher import reads_a_pipe
from wordle_pipeline.flows.server import Server
from wordle_pipeline.runner.config import read_config
from wordle_pipeline.runner.options import BuildOptions
from wordle_pipeline.runner.plan import plan_build
from wordle_pipeline.runner.recording import check_addresses, recorder_for, scheduled
from wordle_pipeline.store.layout import artifacts_folder
from wordle_pipeline.store.runs import Run, last_build_run, new_run

DEFAULT_CRON = "0 3 * * *"


def serve(
    options: BuildOptions, cron: str | None, timezone: str | None, name: str, port: int
) -> None:
    """Run scheduled and on-demand builds until Ctrl-C, SIGTERM or SIGHUP."""
    # For a server, these are the ordinary ways to stop. Under `nohup`, a hang-up is none.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        deployments = _deployments(options, cron, timezone, name)
        server = None
        if not users_api():
            database = stack.enter_context(_own_database(deployments[0]))
            notice("Starting a Prefect server.")
            server = stack.enter_context(Server(port, database))
        stack.enter_context(connected(server))
        try:
            with get_client(sync_client=True) as client:
                claim(client, deployments, is_shared=server is None)
        except SERVER_FAULTS as error:
            raise WordleError(complaint(error)) from error
        notice(_banner(deployments, server))
        # The supervisor tries again by itself, and must not be held up meanwhile.
        stack.enter_context(temporary_settings({PREFECT_CLIENT_MAX_RETRIES: 1}))
        _Supervisor(deployments, server).serve()
    with suppress(OSError):  # After a hang-up, the terminal is gone.
        notice("Stopped.")


def _deployments(
    options: BuildOptions, cron: str | None, timezone: str | None, name: str
) -> list[Deployment]:
    """One for each dataset. They are tried out, so that a mistake shows now and not at night."""
    config = read_config(options.config) if options.config else None
    filed_cron, filed_timezone = config.schedule if config else (None, None)
    schedule = checked_schedule(
        cron if cron is not None else filed_cron or DEFAULT_CRON,
        timezone or filed_timezone or "UTC",
    )
    if not name or set(name) & set("/%&<>"):
        raise InputError(f"--deployment {name!r} must be a name without / % & < or >.")

    if STDIN in options.locations:
        raise InputError(
            "A nightly reads its lists anew for each run. Give files or URLs, not `-`."
        )
    if config is None:
        _try_out(options)
        named = {name: replace(options, artifacts=artifacts_folder(options.artifacts))}
    else:
        check_addresses(config)
        datasets = [options.name] if options.name else config.names
        named = {f"{name}-{dataset}": replace(options, name=dataset) for dataset in datasets}
        for dataset in named.values():
            config.options(dataset)
            # A list may be fixed by tonight, and must not keep the other datasets from building.
            try:
                _try_out(dataset)
            except WordleError as error:
                notice(f"As things stand, {dataset.name} will fail: {with_flags(error)}")
    deployments = [Deployment(n, own, schedule, recorder_for(own)) for n, own in named.items()]
    for deployment in deployments:
        deployment.recorder.store.create()
    return deployments


def _try_out(options: BuildOptions) -> None:
    """Plan a build, within its timeout. A pipe can be read only once, so it is left alone."""
    with scheduled():
        recorder_for(options).in_time(lambda: reads_a_pipe(options) or plan_build(options))


@contextmanager
def _own_database(first: Deployment) -> Iterator[Path]:
    """The path of our server's database, locked. Each nightly and Prefect version has its own."""
    what = first.options.config or first.recorder.store.folder
    key = fingerprint(str(what.resolve()), first.name if first.options.config is None else "")[:12]
    path = get_current_settings().home / "wordle" / f"{key}-{prefect.__version__}.db"
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(path.with_name(f"{key}.lock"), blocking=False).acquire()
    except Timeout:
        raise InputError(
            f"Another nightly is already building {what}. Stop that one first."
        ) from None
    with lock:
        yield path


def _banner(deployments: list[Deployment], server: Server | None) -> str:
    first, settings = deployments[0], get_current_settings()
    when = first.schedule
    names = ", ".join(deployment.recorder.store.name for deployment in deployments)
    return (
        f"Building {names} at '{when.cron}', {when.timezone}. Stop with Ctrl-C.\n"
        f"Prefect's UI: {server.address if server else settings.ui_url}\n"
        f"Build now:    PREFECT_API_URL={settings.api.url} prefect deployment run {first.full_name}"
    )


@dataclass(frozen=True)
class _Child:
    """The run that is under way."""

    deployment: Deployment
    flow_run_id: UUID
    process: "subprocess.Popen[bytes]"
    # The dataset's last run before this one, and a record for this one should it leave none.
    earlier: Run | None
    record: Run


@dataclass
class _Supervisor:
    """The nightly's loop. It polls the server, and starts each run in a process of its own."""

    deployments: list[Deployment]
    server: Server | None
    # One run at a time, as each uses every core.
    _child: _Child | None = None
    _is_down: bool = False
    # Whether runs may have been killed, abandoned or missed since the last look.
    _needs_review: bool = True

    def serve(self) -> None:
        try:
            while True:
                self._reap()
                try:
                    self._revive_server()
                    with get_client(sync_client=True) as client:
                        self._poll(client)
                except SERVER_FAULTS as error:
                    if not self._is_down:
                        notice(f"{complaint(error)} Builds wait until it answers.")
                    self._is_down = self._needs_review = True
                time.sleep(POLL_SECONDS)
        except Exception as error:
            for recorder in (deployment.recorder for deployment in self.deployments):
                message = f"The nightly has stopped, and must be started again. {with_flags(error)}"
                recorder.report_failure(new_run(recorder.store, "build"), message)
            raise
        finally:
            self._stop()

    def _revive_server(self) -> None:
        if self.server and self.server.has_died():
            notice("The Prefect server has died. Starting it again.")
            self._needs_review = True
            self.server.restart()

    def _poll(self, client: SyncPrefectClient) -> None:
        # Polled even during a run: that is how others can tell that these deployments are served.
        due = [(run, each) for each in self.deployments for run in each.due(client)]
        if self._is_down:
            notice("The Prefect server is back.")
            self._is_down = False
        if child := self._child:
            with suppress(ObjectNotFound):
                if client.read_flow_run(child.flow_run_id).state_type == StateType.CANCELLING:
                    _let_go(child)
        elif self._needs_review:
            for deployment in self.deployments:
                deployment.recorder.report_killed_runs()
                deployment.end_abandoned_runs(client)
                deployment.make_up_missed_run(client)
            self._needs_review = False
        elif due:
            # The dataset that has waited longest, so that a slow one cannot starve the others.
            run, deployment = min(due, key=lambda pair: self.deployments.index(pair[1]))
            if client.set_flow_run_state(run.id, Pending()).status == SetStateStatus.ACCEPT:
                self._start(deployment, run.id)

    def _start(self, deployment: Deployment, flow_run_id: UUID) -> None:
        # It goes to the back of the queue.
        self.deployments.remove(deployment)
        self.deployments.append(deployment)
        store, api = deployment.recorder.store, str(get_current_settings().api.url)
        earlier, record = last_build_run(store), new_run(store, "build")
        environment = os.environ | {"PREFECT_API_URL": api}
        process = start_child("wordle_pipeline.flows.run_process", flow_run_id, env=environment)
        tell(process, hidden_urls())
        self._child = _Child(deployment, flow_run_id, process, earlier, record)

    def _reap(self) -> None:
        """However a run's process ends, the run must be on record."""
        if not (child := self._child) or child.process.poll() is None:
            return
        _let_go(child)
        self._child, self._needs_review = None, True
        recorder = child.deployment.recorder
        recorder.report_killed_runs()
        if child.process.returncode and last_build_run(recorder.store) == child.earlier:
            recorder.report_failure(child.record, _why_unrecorded(child))

    def _stop(self) -> None:
        if self._child:
            _let_go(self._child)
            self._child.process.wait()
        if self.server and self.server.has_died():
            return  # Whatever has its port now is not ours to talk to.
        # Paused, so that runs do not pile up with nothing to start them.
        with suppress(WordleError, *SERVER_FAULTS), get_client(sync_client=True) as client:
            for deployment in self.deployments:
                with suppress(WordleError):
                    deployment.end_abandoned_runs(client)
                    deployment.stop(client)


def _let_go(child: _Child) -> None:
    """Closing its pipe tells a child to end."""
    if child.process.stdin:
        child.process.stdin.close()


def _why_unrecorded(child: _Child) -> str:
    with suppress(*SERVER_FAULTS), get_client(sync_client=True) as client:
        if (state := client.read_flow_run(child.flow_run_id).state) and state.is_failed():
            return str(state.message)
    return f"The run's process ended with status {child.process.returncode} before it could build."
