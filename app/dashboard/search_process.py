"""One search for the dashboard: a request on standard input, and a reply on standard output."""

import io
import logging
import os
import pickle
import sys

import wordle_pipeline as wp
from wordle_pipeline.api.basics import when_let_go


def main() -> None:
    name, artifacts, build, method, arguments, keywords = pickle.load(sys.stdin.buffer)
    when_let_go(lambda: os._exit(1))
    notices, log = io.StringIO(), logging.getLogger("wordle_pipeline")
    log.addHandler(logging.StreamHandler(notices))
    log.setLevel(logging.INFO)
    try:
        with wp.open_dataset(name, artifacts, build=build) as data:
            answer = getattr(data, method)(*arguments, **keywords)
    except wp.WordleError as error:
        answer = str(error)
    sys.stdout.buffer.write(pickle.dumps((answer, notices.getvalue().splitlines())))


if __name__ == "__main__":
    main()
