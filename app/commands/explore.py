"""Commands that open a build to explore: in SQL, or in the dashboard."""

import os
import shutil
import signal
import socket
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from typer import Argument, Exit, Option

from wordle_pipeline import InputError, WordleError
from wordle_pipeline.app import flags
from wordle_pipeline.app.output import print_arrow
from wordle_pipeline.sql import literal
from wordle_pipeline.store.catalog import usable_database
from wordle_pipeline.store.opener_history import view_statement

SETTINGS = {
    "server.address": "127.0.0.1",
    # Headless, Streamlit asks for no email address. Given its own address, it looks up no other.
    "server.headless": "true",
    "browser.serverAddress": "127.0.0.1",
    "browser.gatherUsageStats": "false",
    "server.fileWatcherType": "none",
    # Collecting all garbage after each click takes a sixth of the server's time.
    "runner.postScriptGC": "false",
    "client.showErrorLinks": "false",
    "client.toolbarMode": "minimal",
    # A colour for each theme. One for both would turn off the dark theme.
    "theme.light.primaryColor": "#3a7d44",
    "theme.dark.primaryColor": "#4fa85d",
}


def sql(
    place: flags.Place,
    query: Annotated[str | None, Argument(help="DuckDB SQL.")] = None,
    style: flags.Format = "table",
) -> None:
    """
    Example: wordle sql "from solutions_for('berth', 'BBYGG')"
    """
    if query in (None, "-") and not sys.stdin.isatty():
        query = sys.stdin.buffer.read().decode("utf-8-sig")
    if not query or query == "-" or query.isspace():
        store = place.for_reading.store
        with usable_database(store.current()) as file:
            raise Exit(_shell(file, view_statement(store)))
    with place.open() as data:
        # Otherwise bits, times with offsets and the largest integers lose something on the way.
        data.sql("set arrow_lossless_conversion = true")
        print_arrow(data.sql(query), style)


def _shell(file: Path, history: str) -> int:
    shell = shutil.which("duckdb", path=Path(sys.executable).parent) or shutil.which("duckdb")
    if shell is None:
        raise WordleError("The duckdb shell is not installed. Run: pip install duckdb-cli")
    banner = ".print Type from help(); to list the tables and macros."
    # Left to itself, it would spill beside the database, into a build that must never change.
    with TemporaryDirectory(prefix="wordle-") as spill:
        setting = f"set temp_directory = {literal(spill)}"
        first = [part for command in (setting, history, banner) for part in ("-cmd", command)]
        process = subprocess.Popen([shell, "-readonly", *first, file])
        # In the shell, Ctrl-C cancels a query and no more.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        status = process.wait()
        signal.signal(signal.SIGINT, handler)
    return status


def dashboard(
    place: flags.Place,
    port: Annotated[int, Option(metavar="N", min=1, max=65535, help="The port.")] = 8501,
) -> None:
    """Example: wordle dashboard --port 8600"""
    if not (find_spec("streamlit") and find_spec("altair")):
        raise WordleError(
            "The dashboard needs the `dashboard` extra. Run: pip install streamlit altair"
        )
    place = place.for_reading
    folder = place.store.folder.parent
    try:
        socket.create_server((SETTINGS["server.address"], port)).close()
    except OSError as error:
        raise InputError(
            f"Cannot use port {port}: {error.strerror}. Choose another --port."
        ) from None
    script = Path(__file__).parent.parent / "dashboard" / "server.py"
    settings = [f"--{key}={value}" for key, value in {**SETTINGS, "server.port": port}.items()]
    command = [sys.executable, "-P", "-m", "streamlit", "run", str(script), *settings]
    # Become Streamlit, so that signals reach it and nothing can be left behind.
    os.execv(sys.executable, [*command, "--", str(folder), place.name or ""])
