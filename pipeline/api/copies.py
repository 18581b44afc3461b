"""Checking a build, and copying it to or from a remote store."""

from functools import partial

from wordle_pipeline.base.urls import locate
from wordle_pipeline.runner.pull import pull as pull_store
from wordle_pipeline.runner.recording import Recorder
from wordle_pipeline.runner.stages import Outcome
from wordle_pipeline.runner.verify import verify as verify_build
from wordle_pipeline.store.builds import Build
from wordle_pipeline.store.layout import Store
from wordle_pipeline.store.remote_copy import push as push_store


def verify(store: Store, build_id: str | None, workers: int | None) -> Build:
    """Unlike `Dataset.verify`, this names every fault of a build that is too damaged to open."""
    build = store.build(build_id) if build_id else store.current()
    verify_build(build, workers)
    return build


def push(store: Store, url: str, force: bool) -> None:
    push_store(store, str(locate(url)), force)


def pull(store: Store, url: str, workers: int | None) -> Outcome:
    work = partial(pull_store, store, str(locate(url)), workers)
    return Recorder(store, command="pull").run(work)
