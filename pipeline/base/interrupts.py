"""Ctrl-C, which libraries can swallow or turn into an error of their own.

The command notes the signal here as well as raising KeyboardInterrupt. The note decides how the
command ends, and keeps it from publishing. This module imports nothing slow, as it loads first.
"""

import os
import signal
from types import SimpleNamespace

STATUS = 128 + signal.SIGINT
# How long the program has to unwind, so that Prefect can record how the run ended.
GRACE_SECONDS = 10

_state = SimpleNamespace(asked=False, too_late=False, deferred=False, watching=False, stuck=False)


def watch() -> None:
    """Take over Ctrl-C for this process, unless its parent asked for that to be ignored."""
    _state.watching = True
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _on_signal)


def stop_watching() -> None:
    """The command is done. Python would report a Ctrl-C during its exit with a traceback."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if _state.stuck:
        signal.signal(signal.SIGALRM, lambda *_: exit_at_once(1))
        signal.alarm(GRACE_SECONDS)


def is_watching() -> bool:
    """Whether this process is one of our commands, and not someone's program."""
    return bool(_state.watching)


def expect_stuck_threads() -> None:
    """After a timeout, the command's exit must not wait for ever for its workers."""
    _state.stuck = True


def point_of_no_return() -> None:
    """Call just before changing what readers see. From here on, the command finishes its job."""
    _state.too_late = True
    if _state.asked:
        raise KeyboardInterrupt


def next_job() -> None:
    """Call before another dataset's build. A Ctrl-C that came too late for the last stops this."""
    _state.too_late = False
    if _state.deferred:
        _on_signal()


def reraise(error: BaseException) -> None:
    """If an error is Ctrl-C in disguise, raise it as what it is."""
    cause: BaseException | None = error
    while cause:
        # DuckDB replaces the interrupt with this, and keeps no link to it.
        is_duckdbs = type(cause) is RuntimeError and str(cause) == "Query interrupted"
        if is_duckdbs or isinstance(cause, KeyboardInterrupt):
            raise KeyboardInterrupt from None
        cause = cause.__cause__ or cause.__context__
    if _state.asked:
        raise KeyboardInterrupt from None


def end_if_asked() -> None:
    if _state.asked:
        _end()


def exit_at_once(status: int) -> None:
    """End one of our commands from any thread, whatever its other threads are doing.

    Python cannot stop a thread, and `sys.exit` waits for them all. So nothing but `os._exit` ends a
    process whose workers are stuck. The store is safe against any sudden end.
    """
    os._exit(status)


def _on_signal(*_: object) -> None:
    if _state.asked:
        _end()
    if _state.too_late:
        _state.deferred = True
        return
    _state.asked = True
    os.write(2, b"\r\x1b[K\x1b[?25hInterrupted.\n" if os.isatty(2) else b"Interrupted.\n")
    # Whatever was under way now fails in its own words, and none of them is news.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    signal.signal(signal.SIGALRM, _end)
    signal.alarm(GRACE_SECONDS)
    raise KeyboardInterrupt


def _end(*_: object) -> None:
    exit_at_once(STATUS)
