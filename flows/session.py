"""Running flows on a server, and saying in a sentence what is wrong with one."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import cast
from urllib.parse import urlsplit

import httpx
from prefect import get_client
from prefect.exceptions import PrefectException
from prefect.settings import (
    PREFECT_API_URL,
    PREFECT_CLIENT_MAX_RETRIES,
    get_current_settings,
    temporary_settings,
)

from wordle_pipeline.base.errors import WordleError, conceal
from wordle_pipeline.flows.build import wordle_add, wordle_build
from wordle_pipeline.flows.internals import run_here, send_what_is_queued
from wordle_pipeline.flows.server import Server
from wordle_pipeline.runner.options import AddOptions, BuildOptions, flow_parameters
from wordle_pipeline.runner.recording import scheduled
from wordle_pipeline.runner.stages import Outcome

# What a call to a server can raise.
SERVER_FAULTS = (httpx.HTTPError, PrefectException)


def users_api() -> str | None:
    """The address of the user's own server, if they have one."""
    if (address := get_current_settings().api.url) and (password := urlsplit(address).password):
        conceal(f":{password}@", "@")
    return address


@contextmanager
def connected(server: Server | None) -> Iterator[None]:
    """Use our own server or else the user's, once it is known to let us in."""
    # The command reports for itself. Prefect's account goes to its server only.
    for handler in logging.getLogger().handlers:
        handler.setLevel(logging.CRITICAL)
    with ExitStack() as stack:
        if server:
            server.wait()
            stack.enter_context(temporary_settings({PREFECT_API_URL: f"{server.address}/api"}))
            stack.callback(send_what_is_queued)
        # The health check needs no password, so it would show nothing about that.
        with (
            temporary_settings({PREFECT_CLIENT_MAX_RETRIES: 0}),
            get_client(sync_client=True) as client,
        ):
            try:
                client.hello()
            except SERVER_FAULTS as error:
                raise WordleError(f"{complaint(error)} Or pass --direct to build.") from None
        yield


def complaint(error: BaseException) -> str:
    if isinstance(error, httpx.HTTPStatusError) and error.response.status_code in (401, 403):
        return (
            f"The Prefect server at {users_api()} refused us. Set PREFECT_API_AUTH_STRING to its "
            "user:password, or PREFECT_API_KEY for Prefect Cloud."
        )
    reason = str(error).partition("\n")[0] or type(error).__name__
    return (
        f"Cannot reach the Prefect server at {users_api()} ({reason}). Start it, or unset "
        "PREFECT_API_URL."
    )


def run_scheduled(flow_run_id: str) -> bool:
    """Whether the run is on record. Its parameters may have put that in any folder."""
    for handler in logging.getLogger().handlers:
        handler.addFilter(_brief_warnings)
    # Prefect has logged any failure, and the nightly sees to it that it is recorded.
    with scheduled() as recorded, suppress(WordleError, RuntimeError, *SERVER_FAULTS):
        run_here(wordle_build, flow_run_id)
    return bool(recorded)


def _brief_warnings(record: logging.LogRecord) -> bool:
    """Prefect warns of what it recovers from, such as a lost connection, with a whole traceback."""
    if record.levelno < logging.ERROR:
        record.exc_info = None
    return True


def run_as_flow(options: BuildOptions | AddOptions, extras: tuple[str, ...]) -> Outcome:
    try:
        if isinstance(options, AddOptions):
            return wordle_add(extras, options)
        return cast(Outcome, wordle_build(**flow_parameters(options)))
    except (*SERVER_FAULTS, RuntimeError) as error:
        # Prefect wraps a failed first request in a plain RuntimeError.
        if not isinstance(fault := error.__cause__ or error, SERVER_FAULTS):
            raise
        raise WordleError(f"{complaint(fault)} Or pass --direct to build.") from error
