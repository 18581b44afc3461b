"""What runs around each task on a cluster's worker: shared values, and cancelling."""

import io
import pickle
import threading
from typing import Any

from distributed import get_worker

from wordle_pipeline.execution.pool import Shared
from wordle_pipeline.execution.stop import Stop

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
