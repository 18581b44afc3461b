"""Running the same tasks on an existing dask.distributed cluster that shares our folder."""

import io
import logging
import pickle
import secrets
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from distributed import Client, TimeoutError, get_worker, wait

from wordle_pipeline import __version__
from wordle_pipeline.base.errors import Choose, InputError, LeaveOut, StageError, WordleError
from wordle_pipeline.base.files import TEMPORARY, code_hash
from wordle_pipeline.execution.pool import Call, Receiver, Shared
from wordle_pipeline.execution.stop import Stop

T = TypeVar("T")

CONNECT_SECONDS = 4
# Dask itself would wait for ever for a worker that is lost or paused, and a nightly build must not.
NO_WORKER_SECONDS = 30


@contextmanager
def open_cluster(address: str, threads: int) -> Iterator["Cluster"]:
    # The client logs a traceback when it loses the scheduler. We say so in a sentence instead.
    logging.getLogger("distributed.client").addFilter(lambda record: not record.exc_info)
    with _client(address) as client:
        cluster = Cluster(client, threads)
        try:
            yield cluster
        finally:
            # Only memory is at stake, and the cluster may be the very thing that failed.
            with suppress(Exception):
                client.run(release, cluster.name, callback_timeout=CONNECT_SECONDS)


def _client(address: str) -> Client:
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (ValueError, TypeError) as error:
        raise InputError(
            f"{address!r} is not a scheduler's address ({error}).",
            Choose("one such as tcp://host:8786", "scheduler"),
        ) from None
    except OSError:
        raise WordleError(
            f"Cannot reach a Dask scheduler at {address}.",
            "check the address and that `dask scheduler` is running",
            LeaveOut("scheduler", "to build on this machine"),
        ) from None


def _described(version: str | None) -> str:
    """What a worker has, given that it is not our code."""
    if version is None:
        return "no wordle-pipeline"
    if version == __version__:
        return "other code in wordle-pipeline"
    return f"version {version} of wordle-pipeline"


def _is_working(worker: dict[str, Any]) -> bool:
    return bool(worker["metrics"].get("task_counts", {}).get("executing"))


