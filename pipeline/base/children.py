"""Child processes that end with their parent, even if that is killed.

A child's standard input is a pipe that only the parent holds, and the system closes it when the
parent dies. Closing it is also how a living parent tells the child to end.
"""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any


def start_child(module: str, *arguments: object, **how: Any) -> "subprocess.Popen[bytes]":
    command = [sys.executable, "-P", "-m", module, *map(str, arguments)]
    # In a session of its own, so that Ctrl-C reaches only the parent, which can then finish up.
    return subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True, **how)


def tell(child: "subprocess.Popen[bytes]", message: object) -> None:
    """Send a child a JSON value. Unlike an argument or a variable, it shows in no process list."""
    assert child.stdin is not None
    # A child that has died already is noticed by its exit status.
    with suppress(BrokenPipeError):
        os.write(child.stdin.fileno(), json.dumps(message).encode() + b"\n")


def told() -> Any:
    """In the child, the parent's one message, or None if it has gone. Call before `when_let_go`."""
    line = sys.stdin.readline()
    return json.loads(line) if line else None


def when_let_go(end: Callable[[], object]) -> None:
    """In the child, have a thread call `end` once the parent has closed the pipe or died."""

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        end()

    threading.Thread(target=watch, daemon=True).start()
