"""A Prefect server of our own, on loopback, for as long as it is needed.

Prefect would start a temporary one by itself. But that outlives a killed parent, migrates the
user's database, and answers any web page, and a user's profile may turn it off.
"""

import os
import socket
import tempfile
import urllib.request
from pathlib import Path
from typing import Self

from wordle_pipeline.base.children import start_child
from wordle_pipeline.base.errors import InputError, WordleError

# Prefect's own limit is 20 seconds, which a first start on a busy machine can miss.
START_SECONDS = 180


class Server:
    """With no database it is temporary: it has no UI, fires no schedules and keeps nothing."""

    def __init__(self, port: int = 0, database: Path | None = None) -> None:
        self._port, self._database = port, database

    def __enter__(self) -> Self:
        self._output = tempfile.TemporaryFile("w+", errors="replace")
        self._start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._database is None:
            self._process.kill()
        self._process.communicate()  # Closing its input tells it to end.
        self._output.close()

    @property
    def address(self) -> str:
        return f"http://127.0.0.1:{self._port}"

    def has_died(self) -> bool:
        return self._process.poll() is not None

    def restart(self) -> None:
        self._process.communicate()
        self._start()
        self.wait()

    def wait(self) -> None:
        """The server is the port's only listener, so the request fails at once if it dies."""
        try:
            urllib.request.urlopen(f"{self.address}/api/health", timeout=START_SECONDS).close()
        except OSError as error:
            self._output.seek(0)
            last_words = self._output.read().strip().rpartition("\n")[2]
            raise WordleError(
                f"Prefect's server did not start: {last_words or error}\nCheck that PREFECT_HOME "
                "is writable, or build without Prefect by passing --direct."
            ) from None

    def _start(self) -> None:
        try:
            listener = socket.create_server(("127.0.0.1", self._port))
        except OSError as error:
            raise InputError(
                f"Cannot listen on port {self._port}: {error.strerror}. Choose another with "
                "--port, or set PREFECT_API_URL if a Prefect server is already there."
            ) from None
        self._port = listener.getsockname()[1]
        for name in ("no_proxy", "NO_PROXY"):
            os.environ[name] = ",".join(filter(None, [os.environ.get(name), "127.0.0.1"]))
        with listener:
            self._process = start_child(
                "wordle_pipeline.flows.server_process",
                *(listener.fileno(), self._database or ""),
                stdout=self._output,
                stderr=self._output,
                pass_fds=[listener.fileno()],
            )
