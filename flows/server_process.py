"""A Prefect server, in a child process.

Arguments: the descriptor of a listening socket, then a database file or nothing.
"""

import gc
import os
import signal
import socket
import sys
import threading

from wordle_pipeline.base.children import when_let_go

GRACE_SECONDS = 3


def main(descriptor: str, database: str) -> None:
    orphaned = threading.Event()
    when_let_go(lambda: _end(orphaned))
    os.environ.update(_settings(database))
    gc.disable()  # Starting makes millions of objects, and hardly any garbage.

    # Prefect reads its settings as it is imported.
    from wordle_pipeline.flows.server_app import serve

    serve(socket.socket(fileno=int(descriptor)), database, orphaned)


def _settings(database: str) -> dict[str, str]:
    own = {
        "DATABASE_CONNECTION_URL": f"sqlite+aiosqlite:///{database or ':memory:'}",
        "DATABASE_MIGRATE_ON_START": "false",
    }
    # Each has two names, and the user may have set either.
    settings = {f"PREFECT_{part}_{name}": own[name] for name in own for part in ("API", "SERVER")}
    return settings | {
        "PREFECT_UI_API_URL": "/api",
        # Only the UI lists the kinds of block. A memo of them would mislead the user's own server.
        "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": str(bool(database)),
        "PREFECT_SERVER_MEMOIZE_BLOCK_AUTO_REGISTRATION": "false",
    }


def _end(orphaned: threading.Event) -> None:
    orphaned.set()
    # The server may still be starting, or may hang as it stops. The alarm then ends the process.
    signal.alarm(GRACE_SECONDS)


if __name__ == "__main__":
    main(*sys.argv[1:])
