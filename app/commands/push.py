"""`wordle push`."""

from typing import Annotated

from typer import Argument

from wordle_pipeline.app import flags
from wordle_pipeline.store.layout import find_store
from wordle_pipeline.store.push import push as push_to
from wordle_pipeline.urls import locate


def push(
    url: Annotated[str, Argument(help="s3://bucket/folder, a folder, or any other fsspec store.")],
    name: flags.Name = None,
    artifacts: flags.Artifacts = None,
) -> None:
    """Sends only what is missing. Readers of the remote copy always find a whole build.

    \b
    Example:
      wordle push shared-folder
    """
    push_to(find_store(name, artifacts), str(locate(url)))
