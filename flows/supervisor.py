"""The loop of `wordle nightly`: start runs that are due, and outlast whatever fails.

Prefect's own runner is not used. It gives up on a server that is down, starts every run that was
missed, and leaves its runs behind when it is killed.
"""

import os
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass
from uuid import UUID

from prefect import get_client
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.objects import StateType
from prefect.client.schemas.responses import SetStateStatus
from prefect.exceptions import ObjectNotFound
from prefect.settings import get_current_settings
from prefect.states import Pending

from wordle_pipeline.base.children import start_child
from wordle_pipeline.base.errors import WordleError
from wordle_pipeline.base.progress import notice
from wordle_pipeline.flows.deployments import POLL_SECONDS, Deployment
from wordle_pipeline.flows.server import Server
from wordle_pipeline.flows.session import SERVER_FAULTS, complaint
from wordle_pipeline.store.runs import Run, last_build_run, new_run


@dataclass(frozen=True)
class _Child:
    deployment: Deployment
    flow_run_id: UUID
    process: "subprocess.Popen[bytes]"
    # The dataset's last run before this one, and a record for this one should it leave none.
    earlier: Run | None
    record: Run


@dataclass
class Supervisor:
    deployments: list[Deployment]
    server: Server | None
    # One run at a time, as each uses every core.
    _child: _Child | None = None
    _is_down: bool = False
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
                message = f"The nightly has stopped, and must be started again. {error}"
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
        due = [(run, d) for d in self.deployments for run in d.due(client)]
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
        self.deployments.append(self.deployments.pop(self.deployments.index(deployment)))
        store, api = deployment.recorder.store, str(get_current_settings().api.url)
        earlier, record = last_build_run(store), new_run(store, "build")
        environment = os.environ | {"PREFECT_API_URL": api}
        process = start_child("wordle_pipeline.flows.run_process", flow_run_id, env=environment)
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
    if child.process.stdin:
        child.process.stdin.close()


def _why_unrecorded(child: _Child) -> str:
    with suppress(*SERVER_FAULTS), get_client(sync_client=True) as client:
        if (state := client.read_flow_run(child.flow_run_id).state) and state.is_failed():
            return str(state.message)
    return f"The run's process ended with status {child.process.returncode} before it could build."
