"""One dataset's deployment on a Prefect server: its schedule, and its runs that are due."""

import secrets
import shlex
import time
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import cast
from uuid import UUID

from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas import FlowRun, filters
from prefect.client.schemas.actions import DeploymentScheduleCreate, DeploymentUpdate
from prefect.client.schemas.objects import StateType
from prefect.client.schemas.responses import DeploymentResponse
from prefect.client.schemas.schedules import CronSchedule
from prefect.deployments.runner import RunnerDeployment
from prefect.exceptions import ObjectNotFound
from prefect.settings import get_current_settings
from prefect.states import Cancelled, Crashed
from prefect.types.entrypoint import EntrypointType
from pydantic import ValidationError

from wordle_pipeline.base.errors import InputError, WordleError
from wordle_pipeline.base.notes import notice
from wordle_pipeline.flows.build import wordle_build
from wordle_pipeline.flows.internals import next_time
from wordle_pipeline.runner.options import BuildOptions, flow_parameters
from wordle_pipeline.runner.recording import Recorder
from wordle_pipeline.store.runs import last_build_run

POLL_SECONDS = 3
# A deployment's version starts with this until a nightly pauses it, so any other pause is a user's.
_SERVING = "serving-"
# Prefect's UI pauses the deployment, while its command pauses and resumes only the schedule. A
# nightly that finds the first pause adds the second, and ends the version with this. If a user then
# undoes either one, it undoes the other.
_BOTH_OFF = "-paused"
_UNDER_WAY = [StateType.PENDING, StateType.RUNNING, StateType.CANCELLING]


def checked_schedule(cron: str, timezone: str) -> CronSchedule:
    try:
        schedule = CronSchedule(cron=cron, timezone=timezone)
    except ValidationError as error:
        if any("timezone" in fault["loc"] for fault in error.errors()):
            raise InputError(
                f"Unknown --timezone {timezone!r}. Try Europe/London or UTC."
            ) from None
        raise InputError(f"--cron {cron!r} is not a schedule. Try '0 3 * * *' for 03:00.") from None
    if next_time(schedule, datetime.now(UTC)) is None:
        raise InputError(
            f"--cron {cron!r} never fires, as there is no such date. Its fields are the minute, "
            "hour, day, month and weekday."
        )
    return schedule


