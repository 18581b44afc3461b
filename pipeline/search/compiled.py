"""How this package hands a function to Numba."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])

_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_FINGERPRINT = hashlib.sha256(_SOURCES).hexdigest()[:8]


def compiled(function: Function) -> Function:
    """Compile on first use, keep the machine code on disk, and run it without the GIL."""
    # Numba's cache holds a function together with all that it calls, yet notices changes only to
    # the function's own file. Cache files are named after the function, so a fingerprint in the
    # name keeps an edit to any module here from leaving stale code in the others.
    function.__qualname__ += f"_{_FINGERPRINT}"
    return cast(Function, numba.njit(cache=True, nogil=True)(function))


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


def inlined(function: Function) -> Function:
    """Paste a function into its compiled callers.

    Numba's cache reloads a function that calls itself, but is fragile when two call each other.
    Inlining one of the two turns the second case into the first.
    """
    return cast(Function, numba.njit(inline="always")(function))
