"""Finding and opening published datasets."""

from dataclasses import replace
from importlib import import_module
from itertools import islice
from os import PathLike
from typing import Any

import pyarrow as pa

from wordle_pipeline.base.arguments import typed
from wordle_pipeline.base.urls import locate
from wordle_pipeline.query.dataset import Dataset
from wordle_pipeline.query.records import describe_builds
from wordle_pipeline.store.builds import Build
from wordle_pipeline.store.layout import artifacts_folder, dataset_names, find_store
from wordle_pipeline.store.runs import recent_runs
from wordle_pipeline.store.tables import stored_lists
from wordle_pipeline.wordlists.lists import check_repeat_weight
from wordle_pipeline.wordlists.read import read_past_answers
from wordle_pipeline.wordlists.spelling import Spelling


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


@typed
def list_builds(
    name: str | None = None, artifacts: str | PathLike[str] | None = None
) -> list[dict[str, Any]]:
    """The rows of `wordle builds`. They are there even if the live build is too damaged to open."""
    return describe_builds(find_store(name, artifacts))


@typed
def list_runs(
    name: str | None = None,
    artifacts: str | PathLike[str] | None = None,
    *,
    limit: int | None = None,
) -> list[dict[str, Any]]:
    """The records of a dataset's runs, newest first."""
    runs = recent_runs(find_store(name, artifacts))
    return [run.model_dump() for run in islice(runs, limit or None)]


def _verify(build: Build, workers: int | None) -> None:
    # Other questions must not wait for Dask to load.
    from wordle_pipeline.runner.verify import verify

    verify(build, workers)


def past_answers(
    data: Dataset, file: str | None, all_words: bool, share: float | None
) -> list[str]:
    check_repeat_weight(share, file is not None)
    if file is None:
        return []
    spelling = Spelling(**data.manifest["inputs"]["spelling"])
    lists = stored_lists(data.path, spelling)
    if all_words:
        lists = replace(lists, solutions=(*lists.solutions, *lists.guesses))
    return sorted(read_past_answers(locate(file), lists))


def warm_up() -> None:
    """For a process that waits for questions: load all that is slow to load, ahead of the first."""
    import_module("wordle_pipeline.query.review")
    import_module("wordle_pipeline.search.starting").get_ready()
    pa.array([0])  # This loads pandas, if that is installed.
