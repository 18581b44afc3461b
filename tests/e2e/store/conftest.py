import os
import shutil
from types import SimpleNamespace

import pytest
from support.processes import needs, run, running, wait_for
from support.servers import answers, free_port

from wordle_pipeline.base import remote


@pytest.fixture(autouse=True)
def _quick_retries(monkeypatch):
    monkeypatch.setattr(remote, "RETRY_SECONDS", (0, 0))


@pytest.fixture(scope="session")
def rclone():
    found = os.environ.get("RCLONE") or shutil.which("rclone")
    needs(found and "auth-key" in run(found, "serve", "s3", "--help").out, "rclone 1.65 or later")
    return found


@pytest.fixture
def s3(rclone, monkeypatch, tmp_path_factory):
    """The URL to push to, and the folder in which the server keeps what is there."""
    port, keys = free_port(), "{AWS_ACCESS_KEY_ID},{AWS_SECRET_ACCESS_KEY}".format(**os.environ)
    served = tmp_path_factory.mktemp("s3")
    (served / "team").mkdir()
    log = served.with_suffix(".log")
    # It must notice what tests do to its folder. With no cache at all, it spins.
    flags = ["--addr", f"127.0.0.1:{port}", "--auth-key", keys, "--dir-cache-time", "10ms"]
    monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{port}")

    with running(rclone, "serve", "s3", *flags, "--config", os.devnull, served, log=log):
        wait_for(lambda: answers(port), log=log)
        yield SimpleNamespace(
            url="s3://team/wordle", folder=served / "team/wordle/custom", port=port
        )
