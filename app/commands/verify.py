"""`wordle verify`."""

from wordle_pipeline.app import flags
from wordle_pipeline.progress import counted, notice
from wordle_pipeline.runner.verify import verify as check
from wordle_pipeline.store.layout import find_store


def verify(
    build_id: flags.BuildId = None,
    workers: flags.Workers = None,
    name: flags.Name = None,
    artifacts: flags.Artifacts = None,
) -> None:
    """
    \b
    Example:
      wordle verify --name original
    """
    store = find_store(name, artifacts)
    build = store.build(build_id) if build_id else store.current()
    check(build, workers)
    files = counted(len(build.files), "Parquet file")
    notice(f"Build {build.id} is intact: {files} match their hashes, and every audit passes.")
    if build.has_moved():
        notice("It has been moved. The next `wordle build` fixes the paths in wordle.duckdb.")
