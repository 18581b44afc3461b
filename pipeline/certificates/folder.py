"""Putting a certificate's files in a folder, with nothing lost to a rival or a crash.

The folder is filled in place, and not swapped for another, as it may be a mount point or someone's
working folder. A lock keeps two runs apart. Before any file is written, a record lists their
hashes, so that the next run can tell what a killed one left from what is the user's.
"""

import errno
import hashlib
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from wordle_pipeline.base.errors import InputError, WordleError, first_few
from wordle_pipeline.base.files import (
    TEMPORARY,
    read_json,
    remove_temporaries,
    replacing,
    sha256,
    write_json,
)

# It is written last, so a folder that has it is finished.
CLAIM = "claim.json"
NAMES = ("argument.npz", "check.py", "trees.json", CLAIM)
LOCK = ".wordle-certify.lock"
RECORD = ".wordle-certify.json"
_NO_LOCKS = (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP)


@contextmanager
def reserved(folder: Path, is_asked_for: Callable[[Mapping[str, Any]], bool]) -> Iterator[None]:
    """Be the only writer in a folder that is new or empty, or raise an error.

    A run can be killed just after it has finished, and its rerun must still work. So the folder may
    also hold a whole certificate, if `is_asked_for` accepts its claim.
    """
    _check_writable(folder)
    # Before the lock is made, so that a folder with other uses is not touched at all.
    if others := [name for name in _names_in(folder) if name not in NAMES]:
        raise _not_empty(folder, others)

    with _made(folder), _locked(folder):
        _clear_unfinished(folder)
        names = _names_in(folder)
        if names and names != sorted(NAMES):
            raise _not_empty(folder, names)
        if names and not is_asked_for(read_json(folder / CLAIM)):
            raise _taken(folder)
        try:
            yield
        finally:
            _clear_unfinished(folder)


def publish(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write the files in a folder that is `reserved`, unless it has these very files already."""
    hashes = {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
    if present := [name for name in NAMES if os.path.lexists(folder / name)]:
        if len(present) < len(NAMES):
            raise _not_empty(folder, present)
        if not all(_has_hash(folder / name, hashes[name]) for name in NAMES):
            raise _taken(folder)
        return
    write_json(folder / RECORD, hashes)
    for name in NAMES:
        with replacing(folder / name) as temporary:
            temporary.write_bytes(files[name])


def _check_writable(folder: Path) -> None:
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise InputError(f"Cannot write to {folder}. Give --out a folder that you may write in.")


def _names_in(folder: Path) -> list[str]:
    """All but a run's own working files."""
    return sorted(
        path.name
        for path in folder.glob("*")
        if path.name not in (LOCK, RECORD) and not path.match(TEMPORARY.format("*"))
    )


@contextmanager
def _made(folder: Path) -> Iterator[None]:
    """Any folder that this has to make is removed again if it is left empty."""
    missing = list(takewhile(lambda path: not path.exists(), (folder, *folder.parents)))
    folder.mkdir(parents=True, exist_ok=True)
    try:
        yield
    finally:
        with suppress(OSError):
            for path in missing:
                path.rmdir()


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """The system frees the lock when its holder dies, however that is."""
    lock = FileLock(folder / LOCK, blocking=False, fallback_to_soft=False)
    try:
        lock.acquire()
    except Timeout:
        raise WordleError(
            f"Another `wordle certify` is writing to {folder}. Give --out another folder."
        ) from None
    except OSError as error:
        if error.errno not in _NO_LOCKS:
            raise
        (folder / LOCK).unlink(missing_ok=True)
        raise InputError(
            f"The file system of {folder} has no flock, which keeps two runs apart. Give --out a "
            "folder on another, and copy the certificate afterwards."
        ) from None
    try:
        yield
    finally:
        # While it is still held: filelock gives a rival no lock on a file that has been removed.
        (folder / LOCK).unlink(missing_ok=True)
        lock.release()


def _clear_unfinished(folder: Path) -> None:
    """Remove what an interrupted run wrote, but no file that has been changed since."""
    hashes = read_json(folder / RECORD)
    if not (folder / CLAIM).exists():
        for name in NAMES:
            if name in hashes and _has_hash(folder / name, hashes[name]):
                (folder / name).unlink()
    remove_temporaries(folder)
    (folder / RECORD).unlink(missing_ok=True)


def _has_hash(path: Path, expected: str) -> bool:
    return path.is_file() and sha256(path) == expected


def _not_empty(folder: Path, names: list[str]) -> InputError:
    return InputError(
        f"{folder} is not empty: it holds {first_few(names)}. Give --out a new or empty folder."
    )


def _taken(folder: Path) -> InputError:
    return InputError(
        f"{folder} is not empty: it holds another certificate. Give --out a new folder, or remove "
        "that one."
    )
