"""Keeping builds running on a schedule."""

import asyncio
import signal
from contextlib import ExitStack, suppress
from dataclasses import replace

from prefect.client.schemas.schedules import CronSchedule
from prefect.runner import Runner
from prefect.settings import get_current_settings
from prefect.types.entrypoint import EntrypointType

from wordle_pipeline.errors import InputError
from wordle_pipeline.flows.build import parameters, wordle_build
from wordle_pipeline.flows.server import configured_api, own_server
from wordle_pipeline.progress import notice
from wordle_pipeline.runner.options import BuildOptions
from wordle_pipeline.runner.plan import plan_build

POLL_SECONDS = 3


def serve(options: BuildOptions, cron: str, timezone: str, deployment: str, port: int) -> None:
    """Run scheduled and on-demand builds until Ctrl-C or SIGTERM."""
    # For a server, Ctrl-C is the ordinary way to stop, and no failure.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        schedule = _schedule(cron, timezone)
        if not deployment or set(deployment) & set("/%&<>"):
            raise InputError(f"--deployment {deployment!r} must be a name without / % & < or >.")
        # A mistake should show now, not in the small hours.
        store = plan_build(options).store
        store.create()
        options = replace(options, artifacts=store.folder.parent)

        if api := configured_api():
            interface = get_current_settings().ui_url
        else:
            notice("Starting a Prefect server.")
            interface = stack.enter_context(own_server("standing", port))
            api = f"{interface}/api"
        # One at a time: a run that is due waits its turn rather than failing on the lock.
        runner = Runner(name=deployment, limit=1, query_seconds=POLL_SECONDS)
        runner.add_flow(
            wordle_build,
            name=deployment,
            schedules=[schedule],
            parameters=parameters(options),
            entrypoint_type=EntrypointType.MODULE_PATH,
        )
        notice(
            f"Building {store.name} at '{cron}', {timezone}. Stop with Ctrl-C.\n"
            f"Prefect's UI: {interface}\n"
            f"Build now:    PREFECT_API_URL={api} prefect deployment run wordle-build/{deployment}"
        )
        asyncio.run(runner.start())
    notice("Stopped.")


def _schedule(cron: str, timezone: str) -> CronSchedule:
    try:
        CronSchedule(cron="0 0 * * *", timezone=timezone)
    except ValueError:
        raise InputError(f"Unknown --timezone {timezone!r}. Try Europe/London or UTC.") from None
    try:
        return CronSchedule(cron=cron, timezone=timezone)
    except ValueError:
        raise InputError(f"--cron {cron!r} is not a schedule. Try '0 3 * * *' for 03:00.") from None
