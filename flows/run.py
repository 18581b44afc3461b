"""Running the flow once, from the command line."""

import logging
from contextlib import nullcontext
from typing import cast

from prefect.exceptions import PrefectException

from wordle_pipeline.build.options import BuildOptions
from wordle_pipeline.build.plan import make_plan
from wordle_pipeline.build.stages import Outcome, up_to_date
from wordle_pipeline.errors import WordleError
from wordle_pipeline.flows.build import parameters, wordle_build
from wordle_pipeline.flows.server import configured_api, own_server
from wordle_pipeline.progress import log, notice


def build_with_prefect(options: BuildOptions) -> Outcome:
    # The command reports for itself. Prefect's account goes to its server only.
    for handler in logging.getLogger().handlers:
        handler.setLevel(logging.CRITICAL)
    api = configured_api()
    if api is None:
        if outcome := _nothing_to_do(options):
            return outcome
        notice("Starting a temporary Prefect server. --direct builds without one.")
    with nullcontext() if api else own_server("temporary"):
        try:
            return cast(Outcome, wordle_build(**parameters(options)))
        except PrefectException as error:
            raise WordleError(
                f"Prefect could not run the flow: {error}\nCheck its server, or pass --direct."
            ) from error


def _nothing_to_do(options: BuildOptions) -> Outcome | None:
    """A temporary server takes far longer to start than bad input or a no-op takes to notice."""
    paths = (path for path in (options.guesses, options.solutions) if path)
    if any(path.exists() and not (path.is_file() or path.is_dir()) for path in paths):
        return None  # A pipe can be read only once, and the flow will need it.
    # Notices are held back until it is clear that no flow will give them again.
    held: list[logging.LogRecord] = []

    def hold(record: logging.LogRecord) -> bool:
        held.append(record)
        return False

    log.addFilter(hold)
    try:
        plan = make_plan(options)
        with plan.store.locked():
            if build := up_to_date(plan):
                return Outcome(plan.store, build, is_new=False)
        held.clear()
        return None
    finally:
        log.removeFilter(hold)
        for record in held:
            log.handle(record)
