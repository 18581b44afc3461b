"""One flow run for `wordle nightly`, in a child process. Argument: the flow run's id.

The run's parameters hold no credentials, so the nightly sends those of its URLs to standard input.
It exits with 0 if the run is on record, however the run ended.
"""

import signal
import sys
import threading

from wordle_pipeline.base import interrupts, urls
from wordle_pipeline.base.children import told, when_let_go

if __name__ == "__main__":
    try:
        interrupts.watch()
        urls.adopt(told() or {})
        main_thread = threading.get_ident()
        when_let_go(lambda: signal.pthread_kill(main_thread, signal.SIGINT))

        # Prefect takes seconds to import, and the nightly may end in that time.
        from wordle_pipeline.flows.build import run_scheduled

        is_recorded = run_scheduled(sys.argv[1])
        interrupts.stop_watching()
    finally:
        interrupts.end_if_asked()
    sys.exit(not is_recorded)
