"""Finding the user's Prefect server, or running one on loopback for as long as it is needed."""

import os
import socket
import subprocess
import sys
import tempfile
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from prefect import get_client
from prefect.events.worker import EventsWorker
from prefect.logging.handlers import APILogWorker
from prefect.settings import PREFECT_API_URL, get_current_settings, temporary_settings

from wordle_pipeline.errors import InputError, WordleError

# Prefect's own limit is 20 seconds, which a first start on a busy machine can miss.
START_SECONDS = 180


def configured_api() -> str | None:
    """The address of the user's own server, once it is known to answer."""
    if not (address := get_current_settings().api.url):
        return None
    with get_client(sync_client=True) as client:
        if error := client.api_healthcheck():
            raise WordleError(
                f"Cannot reach the Prefect server at {address} ({error}). Start it, unset "
                "PREFECT_API_URL, or build without Prefect by passing --direct."
            )
    return address


@contextmanager
def own_server(kind: Literal["temporary", "standing"], port: int = 0) -> Iterator[str]:
    """Start Prefect's server, point Prefect at it, and yield its address.

    A temporary server has no UI and fires no schedules. Prefect would start one by itself, but
    that outlives a killed parent, and a user's profile may turn it off.
    """
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise InputError(
            f"Cannot listen on port {port}: {error.strerror}. Choose another with --port, or set "
            "PREFECT_API_URL if a Prefect server is already there."
        ) from None
    address = f"http://127.0.0.1:{listener.getsockname()[1]}"
    for name in ("no_proxy", "NO_PROXY"):
        os.environ[name] = ",".join(filter(None, [os.environ.get(name), "127.0.0.1"]))
    # By default Prefect lets any web page call its API, and a deployment can run any command.
    environment = {"PREFECT_SERVER_CORS_ALLOWED_ORIGINS": address, "PREFECT_UI_API_URL": "/api"}
    module = [sys.executable, "-P", "-m", "wordle_pipeline.flows.server_process"]
    with (
        tempfile.TemporaryFile("w+", errors="replace") as output,
        listener,
        subprocess.Popen(
            [*module, str(listener.fileno()), kind],
            env=environment | dict(os.environ),
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
            pass_fds=[listener.fileno()],
            # Ctrl-C must reach us alone, so that the server can still record how the run ended.
            start_new_session=True,
        ),
    ):
        # With the server as the only listener, the request below fails at once if it dies.
        listener.close()
        try:
            urllib.request.urlopen(f"{address}/api/health", timeout=START_SECONDS).close()
        except OSError as error:
            output.seek(0)
            last_words = output.read().strip().rpartition("\n")[2]
            raise WordleError(
                f"Prefect's server did not start: {last_words or error}\nCheck that PREFECT_HOME "
                "is writable, or build without Prefect by passing --direct."
            ) from None
        with temporary_settings({PREFECT_API_URL: f"{address}/api"}):
            try:
                yield address
            finally:
                APILogWorker.drain_all(timeout=5)
                EventsWorker.drain_all(timeout=5)
