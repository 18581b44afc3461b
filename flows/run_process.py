"""One flow run for `wordle nightly`, in a process that ends when the nightly lets go of its input.

Argument: the flow run's id.
"""

import os
import signal
import sys
import threading

from wordle_pipeline.base import interrupts


def main(flow_run_id: str) -> None:
    interrupts.watch()
    threading.Thread(target=_interrupt_when_orphaned, daemon=True).start()

    # Prefect takes seconds to import, and the nightly may end in that time.
    from wordle_pipeline.flows.session import run_scheduled

    run_scheduled(flow_run_id)


def _interrupt_when_orphaned() -> None:
    os.read(sys.stdin.fileno(), 1)
    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
        interrupts.stop_watching()
    finally:
        interrupts.end_if_asked()