@dataclass
class Deployment:
    """A dataset that this nightly builds, as Prefect knows it."""

    name: str
    options: BuildOptions
    schedule: CronSchedule
    recorder: Recorder
    # Stored as the deployment's version, so that this process can tell if another has taken it.
    token: str = field(default_factory=lambda: _SERVING + secrets.token_hex(6))
    # No run that was due before this time needs to be made up.
    served_until: datetime | None = None

    @property
    def full_name(self) -> str:
        return f"{wordle_build.name}/{self.name}"

    def read(self, client: SyncPrefectClient) -> DeploymentResponse | None:
        with suppress(ObjectNotFound):
            return client.read_deployment_by_name(self.full_name)
        return None

    def own_id(self, client: SyncPrefectClient) -> UUID:
        """Its id on the server, after checking on it.

        It is registered again if the server has lost it, and fully resumed if a user has undone
        either half of a pause. If something else has taken it over, this raises an error.
        """
        if (found := self.read(client)) is None:
            return self._register(self.token, is_off=False, is_active=True)
        if str(found.version).removesuffix(_BOTH_OFF) != self.token:
            raise WordleError(
                f"Something else has taken over the deployment {self.full_name}. Give each "
                "nightly on one server its own --deployment, and start this one again."
            )
        if _is_paused(found):
            self.served_until = datetime.now(UTC)
        if _is_half_resumed(found):
            _set_schedules(client, found, is_active=True)
            client.update_deployment(found.id, DeploymentUpdate(version=self.token, paused=False))
        return found.id

    def take_over(self, client: SyncPrefectClient, found: DeploymentResponse | None) -> None:
        """Register it in place of what an earlier nightly left, keeping any pause by a user."""
        is_off, is_active = False, True
        if found and not _is_half_resumed(found):
            is_off = found.paused and str(found.version).startswith(_SERVING)
            is_active = _has_active_schedule(found) and not is_off
        version = self.token + _BOTH_OFF if is_off else self.token
        if found and [each.schedule for each in found.schedules] == [self.schedule]:
            # A new schedule would have a new id, and Prefect's command names it by that.
            _set_schedules(client, found, is_active)
            own_id = self._register(version, is_off, is_active, keeps_schedule=True)
        else:
            own_id = self._register(version, is_off, is_active)
        if not is_active:
            schedule_id = client.read_deployment(own_id).schedules[0].id
            notice(
                f"{self.full_name} stays paused, until you resume it in Prefect's UI or with:\n"
                f"PREFECT_API_URL={get_current_settings().api.url} prefect deployment schedule "
                f"resume {shlex.quote(self.full_name)} {schedule_id}"
            )

    def stop(self, client: SyncPrefectClient) -> None:
        """Pause it, in a way that the next nightly can tell from a user's pause."""
        own_id = self.own_id(client)
        if not _is_paused(client.read_deployment(own_id)):
            client.update_deployment(own_id, DeploymentUpdate(version="stopped"))
            client.pause_deployment(own_id)

    def end_abandoned_runs(self, client: SyncPrefectClient) -> None:
        """A run whose process is gone would otherwise show as running for ever."""
        state = filters.FlowRunFilterState(type=filters.FlowRunFilterStateType(any_=_UNDER_WAY))
        ours = filters.FlowRunFilterDeploymentId(any_=[self.own_id(client)])
        wanted = filters.FlowRunFilter(state=state, deployment_id=ours)
        for run in client.read_flow_runs(flow_run_filter=wanted):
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
        """Start one run if any fell due while the server or the nightly was down."""
        if _is_paused(client.read_deployment(self.own_id(client))):
            return
        now, last = datetime.now(UTC), last_build_run(self.recorder.store)
        times = [when for when in (self.served_until, last and last.started_at) if when]
        self.served_until = self.served_until or now
        missed = next_time(self.schedule, max(times)) if times else None
        if missed and missed <= now and not self.due(client):
            notice(f"Making up the run of {self.recorder.store.name} that was due at {missed}.")
            client.create_flow_run_from_deployment(self.own_id(client))
            self.served_until = now

    def _register(
        self, version: str, is_off: bool, is_active: bool, keeps_schedule: bool = False
    ) -> UUID:
        made = wordle_build.to_deployment(
            self.name,
            schedules=[DeploymentScheduleCreate(schedule=self.schedule, active=is_active)],
            paused=is_off,
            parameters=flow_parameters(self.options),
            version=version,
            entrypoint_type=EntrypointType.MODULE_PATH,
        )
        deployment = cast(RunnerDeployment, made)
        if keeps_schedule:
            # Prefect sends even an empty list if the field counts as set, and that would clear it.
            deployment.schedules = []
            deployment.model_fields_set.discard("schedules")
        return cast(UUID, deployment.apply())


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
        deployment.take_over(client, deployment.read(client))


def _is_paused(found: DeploymentResponse) -> bool:
    return found.paused or not _has_active_schedule(found)


def _is_half_resumed(found: DeploymentResponse) -> bool:
    were_both_off = str(found.version).endswith(_BOTH_OFF)
    return were_both_off and (_has_active_schedule(found) or not found.paused)


def _has_active_schedule(found: DeploymentResponse) -> bool:
    return any(schedule.active for schedule in found.schedules)


def _set_schedules(client: SyncPrefectClient, found: DeploymentResponse, is_active: bool) -> None:
    for schedule in found.schedules:
        if schedule.active != is_active:
            client.update_deployment_schedule(found.id, schedule.id, active=is_active)
