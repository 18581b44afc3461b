"""Files at a URL, through fsspec: with time-outs, limits, retries and plain errors."""

import io
import math
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import fsspec

from wordle_pipeline.base import interrupts
from wordle_pipeline.base.errors import InputError, WordleError
from wordle_pipeline.base.files import TEMPORARY
from wordle_pipeline.base.progress import notice
from wordle_pipeline.base.urls import revealed, shown

T = TypeVar("T")

SILENCE_SECONDS = 30
RETRY_SECONDS = (1.0, 4.0)
_CHUNK = 2**20
# Here a file appears whole or not at all, and making a folder could make a bucket.
_OBJECT_STORES = {"s3", "s3a", "gs", "gcs", "az", "abfs"}


class MissingError(InputError):
    """There is no such remote file."""


class Remote:
    """A file or a folder, at a URL from `urls.locate`. Names are relative to it."""

    def __init__(self, url: str) -> None:
        self.url, whole = shown(url).rstrip("/"), revealed(url)
        self._scheme = whole.partition("://")[0].lower() if "://" in whole else "file"
        self.is_http = self._scheme in ("http", "https")
        try:
            options = _options(self._scheme)
            self._system, self._root = fsspec.url_to_fs(whole, skip_instance_cache=True, **options)
        except ImportError as error:
            needed = "the `s3` extra. Run: pip install s3fs" if self._scheme == "s3" else error
            raise WordleError(f"{self.url} needs another package: {needed}") from None
        except ValueError as error:
            raise InputError(
                f"Cannot use {self.url}: {error}. Try s3://, file:// or https://."
            ) from None

    @property
    def local_folder(self) -> Path | None:
        return Path(self._root).resolve() if self._scheme in ("file", "local") else None

    def name(self, name: str) -> str:
        return f"{self.url}/{name}".rstrip("/")

    def read(self, name: str, limit: int, seconds: float = math.inf) -> bytes:
        """Up to one byte more than `limit`, by which the caller knows that there is more."""
        self.download(name, buffer := io.BytesIO(), limit, seconds)
        return buffer.getvalue()

    def download(self, name: str, target: BinaryIO, limit: int, seconds: float = math.inf) -> None:
        def copy() -> None:
            target.seek(0)
            target.truncate()
            deadline = time.monotonic() + seconds
            # Told a size, fsspec asks for none first, which would report any failure as a 404.
            options = {"block_size": 0, "size": limit + 1} if self.is_http else {}
            with self._system.open(self._path(name), "rb", **options) as source:
                while (room := limit + 1 - target.tell()) and (
                    chunk := source.read(min(room, _CHUNK))
                ):
                    target.write(chunk)
                    if time.monotonic() > deadline:
                        raise TimeoutError

        self._patiently(name, copy)

    def size(self, name: str) -> int | None:
        with suppress(MissingError):
            return int(self._patiently(name, lambda: self._system.size(self._path(name))))
        return None

    def write(self, name: str, content: Path | bytes) -> None:
        """No reader ever sees part of the file."""
        path = self._path(name)
        folder = path.rpartition("/")[0]

        def upload(to: str) -> None:
            if isinstance(content, bytes):
                self._system.pipe_file(to, content)
            else:
                self._system.put_file(str(content), to)

        def upload_and_rename() -> None:
            self._system.makedirs(folder, exist_ok=True)
            # Named after the file, so that the next try replaces what a killed one left.
            upload(draft := f"{folder}/{TEMPORARY.format(path.rpartition('/')[2])}")
            self._system.mv(draft, path)

        is_atomic = self._scheme in _OBJECT_STORES
        self._patiently(name, partial(upload, path) if is_atomic else upload_and_rename)

    def remove(self, name: str) -> None:
        with suppress(MissingError):
            self._patiently(name, lambda: self._system.rm_file(self._path(name)))

    def remove_if_empty(self, folder: str) -> None:
        if self._scheme not in _OBJECT_STORES:
            with suppress(OSError):
                self._system.rmdir(self._path(folder))

    def _path(self, name: str) -> str:
        base, mark, query = self._root.partition("?") if self.is_http else (self._root, "", "")
        return f"{base.rstrip('/')}/{name}{mark}{query}" if name else str(self._root)

    def _patiently(self, name: str, action: Callable[[], T]) -> T:
        waits = list(RETRY_SECONDS)
        while True:
            try:
                return action()
            except Exception as error:
                interrupts.reraise(error)
                reason = _passing_reason(self.name(name), error)
            if not waits:
                raise WordleError(
                    f"Cannot reach {self.name(name)}: {reason}. Check the server and the network, "
                    "and try again."
                )
            notice(f"{self.name(name)}: {reason}. Trying again.")
            time.sleep(waits.pop(0))


def _options(scheme: str) -> dict[str, Any]:
    if scheme in ("s3", "s3a"):
        # Some servers give a whole file's checksum with a part of it. We check SHA-256 ourselves.
        config = {"response_checksum_validation": "when_required"}
        return {"use_listings_cache": False, "config_kwargs": config}
    if scheme not in ("http", "https"):
        return {"use_listings_cache": False}
    import aiohttp

    limits = aiohttp.ClientTimeout(connect=SILENCE_SECONDS, sock_read=SILENCE_SECONDS)
    return {"client_kwargs": {"timeout": limits, "trust_env": True}}


def _passing_reason(name: str, error: Exception) -> str:
    """Why an action failed, if it may yet succeed. Otherwise this raises the error to report."""
    status, text = getattr(error, "status", None), str(error).partition("\n")[0]
    if isinstance(error, FileNotFoundError):
        if "bucket" in text.lower() and "exist" in text:
            raise InputError(f"The bucket of {name} does not exist. Make it, or check the URL.")
        raise MissingError(f"There is no {name}. Check the URL.")
    is_refused = isinstance(error, PermissionError) or status in (401, 403)
    if is_refused or "Credentials" in type(error).__name__:
        raise InputError(
            f"Access to {name} was refused ({f'HTTP {status}' if status else text}). Check the "
            "credentials; for S3, those are AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
        )
    if isinstance(status, int):
        if status < 500 and status not in (408, 429):
            raise InputError(f"The server answered HTTP {status} for {name}. Check the URL.")
        return f"the server answered HTTP {status}"
    if isinstance(error, ValueError | IsADirectoryError | NotADirectoryError):
        raise InputError(f"Cannot use {name}: {text}. Check the URL.")
    return "it timed out" if isinstance(error, TimeoutError) else text or type(error).__name__
