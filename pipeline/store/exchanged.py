"""Which builds have been pushed from here or pulled to here, and so may be pushed over.

A build is known by its manifest's hash, and not by where it went, as a store has many URLs.
"""

from wordle_pipeline.base.files import append, sync
from wordle_pipeline.base.progress import notice
from wordle_pipeline.store.history import read_history
from wordle_pipeline.store.layout import Store
from wordle_pipeline.store.mirror import Pointer
from wordle_pipeline.store.runs import recent_runs

# One hash a line. It is only added to, since a push holds no lock, and it outlives the builds.
EXCHANGED = "exchanged.txt"


def remember(store: Store, pointer: Pointer) -> None:
    path = store.folder / EXCHANGED
    try:
        if not _is_listed(store, pointer):
            # The newline comes first, so that a line torn by a kill cannot swallow the next one.
            append(path, f"\n{pointer.manifest_sha256}")
            sync(store.folder)
    except OSError as error:
        # Someone who may only read a dataset can still push it.
        notice(f"Could not note build {pointer.build} in {path}: {error.strerror}.")


def is_known(store: Store, pointer: Pointer) -> bool:
    """Release 1 kept no list, so any build that is on record as having been live here counts."""
    return (
        _is_listed(store, pointer)
        or pointer.build in read_history(store).replaced
        or any(run.build == pointer.build for run in recent_runs(store))
    )


def _is_listed(store: Store, pointer: Pointer) -> bool:
    path = store.folder / EXCHANGED
    return path.exists() and pointer.manifest_sha256.encode() in path.read_bytes().split()
