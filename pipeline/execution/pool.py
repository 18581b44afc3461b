"""What a pool of workers can do, and the pool of this machine's threads."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Protocol, TypeVar

import dask.threaded
from dask.system import CPU_COUNT

from wordle_pipeline.execution.shared import Shared
from wordle_pipeline.progress import counted, progress
from wordle_pipeline.search.game import Stop
from wordle_pipeline.vocabulary import at_least_one

T = TypeVar("T")

Call = tuple[Any, ...]
# Told a task's place among the calls, and its result, as soon as it finishes.
Receiver = Callable[[int, T], None]


class Pool(Protocol):
    @property
    def threads(self) -> int:
        """How many threads this machine may use."""

    def slots(self) -> int:
        """How many tasks can run at once."""

    def check(self, folder: Path) -> None:
        """Refuse to start unless every worker can work in the folder."""

    def run(
        self, task: Callable[..., T], shared: Shared[Any], calls: Sequence[Call], take: Receiver[T]
    ) -> None:
        """Run `task(shared value, *call, stop)` for each call, earliest first.

        If one fails or the user gives up, each one's own `Stop` tells it to end.
        """


class Spread(Protocol):
    """Runs one task for each call, shows progress under the label, and returns their results."""

    def __call__(
        self, label: str, task: Callable[..., T], shared: Shared[Any], calls: Sequence[Call]
    ) -> list[T]: ...


@dataclass(frozen=True)
class Threads:
    """Dask's threaded scheduler. The inner loops release the GIL, and threads open no ports."""

    threads: int

    def slots(self) -> int:
        return self.threads

    def check(self, folder: Path) -> None:
        """Threads see what this process sees."""

    def run(
        self, task: Callable[..., T], shared: Shared[Any], calls: Sequence[Call], take: Receiver[T]
    ) -> None:
        stops = [Stop() for _ in calls]

        def perform(place: int) -> tuple[int, T]:
            return place, task(shared.get(), *calls[place], stops[place])

        # Dask starts independent tasks in descending order of key.
        graph = {f"task-{len(calls) - n:09}": (partial(perform, n),) for n in range(len(calls))}
        after_task = (None, None, None, lambda _key, result, *_: take(*result), None)
        executor, interrupted = ThreadPoolExecutor(self.threads), False
        try:
            dask.threaded.get(graph, list(graph), pool=executor, callbacks=[after_task])
        except BaseException as error:
            interrupted = not isinstance(error, Exception)
            for stop in stops:
                stop.set()
            raise
        finally:
            # A retry must not overlap the tasks of the failed try, but Ctrl-C waits for nothing.
            executor.shutdown(wait=not interrupted, cancel_futures=True)


@contextmanager
def open_pool(workers: int | None, scheduler: str | None = None) -> Iterator[Pool]:
    threads = CPU_COUNT if workers is None else at_least_one(workers, "--workers")
    if scheduler is None:
        yield Threads(threads)
        return
    # Only a cluster's user waits for `distributed` to load.
    from wordle_pipeline.execution.cluster import open_cluster

    with open_cluster(scheduler, threads) as cluster:
        yield cluster


def spread(
    pool: Pool,
    label: str,
    task: Callable[..., T],
    shared: Shared[Any],
    calls: Sequence[Call],
    keep: Receiver[T] = lambda *_: None,
) -> list[T]:
    """A `Spread`, once it is given its pool."""
    results: dict[int, T] = {}
    if not calls:
        return []
    with progress(label, len(calls), counted(len(calls), "task")) as advance:

        def take(place: int, result: T) -> None:
            keep(place, result)
            results[place] = result
            advance(1)

        pool.run(task, shared, calls, take)
    return [results[place] for place in range(len(calls))]
