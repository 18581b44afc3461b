"""Exact searches. Each has a process of its own, so that the next click can end it at once."""

import pickle
import subprocess
from concurrent.futures import ThreadPoolExecutor, wait
from typing import IO, Any, cast

import pyarrow as pa
import streamlit as st

import wordle_pipeline as wp
from wordle_pipeline.api.basics import start_child
from wordle_pipeline.app.dashboard import search_process
from wordle_pipeline.app.dashboard.view import View


def search(view: View, method: str, *arguments: Any, **keywords: Any) -> tuple[pa.Table, list[str]]:
    """The rows that a method of the dataset gives, and what it said on the way."""
    build = view.name, view.artifacts, view.data.build_id
    waiting = "Searching. The first search after an install also compiles, so it takes longer."
    with st.spinner(waiting, show_time=True):
        answer, notices = _answer((*build, method, arguments, keywords))
    return answer, notices


@st.cache_data(max_entries=300, show_spinner=False)
def _answer(request: tuple[Any, ...]) -> Any:
    with (
        start_child(search_process.__name__, stdout=subprocess.PIPE) as process,
        ThreadPoolExecutor(1) as reader,
    ):
        try:
            requests, replies = cast(tuple[IO[bytes], IO[bytes]], (process.stdin, process.stdout))
            pickle.dump(request, requests)
            requests.flush()
            reply = reader.submit(replies.read)
            while not wait([reply], timeout=0.1).done:
                # If the user has moved on, Streamlit ends this view at any use of its state.
                st.session_state.get("address")
        finally:
            process.kill()
    if not reply.result():
        raise wp.WordleError("The search died. It may lack memory; see the dashboard's terminal.")
    answer, notices = pickle.loads(reply.result())
    if isinstance(answer, str):
        raise wp.WordleError(answer)
    return answer, notices
