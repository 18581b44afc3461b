"""The command that starts the dashboard."""

import os
import socket
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Option

from wordle_pipeline import InputError, WordleError
from wordle_pipeline.api.places import Place

SETTINGS = {
    "server.address": "127.0.0.1",
    # Headless, Streamlit asks for no email address. Given its own address, it looks up no other.
    "server.headless": "true",
    "browser.serverAddress": "127.0.0.1",
    "browser.gatherUsageStats": "false",
    "server.fileWatcherType": "none",
    "client.showErrorLinks": "false",
    "client.toolbarMode": "minimal",
    # A colour for each theme. One for both would turn off the dark theme.
    "theme.light.primaryColor": "#3a7d44",
    "theme.dark.primaryColor": "#4fa85d",
}


def dashboard(
    place: Place,
    port: Annotated[int, Option(metavar="N", min=1, max=65535, help="The port.")] = 8501,
) -> None:
    """Example: wordle dashboard --port 8600"""
    if not (find_spec("streamlit") and find_spec("altair")):
        raise WordleError(
            "The dashboard needs the `dashboard` extra. Run: pip install streamlit altair"
        )
    store = place.store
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
    os.execv(sys.executable, [*command, "--", str(store.folder.parent), store.name])
