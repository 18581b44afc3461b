"""One dataset's deployment on a Prefect server: claiming it, and finding its runs that are due."""

import secrets
import time
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import cast
from uuid import UUID

from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas import FlowRun, filters
from prefect.client.schemas.actions import DeploymentUpdate
from prefect.client.schemas.objects import StateType
from prefect.client.schemas.responses import DeploymentResponse
from prefect.client.schemas.schedules import CronSchedule
from prefect.deployments.runner import RunnerDeployment
from prefect.exceptions import ObjectNotFound
from prefect.states import Cancelled, Crashed
from prefect.types.entrypoint import EntrypointType

from wordle_pipeline.base.errors import InputError, WordleError
from wordle_pipeline.base.progress import notice
from wordle_pipeline.flows.build import wordle_build
from wordle_pipeline.flows.internals import next_time
from wordle_pipeline.runner.options import BuildOptions, flow_parameters
from wordle_pipeline.runner.recording import Recorder
from wordle_pipeline.store.runs import last_build_run

POLL_SECONDS = 3
# A deployment's version starts with this until a nightly pauses it, so any other pause is a user's.
_SERVING = "serving-"
_UNDER_WAY = [StateType.PENDING, StateType.RUNNING, StateType.CANCELLING]


@dataclass
class Deployment:
    name: str
    options: BuildOptions
    schedule: CronSchedule
    recorder: Recorder
    # Stored as the deployment's version, so that this process can tell if another has taken it.
    token: str = field(default_factory=lambda: _SERVING + secrets.token_hex(6))
    # Its schedule's runs up to this time have been seen to, unless a later run is on record.
    served_until: datetime | None = None

    @property
    def full_name(self) -> str:
        return f"{wordle_build.name}/{self.name}"

    def read(self, client: SyncPrefectClient) -> DeploymentResponse | None:
        with suppress(ObjectNotFound):
            return client.read_deployment_by_name(self.full_name)
        return None

    def own_id(self, client: SyncPrefectClient) -> UUID:
        """Make it again if the server has lost it, and stop rather than share it."""
        if (found := self.read(client)) is None:
            return self.register()
        if found.version != self.token:
            raise WordleError(
                f"Something else has taken over the deployment {self.full_name}. Give each "
                "nightly on one server its own --deployment, and start this one again."
            )
        if _is_paused(found):
            self.served_until = datetime.now(UTC)
        return found.id

    def register(self, is_paused: bool = False) -> UUID:
        made = wordle_build.to_deployment(
            self.name,
            schedules=[self.schedule],
            paused=is_paused,
            parameters=flow_parameters(self.options),
            version=self.token,
            entrypoint_type=EntrypointType.MODULE_PATH,
        )
        return cast(UUID, cast(RunnerDeployment, made).apply())

    def stop(self, client: SyncPrefectClient) -> None:
        own_id = self.own_id(client)
        if not _is_paused(client.read_deployment(own_id)):
            client.update_deployment(own_id, DeploymentUpdate(version="stopped"))
            client.pause_deployment(own_id)

    def end_abandoned_runs(self, client: SyncPrefectClient, but: UUID | None = None) -> None:
        """A run whose process is gone would otherwise show as running for ever."""
        state = filters.FlowRunFilterState(type=filters.FlowRunFilterStateType(any_=_UNDER_WAY))
        ours = filters.FlowRunFilterDeploymentId(any_=[self.own_id(client)])
        wanted = filters.FlowRunFilter(state=state, deployment_id=ours)
        for run in client.read_flow_runs(flow_run_filter=wanted):
            if run.id != but:
                ended = Cancelled if run.state_type == StateType.CANCELLING else Crashed
                client.set_flow_run_state(run.id, ended(message="Its process ended."), force=True)

    def due(self, client: SyncPrefectClient) -> list[FlowRun]:
        """Runs to start now. Of several that the schedule has missed, only the last is worth it."""
        runs = client.get_scheduled_flow_runs_for_deployments(
            [self.own_id(client)], datetime.now(UTC)
        )
        missed = [run for run in runs if run.auto_scheduled][:-1]
        for run in missed:
            client.set_flow_run_state(run.id, Cancelled(message="A later run makes up for it."))
        return [FlowRun.model_validate(run.model_dump()) for run in runs if run not in missed]

    def make_up_missed_run(self, client: SyncPrefectClient) -> None:
        """Nothing is scheduled while a server or the nightly is down. A user's pause is no miss."""
        if _is_paused(client.read_deployment(self.own_id(client))):
            return
        now, last = datetime.now(UTC), last_build_run(self.recorder.store)
        times = [time for time in (self.served_until, last and last.started_at) if time]
        self.served_until = self.served_until or now
        missed = next_time(self.schedule, max(times)) if times else None
        if missed and missed <= now and not self.due(client):
            notice(f"Making up the run of {self.recorder.store.name} that was due at {missed}.")
            client.create_flow_run_from_deployment(self.own_id(client))
            self.served_until = now


def claim(client: SyncPrefectClient, deployments: list[Deployment], is_shared: bool) -> None:
    """Register them, unless something else is serving one. That shows in its polling."""
    polled = {d.full_name: d.read(client) for d in deployments}
    if is_shared and any(found and found.last_polled for found in polled.values()):
        time.sleep(2.5 * POLL_SECONDS)
    for deployment in deployments:
        before, now = polled[deployment.full_name], deployment.read(client)
        if now and (now.work_pool_name or now.last_polled != (before and before.last_polled)):
            raise InputError(
                f"Another nightly or a work pool already serves {deployment.full_name} on this "
                "server. Give this one its own name with --deployment, or use --config."
            )
    for deployment in deployments:
        found = polled[deployment.full_name]
        if is_paused := bool(
            found and _is_paused(found) and str(found.version).startswith(_SERVING)
        ):
            notice(f"{deployment.full_name} stays paused, until you resume it in Prefect.")
        deployment.register(is_paused)


def _is_paused(found: DeploymentResponse) -> bool:
    return found.paused or not any(schedule.active for schedule in found.schedules)
