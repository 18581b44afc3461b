"""Running the flow once, from the command line."""

import logging
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from typing import cast

from prefect.exceptions import PrefectException

from wordle_pipeline.errors import WordleError
from wordle_pipeline.flows.build import parameters, wordle_build
from wordle_pipeline.flows.server import configured_api, own_server
from wordle_pipeline.progress import log, notice
from wordle_pipeline.runner.options import BuildOptions
from wordle_pipeline.runner.plan import Plan, plan_build
from wordle_pipeline.runner.stages import Outcome, up_to_date


def build_with_prefect(options: BuildOptions) -> Outcome:
    # A pipe can be read only once, and the flow will need it.
    paths = (path for path in (options.guesses, options.solutions) if path)
    has_pipe = any(path.exists() and not (path.is_file() or path.is_dir()) for path in paths)
    preview = None if has_pipe else partial(plan_build, options)
    return run_flow(partial(wordle_build, **parameters(options)), preview)


def run_flow(flow: Callable[[], object], preview: Callable[[], Plan] | None) -> Outcome:
    """`preview` makes the flow's plan, to see whether it is worth starting a server for."""
    # The command reports for itself. Prefect's account goes to its server only.
    for handler in logging.getLogger().handlers:
        handler.setLevel(logging.CRITICAL)
    api = configured_api()
    if api is None:
        if preview and (outcome := _nothing_to_do(preview)):
            return outcome
        notice("Starting a temporary Prefect server. --direct builds without one.")
    with nullcontext() if api else own_server("temporary"):
        try:
            return cast(Outcome, flow())
        except PrefectException as error:
            raise WordleError(
                f"Prefect could not run the flow: {error}\nCheck its server, or pass --direct."
            ) from error


def _nothing_to_do(make_plan: Callable[[], Plan]) -> Outcome | None:
    """A temporary server takes far longer to start than bad input or a no-op takes to notice."""
    # Notices are held back until it is clear that no flow will give them again.
    held: list[logging.LogRecord] = []

    def hold(record: logging.LogRecord) -> bool:
        held.append(record)
        return False

    log.addFilter(hold)
    try:
        plan = make_plan()
        with plan.store.locked():
            if build := up_to_date(plan):
                return Outcome(plan.store, build, is_new=False)
        held.clear()
        return None
    finally:
        log.removeFilter(hold)
        for record in held:
            log.handle(record)
