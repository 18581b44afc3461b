"""The same build on a real `dask scheduler` with `dask worker` processes."""

import json
import os
import shutil
import signal
import sys
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from distributed import Client
from support import forks
from support.files import ROOT
from support.processes import BIN, WORDLE, needs, pause, run, running, wait_for
from support.servers import free_port
from support.words import WORDS, bundled, random_words, write_list

from wordle_pipeline import WordleError
from wordle_pipeline.execution import cluster
from wordle_pipeline.execution.pool import Shared
from wordle_pipeline.execution.workers import open_pool
from wordle_pipeline.scoring.kernel import make_lexicon
from wordle_pipeline.search.game import start
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.starting import make_search
from wordle_pipeline.search.trees import SharedPosition

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
WORKER = ["--nthreads", 1, "--no-nanny", *LOOPBACK]


@contextmanager
def scheduler_process(log):
    port = free_port()
    with forks.running(BIN / "dask", "scheduler", "--port", port, *LOOPBACK, log=log) as process:
        wait_for(lambda: "Scheduler at" in Path(log).read_text(), log=log)
        yield process, f"tcp://127.0.0.1:{port}"


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    with scheduler_process(tmp_path_factory.mktemp("dask") / "log") as (_, address):
        yield address


@contextmanager
def workers(scheduler, count, *prefix, **environment):
    # A fork has our package already, and cannot be started by another program.
    launch = running if prefix or environment else forks.running
    command = [*prefix, BIN / "dask", "worker", scheduler, *WORKER]
    with Client(scheduler) as client:
        with ExitStack() as stack:
            started = [
                stack.enter_context(launch(*command, log=f"log{n}", env=os.environ | environment))
                for n in range(count)
            ]
            client.wait_for_workers(count, timeout=120)
            yield started
        wait_for(lambda: not client.nthreads())


def files(folder):
    """The hash of each partition, and the rows of each other table."""
    build = Path(folder, "current")
    return {
        name: record if name.startswith("scores/") else pq.read_table(build / name)
        for name, record in json.loads((build / "manifest.json").read_text())["files"].items()
    }


def test_the_same_rows_as_a_local_build_though_a_worker_is_killed(scheduler, original_folder):
    with (
        workers(scheduler, 2) as (doomed, _),
        forks.running(WORDLE, "build", "--direct", "--scheduler", scheduler, log="log") as build,
    ):
        wait_for(lambda: list(Path("artifacts").glob("*/builds/*/.work/task-*.json")), log="log")
        wait_for(lambda: any("/scores/" in file.path for file in doomed.open_files()), log="log")
        doomed.kill()
        assert build.wait(300) == 0, Path("log").read_text()
    assert files("artifacts/original") == files(original_folder / "original")
    assert not list(Path("artifacts/original/current").rglob(".*"))


def test_searches_run_on_the_cluster(scheduler, build):
    words = random_words(11, 40)
    flags = [
        "--with",
        "second-guesses,pairs,strategies,book,pair-costs",
        "--openers",
        words[0],
    ]
    flags += ["--prove", 0, "--modes", "normal,hard,strict"]
    with workers(scheduler, 2):
        build(words, *flags, "--scheduler", scheduler).ok()
    build(words, *flags, "--name", "local").ok()
    assert files("artifacts/custom") == files("artifacts/local")


def test_a_cluster_shares_one_position_as_threads_do(scheduler):
    words = bundled("original-solutions")[::12]

    def best(address):
        with open_pool(1, address) as pool:
            search = make_search(Shared(partial(make_lexicon, words, words)), pool)
            shared = SharedPosition(search, Objective(mode="hard"), False, start(search.words, 5))
            return (found := shared.solved()).least, shared.preferred(found)

    with workers(scheduler, 2):
        assert best(scheduler) == best(None)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_ending_a_build_frees_the_workers(scheduler, ending):
    """Left alone, this one bucket of the worst opener would keep the worker busy for hours."""
    write_list("words.txt", [*bundled("nyt-guesses")[::3], "qajaq"])
    flags = ["--solutions", "words.txt", "--with", "strategies", "--openers", "qajaq"]
    command = [WORDLE, "build", "--direct", *flags, "--scheduler", scheduler, "--max-guesses", 20]
    with workers(scheduler, 1) as [worker]:
        with forks.running(*command, log="log") as process:
            wait_for(lambda: "Optimal qajaq" in Path("log").read_text(), log="log")
            started = worker.cpu_times().user
            wait_for(lambda: worker.cpu_times().user > started + 1)
            process.send_signal(ending)
            process.wait(30)
        small = ["--solutions", write_list("few.txt", WORDS), "--name", "next"]
        with forks.running(*command[:3], *small, "--scheduler", scheduler, log="log") as process:
            assert process.wait(60) == 0


