"""Where a dataset is, whether or not it has a build."""

import wordle_pipeline as wp
from wordle_pipeline.runner.run_options import PlaceOptions
from wordle_pipeline.store.layout import Store, artifacts_folder, find_store


class Place(PlaceOptions):
    @property
    def store(self) -> Store:
        return find_store(self.name, self.artifacts)

    def open(self, build: str | None = None) -> "wp.Dataset":
        return wp.open_dataset(self.name, self.artifacts, build=build)


def shortest_place(store: Store) -> Place:
    """With only what a user would have to give to find this dataset."""
    root = store.folder.parent
    name = None if store == find_store(None, root) else store.name
    return Place(name=name, artifacts=None if root == artifacts_folder(None) else root)
