"""The dashboard's searches, in turn: requests on standard input, replies on its output."""

import logging
import os
import pickle
import queue
import sys
import threading
from collections.abc import Callable
from contextlib import chdir
from logging.handlers import BufferingHandler
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import pyarrow as pa

import wordle_pipeline as wp


class Request(NamedTuple):
    name: str
    artifacts: str
    build: str
    # It takes the dataset first.
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    keywords: dict[str, Any]


def whole_strategy(data: wp.Dataset, /, opener: str, **keywords: Any) -> list[pa.Table]:
    """A strategy's totals, games and tree. Asked for together, they come from one search."""
    forms: list[dict[str, Any]] = [{}, {"games": True}, {"tree": True}]
    return [data.strategy(opener, **keywords, **form) for form in forms]


def review_upload(data: wp.Dataset, /, name: str, content: bytes, **keywords: Any) -> pa.Table:
    # Read from its own folder, so that messages give the file the name that the user knows.
    with TemporaryDirectory() as folder, chdir(folder):
        (file := Path(Path(name).name.strip(".") or "games")).write_bytes(content)
        return data.review_games(file, **keywords)


def _reply(request: Request) -> tuple[Any, list[str]]:
    """The answer or an error's message, and the notices."""
    log, heard = logging.getLogger("wordle_pipeline"), BufferingHandler(sys.maxsize)
    heard.addFilter(lambda record: record.name == log.name)
    log.setLevel(logging.INFO)
    log.handlers = [heard]
    try:
        with wp.open_dataset(request.name, request.artifacts, build=request.build) as data:
            answer = request.function(data, *request.arguments, **request.keywords)
    except wp.WordleError as error:
        answer = str(error)
    return answer, list(dict.fromkeys(record.getMessage() for record in heard.buffer))


def _listen(requests: "queue.SimpleQueue[bytes]") -> None:
    """The input ends when the dashboard does, and then so must any search."""
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def main() -> None:
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=[requests], daemon=True).start()
    from wordle_pipeline.api.warming import warm_up

    warm_up()
    while True:
        pickle.dump(_reply(pickle.loads(requests.get())), sys.stdout.buffer)
        sys.stdout.flush()


if __name__ == "__main__":
    try:
        main()
    except Exception:
        # Python's own exit would abort, as the other thread holds the input.
        logging.exception("The search has failed.")
        os._exit(1)
