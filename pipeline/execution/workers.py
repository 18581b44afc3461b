"""Opening a pool of workers: this machine's threads, unless a cluster is named."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import dask.threaded

from wordle_pipeline.base.options import too_small
from wordle_pipeline.execution.machine import default_workers
from wordle_pipeline.execution.pool import Call, Pool, Receiver, Shared
from wordle_pipeline.execution.stop import Stop

T = TypeVar("T")


@contextmanager
def open_pool(workers: int | None, scheduler: str | None = None) -> Iterator[Pool]:
    threads = default_workers() if workers is None else workers
    if threads < 1:
        raise too_small("workers", 1)
    if scheduler is None:
        yield Threads(threads)
        return
    # Only a cluster's user waits for `distributed` to load.
    from wordle_pipeline.execution.cluster import open_cluster

    with open_cluster(scheduler, threads) as cluster:
        yield cluster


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
        # Dask takes five callbacks by position, and calls the fourth after each task.
        after_task = (None, None, None, lambda _key, result, *_: take(*result), None)
        executor = ThreadPoolExecutor(self.threads)
        interrupted = False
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
