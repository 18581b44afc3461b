"""What a pool of workers can do, on threads or a cluster, and the values that its tasks share."""

import secrets
import threading
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

from wordle_pipeline.base.notes import counted, progress

T = TypeVar("T")

# One task's own arguments.
Call = tuple[Any, ...]
# Told a task's place among the calls, and its result, as soon as it finishes.
Receiver = Callable[[int, T], None]


class Shared(Generic[T]):
    """A value that many tasks read, such as the words, made once in each process that needs it.

    Only the function that makes it is sent to a cluster, and never the value.
    """

    def __init__(self, make: Callable[[], T], token: str | None = None) -> None:
        self.make, self.token = make, token or secrets.token_hex(8)
        self._lock = threading.Lock()
        self._made: list[T] = []

    def get(self) -> T:
        with self._lock:
            if not self._made:
                self._made.append(self.make())
        return self._made[0]

    def __reduce__(self) -> tuple[Any, ...]:
        return Shared, (self.make, self.token)


class Pool(Protocol):
    """Where tasks run. `workers.open_pool` gives one."""

    @property
    def threads(self) -> int:
        """How many threads this machine may use."""

    def slots(self) -> int:
        """How many tasks can run at once."""

    def check(self, folder: Path) -> None:
        """Refuse to start unless every worker can work in the folder, and has the same code."""

    def run(
        self, task: Callable[..., T], shared: Shared[Any], calls: Sequence[Call], take: Receiver[T]
    ) -> None:
        """Run `task(shared value, *call, stop)` for each call, earliest first.

        If one fails or the user gives up, each one's own `Stop` tells it to end.
        """


class Spread(Protocol):
    """Runs one task for each call, shows progress under any label, and returns their results."""

    def __call__(
        self, label: str, task: Callable[..., T], shared: Shared[Any], calls: Sequence[Call]
    ) -> list[T]: ...


def spread(
    pool: Pool,
    label: str,
    task: Callable[..., T],
    shared: Shared[Any],
    calls: Sequence[Call],
    keep: Receiver[T] = lambda *_: None,
) -> list[T]:
    """What a `Spread` does, on this pool. `keep` is told each result as it comes."""
    if not calls:
        return []
    results: dict[int, T] = {}
    shown = progress(label, len(calls), counted(len(calls), "task"))
    with shown if label else nullcontext(lambda _: None) as advance:

        def take(place: int, result: T) -> None:
            keep(place, result)
            results[place] = result
            advance(1)

        pool.run(task, shared, calls, take)
    return [results[place] for place in range(len(calls))]
