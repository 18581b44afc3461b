"""`wordle rollback`."""

from wordle_pipeline.app import flags
from wordle_pipeline.progress import notice
from wordle_pipeline.store import pointer
from wordle_pipeline.store.layout import find_store


def rollback(
    build_id: flags.BuildId = None, name: flags.Name = None, artifacts: flags.Artifacts = None
) -> None:
    """
    \b
    Example:
      wordle rollback
    """
    store = find_store(name, artifacts)
    notice(f"{store.name} now points to build {pointer.rollback(store, build_id).id}.")
