"""Moving `current`: the one step that changes what readers see."""

from datetime import UTC, datetime
from pathlib import Path

from wordle_pipeline.errors import InputError, WordleError
from wordle_pipeline.progress import notice
from wordle_pipeline.store.files import read_json, replacing, write_json
from wordle_pipeline.store.layout import Store
from wordle_pipeline.store.manifest import Build, DamagedError, read_build
from wordle_pipeline.store.prune import SUPERSEDED, remove_build


def point_to(store: Store, folder: Path) -> None:
    """Make a complete build the current one. The caller holds the lock."""
    if store.pointer.is_symlink():
        # Noted first: the old build's grace period must be on record by the time it starts.
        times = read_json(store.folder / SUPERSEDED)
        times[store.pointer.resolve().name] = datetime.now(UTC).isoformat()
        kept = {name: time for name, time in times.items() if (folder.parent / name).exists()}
        write_json(store.folder / SUPERSEDED, kept)
    with replacing(store.pointer) as link:
        link.symlink_to(Path("builds", folder.name))


def rollback(store: Store, build_id: str | None) -> Build:
    """Point to an earlier build: the one named, or the one published before the current one."""
    store.check_exists()
    with store.locked():
        restore_pointer(store)
        target = store.build(build_id) if build_id else _previous(store)
        if damage := target.damage():
            raise WordleError(
                "\n".join([*damage, "Not rolling back to a damaged build. Name another one."])
            )
        if target.has_moved() or target.database_damage():
            _mend_database(target)
        point_to(store, target.folder)
    return target


def _previous(store: Store) -> Build:
    try:
        previous = store.before(store.current())
    except DamagedError:
        previous = next(reversed(store.builds()), None)
    if previous is None:
        raise InputError(
            f"{store.name!r} has no earlier build. `wordle builds` lists what is kept."
        )
    return previous


def _mend_database(build: Build) -> None:
    from wordle_pipeline.store.catalog import save_database

    save_database(build.folder, build.files, build.shape)


def mend_after_move(store: Store) -> None:
    """Give each build of a copied or moved dataset a database with the right paths."""
    restore_pointer(store)
    for build in store.builds():
        if build.has_moved() and not build.database_damage() and not build.damage():
            _mend_database(build)
            notice(f"Mended the paths in the database of build {build.id}.")


def restore_pointer(store: Store) -> None:
    """Some ways of copying turn the link into a folder, which cannot be swapped atomically."""
    if store.pointer.is_symlink() or not store.pointer.exists():
        return
    try:
        copy = read_build(store.pointer)
    except DamagedError:
        raise InputError(
            f"{store.pointer} should be a link to a build, and is something else. Move it away."
        ) from None
    twins = [b for b in store.builds() if b.manifest == copy.manifest and not b.damage()]
    aside = store.pointer.rename(store.new_build_folder())
    point_to(store, twins[0].folder if twins else aside)
    if twins:
        remove_build(aside)
