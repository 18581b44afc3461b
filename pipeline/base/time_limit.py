"""Ending work that takes too long, wherever it is stuck.

The work may be waiting in a system call, such as a read from a pipe or a dead network share, and
only a signal ends such a wait. Its handler is installed just while work with a limit is running.
"""

import os
import signal
import threading
from collections.abc import Callable
from typing import TypeVar

from wordle_pipeline.base import interrupts
from wordle_pipeline.base.errors import InputError, WordleError

T = TypeVar("T")

# SIGINT would make a timeout look like the user's Ctrl-C, and `interrupts` needs SIGALRM.
_SIGNAL = signal.SIGUSR2
# A library can swallow an interrupt, or hang again as it cleans up.
INTERRUPTS = 3


def within(seconds: float, work: Callable[[], T], complaint: str) -> T:
    """Do the work, or interrupt it after so many seconds and raise the complaint."""
    if seconds >= threading.TIMEOUT_MAX:
        return work()
    if threading.current_thread() is not threading.main_thread():
        raise InputError("Only the main thread can have a timeout. Build there, or leave it out.")
    is_over, is_late = threading.Event(), threading.Event()

    def interrupt(*_: object) -> None:
        if not is_over.is_set():
            raise KeyboardInterrupt

    def watch(thread: int) -> None:
        if is_over.wait(seconds):
            return
        is_late.set()
        for _ in range(INTERRUPTS):
            signal.pthread_kill(thread, _SIGNAL)
            if is_over.wait(interrupts.GRACE_SECONDS):
                return
        # The run's record is left as that of a killed one, and is reported as such.
        if interrupts.is_watching():
            os.write(2, f"Error: {complaint}\n".encode())
            interrupts.exit_at_once(1)

    earlier = signal.signal(_SIGNAL, interrupt)
    watcher = threading.Thread(target=watch, args=[threading.get_ident()], daemon=True)
    try:
        watcher.start()
        try:
            return work()
        finally:
            is_over.set()
    except BaseException:
        if not is_late.is_set():
            raise
    finally:
        is_over.set()
        watcher.join()
        signal.signal(_SIGNAL, earlier)
    # Raised here, with no interrupt as its context, so that nothing takes it for Ctrl-C.
    interrupts.expect_stuck_threads()
    raise WordleError(complaint)
