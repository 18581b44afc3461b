"""Choosing between threads and a cluster."""

from collections.abc import Iterator
from contextlib import contextmanager

from wordle_pipeline.base.errors import InputError
from wordle_pipeline.execution.machine import default_workers
from wordle_pipeline.execution.pool import Pool
from wordle_pipeline.execution.threads import Threads


@contextmanager
def open_pool(workers: int | None, scheduler: str | None = None) -> Iterator[Pool]:
    if (threads := default_workers() if workers is None else workers) < 1:
        raise InputError("--workers must be at least 1.")
    if scheduler is None:
        yield Threads(threads)
        return
    # Only a cluster's user waits for `distributed` to load.
    from wordle_pipeline.execution.cluster import open_cluster

    with open_cluster(scheduler, threads) as cluster:
        yield cluster
