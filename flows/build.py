"""The flows `wordle-build` and `wordle-add`, whose tasks are a build's stages.

Users' deployments name `wordle_build` by this module's path, so it must stay here.

Prefect's own Dask runner is not used: each of its workers starts a Prefect server, and it hides a
killed worker. This way workers need no Prefect at all.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any, cast
from urllib.parse import urlsplit

import httpx
from prefect import flow, get_client, get_run_logger, task
from prefect.artifacts import create_table_artifact
from prefect.cache_policies import NO_CACHE
from prefect.client.schemas.objects import State
from prefect.exceptions import PrefectException
from prefect.settings import (
    PREFECT_API_URL,
    PREFECT_CLIENT_MAX_RETRIES,
    get_current_settings,
    temporary_settings,
)

from wordle_pipeline.base.errors import StageError, WordleError, conceal
from wordle_pipeline.base.notes import log, notice
from wordle_pipeline.base.options import takes_options
from wordle_pipeline.flows.internals import run_here, send_what_is_queued
from wordle_pipeline.flows.server import Server
from wordle_pipeline.runner.options import AddOptions, BuildOptions, flow_parameters
from wordle_pipeline.runner.plan import Plan, plan_addition, plan_build
from wordle_pipeline.runner.recording import recorder_for, scheduled
from wordle_pipeline.runner.stages import Outcome, run_build

RETRY_SECONDS = [2.0, 10.0]


@flow(name="wordle-build", persist_result=False)
@takes_options(BuildOptions)
def wordle_build(**parameters: Any) -> Outcome:
    """Score every guess against every solution, audit the result and publish it.

    Each parameter is the `wordle build` flag of the same name, but `extras` is `--with`. With
    `config`, give the `name` of one of its datasets. The file is read as the flow runs.
    """
    options = BuildOptions(**parameters)
    return _run_stages(options, partial(plan_build, options))


@flow(name="wordle-add", persist_result=False)
def wordle_add(extras: tuple[str, ...], options: AddOptions) -> Outcome:
    """Publish the live build's words and tables, plus these extras."""
    return _run_stages(options, partial(plan_addition, extras, options))


def _run_stages(options: BuildOptions | AddOptions, make_plan: Callable[[], Plan]) -> Outcome:
    """The body of a flow."""
    for name in ("prefect.flow_runs", "prefect.task_runs", "prefect.engine"):
        logging.getLogger(name).addFilter(_without_expected_tracebacks)
    with _notices_in_run_log():
        outcome = recorder_for(options).run(partial(run_build, make_plan, _run_as_task))
        _attach_openers(outcome)
    return outcome


def _run_as_task(name: str, call: Callable[[], Any]) -> Any:
    as_task = task(
        name=name,
        # The store's fingerprint decides what to redo, and results are files, not values.
        cache_policy=NO_CACHE,
        persist_result=False,
        retries=len(RETRY_SECONDS),
        retry_delay_seconds=RETRY_SECONDS,
        retry_condition_fn=_may_pass,
    )
    return as_task(call)()


def _may_pass(task: object, task_run: object, state: State[Any]) -> bool:
    """Whether a stage's fault may pass, so that it is worth another try."""
    if not isinstance(state.data, StageError):
        return False
    notice(f"{str(state.data).splitlines()[0]}\nTrying again.")
    return True


def _attach_openers(outcome: Outcome) -> None:
    description = f"The best openers of {outcome.store.name}, build {outcome.build.id}. "
    try:
        create_table_artifact(outcome.openers, "top-openers", description + outcome.objective)
    except Exception as error:
        # The build is live by now, and must not be reported as failed.
        notice(f"Could not attach the top openers to the flow run: {error}")


@contextmanager
def _notices_in_run_log() -> Iterator[None]:
    run_log = get_run_logger()

    class Forward(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            run_log.info(record.getMessage())

    handler = Forward()
    level, propagates = log.level, log.propagate
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.propagate = False
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.setLevel(level)
        log.propagate = propagates


def _without_expected_tracebacks(record: logging.LogRecord) -> bool:
    if record.exc_info and isinstance(record.exc_info[1], WordleError):
        record.exc_info = None
    return True


# Running the flows on a server, and saying in a sentence what is wrong with one.

# What a call to a server can raise.
SERVER_FAULTS = (httpx.HTTPError, PrefectException)


def users_api() -> str | None:
    """The address of the user's own server, if they have one."""
    if (address := get_current_settings().api.url) and (password := urlsplit(address).password):
        conceal(f":{password}@", "@")
    return address


@contextmanager
def connected(server: Server | None) -> Iterator[None]:
    """Use our own server or else the user's, once it is known to let us in."""
    # The command reports for itself. Prefect's account goes to its server only.
    for handler in logging.getLogger().handlers:
        handler.setLevel(logging.CRITICAL)
    with ExitStack() as stack:
        if server:
            server.wait()
            stack.enter_context(temporary_settings({PREFECT_API_URL: f"{server.address}/api"}))
            stack.callback(send_what_is_queued)
        # The health check needs no password, so it would show nothing about that.
        with (
            temporary_settings({PREFECT_CLIENT_MAX_RETRIES: 0}),
            get_client(sync_client=True) as client,
        ):
            try:
                client.hello()
            except SERVER_FAULTS as error:
                raise WordleError(f"{complaint(error)} Or pass --direct to build.") from None
        yield


def complaint(error: BaseException) -> str:
    if isinstance(error, httpx.HTTPStatusError) and error.response.status_code in (401, 403):
        return (
            f"The Prefect server at {users_api()} refused us. Set PREFECT_API_AUTH_STRING to its "
            "user:password, or PREFECT_API_KEY for Prefect Cloud."
        )
    reason = str(error).partition("\n")[0] or type(error).__name__
    return (
        f"Cannot reach the Prefect server at {users_api()} ({reason}). Start it, or unset "
        "PREFECT_API_URL."
    )


def run_scheduled(flow_run_id: str) -> bool:
    """Whether the run is on record. Its parameters may have put that in any folder."""
    for handler in logging.getLogger().handlers:
        handler.addFilter(_brief_warnings)
    # Prefect has logged any failure, and the nightly sees to it that it is recorded.
    with scheduled() as recorded, suppress(WordleError, RuntimeError, *SERVER_FAULTS):
        run_here(wordle_build, flow_run_id)
    return bool(recorded)


def _brief_warnings(record: logging.LogRecord) -> bool:
    """Prefect warns of what it recovers from, such as a lost connection, with a whole traceback."""
    if record.levelno < logging.ERROR:
        record.exc_info = None
    return True


def run_as_flow(options: BuildOptions | AddOptions, extras: tuple[str, ...]) -> Outcome:
    try:
        if isinstance(options, AddOptions):
            return wordle_add(extras, options)
        return cast(Outcome, wordle_build(**flow_parameters(options)))
    except (*SERVER_FAULTS, RuntimeError) as error:
        # Prefect wraps a failed first request in a plain RuntimeError.
        if not isinstance(fault := error.__cause__ or error, SERVER_FAULTS):
            raise
        raise WordleError(f"{complaint(fault)} Or pass --direct to build.") from error
