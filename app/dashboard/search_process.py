"""The dashboard's searches, in turn: requests on standard input, replies on its output."""

import os
import pickle
import queue
import sys
import threading
from collections.abc import Callable
from contextlib import chdir
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import pyarrow as pa

import wordle_pipeline as wp
from wordle_pipeline.base.notes import Answer, heard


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


def _reply(request: Request) -> Answer[Any] | wp.WordleError:
    try:
        with (
            heard() as notes,
            wp.open_dataset(request.name, request.artifacts, build=request.build) as data,
        ):
            rows = request.function(data, *request.arguments, **request.keywords)
    except wp.WordleError as error:
        return error
    return Answer(rows, notes)


def _listen(requests: "queue.SimpleQueue[bytes]") -> None:
    # Python would abort at its exit if this thread were still reading from `sys.stdin` itself.
    stream = os.fdopen(sys.stdin.fileno(), "rb", closefd=False)
    try:
        while True:
            requests.put(pickle.load(stream))
    finally:
        # The input ends when the dashboard does, and then so must any search. No gentler way
        # reaches a main thread that is in the compiler.
        os._exit(0)


def _warm_up() -> None:
    """Load all that is slow to load, ahead of the first question."""
    import_module("wordle_pipeline.query.review.answers")
    pa.array([0])  # This loads pandas, if that is installed.
    # After an install this compiles for a minute, and most advice has no need of the result.
    get_ready = import_module("wordle_pipeline.search.starting").get_ready
    threading.Thread(target=get_ready, daemon=True).start()


def main() -> None:
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=[requests], daemon=True).start()
    _warm_up()
    while True:
        pickle.dump(_reply(pickle.loads(requests.get())), sys.stdout.buffer)
        sys.stdout.flush()


if __name__ == "__main__":
    main()
