"""Prefect's server, behind our guard and on a database that no one else uses.

Prefect has no public way to embed its server, so this module uses its insides.
"""

import gc
import socket
import threading
from pathlib import Path

import uvicorn
from prefect.server.api.server import create_app
from prefect.server.database import provide_database_interface
from sqlalchemy.schema import CreateIndex, CreateTable

from wordle_pipeline.base.loopback import OwnPagesOnly


def serve(listener: socket.socket, database: str, orphaned: threading.Event) -> None:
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
    Server(config).run([listener])


async def _create_tables() -> None:
    """Straight from Prefect's models. Its years of migrations would take ten seconds."""
    interface = provide_database_interface()
    async with (await interface.engine()).begin() as connection:
        for table in interface.Base.metadata.tables.values():
            await connection.execute(CreateTable(table))
            for index in table.indexes:
                # The models declare some twice.
                await connection.execute(CreateIndex(index, if_not_exists=True))


async def _migrate(database: Path) -> None:
    """A migration that was cut short leaves a database unusable, and it has nothing in it yet."""
    if not ((ready := database.with_suffix(".ready")).exists() and database.exists()):
        for path in (ready, *database.parent.glob(f"{database.name}*")):
            path.unlink(missing_ok=True)
        await provide_database_interface().create_db()
        ready.touch()
