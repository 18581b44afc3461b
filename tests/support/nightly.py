"""`wordle nightly`, spared the waits that are not what a test is about."""

import shutil
import sqlite3
from contextlib import closing

from support import forks

YEARLY = ["--cron", "0 3 1 1 *"]
HASTY = """
import sys
from support.nightly import copy_database
from wordle_pipeline.app.main import main
from wordle_pipeline.flows import server, nightly

migrated, init = sys.argv.pop(1), server.Server.__init__

def on_a_copy(self, port, database):
    init(self, port, copy_database(migrated, database))

if migrated:
    server.Server.__init__ = on_a_copy
nightly.POLL_SECONDS = 1
main()
"""


def start_nightly(*flags, migrated="", log="log", **options):
    """It polls every second. A server of its own starts from the database `migrated`, if given."""
    return forks.running("-c", HASTY, migrated, "nightly", *flags, log=log, **options)


def copy_database(migrated, database):
    shutil.copy(migrated, database)
    database.with_suffix(".ready").touch()
    return database


def emptied_copy(database, target):
    """A running server's database, without its flows and so their deployments and runs."""
    with closing(sqlite3.connect(database)) as live, closing(sqlite3.connect(target)) as copy:
        live.backup(copy)
        copy.executescript("pragma foreign_keys = on; delete from flow;")
    return target
