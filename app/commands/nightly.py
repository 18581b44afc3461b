"""`wordle nightly`."""

from typing import Annotated

from typer import Option

from wordle_pipeline.api.building import BuildOptions
from wordle_pipeline.flows.nightly import serve


def nightly(
    options: BuildOptions,
    cron: Annotated[
        str | None, Option(metavar="SCHEDULE", help="When to build. The default is '0 3 * * *'.")
    ] = None,
    timezone: Annotated[
        str | None, Option(metavar="ZONE", help="The schedule's time zone. The default is UTC.")
    ] = None,
    deployment: Annotated[
        str, Option(metavar="NAME", help="With --config, the start of each one's name.")
    ] = "nightly",
    port: Annotated[
        int, Option(metavar="N", min=0, max=65535, help="For a server of our own; 0 for any.")
    ] = 4200,
) -> None:
    """Uses your Prefect server if one is configured, and else starts one on loopback.

    Example: wordle nightly --cron '30 2 * * *' --timezone Europe/London
    """
    serve(options, cron, timezone, deployment, port)
