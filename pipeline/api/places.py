"""Where datasets are, whether or not they have a build."""

from wordle_pipeline.store.builds import DATABASE
from wordle_pipeline.store.layout import artifacts_folder, find_store

__all__ = ["DATABASE", "artifacts_folder", "find_store"]
