"""A Prefect server that ends when the process that started it does, even by SIGKILL.

Its standard input is a pipe that only the parent holds, and the system closes that when the
parent dies. Arguments: the descriptor of a listening socket, then a database file or nothing.
"""

import gc
import os
import socket
import sys
import threading
from pathlib import Path

from wordle_pipeline.loopback import OwnPagesOnly

GRACE_SECONDS = 3


def main(descriptor: str, database: str) -> None:
    orphaned = threading.Event()
    threading.Thread(target=_end_with_parent, args=(orphaned,), daemon=True).start()
    os.environ.update(_settings(database))
    gc.disable()  # Starting makes millions of objects, and hardly any garbage.

    import uvicorn
    from prefect.server.api.server import create_app

    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await (_migrate(Path(database)) if database else _create_tables())
            await super().startup(sockets)
            gc.freeze()
            gc.enable()

        async def on_tick(self, counter: int) -> bool:
            return orphaned.is_set() or await super().on_tick(counter)

    app = OwnPagesOnly(create_app(ephemeral=not database))
    config = uvicorn.Config(
        app, interface="asgi3", log_level="error", lifespan="on", timeout_graceful_shutdown=1
    )
    Server(config).run([socket.socket(fileno=int(descriptor))])
    os._exit(0)


async def _create_tables() -> None:
    """Straight from Prefect's models. Its years of migrations would take ten seconds."""
    from prefect.server.database import provide_database_interface
    from sqlalchemy.schema import CreateIndex, CreateTable

    interface = provide_database_interface()
    async with (await interface.engine()).begin() as connection:
        for table in interface.Base.metadata.tables.values():
            await connection.execute(CreateTable(table))
            for index in table.indexes:
                # The models declare some twice.
                await connection.execute(CreateIndex(index, if_not_exists=True))


async def _migrate(database: Path) -> None:
    """A migration that was cut short leaves a database unusable, and it has nothing in it yet."""
    from prefect.server.database import provide_database_interface

    if not ((ready := database.with_suffix(".ready")).exists() and database.exists()):
        for path in (ready, *database.parent.glob(f"{database.name}*")):
            path.unlink(missing_ok=True)
        await provide_database_interface().create_db()
        ready.touch()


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
