"""The flows `wordle-build` and `wordle-add`, whose tasks are a build's stages.

Users' deployments name `wordle_build` by this module's path, so it must stay here.

Prefect's own Dask runner is not used: each of its workers starts a Prefect server, and it hides a
killed worker. This way workers need no Prefect at all.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from prefect import flow, get_run_logger, task
from prefect.artifacts import create_table_artifact
from prefect.cache_policies import NO_CACHE
from prefect.client.schemas.objects import State

from wordle_pipeline.base.answers import log
from wordle_pipeline.base.errors import StageError, WordleError
from wordle_pipeline.base.options import takes_options
from wordle_pipeline.base.progress import notice
from wordle_pipeline.runner.options import AddOptions, BuildOptions
from wordle_pipeline.runner.plan import Plan, plan_addition, plan_build
from wordle_pipeline.runner.recording import recorder_for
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
