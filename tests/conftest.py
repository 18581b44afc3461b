import gc
import logging
import os
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import HealthCheck, settings
from support.advice import unknown_flags
from support.processes import WORDLE, Result, run
from support.servers import free_port
from support.words import WORDS, write_list

import wordle_pipeline as wp
from wordle_pipeline.app import main
from wordle_pipeline.progress import log

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")
# As the `wordle` command does. With Prefect and Numba loaded, each collection is slow.
gc.set_threshold(100_000)


@pytest.fixture(scope="session", autouse=True)
def _own_environment(tmp_path_factory):
    """Keep clear of the developer's own Prefect server and datasets."""
    for name in [
        name
        for name in os.environ
        if name.startswith(("PREFECT_", "WORDLE_", "DASK_", "AWS_", "FSSPEC_"))
    ]:
        del os.environ[name]
    os.environ.pop("NO_COLOR", None)
    os.environ["PREFECT_HOME"] = str(tmp_path_factory.mktemp("prefect"))
    os.environ["PREFECT_SERVER_ANALYTICS_ENABLED"] = "false"
    os.environ["DO_NOT_TRACK"] = "1"
    # No S3 client may look for credentials or a server beyond what a test gives it.
    os.environ.update(
        AWS_ENDPOINT_URL=f"http://127.0.0.1:{free_port()}",
        AWS_ACCESS_KEY_ID="a-test-key-id",
        AWS_SECRET_ACCESS_KEY="a-test-secret",
        AWS_DEFAULT_REGION="us-east-1",
        AWS_EC2_METADATA_DISABLED="true",
        AWS_CONFIG_FILE=os.devnull,
        AWS_SHARED_CREDENTIALS_FILE=os.devnull,
        no_proxy="127.0.0.1",
    )


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def wordle(capfd):
    """Run a command in this process. Whatever it says must name no flag that does not exist."""

    def call(*arguments):
        capfd.readouterr()
        typed = list(map(str, arguments))
        result = Result(main.run(typed), *capfd.readouterr())
        assert not unknown_flags(typed, result.err), result.err
        return result

    yield call
    log.handlers, log.propagate = [], True
    log.setLevel(logging.NOTSET)


@pytest.fixture
def build(wordle):
    """Build the dataset `custom` from some words."""

    def call(words=WORDS, *flags, guesses=None):
        lists = ["--solutions", write_list("words.txt", words)]
        if guesses:
            lists += ["--guesses", write_list("guesses.txt", guesses)]
        return wordle("build", "--direct", *lists, *flags)

    return call


@pytest.fixture
def data(build):
    build().ok()
    with wp.open_dataset() as dataset:
        yield dataset


@pytest.fixture
def current():
    return Path("artifacts/custom/current").absolute()


def _built_once(tmp_path_factory, name, *flags):
    """An artifacts folder that all the test processes share. Tests must not change it."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / name
    with FileLock(f"{folder}.lock"):
        run(WORDLE, "build", "--direct", "--artifacts", folder, *flags).ok()
    return folder


@pytest.fixture(scope="session")
def original_folder(tmp_path_factory):
    return _built_once(tmp_path_factory, "original")


@pytest.fixture(scope="session")
def original(original_folder):
    with wp.open_dataset("original", original_folder) as data:
        yield data


@pytest.fixture(scope="session")
def everything_folder(tmp_path_factory):
    """The original lists with every optional table."""
    return _built_once(tmp_path_factory, "everything", "--with", "all")