@dataclass(frozen=True)
class Cluster:
    client: Client
    threads: int
    # What the workers hold this build's shared values under.
    name: str = field(default_factory=lambda: secrets.token_hex(8))

    def slots(self) -> int:
        return max(1, sum(self.client.nthreads().values()))

    def check(self, folder: Path) -> None:
        # Nested, so that it travels by value and runs even where the package is missing.
        def inspect(probe: str) -> tuple[str | None, str, bool]:
            import os

            usable = os.access(probe, os.R_OK) and os.access(probe.rpartition("/")[0], os.W_OK)
            try:
                import wordle_pipeline
            except ImportError:
                return None, "", usable
            try:
                from wordle_pipeline.base.files import code_hash

                return wordle_pipeline.__version__, code_hash(), usable
            except ImportError:
                return wordle_pipeline.__version__, "", usable

        try:
            self.client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            none = "The cluster has no workers. Start some with `dask worker`."
            raise WordleError(self._why_idle() if self._workers() else none) from None
        self._check_pythons()
        # A new name each time: a folder of the same path on another disk must not pass.
        probe = folder / TEMPORARY.format(secrets.token_hex(8))
        probe.touch()
        try:
            answers = self.client.run(inspect, str(probe))
        finally:
            probe.unlink()
        for address, (version, digest, usable) in answers.items():
            if (version, digest) != (__version__, code_hash()):
                raise WordleError(
                    f"The worker {address} has {_described(version)}, and this machine has "
                    f"version {__version__}. Install the same on every worker."
                )
            if not usable:
                raise WordleError(
                    f"The worker {address} cannot see or write to {folder}.",
                    Choose("a folder that every worker mounts at the same path", "artifacts"),
                )

    def _check_pythons(self) -> None:
        """A function that travels by value crashes any other version of Python."""
        versions: Any = self.client.get_versions()
        members = {f"worker {address}": each for address, each in versions["workers"].items()}
        for member, each in (members | {"scheduler": versions["scheduler"]}).items():
            ours, theirs = (v["host"]["python"].split(".")[:2] for v in (versions["client"], each))
            if theirs != ours:
                raise WordleError(
                    f"The {member} runs Python {'.'.join(theirs)}, and this machine runs "
                    f"{'.'.join(ours)}. Start the cluster with the same version."
                )

    def _workers(self) -> dict[str, Any]:
        return dict(self.client.scheduler_info(n_workers=-1)["workers"])

    def _why_idle(self) -> str:
        workers = self._workers()
        if paused := [address for address in workers if workers[address]["status"] == "paused"]:
            return (
                f"The worker {paused[0]} has paused, as it is short of memory. Give the workers "
                "more memory or fewer threads, and retry."
            )
        if workers:
            return "The cluster's workers are not taking tasks. Read their logs, and retry."
        return "The cluster lost all its workers. Start some and retry."

    def run(
        self, task: Callable[..., T], shared: Shared[Any], calls: Sequence[Call], take: Receiver[T]
    ) -> None:
        try:
            with self.client.as_current():
                self._run([pickle.dumps((task, shared, call)) for call in calls], take)
        except WordleError:
            raise
        except Exception:
            if self.client.status == "running":
                raise
            raise WordleError(
                "Lost the connection to the Dask scheduler. Start it again and build again; "
                "finished work is kept."
            ) from None

    def _run(self, tasks: Sequence[bytes], take: Receiver[T]) -> None:
        # Nested, and given bytes, so that the scheduler needs no copy of this package.
        def perform(build: str, pickled: bytes) -> Any:
            from wordle_pipeline.execution import cluster

            return cluster.perform(build, pickled)

        pending = {
            self.client.submit(perform, self.name, task, pure=False, priority=-place): place
            for place, task in enumerate(tasks)
        }
        try:
            last_seen = time.monotonic()
            while pending:
                try:
                    done = wait(list(pending), timeout=1, return_when="FIRST_COMPLETED").done
                except TimeoutError:
                    done = set()
                for future in done:
                    take(pending.pop(future), future.result())
                if done or any(map(_is_working, self._workers().values())):
                    last_seen = time.monotonic()
                elif time.monotonic() - last_seen > NO_WORKER_SECONDS:
                    raise StageError(self._why_idle())
        finally:
            self.client.cancel(list(pending))


# What runs around each task on a worker: shared values, and cancelling.

POLL_SECONDS = 0.1
# A killed build cannot clear up, so a worker holds the values of only the latest few.
BUILDS_HELD = 2

# For each build, its shared values by token.
_builds: dict[str, dict[str, Shared[Any]]] = {}
_holding = threading.Lock()


def perform(build: str, pickled: bytes) -> Any:
    worker = get_worker()
    task, shared, call = _Unpickler(pickled, _held(build)).load()
    state, stop, finished = worker.state.tasks[worker.get_current_task()], Stop(), threading.Event()

    # Dask cannot end a running task. It only marks it, when its client cancels it or is gone.
    # No public call shows that mark, so this reads the worker's own state.
    def watch() -> None:
        while not finished.wait(POLL_SECONDS):
            if state.state == "cancelled":
                stop.set()

    threading.Thread(target=watch, daemon=True).start()
    try:
        return task(shared.get(), *call, stop)
    finally:
        finished.set()


def release(build: str) -> None:
    with _holding:
        _builds.pop(build, None)


def _held(build: str) -> dict[str, Shared[Any]]:
    with _holding:
        _builds[build] = _builds.pop(build, {})
        for old in list(_builds)[:-BUILDS_HELD]:
            del _builds[old]
        return _builds[build]


class _Unpickler(pickle.Unpickler):
    """Gives every task that names a shared value the one copy that this worker holds."""

    def __init__(self, pickled: bytes, held: dict[str, Shared[Any]]) -> None:
        super().__init__(io.BytesIO(pickled))
        self._held = held

    def find_class(self, module: str, name: str) -> Any:
        if (found := super().find_class(module, name)) is Shared:
            return lambda make, token: self._held.setdefault(token, Shared(make, token))
        return found
