"""A Prefect server that ends when the process that started it does, even by SIGKILL.

Its standard input is a pipe that only the parent holds, and the system closes that when the
parent dies. Arguments: the descriptor of a listening socket, then a database file or nothing.
"""

import gc
import os
import socket
import sys
import threading

GRACE_SECONDS = 3


def main(descriptor: str, database: str) -> None:
    orphaned = threading.Event()
    threading.Thread(target=_end_with_parent, args=(orphaned,), daemon=True).start()
    os.environ.update(_settings(database))
    gc.disable()  # Starting makes millions of objects, and hardly any garbage.

    # Prefect reads its settings as it is imported.
    from wordle_pipeline.flows.server_app import serve

    serve(socket.socket(fileno=int(descriptor)), database, orphaned)
    os._exit(0)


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


def _end_with_parent(orphaned: threading.Event) -> None:
    os.read(sys.stdin.fileno(), 1)
    orphaned.set()
    threading.Event().wait(GRACE_SECONDS)
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
