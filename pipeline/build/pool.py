"""Where Dask runs the tasks: on this machine's cores, or on a cluster."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, TypeVar

from wordle_pipeline.progress import progress

T = TypeVar("T")


class Pool(Protocol):
    @property
    def threads(self) -> int:
        """How many threads this machine may use."""

    def check(self, folder: Path) -> None:
        """Refuse to start unless every worker can work in the folder."""

    def run(
        self, label: str, tasks: Sequence[Callable[[], T]], stop: Callable[[], None] | None = None
    ) -> list[T]:
        """Run the tasks, earliest first. If one fails, `stop` tells long ones to give up."""


@dataclass(frozen=True)
class Threads:
    """Dask's threaded scheduler. The inner loops release the GIL, and threads open no ports."""

    threads: int

    def check(self, folder: Path) -> None:
        """Threads see what this process sees."""

    def run(
        self, label: str, tasks: Sequence[Callable[[], T]], stop: Callable[[], None] | None = None
    ) -> list[T]:
        from dask.threaded import get

        # Dask starts independent tasks in descending order of key.
        graph = {f"task-{len(tasks) - index:09}": (task,) for index, task in enumerate(tasks)}
        executor = ThreadPoolExecutor(self.threads)
        interrupted = False
        try:
            with progress(label, len(tasks)) as advance:
                after_task = (None, None, None, lambda *_: advance(), None)
                return list(get(graph, list(graph), pool=executor, callbacks=[after_task]))
        except BaseException as error:
            interrupted = not isinstance(error, Exception)
            if stop:
                stop()
            raise
        finally:
            # A retry must not overlap the tasks of the failed try, but Ctrl-C waits for nothing.
            executor.shutdown(wait=not interrupted, cancel_futures=True)


@contextmanager
def open_pool(workers: int | None, scheduler: str | None = None) -> Iterator[Pool]:
    from dask.system import CPU_COUNT

    if scheduler is None:
        yield Threads(workers or CPU_COUNT)
        return
    from wordle_pipeline.build.cluster import Cluster, connect

    with connect(scheduler) as client:
        yield Cluster(client, workers or CPU_COUNT)
