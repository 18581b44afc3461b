"""Running builds from the command line: directly, or as flows on one server.

Prefect is imported late here, so that a temporary server can be starting in the meantime.
"""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Protocol, Self

from wordle_pipeline.base.errors import WordleError
from wordle_pipeline.base.progress import log, notice
from wordle_pipeline.base.urls import STDIN
from wordle_pipeline.flows.server import Server
from wordle_pipeline.runner.add import plan_addition
from wordle_pipeline.runner.compare import reason_to_build
from wordle_pipeline.runner.config import read_config
from wordle_pipeline.runner.options import AddOptions, BuildOptions
from wordle_pipeline.runner.plan import Plan, plan_build
from wordle_pipeline.runner.recording import recorder_for
from wordle_pipeline.runner.stages import Outcome, run_build, unchanged


class _Session(Protocol):
    """The module `session`."""

    def build(self, options: BuildOptions) -> Outcome: ...

    def add(self, extras: tuple[str, ...], options: AddOptions) -> Outcome: ...


class Launcher:
    def __init__(self, direct: bool) -> None:
        self._is_direct, self._is_connected, self._stack = direct, False, ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def build(self, options: BuildOptions) -> Outcome:
        def run() -> Outcome:
            plan, is_pipe = partial(plan_build, options), _reads_a_pipe(options)
            return self._without_prefect(plan, is_pipe) or self._session().build(options)

        return recorder_for(options).run(run)

    def add(self, extras: tuple[str, ...], options: AddOptions) -> Outcome:
        plan = partial(plan_addition, extras, options)
        return recorder_for(options).run(
            lambda: self._without_prefect(plan) or self._session().add(extras, options)
        )

    def _without_prefect(
        self, make_plan: Callable[[], Plan], is_pipe: bool = False
    ) -> Outcome | None:
        if self._is_direct:
            return run_build(make_plan)
        if self._is_connected or is_pipe or os.environ.get("PREFECT_API_URL"):
            return None
        return _without_a_server(make_plan)

    def _session(self) -> _Session:
        with ExitStack() as stack:
            server = None if self._is_connected else _temporary_server(stack)
            from wordle_pipeline.flows import session

            if not self._is_connected:
                # The build will need these, and the server is still starting.
                import_module("wordle_pipeline.runner.work")
                stack.enter_context(session.connected(server))
                self._is_connected = True
            self._stack.push(stack.pop_all())
        return session


def _temporary_server(stack: ExitStack) -> Server | None:
    if os.environ.get("PREFECT_API_URL"):
        return None
    # Started on the chance that it is needed: a profile takes a second to read.
    server = stack.enter_context(Server())
    if _has_own_server():
        stack.close()
        return None
    notice("Starting a temporary Prefect server. --direct builds without one.")
    return server


def _has_own_server() -> bool:
    from prefect.settings import get_current_settings

    return bool(get_current_settings().api.url)


def _reads_a_pipe(options: BuildOptions) -> bool:
    """A pipe can be read only once, and the flow will need it."""
    if options.config:
        options = read_config(options.config).options(options)[0]
    paths = [path for path in options.locations if isinstance(path, Path) and path.exists()]
    return STDIN in options.locations or not all(path.is_file() or path.is_dir() for path in paths)


def _without_a_server(make_plan: Callable[[], Plan]) -> Outcome | None:
    """A temporary server takes far longer to start than bad input or a no-op takes to notice.

    A user's own server is told of these too, so for that there is always a flow.
    """
    with _held_notices() as held:
        try:
            plan = make_plan()
            with plan.store.locked():
                if not reason_to_build(plan) and not _has_own_server():
                    return unchanged(plan.store)
        except WordleError:
            if not _has_own_server():
                raise
        held.clear()  # The flow will give them again.
    return None


@contextmanager
def _held_notices() -> Iterator[list[logging.LogRecord]]:
    held: list[logging.LogRecord] = []

    def hold(record: logging.LogRecord) -> bool:
        held.append(record)
        return False

    log.addFilter(hold)
    try:
        yield held
    finally:
        log.removeFilter(hold)
        for record in held:
            log.handle(record)
