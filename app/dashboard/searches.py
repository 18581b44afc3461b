"""Exact searches, in a process that waits with the code loaded and that a click can end at once."""

import pickle
import queue
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import IO, Any, Concatenate, ParamSpec, TypeVar, cast

import streamlit as st

import wordle_pipeline as wp
from wordle_pipeline.app.dashboard import search_process
from wordle_pipeline.app.dashboard.search_process import Request
from wordle_pipeline.app.dashboard.view import View
from wordle_pipeline.base.children import start_child
from wordle_pipeline.base.notes import Answer

P = ParamSpec("P")
T = TypeVar("T")

# A search that is no longer wanted has this long to end, which saves starting another process.
GRACE_SECONDS = 2
# After a longer search, its process is replaced, to free the memory.
LONG_SECONDS = 10
# The tenths of a second within which a click most often follows the last, as tiles are coloured.
PAUSE_TENTHS = 5

_idle: "queue.Queue[subprocess.Popen[bytes]]" = queue.Queue(maxsize=1)


@st.cache_resource(show_spinner=False)
def warm_up() -> None:
    _keep(_start())


def search(
    view: View,
    function: Callable[Concatenate[wp.Dataset, P], T],
    *arguments: P.args,
    **keywords: P.kwargs,
) -> Answer[T]:
    """What a function of the dataset gives, with the notes that it told."""
    request = Request(view.name, view.artifacts, view.data.build_id, function, arguments, keywords)
    waiting = "Searching. The first search after an install also compiles, so it takes longer."
    with st.spinner(waiting, show_time=True):
        key = str(view.data.path), function.__name__, arguments, keywords
        answer: Answer[T] = _answer(key, request)
    return answer


@st.cache_data(max_entries=300, show_spinner=False)
def _answer(key: tuple[Any, ...], _request: Request) -> Any:
    process, began = _take(), time.monotonic()
    with ThreadPoolExecutor(1) as thread:
        reply = thread.submit(_exchange, process, _request)
        try:
            while not wait([reply], timeout=0.1).done:
                _end_if_left()
        finally:
            has_ended = wait([reply], timeout=GRACE_SECONDS).done and not reply.exception()
            if not has_ended or time.monotonic() - began > LONG_SECONDS:
                _end(process)
                process = _start()
            _keep(process)
    if reply.exception():
        raise wp.WordleError("The search died. It may lack memory; see the dashboard's terminal.")
    answer = reply.result()
    # Raised in here, so that it is not cached: a lack of memory, say, may pass.
    if isinstance(answer, wp.WordleError):
        raise answer
    return answer


def pause() -> None:
    """Let a run of clicks end, so that a search is not started, and then ended, for each."""
    for _ in range(PAUSE_TENTHS):
        time.sleep(0.1)
        _end_if_left()


def _end_if_left() -> None:
    """If the user has moved on, Streamlit ends this view at any use of its state."""
    st.session_state.get("address")


def _exchange(process: "subprocess.Popen[bytes]", request: Request) -> Any:
    requests, replies = cast(tuple[IO[bytes], IO[bytes]], (process.stdin, process.stdout))
    # Wrapped, so that the thread which listens has nothing to import.
    pickle.dump(pickle.dumps(request), requests)
    requests.flush()
    return pickle.load(replies)


def _start() -> "subprocess.Popen[bytes]":
    return start_child(search_process.__name__, stdout=subprocess.PIPE)


def _take() -> "subprocess.Popen[bytes]":
    """Another tab's search must not hold this one up."""
    with suppress(queue.Empty):
        if (process := _idle.get(timeout=GRACE_SECONDS + 0.5)).poll() is None:
            return process
    return _start()


def _keep(process: "subprocess.Popen[bytes]") -> None:
    try:
        _idle.put_nowait(process)
    except queue.Full:
        _end(process)


def _end(process: "subprocess.Popen[bytes]") -> None:
    process.kill()
    process.wait()
