"""`wordle pull`."""

from functools import partial
from typing import Annotated

from typer import Argument

from wordle_pipeline.app import flags
from wordle_pipeline.progress import notice
from wordle_pipeline.runner.attend import Attendant
from wordle_pipeline.runner.pull import pull as pull_from
from wordle_pipeline.store.layout import find_store
from wordle_pipeline.urls import locate


def pull(
    url: Annotated[
        str, Argument(help="Where the dataset was pushed to, or an HTTP(S) view of that.")
    ],
    workers: flags.Workers = None,
    name: flags.Name = None,
    artifacts: flags.Artifacts = None,
) -> None:
    """Checks every hash and runs every audit first. `wordle rollback` undoes it.

    \b
    Example:
      wordle pull shared-folder --artifacts pulled
    """
    store = find_store(name, artifacts)
    outcome = Attendant(store, command="pull").run(
        partial(pull_from, store, str(locate(url)), workers)
    )
    state = "now has" if outcome.is_new else "is up to date, with"
    notice(f"{store.name} {state} build {outcome.build.id}.")
