"""Finding and opening published datasets."""

from os import PathLike

from wordle_pipeline.arguments import typed
from wordle_pipeline.query.dataset import Dataset
from wordle_pipeline.store.builds import Build
from wordle_pipeline.store.layout import artifacts_folder, dataset_names, find_store


@typed
def open_dataset(
    name: str | None = None,
    artifacts: str | PathLike[str] | None = None,
    *,
    build: str | None = None,
) -> Dataset:
    """Open a dataset's current build, or the build with this id, and stay on it.

    With no name: the only dataset there is, or else `original`. With no folder: the variable
    `WORDLE_ARTIFACTS`, or else `./artifacts`.
    """
    store = find_store(name, artifacts)
    return Dataset(store, store.build(build) if build else store.current(), _verify)


@typed
def datasets(artifacts: str | PathLike[str] | None = None) -> list[str]:
    """The names of the datasets that have a published build."""
    return dataset_names(artifacts_folder(artifacts))


def _verify(build: Build, workers: int | None) -> None:
    # Other questions must not wait for Dask to load.
    from wordle_pipeline.runner.verify import verify

    verify(build, workers)
