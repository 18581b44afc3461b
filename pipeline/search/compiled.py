"""How this package hands a function to Numba."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching, event

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compile on first use, keep the machine code on disk, and run it without the GIL."""
    dispatcher: Any = numba.njit(nogil=True)(function)
    dispatcher._cache = _OptionalCache(function)
    return cast(Function, dispatcher)


def inlined(function: Function) -> Function:
    """Paste a function into its compiled callers.

    Numba's cache reloads a function that calls itself, but is fragile when two call each other.
    Inlining one of the two turns the second case into the first.
    """
    return cast(Function, numba.njit(inline="always")(function))


def on_first_compile(tell: Callable[[], None]) -> None:
    """Call `tell` if this process has to compile anything, rather than load it from the cache."""
    pending = [tell]

    class Listener(event.Listener):
        def on_start(self, _: event.Event) -> None:
            while pending:
                pending.pop()()

        def on_end(self, _: event.Event) -> None:
            """Only the start matters."""

    event.register("numba:compile", Listener())


class _OptionalCache(caching.NullCache):
    """Numba's cache on disk, opened on first use, and done without wherever the disk fails it."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    @cached_property
    def _disk(self) -> Any:
        try:
            return _PackageCache(self._function)
        except (RuntimeError, OSError):  # no folder is writable
            return caching.NullCache()

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        with suppress(OSError):
            return self._disk.load_overload(sig, target_context)
        return None

    def save_overload(self, sig: Any, cres: Any) -> None:
        with suppress(OSError):
            self._disk.save_overload(sig, cres)


class _PackageCache(caching.FunctionCache):
    """A cache that an edit to any module here makes stale.

    Numba stores a function together with all that it calls, yet watches only its own file.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)  # type: ignore[no-untyped-call]
        # In the files' names, so that one version's index can never point to another's code.
        name = f"{self._impl.filename_base}-{_fingerprint()}"
        self._cache_file = caching.IndexDataCacheFile(self.cache_path, name, _fingerprint())


@cache
def _fingerprint() -> str:
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    return hashlib.sha256(sources).hexdigest()[:8]
