"""What our client side needs from Prefect, and Prefect has no public call for."""

import asyncio
from datetime import datetime
from typing import Any
from uuid import UUID

from prefect import Flow
from prefect.client.schemas.schedules import CronSchedule
from prefect.events.worker import EventsWorker
from prefect.flow_engine import load_flow_run, run_flow
from prefect.logging.handlers import APILogWorker


def send_what_is_queued() -> None:
    """Prefect does this only at exit, when our server has gone."""
    APILogWorker.drain_all(timeout=5)
    EventsWorker.drain_all(timeout=5)


def run_here(flow: Flow[Any, Any], flow_run_id: str) -> None:
    """Carry out a run that the server has scheduled, in this process."""
    run_flow(flow, flow_run=load_flow_run(UUID(flow_run_id)))


def next_time(schedule: CronSchedule, after: datetime) -> datetime | None:
    """By the server's own reading of the schedule, which other libraries do not share."""
    from prefect.server.schemas import schedules

    theirs = schedules.CronSchedule(cron=schedule.cron, timezone=schedule.timezone)
    try:
        return next(iter(asyncio.run(theirs.get_dates(n=1, start=after))), None)
    except ValueError:
        return None
