"""Moving `current`: the one step that changes what readers see."""

from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from wordle_pipeline.base.errors import DamagedError, InputError, WordleError
from wordle_pipeline.base.files import replacing
from wordle_pipeline.base.interrupts import point_of_no_return
from wordle_pipeline.base.progress import notice
from wordle_pipeline.store.builds import Build, read_build
from wordle_pipeline.store.catalog import save_database
from wordle_pipeline.store.history import read_history, read_superseded, write_superseded
from wordle_pipeline.store.layout import Store
from wordle_pipeline.store.prune import remove_build
from wordle_pipeline.store.runs import new_run, save_run


def point_to(store: Store, folder: Path) -> None:
    """Make a complete build the current one. The caller holds the lock."""
    history, old_id = read_history(store), store.current_id()
    if old_id:
        # Noted first: the old build's grace period must be on record by the time it starts.
        write_superseded(store, read_superseded(store) | {old_id: datetime.now(UTC)})
    with replacing(store.pointer) as link:
        link.symlink_to(Path("builds", folder.name))
        point_of_no_return()
    # Noted last, so that a kill cannot put a build that never went live in the history.
    try:
        history.with_live(folder.name, old_id).save()
    except OSError as error:
        notice(f"Could not save the history ({error}). The next change works it out again.")


def rollback(store: Store, build_id: str | None) -> Build:
    """Point to the build named, or else to the one that the current build replaced."""
    store.check_exists()
    with store.locked():
        restore_pointer(store)
        history = read_history(store)
        target = store.build(build_id) if build_id else history.before(store.current_id() or "")
        if target is None:
            raise InputError(
                f"{store.name!r} has no earlier build. `wordle builds` lists what is kept."
            )
        if target.id not in history.replaced:
            raise InputError(f"Build {target.id} was never live. Name one from `wordle builds`.")
        if damage := target.damage():
            raise WordleError(
                "\n".join([*damage, "Not rolling back to a damaged build. Name another one."])
            )
        if target.has_moved() or target.database_damage():
            save_database(target.folder, target.files, target.shape)
        run, old_id = new_run(store, "rollback"), store.current_id()
        point_to(store, target.folder)
        run.outcome, run.build, run.finished_at = "restored", target.id, datetime.now(UTC)
        run.message = f"Rolled back from build {old_id} to {target.id}."
        try:
            save_run(store, run)
        except OSError as error:
            notice(f"Could not record this rollback in {store.folder}: {error.strerror}.")
    return target


def mend_after_move(store: Store) -> None:
    """Give each build of a copied or moved dataset a database with the right paths."""
    restore_pointer(store)
    for build in store.builds():
        if build.has_moved() and not build.database_damage() and not build.damage():
            with suppress(DamagedError):
                save_database(build.folder, build.files, build.shape)
                notice(f"Fixed the paths in the database of build {build.id}.")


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
    # The same build stays live, so this is no move in the pointer's history.
    with replacing(store.pointer) as link:
        link.symlink_to(Path("builds", (twins[0].folder if twins else aside).name))
    if twins:
        remove_build(aside)
