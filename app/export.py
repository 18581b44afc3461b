"""Writing the file that `--export` names, and destroying nothing else on the way."""

import fcntl
import os
import shutil
import stat
from contextlib import suppress
from pathlib import Path

from wordle_pipeline import InputError
from wordle_pipeline.base.files import replacing
from wordle_pipeline.store.layout import dataset_around


def check_target(path: Path, source: str | None) -> None:
    """Refuse before a search that may be long. `source` is the file that `--from` reads."""
    try:
        found = path.stat()
    except FileNotFoundError:
        found = None
    except OSError as error:
        raise InputError(f"Cannot write to {path}: {error.strerror}. Check --export.") from None
    if found and stat.S_ISDIR(found.st_mode):
        raise InputError(f"Cannot write to {path}, which is a folder. Give --export a file.")
    if found and not stat.S_ISREG(found.st_mode):
        return

    if found and source and _is_same(found, source.removeprefix("file://")):
        raise InputError(f"{path} is the file that --from reads. Give --export another.")
    real = path.resolve()
    if dataset := dataset_around(path):
        raise InputError(
            f"{path} is inside the dataset {dataset}, whose files only a build may write. Give "
            "--export a file somewhere else."
        )
    if _open_output(path) is not None:
        return
    if found and not os.access(real, os.W_OK):
        raise InputError(f"Cannot write to {path}, which is read-only. Give --export another file.")
    if not (real.parent.is_dir() and os.access(real.parent, os.W_OK)):
        raise InputError(f"Cannot write to {path}. Give --export a file in a writable folder.")


def write_export(path: Path, text: str) -> None:
    if (descriptor := _open_output(path)) is not None:
        # As after `>> log.txt`: whoever opened it chose whether to keep what it held.
        with open(descriptor, "w", encoding="utf-8", closefd=False) as output:
            output.write(text)
    elif path.exists() and not path.is_file():
        path.write_text(text, "utf-8")  # A pipe or a device must be written to, not replaced.
    else:
        real = path.resolve()
        with replacing(real) as temporary:
            temporary.touch()
            _take_over(real, temporary)
            temporary.write_text(text, "utf-8")


def _take_over(old: Path, new: Path) -> None:
    """Give the new file the mode of any that it replaces, and its owner if we may."""
    if not old.exists():
        return
    with suppress(OSError):
        os.chown(new, old.stat().st_uid, old.stat().st_gid)
    shutil.copymode(old, new)


def _open_output(path: Path) -> int | None:
    """The descriptor by which this process already writes to a regular file, if there is one.

    Raises an InputError if it only has the file open to read, as after `< mine.txt`.
    """
    if not path.is_file():
        return None
    descriptors = sorted(int(entry.name) for entry in Path("/dev/fd").iterdir())
    held = [descriptor for descriptor in descriptors if _is_same(path.stat(), descriptor)]
    for descriptor in held:
        if fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE != os.O_RDONLY:
            return descriptor
    if held:
        raise InputError(f"{path} is this command's input. Give --export another file.")
    return None


def _is_same(found: os.stat_result, other: str | int) -> bool:
    try:
        return os.path.samestat(found, os.stat(other))  # noqa: PTH116 (it may be a descriptor)
    except (OSError, ValueError):
        return False
