"""Files at a URL, through fsspec: with time-outs, limits, retries and plain errors."""

import hashlib
import io
import math
import os
import re
import tempfile
import time
import weakref
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, TypeVar
from urllib.parse import quote

import fsspec

from wordle_pipeline.base import interrupts
from wordle_pipeline.base.errors import InputError, WordleError
from wordle_pipeline.base.files import TEMPORARY
from wordle_pipeline.base.notes import notice
from wordle_pipeline.base.urls import revealed, shown

if TYPE_CHECKING:
    from wordle_pipeline.base.sftp import Server

T = TypeVar("T")

SILENCE_SECONDS = 30
RETRY_SECONDS = (1.0, 4.0)
_CHUNK = 2**20
# Here a file appears whole or not at all, and making a folder could make a bucket.
_S3 = {"s3", "s3a"}
_OBJECT_STORES = {*_S3, "gs", "gcs", "az", "abfs"}
_SFTP = {"sftp", "ssh"}


class MissingError(InputError):
    """There is no such remote file."""


class Remote:
    """A file or a folder, at a URL from `urls.locate`. Names are relative to it."""

    def __init__(self, url: str) -> None:
        self.url, whole = shown(url).rstrip("/"), revealed(url)
        self._scheme = whole.partition("://")[0].lower() if "://" in whole else "file"
        self.is_http = self._scheme in ("http", "https")
        self.hides_credentials = whole != shown(url)
        self._whole_url = whole
        self._sftp: Server | None = None
        self._is_connected = False
        self._patiently("", lambda: None)  # It connects, so that a bad URL shows at once.

    def _connect(self) -> None:
        try:
            options = _options(self._scheme) | self._sftp_options()
            system, root = fsspec.url_to_fs(self._whole_url, skip_instance_cache=True, **options)
        except WordleError:
            raise
        except ImportError as error:
            needed = "the `s3` extra. Run: pip install s3fs" if self._scheme == "s3" else error
            raise WordleError(f"{self.url} needs another package: {needed}") from None
        except (TypeError, ValueError) as error:
            raise InputError(
                f"Cannot use {self.url}: {error}. Try s3://, file:// or https://."
            ) from None
        if self._scheme in _S3:
            system.retries = 1  # Ours are enough, and theirs would multiply them.
        self._system, self._root, self._is_connected = system, root, True

    def _sftp_options(self) -> dict[str, Any]:
        """For whichever link of a URL such as `zip://words.txt::ssh://host/a.zip` needs them."""
        for link in reversed(self._whole_url.split("::")):
            if (scheme := link.partition("://")[0]) in _SFTP and "://" in link:
                fsspec.get_filesystem_class(scheme)  # Its error names the package to install.
                from wordle_pipeline.base.sftp import Server

                self._sftp = Server(link, SILENCE_SECONDS)
                # Paramiko's thread would keep the connection open for as long as the process lives.
                weakref.finalize(self, self._sftp.hang_up)
                return {scheme: self._sftp.options()}
        return {}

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
        deadline = time.monotonic() + seconds

        def copy() -> None:
            target.seek(0)
            target.truncate()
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
        self._system.invalidate_cache()
        with suppress(MissingError):
            return int(self._patiently(name, lambda: self._system.size(self._path(name))))
        return None

    def stamp(self, name: str) -> str:
        """Text that changes whenever the file does."""
        return str(self._patiently(name, lambda: self._system.ukey(self._path(name))))

    def sha256(self, name: str, size: int) -> str:
        with tempfile.TemporaryFile() as copy:
            self.download(name, copy, size)
            copy.seek(0)
            return hashlib.file_digest(copy, "sha256").hexdigest()

    def write(self, name: str, content: Path | bytes, may_change: bool = True) -> None:
        """No reader ever sees part of the file."""
        how = {"CacheControl": "no-cache"} if may_change and self._scheme in _S3 else {}
        path = self._path(name)
        folder = path.rpartition("/")[0]

        def upload(to: str) -> None:
            if isinstance(content, bytes):
                self._system.pipe_file(to, content, **how)
            else:
                self._system.put_file(str(content), to, **how)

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
        def remove() -> None:
            with suppress(OSError):
                self._system.rmdir(self._path(folder))

        if self._scheme not in _OBJECT_STORES:
            self._patiently(folder, remove)

    def _path(self, name: str) -> str:
        base, mark, query = self._root.partition("?") if self.is_http else (self._root, "", "")
        path = f"{base.rstrip('/')}/{name}{mark}{query}" if name else str(self._root)
        return _encoded(path) if self.is_http else path

    def _patiently(self, name: str, action: Callable[[], T]) -> T:
        waits = list(RETRY_SECONDS)
        while True:
            try:
                if not self._is_connected:
                    self._connect()
                return action()
            except WordleError:
                raise
            except Exception as error:
                interrupts.reraise(error)
                reason = _passing_reason(self.name(name), error)
            # An SFTP file system is one connection, and never makes another by itself.
            if self._sftp:
                self._sftp.hang_up()
                self._is_connected = False
            if not waits:
                raise WordleError(
                    f"Cannot reach {self.name(name)}: {reason}. Check the server and the network, "
                    "and try again."
                )
            notice(f"{self.name(name)}: {reason}. Trying again.")
            time.sleep(waits.pop(0))


