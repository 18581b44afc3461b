"""Running the flow once, from the command line."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import cast

from prefect.exceptions import PrefectException, TerminationSignal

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
        except TerminationSignal:
            raise WordleError("Stopped by a signal. Build again to resume.") from None
        except PrefectException as error:
            raise WordleError(
                f"Prefect could not run the flow: {error}\nCheck its server, or pass --direct."
            ) from error


def _nothing_to_do(options: BuildOptions) -> Outcome | None:
    """A temporary server takes far longer to start than bad input or a no-op takes to notice."""
    paths = (path for path in (options.guesses, options.solutions) if path)
    if any(path.exists() and not (path.is_file() or path.is_dir()) for path in paths):
        return None  # A pipe can be read only once, and the flow will need it.
    with _quietly():
        plan = make_plan(options)
        with plan.store.locked():
            build = up_to_date(plan)
    return Outcome(plan.store, build, is_new=False) if build else None


@contextmanager
def _quietly() -> Iterator[None]:
    """The flow will give the same notices again."""
    log.disabled = True
    try:
        yield
    finally:
        log.disabled = False
