"""One flow run for `wordle nightly`, in a process that ends when the nightly lets go of its input.

Argument: the flow run's id.
"""

import os
import signal
import sys
import threading
from contextlib import suppress
from uuid import UUID

from wordle_pipeline import interrupts


def main(flow_run_id: str) -> None:
    interrupts.watch()
    threading.Thread(target=_interrupt_when_orphaned, daemon=True).start()

    from prefect.flow_engine import load_flow_run, run_flow

    from wordle_pipeline.errors import WordleError
    from wordle_pipeline.flows.build import wordle_build
    from wordle_pipeline.flows.client import SERVER_FAULTS

    # Prefect has logged the failure, and the nightly sees to it that it is recorded.
    with suppress(WordleError, RuntimeError, *SERVER_FAULTS):
        run_flow(wordle_build, flow_run=load_flow_run(UUID(flow_run_id)))


def _interrupt_when_orphaned() -> None:
    os.read(sys.stdin.fileno(), 1)
    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
        interrupts.stop_watching()
    finally:
        interrupts.end_if_asked()
