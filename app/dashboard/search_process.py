"""One search for the dashboard: a request on standard input, and a reply on standard output."""

import io
import logging
import os
import pickle
import signal
import sys
import threading

import wordle_pipeline as wp


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    name, artifacts, build, method, arguments, keywords = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_end_with_the_dashboard, daemon=True).start()
    notices, log = io.StringIO(), logging.getLogger("wordle_pipeline")
    log.addHandler(logging.StreamHandler(notices))
    log.setLevel(logging.INFO)
    try:
        with wp.open_dataset(name, artifacts, build=build) as data:
            answer = getattr(data, method)(*arguments, **keywords)
    except wp.WordleError as error:
        answer = str(error)
    sys.stdout.buffer.write(pickle.dumps((answer, notices.getvalue().splitlines())))


def _end_with_the_dashboard() -> None:
    """However that ends, its end of the pipe closes."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    main()
