"""How this package hands a function to Numba. No other module uses a private part of it."""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar, cast

import llvmlite.binding as llvm
import numba
from numba.core import caching
from numba.core.runtime.nrt import rtsys
from numba.extending import register_jitable

from wordle_pipeline.base.files import fingerprint, own_hash
from wordle_pipeline.base.notes import notice

Function = TypeVar("Function", bound=Callable[..., Any])

# A function takes any option that it does not state from its first caller.
_ENTRY: dict[str, Any] = {
    "_nrt": True,
    "nogil": True,
    "forceinline": False,
    "no_cfunc_wrapper": True,
}
_HELPER: dict[str, Any] = {
    "_nrt": False,
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
    "error_model": "numpy",
}


def compiled(function: Function) -> Function:
    """Compile on first use, keep the machine code on disk, and run it without the GIL."""
    dispatcher: Any = numba.njit(**_ENTRY)(function)
    dispatcher._cache = _OptionalCache(function)
    return cast(Function, dispatcher)


def helper(function: Function) -> Function:
    """Compile a function that only compiled code may call, and that allocates nothing.

    It is spared Numba's reference counting, which costs two atomic operations for each array.
    """
    return cast(Function, numba.njit(forceinline=False, **_HELPER)(function))


def small_helper(function: Function) -> Function:
    """A `helper` that does too little to be worth a call, so it becomes part of its callers."""
    return cast(Function, numba.njit(forceinline=True, **_HELPER)(function))


def shared(function: Function) -> Function:
    """Leave a function as plain Python, but let compiled code call it too."""
    return register_jitable(**_HELPER)(function)


def inlined(function: Function) -> Function:
    """Paste a function into its compiled callers.

    Numba's cache reloads a function that calls itself, but is fragile when two call each other.
    Inlining one of the two turns the second case into the first. The call to itself must pass no
    constants, for which Numba would compile a second version.
    """
    return cast(Function, numba.njit(inline="always")(function))


def compile_once(what: str, kind: str, run: Callable[[], object]) -> None:
    """Call `run`, which uses some compiled code, unless the cache has that kind of it already."""
    if (mark := compiled_mark(kind, run)) is None:
        notice(f"Compiling {what}. To keep the result, set NUMBA_CACHE_DIR to a writable folder.")
    elif not mark.exists():
        notice(f"Compiling {what}. This is slow, and happens only once.")
        run()
        with suppress(OSError):
            mark.touch()


def compiled_mark(kind: str, function: Callable[..., Any]) -> Path | None:
    """The file that says that a module's code of some kind is in the cache, if there is a cache."""
    if not (folder := _OptionalCache(function).disk.cache_path):
        return None
    return Path(folder, f"compiled-{kind}-{_version(function)}-{_processor()}")


def _processor() -> str:
    """Numba keeps code for each processor apart, and machines can share one install."""
    settings = vars(numba.config)
    name = settings["CPU_NAME"] or llvm.get_host_cpu_name()
    features = settings["CPU_FEATURES"], settings["ENABLE_AVX"]
    return fingerprint(name, features, llvm.get_host_cpu_features().flatten())[:8]


def _version(function: Callable[..., Any]) -> str:
    """A hash of all that a function's compiled code can be made from."""
    sources = own_hash("search"), own_hash(Path(function.__code__.co_filename).parent.name)
    return fingerprint(*sources, numba.__version__, sys.version)[:8]


class _OptionalCache(caching.NullCache):
    """Numba's cache on disk, opened on first use, and done without wherever the disk fails it."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    @cached_property
    def disk(self) -> Any:
        try:
            return _PackageCache(self._function)
        except (RuntimeError, OSError):  # no folder is writable
            return caching.NullCache()

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return self.disk.load_overload(sig, target_context)
        except Exception:
            # A damaged pickle can raise anything. An empty index lets the new code be saved.
            with suppress(OSError):
                self.disk.flush()
        return None

    def save_overload(self, sig: Any, cres: Any) -> None:
        with suppress(OSError):
            self.disk.save_overload(sig, cres)


class _PackageCache(caching.FunctionCache):
    """A cache that an edit to any module of the search, or of its own package, makes stale.

    Numba stores a function together with all that it calls, yet watches only its own file.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)  # type: ignore[no-untyped-call]
        # In the files' names, so that one version's index can never point to another's code.
        version = _version(function)
        name = f"{self._impl.filename_base}-{version}"
        self._cache_file = caching.IndexDataCacheFile(self.cache_path, name, version)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # Numba would first import all that it can compile, which finished code has no use for.
        rtsys.initialize(target_context)
        return self._load_overload(sig, target_context)  # type: ignore[no-untyped-call]
