import os
import signal

import pytest
from support.nightly import YEARLY, emptied_copy, start_nightly
from support.processes import is_gone, said, wait_for
from support.servers import free_port, listening
from support.words import WORDS, write_list


@pytest.fixture(scope="package")
def nightly(tmp_path_factory):
    """`wordle nightly` with a server of its own, which the other tests use as a configured one.

    Migrating a new database takes seconds, so other servers start from this one's, `migrated`.
    """
    folder = tmp_path_factory.mktemp("nightly")
    write_list(folder / "words.txt", WORDS)
    port, log = free_port(), folder / "log"
    flags = ["--solutions", "words.txt", "--port", port, *YEARLY]
    home = os.environ | {"PREFECT_HOME": str(folder / "prefect")}
    with start_nightly(*flags, log=log, cwd=folder, env=home) as process:
        said(f"UI: http://127.0.0.1:{port}", log)
        assert {address.ip for address in listening(process)} == {"127.0.0.1"}
        process.port = port
        process.api, process.folder = f"http://127.0.0.1:{port}/api", folder
        [database] = folder.glob("prefect/wordle/*.db")
        process.migrated = emptied_copy(database, folder / "migrated.db")
        yield process
        family = process.children(recursive=True)
        process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 0
        wait_for(lambda: all(map(is_gone, family)), 30)
        assert "Traceback" not in log.read_text()


@pytest.fixture
def api(nightly, monkeypatch):
    monkeypatch.setenv("PREFECT_API_URL", nightly.api)
    return nightly.api