@pytest.mark.parametrize(
    ("file", "addition", "phrase"),
    [
        ("__init__.py", "__version__ = '0.1'", "has version 0.1 of wordle-pipeline"),
        ("__init__.py", "raise ImportError", "has no wordle-pipeline"),
        ("scoring/kernel.py", "# Changed.", "has other code"),
        ("wordlists/spelling.py", "# Changed.", "has other code"),
    ],
)
def test_a_worker_with_another_package(scheduler, build, file, addition, phrase):
    package = shutil.copytree(ROOT / "pipeline", Path("other/wordle_pipeline").absolute())
    shutil.copytree(ROOT / "sql", package / "sql")
    (package / file).write_text((package / file).read_text() + addition)
    with workers(scheduler, 1, PYTHONPATH=str(package.parent)):
        build(WORDS, "--scheduler", scheduler).refused(phrase, "Install the same", status=1)


def test_a_worker_that_cannot_see_the_folder(scheduler, build):
    can_hide = shutil.which("unshare") and not run("unshare", "-rm", "true").status
    needs(can_hide, "a mount namespace to hide the folder in")
    Path("artifacts").mkdir()
    hide = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs tmpfs artifacts && exec "$@"', "sh"]
    with workers(scheduler, 1, *hide):
        build(WORDS, "--scheduler", scheduler).refused("cannot see", "--artifacts", status=1)


def test_no_workers(scheduler, build, monkeypatch):
    build(WORDS, "--scheduler", scheduler).refused("no workers", status=1)
    monkeypatch.setattr(cluster, "NO_WORKER_SECONDS", 1)
    with cluster.open_cluster(scheduler, 1) as pool, pytest.raises(WordleError, match="lost all"):
        pool.run(print, Shared(sys.getrecursionlimit), [()], print)


def test_a_worker_that_has_paused_for_memory(scheduler, build, monkeypatch):
    def starve(dask_worker):
        dask_worker.memory_manager.memory_limit = 1

    monkeypatch.setattr(cluster, "NO_WORKER_SECONDS", 2)
    with workers(scheduler, 1), cluster.open_cluster(scheduler, 1) as pool:
        # A task that merely takes long is no stall.
        pool.run(pause, Shared(str), [(3,)], print)
        pool.client.run(starve)
        wait_for(lambda: "paused" in pool._why_idle())
        with pytest.raises(WordleError, match="short of memory"):
            pool.run(print, Shared(sys.getrecursionlimit), [()], print)
        build(WORDS, "--scheduler", scheduler).refused("has paused", status=1)


def test_a_worker_on_another_python(scheduler, build):
    """It only says that it is, which is all that the check may go by."""

    def pretend():
        from distributed import versions

        host = versions.get_system_info()
        versions.get_system_info = lambda: host | {"python": "3.99.0.final.0"}

    with workers(scheduler, 1), Client(scheduler) as client:
        client.run(pretend)
        build(WORDS, "--scheduler", scheduler).refused("runs Python 3.99", status=1)


def test_a_scheduler_that_dies_part_way():
    with scheduler_process("scheduler.log") as (process, address), ExitStack() as stack:
        stack.enter_context(
            forks.running(BIN / "dask", "worker", address, *WORKER, log="worker.log")
        )
        wait_for(lambda: "Registered to" in Path("worker.log").read_text(), log="worker.log")
        command = [WORDLE, "build", "--direct", "--scheduler", address]
        build = stack.enter_context(forks.running(*command, log="log"))
        wait_for(lambda: list(Path("artifacts").glob("*/builds/*/.work/task-*.json")), log="log")
        process.kill()
        assert build.wait(120) == 1
    assert "Lost the connection" in Path("log").read_text()
    assert "Traceback" not in Path("log").read_text()


def test_a_scheduler_that_is_not_there(build, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 1)
    address = f"tcp://127.0.0.1:{free_port()}"
    build(WORDS, "--scheduler", address).refused(
        f"Cannot reach a Dask scheduler at {address}", status=1
    )
    build(WORDS, "--scheduler", "nonsense://127.0.0.1:1").refused("tcp://host:8786")
