"""Child processes that end with their parent, even if that is killed.

A child's standard input is a pipe that only the parent holds, and the system closes it when the
parent dies. Closing it is also how a living parent tells the child to end.
"""

import os
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import Any


def start_child(module: str, *arguments: object, **how: Any) -> "subprocess.Popen[bytes]":
    command = [sys.executable, "-P", "-m", module, *map(str, arguments)]
    # In a session of its own, so that Ctrl-C reaches only the parent, which can then finish up.
    return subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True, **how)


def when_let_go(end: Callable[[], object]) -> None:
    """Call this in the child."""

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        end()

    threading.Thread(target=watch, daemon=True).start()
