"""A Prefect server that ends when the process that started it does, even by SIGKILL.

Its standard input is a pipe that only the parent holds, and the system closes that when the
parent dies. Arguments: the descriptor of a listening socket, then `temporary` or `standing`.
"""

import os
import socket
import sys
import threading

GRACE_SECONDS = 3
MIGRATION_SECONDS = 60


def main(descriptor: str, kind: str) -> None:
    orphaned, migrating = threading.Event(), threading.Lock()
    threading.Thread(target=_end_with_parent, args=(orphaned, migrating), daemon=True).start()

    import uvicorn
    from filelock import FileLock
    from prefect.server.api.server import create_app
    from prefect.settings import get_current_settings

    home = get_current_settings().home

    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            # Two servers that migrate one database at the same time both fail.
            with FileLock(home / "wordle-migrations.lock"), migrating:
                await super().startup(sockets)

        async def on_tick(self, counter: int) -> bool:
            return orphaned.is_set() or await super().on_tick(counter)

    app = create_app(ephemeral=kind == "temporary", final=True)
    config = uvicorn.Config(app, log_level="error", lifespan="on", timeout_graceful_shutdown=1)
    Server(config).run([socket.socket(fileno=int(descriptor))])
    os._exit(0)


def _end_with_parent(orphaned: threading.Event, migrating: "threading.Lock") -> None:
    os.read(sys.stdin.fileno(), 1)
    orphaned.set()
    # A migration cut short would leave the user's Prefect database unusable.
    migrating.acquire(timeout=MIGRATION_SECONDS)
    threading.Event().wait(GRACE_SECONDS)
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
