"""Files: writing them so that neither a crash nor a power cut leaves half of one, and hashes."""

import errno
import fcntl
import hashlib
import json
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

# Starts with a dot and has its own ending, so that no reader's `*.parquet` matches it.
TEMPORARY = ".{}.wordle-tmp"
# How a file system says that it has no `flock`.
NO_LOCKS = (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP)
# How a file system, such as a network share, says that it has no full flush.
_UNSUPPORTED = (errno.ENOTSUP, errno.EOPNOTSUPP, errno.ENOTTY, errno.EINVAL)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path to write. It reaches the disk, and only then takes the real name."""
    temporary = path.with_name(TEMPORARY.format(secrets.token_hex(8)))
    try:
        yield temporary
        if not temporary.is_symlink():
            sync(temporary)
        temporary.replace(path)
        sync(path.parent)
    finally:
        temporary.unlink(missing_ok=True)


def remove_temporaries(folder: Path) -> None:
    """Clear up after writers that were killed."""
    for path in folder.glob(TEMPORARY.format("*")):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        _flush(descriptor)
    finally:
        os.close(descriptor)


def append(path: Path, text: str) -> None:
    """Add to the end of a file, and wait until that is on the disk."""
    with path.open("a", encoding="utf-8") as file:
        file.write(text)
        file.flush()
        _flush(file.fileno())


def _flush(descriptor: int) -> None:
    os.fsync(descriptor)
    # On macOS that reaches only the drive's cache, which a power cut empties.
    if full_flush := getattr(fcntl, "F_FULLFSYNC", None):
        try:
            fcntl.fcntl(descriptor, full_flush)
        except OSError as error:
            if error.errno not in _UNSUPPORTED:
                raise


def write_json(path: Path, value: object) -> None:
    with replacing(path) as temporary:
        temporary.write_text(json.dumps(value, indent=2) + "\n", "utf-8")


def read_json(path: Path) -> dict[str, Any]:
    """A file's object, or an empty one if the file is missing or is not what we wrote."""
    try:
        value = json.loads(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError, ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def fingerprint(*facts: object) -> str:
    """The SHA-256 of some JSON values."""
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()


def why_unreadable(error: OSError) -> str:
    """What to say of a file, after its name."""
    if isinstance(error, FileNotFoundError):
        return "is missing"
    remedy = "; give this user read access" if isinstance(error, PermissionError) else ""
    return f"cannot be read ({error.strerror}{remedy})"


# Hashes of the package's own source, by which changed code is noticed.

PACKAGE = Path(__file__).parent.parent
# The packages that a step can import, from the top. Each may import only those that follow it.
LAYERS = (
    "steps",
    "query",
    "store",
    "certificates",
    "search",
    "execution",
    "scoring",
    "wordlists",
    "base",
    "sql",
)


def code_hash(top: str = "steps") -> str:
    """The hash of a package and of all those below it: by default, all that a step can run."""
    return fingerprint(*map(own_hash, LAYERS[LAYERS.index(top) :]))


def own_hash(unit: str) -> str:
    """The hash of the Python and SQL in one package, such as `search`."""
    return _folder_hash(PACKAGE / unit)


@cache
def _folder_hash(folder: Path) -> str:
    files = [*sorted(folder.rglob("*.py")), *sorted(folder.rglob("*.sql"))]
    texts = (file.read_text("utf-8") for file in files if file.is_file())
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()
