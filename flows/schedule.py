"""A cron schedule, checked."""

from datetime import UTC, datetime

from prefect.client.schemas.schedules import CronSchedule
from pydantic import ValidationError

from wordle_pipeline.base.errors import InputError
from wordle_pipeline.flows.internals import next_time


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
