"""A cron schedule, as Prefect's server will read it."""

from dataclasses import dataclass
from datetime import UTC, datetime

from prefect.client.schemas.schedules import CronSchedule

from wordle_pipeline.base.errors import InputError
from wordle_pipeline.flows.internals import next_time


@dataclass(frozen=True)
class Schedule:
    cron: str
    timezone: str

    def checked(self) -> CronSchedule:
        try:
            CronSchedule(cron="0 0 * * *", timezone=self.timezone)
        except ValueError:
            raise InputError(
                f"Unknown --timezone {self.timezone!r}. Try Europe/London or UTC."
            ) from None
        try:
            schedule = CronSchedule(cron=self.cron, timezone=self.timezone)
        except ValueError:
            raise InputError(
                f"--cron {self.cron!r} is not a schedule. Try '0 3 * * *' for 03:00."
            ) from None
        if self.next_after(datetime.now(UTC)) is None:
            raise InputError(
                f"--cron {self.cron!r} never fires, as there is no such date. Its fields are the "
                "minute, hour, day, month and weekday."
            )
        return schedule

    def next_after(self, time: datetime) -> datetime | None:
        return next_time(self.cron, self.timezone, time)
