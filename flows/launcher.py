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

from wordle_pipeline.base.errors import WordleError
from wordle_pipeline.base.notes import log, notice
from wordle_pipeline.base.urls import STDIN
from wordle_pipeline.flows.server import Server
from wordle_pipeline.runner.config import read_config
from wordle_pipeline.runner.options import AddOptions, BuildOptions
from wordle_pipeline.runner.plan import Plan, plan_addition, plan_build
from wordle_pipeline.runner.recording import recorder_for
from wordle_pipeline.runner.stages import Outcome, reason_to_build, run_build, unchanged


class Launcher(ExitStack):
    """Any server that it starts serves all its builds, and ends when it is closed."""

    def __init__(self, direct: bool) -> None:
        super().__init__()
        self._is_direct, self._is_connected = direct, False

    def run(self, options: BuildOptions | AddOptions, extras: tuple[str, ...] = ()) -> Outcome:
        return recorder_for(options).run(partial(self._run, options, extras))

    def _run(self, options: BuildOptions | AddOptions, extras: tuple[str, ...]) -> Outcome:
        if isinstance(options, AddOptions):
            make_plan, is_pipe = partial(plan_addition, extras, options), False
        else:
            make_plan, is_pipe = partial(plan_build, options), reads_a_pipe(options)
        if self._is_direct:
            return run_build(make_plan)
        if not self._is_connected:
            is_named = bool(os.environ.get("PREFECT_API_URL"))
            if not (is_named or is_pipe) and (outcome := _without_a_server(make_plan)):
                return outcome
            self._connect(is_named)
        from wordle_pipeline.flows.build import run_as_flow

        return run_as_flow(options, extras)

    def _connect(self, is_named: bool) -> None:
        with ExitStack() as stack:
            # Started on the chance that it is needed: a profile takes a second to read.
            server = None if is_named else stack.enter_context(Server())
            if _has_own_server():
                stack.close()
                server = None
            else:
                notice("Starting a temporary Prefect server. --direct builds without one.")
            # The build will need this too, and the server is still starting.
            import_module("wordle_pipeline.runner.workspace")
            from wordle_pipeline.flows.build import connected

            stack.enter_context(connected(server))
            self._is_connected = True
            self.push(stack.pop_all())


def _has_own_server() -> bool:
    from prefect.settings import get_current_settings

    return bool(get_current_settings().api.url)


def reads_a_pipe(options: BuildOptions) -> bool:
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
