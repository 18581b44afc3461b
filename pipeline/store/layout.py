"""A dataset's folder: its builds, the pointer to the current one, and the writer's lock."""

import errno
import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from wordle_pipeline.base.errors import Choose, Command, InputError, Remedy, RunCommand, WordleError
from wordle_pipeline.base.files import NO_LOCKS, why_unreadable
from wordle_pipeline.base.urls import is_url
from wordle_pipeline.store.builds import MANIFEST, Build, read_build

_NAME = re.compile(r"\w[\w.-]{0,63}")
BUILD_ID = r"[0-9]{8}T[0-9]{6}Z-[0-9a-f]{6}"


@dataclass(frozen=True)
class Store:
    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def pointer(self) -> Path:
        return self.folder / "current"

    @property
    def builds_folder(self) -> Path:
        return (self.folder / "builds").resolve()

    def command(self, *words: str, **options: object) -> Command:
        return Command(self.folder, words, options)

    @property
    def list_builds(self) -> RunCommand:
        """The remedy for a build that cannot be had."""
        return RunCommand("To list the builds that are kept", self.command("builds"))

    def check_exists(self) -> None:
        try:
            self.pointer.lstat()
        except (FileNotFoundError, NotADirectoryError):
            remedies: list[Remedy] = ["run `wordle build` first"]
            if others := dataset_names(self.folder.parent):
                remedies.append(Choose(f"one of {', '.join(others)}", "name"))
            raise InputError(
                f"There is no build of {self.name!r} in {self.folder.parent}.", *remedies
            ) from None
        except OSError as error:
            raise WordleError(f"{self.pointer} {why_unreadable(error)}.") from None

    def current_id(self) -> str | None:
        """The id of the live build, even if that is damaged."""
        if self.pointer.is_symlink():
            return self.pointer.resolve().name
        with suppress(WordleError):
            return read_build(self.pointer).id
        return None

    def current(self) -> Build:
        """The build that `current` points to now. It stays the same whatever is published next."""
        self.check_exists()
        return read_build(self.pointer.resolve())

    def build(self, build_id: str) -> Build:
        known = {folder.name: folder for folder in self.build_folders()}
        if build_id not in known or not (known[build_id] / MANIFEST).exists():
            raise InputError(f"{self.name!r} has no build {build_id!r}.", self.list_builds)
        return read_build(known[build_id])

    def builds(self) -> list[Build]:
        """The finished builds that this release can read, whether or not they were ever live."""
        builds = []
        for folder in self.build_folders():
            with suppress(WordleError):
                builds.append(read_build(folder))
        return builds

    def build_folders(self) -> list[Path]:
        """Every folder that a build made, finished or not."""
        folders = sorted(self.builds_folder.glob("*/"))
        return [f for f in folders if re.fullmatch(BUILD_ID, f.name) and not f.is_symlink()]

    def new_build_folder(self) -> Path:
        return self.builds_folder / f"{datetime.now(UTC):%Y%m%dT%H%M%SZ}-{secrets.token_hex(3)}"

    def create(self) -> None:
        if "\\" in str(self.folder):
            raise InputError(
                f"DuckDB takes the backslash in {self.folder} for a slash.",
                Choose("another folder", "artifacts"),
            )
        try:
            self.builds_folder.mkdir(parents=True, exist_ok=True)
            if not all(os.access(folder, os.W_OK) for folder in (self.folder, self.builds_folder)):
                raise OSError(errno.EACCES, os.strerror(errno.EACCES))
        except OSError as error:
            raise self._unwritable(error) from None

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Be the only writer. The system frees the lock when its holder dies, however that is."""
        # Only writers wait for this import, which brings asyncio.
        from filelock import FileLock, Timeout

        self.create()
        lock = FileLock(self.folder / ".lock", blocking=False, fallback_to_soft=False)
        try:
            lock.acquire()
        except Timeout:
            raise WordleError(
                f"Another build or clean-up of {self.name!r} is running and holds its lock.",
                "wait for it to finish",
                Choose("another dataset", "name"),
            ) from None
        except (OSError, NotImplementedError) as error:
            if isinstance(error, OSError) and error.errno not in NO_LOCKS:
                raise self._unwritable(error) from None
            raise InputError(
                f"The file system of {self.folder} has no flock, which keeps two builds apart.",
                "mount it with locking on",
                Choose("a folder on another", "artifacts"),
            ) from None
        try:
            yield
        finally:
            lock.release()

    def _unwritable(self, error: OSError) -> InputError:
        return InputError(
            f"Cannot write to {self.folder}: {error.strerror}.",
            Choose("a writable folder", "artifacts"),
        )


def artifacts_folder(artifacts: str | os.PathLike[str] | None) -> Path:
    folder = Path(artifacts or os.environ.get("WORDLE_ARTIFACTS") or "artifacts")
    if is_url(folder):
        raise InputError(
            "The artifacts must be in a local folder, and not at a URL. Build here and copy the "
            "result with `wordle push URL`, or fetch a build with `wordle pull URL`."
        )
    return folder.expanduser().resolve()


def dataset_names(artifacts: Path) -> list[str]:
    folders = (folder for folder in artifacts.glob("*/") if _NAME.fullmatch(folder.name))
    return sorted(folder.name for folder in folders if os.path.lexists(folder / "current"))


def dataset_around(path: Path) -> Path | None:
    """The dataset, or pushed copy of one, that a file would lie in."""
    for folder in path.resolve().parents:
        has_pointer = any(os.path.lexists(folder / name) for name in ("current", "current.json"))
        if has_pointer and any(folder.glob(f"builds/*/{MANIFEST}")):
            return folder
    return None


def name_to_read(name: str | None) -> str | None:
    """Only reading heeds the variable, so that one left in a shell can never redirect a write."""
    return (os.environ.get("WORDLE_NAME") or None) if name is None else name


def find_store(name: str | None, artifacts: str | os.PathLike[str] | None) -> Store:
    """With no name: the only dataset there is, or else `original`."""
    root = artifacts_folder(artifacts)
    if name is None:
        names = dataset_names(root)
        name = names[0] if len(names) == 1 else "original"
    if not _NAME.fullmatch(name):
        raise InputError(
            f"{name!r} cannot be a dataset name, which has up to 64 letters, digits, dots, hyphens "
            "and underscores.",
            "shorten it to those",
            Choose("the folder", "artifacts"),
        )
    return Store(root / name)
