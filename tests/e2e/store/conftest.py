import os
import shutil

import pytest
from support.processes import needs, run

from wordle_pipeline.base import remote


@pytest.fixture(autouse=True)
def _quick_retries(monkeypatch):
    monkeypatch.setattr(remote, "RETRY_SECONDS", (0, 0))


@pytest.fixture(scope="session")
def rclone():
    found = os.environ.get("RCLONE") or shutil.which("rclone")
    needs(found and "auth-key" in run(found, "serve", "s3", "--help").out, "rclone 1.65 or later")
    return found
