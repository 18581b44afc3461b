"""Running the same tasks on an existing dask.distributed cluster that shares our folder."""

import logging
import pickle
import secrets
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from distributed import Client, TimeoutError, wait

from wordle_pipeline import __version__
from wordle_pipeline.build.fingerprint import scoring_code, search_code
from wordle_pipeline.errors import InputError, StageError, WordleError
from wordle_pipeline.progress import progress
from wordle_pipeline.store.files import TEMPORARY

T = TypeVar("T")

CONNECT_SECONDS = 4
# Dask itself would wait for ever for a worker, and a nightly build must not.
NO_WORKER_SECONDS = 30


def connect(address: str) -> Client:
    # The client logs a traceback when it loses the scheduler. We say so in a sentence instead.
    logging.getLogger("distributed.client").addFilter(lambda record: not record.exc_info)
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (ValueError, TypeError) as error:
        raise InputError(
            f"--scheduler {address!r} is not an address ({error}). Write it as tcp://host:8786."
        ) from None
    except OSError:
        raise WordleError(
            f"Cannot reach a Dask scheduler at {address}. Check the address and that "
            "`dask scheduler` is running, or leave out --scheduler to build on this machine."
        ) from None


@dataclass(frozen=True)
class Cluster:
    client: Client
    threads: int

    def check(self, folder: Path) -> None:
        # Nested, so that it travels by value and runs even where the package is missing.
        def inspect(probe: str) -> tuple[str | None, str, bool]:
            import os

            usable = os.access(probe, os.R_OK) and os.access(probe.rpartition("/")[0], os.W_OK)
            try:
                import wordle_pipeline
                from wordle_pipeline.build import fingerprint
            except ImportError:
                return None, "", usable
            code = fingerprint.scoring_code() + fingerprint.search_code()
            return wordle_pipeline.__version__, code, usable

        try:
            self.client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise WordleError(
                "The cluster has no workers. Start some with `dask worker`."
            ) from None
        # A new name each time: a folder of the same path on another disk must not pass.
        probe = folder / TEMPORARY.format(secrets.token_hex(8))
        probe.touch()
        try:
            answers = self.client.run(inspect, str(probe))
        finally:
            probe.unlink()
        for worker, (version, code, usable) in answers.items():
            if (version, code) != (__version__, scoring_code() + search_code()):
                has = f"version {version} of" if version != __version__ else "other code in"
                raise WordleError(
                    f"The worker {worker} has {has if version else 'no'} wordle-pipeline, and this "
                    f"machine has version {__version__}. Install the same on every worker."
                )
            if not usable:
                raise WordleError(
                    f"The worker {worker} cannot see or write to {folder}. Choose an --artifacts "
                    "folder that every worker mounts at the same path."
                )

    def run(
        self, label: str, tasks: Sequence[Callable[[], T]], stop: Callable[[], None] | None = None
    ) -> list[T]:
        try:
            with self.client.as_current():
                return self._run(label, tasks)
        except WordleError:
            raise
        except Exception:
            if self.client.status == "running":
                raise
            raise WordleError(
                "Lost the connection to the Dask scheduler. Start it again and build again; "
                "finished parts are kept."
            ) from None

    def _run(self, label: str, tasks: Sequence[Callable[[], T]]) -> list[T]:
        # Sent as bytes, so that the scheduler needs no copy of this package to pass them on.
        futures = [
            self.client.submit(lambda task: pickle.loads(task)(), data, pure=False, priority=-index)
            for index, data in enumerate(map(pickle.dumps, tasks))
        ]
        try:
            with progress(label, len(tasks)) as advance:
                pending, last_seen = set(futures), time.monotonic()
                while pending:
                    try:
                        done, pending = wait(pending, timeout=1, return_when="FIRST_COMPLETED")
                    except TimeoutError:
                        done = set()
                    for future in done:
                        future.result()
                        advance()
                    if done or self.client.nthreads():
                        last_seen = time.monotonic()
                    elif time.monotonic() - last_seen > NO_WORKER_SECONDS:
                        raise StageError("The cluster lost all its workers. Start some and retry.")
            return list(self.client.gather(futures))
        finally:
            self.client.cancel(futures)