def _encoded(url: str) -> str:
    """Quote only what cannot be sent as it is, since a signature may cover the rest.

    >>> _encoded("https://bücher.example/my list%2F100%?sig=a%3Ab")
    'https://xn--bcher-kva.example/my%20list%2F100%25?sig=a%3Ab'
    """
    from yarl import URL

    *origin, rest = [*url.split("/", 3), ""][:4]
    rest = quote(re.sub(r"%(?![0-9A-Fa-f]{2})", "%25", rest), "%/?#&=:@!$'()*+,;[]")
    return f"{str(URL('/'.join(origin))).rstrip('/')}/{rest}"


def _options(scheme: str) -> dict[str, Any]:
    if scheme in _S3:
        config = {
            # Other stores than Amazon's refuse or garble the newer checksums. We have our own.
            "request_checksum_calculation": os.environ.get(
                "AWS_REQUEST_CHECKSUM_CALCULATION", "when_required"
            ),
            "response_checksum_validation": "when_required",
            "read_timeout": SILENCE_SECONDS,
            "retries": {"total_max_attempts": 1},
        }
        return {"use_listings_cache": False, "config_kwargs": config}
    if scheme not in ("http", "https"):
        return {}
    import aiohttp

    session = {
        "timeout": aiohttp.ClientTimeout(connect=SILENCE_SECONDS, sock_read=SILENCE_SECONDS),
        "trust_env": True,
        # aiohttp would unpack a gzip stream that was cut off, without a word.
        "auto_decompress": False,
        "headers": {"Accept-Encoding": "identity", "Cache-Control": "no-cache"},
        "requote_redirect_url": False,
    }
    return {"encoded": True, "client_kwargs": session}


def _passing_reason(name: str, error: Exception) -> str:
    """Why an action failed, if it may yet succeed. Otherwise this raises the error to report."""
    status, text = getattr(error, "status", None), str(error).partition("\n")[0]
    kind, from_s3 = type(error).__name__, getattr(error.__cause__, "response", None)
    if isinstance(from_s3, dict) and from_s3.get("Error", {}).get("Code") == "NoSuchBucket":
        raise InputError(f"The bucket of {name} does not exist. Make it, or check the URL.")
    if isinstance(error, FileNotFoundError):
        raise MissingError(f"There is no {name}. Check the URL.")
    # Paramiko gives these the same class as a wrong password.
    if kind == "AuthenticationException" and ("shut down" in text or "timeout" in text):
        return "the connection was lost while logging in"
    is_refused = isinstance(error, PermissionError) or status in (401, 403)
    if is_refused or "Credentials" in kind or "Authentication" in kind:
        raise InputError(
            f"Access to {name} was refused ({f'HTTP {status}' if status else text}). Check the "
            "credentials; for S3, those are AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, and they "
            "need s3:ListBucket too."
        )
    if kind == "TooManyRedirects":
        raise InputError(
            f"{name} redirects without end. Check the URL, and that it needs no sign-in."
        )
    if isinstance(status, int):
        # aiohttp makes up a status for an answer that it cannot parse.
        if error.__cause__:
            return "its answer is not valid HTTP"
        answer = f"HTTP {status} {getattr(error, 'message', '')}".strip()
        if status < 500 and status not in (408, 429):
            raise InputError(f"The server answered {answer} for {name}. Check the URL.")
        return f"the server answered {answer}"
    if isinstance(error, ValueError | IsADirectoryError | NotADirectoryError):
        raise InputError(f"Cannot use {name}: {text}. Check the URL.")
    return "it timed out" if "Timeout" in kind else text or kind
