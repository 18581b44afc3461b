"""Cancelling a task that is running."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np


class Stopped(Exception):  # noqa: N818 (a request that was honoured, not an error)
    """The task was cancelled through its `Stop`."""


class Stop:
    """A flag that cancels, from any thread, the task that was given it."""

    def __init__(self) -> None:
        # An array, so that compiled code can watch it without the GIL.
        self.flag = np.zeros(1, np.bool_)

    def set(self) -> None:
        self.flag[0] = True

    def check(self) -> None:
        if self.flag[0]:
            raise Stopped

    @contextmanager
    def after(self, seconds: float) -> Iterator[None]:
        """Stop the work in this block if it takes longer."""
        timer = threading.Timer(min(seconds, threading.TIMEOUT_MAX), self.set)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
