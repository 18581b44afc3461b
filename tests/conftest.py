import gc
import logging
import os
import shutil
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import HealthCheck, settings
from support import forks
from support.advice import unknown_flags
from support.files import ROOT
from support.processes import WORDLE, Result
from support.servers import free_port
from support.words import WORDS, write_list

import wordle_pipeline as wp
from wordle_pipeline.app import main
from wordle_pipeline.base.notes import log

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
# As the command does too. Nothing here multiplies matrices, and BLAS's threads are slow to start.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Order the tests for several processes.

    Named groups are long, and so start first. Slow tests come last: by then the search is compiled,
    and no two processes do that at once. A file's tests stay together, to share their fixtures.
    """
    turns = {}
    for item in items:
        if item.path.is_relative_to(Path(__file__).with_name("e2e")):
            item.add_marker(pytest.mark.slow)
        if not item.get_closest_marker("xdist_group"):
            turns[item] = 2 if item.get_closest_marker("slow") else 1
            item.add_marker(pytest.mark.xdist_group(f"{item.path.stem}-{turns[item]}"))
    items.sort(key=lambda item: turns.get(item, 0))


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
def tmp_path(tmp_path, monkeypatch):
    """The working folder. While a test runs it has the same name as every other test's had.

    A dataset records where it is, so only there is a copy the same as a build.
    """
    here = tmp_path.rename(tmp_path.with_name("here"))
    monkeypatch.chdir(here)
    yield here
    here.rename(tmp_path)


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


@pytest.fixture(scope="session")
def _copies():
    return {}


@pytest.fixture
def built(build, _copies, tmp_path_factory):
    """Start from what `build` leaves in an empty folder. Only the first test to ask builds it."""

    def call(words=WORDS, *flags, guesses=None):
        assert not list(Path().iterdir()), "Call `built` before making any file."
        if (key := repr((words, flags, guesses))) not in _copies:
            build(words, *flags, guesses=guesses).ok()
            _copies[key] = shutil.copytree(
                ".", tmp_path_factory.mktemp("copy") / "of", symlinks=True
            )
        else:
            shutil.copytree(_copies[key], ".", symlinks=True, dirs_exist_ok=True)

    return call


@pytest.fixture
def data(built):
    built()
    with wp.open_dataset() as dataset:
        yield dataset


@pytest.fixture
def current():
    return Path("artifacts/custom/current").absolute()


def _built_once(tmp_path_factory, name, *flags, prepare=lambda folder: None):
    """An artifacts folder that all the test processes share. Tests must not change it."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / name
    with FileLock(f"{folder}.lock"):
        if not list(folder.glob("*/current")):
            prepare(folder)
            forks.run(WORDLE, "build", "--direct", "--artifacts", folder, *flags).ok()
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
    """The original lists with every table of `--with all`. Each further opener costs seconds."""
    return _built_once(tmp_path_factory, "everything", "--with", "all", "--openers", "salet")


@pytest.fixture(scope="session")
def book_folder(tmp_path_factory, everything_folder):
    """The same with the book. Its journals spare minutes of searching, and the audits replay it."""

    def prepare(folder):
        shutil.copytree(everything_folder, folder, symlinks=True)
        shutil.unpack_archive(ROOT / "tests/fixtures/original-proofs.tar.xz", folder / "original")

    return _built_once(tmp_path_factory, "book", "--with", "book", prepare=prepare)
