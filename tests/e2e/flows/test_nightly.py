"""The nightly outlasts what fails around it. Every server here is real, and on loopback."""

import json
import os
import re
import shlex
import signal
import sqlite3
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from support import forks
from support.files import edit_json, runs_of
from support.nightly import YEARLY, copy_database, start_nightly
from support.processes import BIN, WORDLE, child, is_gone, said, wait_for
from support.servers import SECRET, answers, ask, free_port, squatter, wait_for_server, webhook
from support.words import WORDS, write_list

from wordle_pipeline.flows.server import Server

pytestmark = pytest.mark.xdist_group("prefect")


def outcomes(dataset):
    return [run["outcome"] for run in runs_of(dataset)]


def start_run(api, name):
    [deployment] = ask(api, "deployments/filter", deployments={"name": {"any_": [name]}})
    return ask(api, f"deployments/{deployment['id']}/create_flow_run")["id"]


def state_of(api, run_id):
    return ask(api, "flow_runs/filter", flow_runs={"id": {"any_": [run_id]}})[0]["state_type"]


def scheduled_runs(api, deployment_id):
    runs = ask(api, "flow_runs/filter", deployments={"id": {"any_": [deployment_id]}})
    return [run for run in runs if run["state_type"] == "SCHEDULED"]


@contextmanager
def users_server(port=0, database=None):
    """Stands in for a server of the user's own: one that the nightly did not start, and cannot."""
    with Server(port, database) as server:
        server.wait()
        yield f"{server.address}/api"


def test_two_datasets_build_on_schedule_while_a_third_fails(nightly, wordle, monkeypatch):
    write_list("words.txt", WORDS)
    Path("wordle.toml").write_text(
        """cron = "* * * * * */20"
        notify = ["${HOOK}"]
        [datasets]
        one.solutions = "words.txt"
        broken.solutions = "${TOKEN}.txt"
        two.guesses = "words.txt"
        """
    )
    port, names = free_port(), ["broken", "one", "two"]
    api, flags = f"http://127.0.0.1:{port}/api", ["--config", "wordle.toml", "--port", port]
    with webhook() as (address, messages):
        monkeypatch.setenv("HOOK", address)
        monkeypatch.setenv("TOKEN", SECRET)
        with start_nightly(*flags, migrated=nightly.migrated) as process:
            wait_for(lambda: all(map(outcomes, names)) and messages, log="log")
            assert [outcomes(name)[0] for name in names] == ["failed", "built", "built"]
            assert messages[0]["title"] == "Wordle dataset broken failed"
            deployments = ask(api, "deployments/filter")
            assert sorted(d["name"] for d in deployments) == [f"nightly-{name}" for name in names]
            held = [deployments, ask(api, "flow_runs/filter"), ask(api, "logs/filter")]
            assert SECRET not in json.dumps(held) + Path("log").read_text()
            assert wordle("status").status == 1

            # A run is recorded a moment before its flow ends.
            wait_for(lambda: len(re.findall("Flow run .* Finished", Path("log").read_text())) >= 3)
            child(process, "flows.server_process").kill()
            write_list(f"{SECRET}.txt", WORDS)
            said("Starting it again")
            wait_for(lambda: messages[-1]["title"] == "Wordle dataset broken recovered", log="log")
            process.send_signal(signal.SIGTERM)
            assert process.wait(60) == 0
    assert "Traceback" not in Path("log").read_text()


def test_an_outage_of_the_users_server_and_the_runs_that_were_missed(nightly, built):
    built()
    [record] = Path("artifacts/custom/runs").iterdir()
    edit_json(record, started_at=(datetime.now(UTC) - timedelta(days=20 * 365)).isoformat())
    port, kept = free_port(), copy_database(nightly.migrated, Path("users.db").absolute())
    flags = ["--solutions", "words.txt", *YEARLY]
    with users_server(port, kept) as api, ExitStack() as stack:
        environment = os.environ | {"PREFECT_API_URL": api}
        process = stack.enter_context(start_nightly(*flags, env=environment))
        wait_for(
            lambda: len(outcomes("custom")) == 2 and not child(process, "flows.run_process"),
            log="log",
        )
        said("Making up")
        still_running = stack.pop_all()

    with still_running:
        said("Builds wait until it answers")
        # Meanwhile the server's schedule has come round three times.
        process.suspend()
        with users_server(port, kept):
            [deployment] = ask(api, "deployments/filter")
            late = [start_run(api, "nightly") for _ in range(3)]
            with closing(sqlite3.connect(kept, timeout=30)) as database, database:
                marks = ", ".join("?" * len(late))
                database.execute(
                    f"update flow_run set auto_scheduled = 1 where id in ({marks})", late
                )
            process.resume()
            ended = ["CANCELLED", "CANCELLED", "COMPLETED"]
            wait_for_server(
                lambda: sorted(state_of(api, run_id) for run_id in late) == ended, log="log"
            )
            process.send_signal(signal.SIGHUP)
            assert process.wait(60) == 0
            assert ask(api, "deployments/filter")[0]["paused"] != deployment["paused"]
    assert outcomes("custom") == ["built", "unchanged", "unchanged"]
    assert "Traceback" not in Path("log").read_text()


def test_no_run_ends_unseen_or_is_left_behind(api, wordle):
    """The list is a pipe that nobody writes to, so each run waits for as long as it is let."""
    Path("wordle.toml").write_text("datasets.one.solutions = 'words.txt'")
    write_list("words.txt", WORDS)

    def stuck_run():
        run_id = start_run(api, "nightly-one")
        wait_for(lambda: list(Path("artifacts/one/runs").glob("running-*")), log="log")
        return run_id

    with start_nightly("--config", "wordle.toml", *YEARLY) as process:
        said("UI:")
        Path("words.txt").unlink()
        os.mkfifo("words.txt")

        run_id = stuck_run()
        child(process, "flows.run_process").kill()
        wait_for_server(lambda: state_of(api, run_id) == "CRASHED", log="log")
        assert "killed" in runs_of("one")[-1]["message"]

        run_id = stuck_run()
        ask(api, f"flow_runs/{run_id}/set_state", state={"type": "CANCELLING"})
        wait_for_server(lambda: state_of(api, run_id) in ("CANCELLED", "CRASHED"), log="log")
        wait_for(lambda: len(outcomes("one")) == 2, log="log")

        text = Path("wordle.toml").read_text()
        Path("wordle.toml").write_text("[half written")
        start_run(api, "nightly-one")
        wait_for(lambda: len(outcomes("one")) == 3, log="log")
        assert "not valid TOML" in runs_of("one")[-1]["message"]
        Path("wordle.toml").write_text(text)

        stuck_run()
        family = process.children(recursive=True)
        process.kill()
        wait_for(lambda: all(map(is_gone, family)), 30)
    assert wordle("status").status == 1
    assert outcomes("one") == ["failed"] * 4


def test_a_paused_deployment_a_timeout_and_a_run_in_another_folder(api, built):
    built()
    [record] = Path("artifacts/custom/runs").iterdir()
    flags = ["--solutions", "words.txt", "--deployment", "paused", *YEARLY]

    def finished(**parameters):
        run_id = ask(api, f"{address}/create_flow_run", parameters=parameters)["id"]
        wait_for_server(lambda: state_of(api, run_id) in ("COMPLETED", "FAILED"), log="log")
        wait_for(lambda: not child(process, "flows.run_process"))
        return state_of(api, run_id)

    with start_nightly(*flags) as process:
        said("UI:")
        [deployment] = ask(api, "deployments/filter", deployments={"name": {"any_": ["paused"]}})
        address = f"deployments/{deployment['id']}"
        ask(api, f"{address}/pause_deployment")
        process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 0

    edit_json(record, started_at=(datetime.now(UTC) - timedelta(days=20 * 365)).isoformat())
    os.mkfifo("pipe")
    with start_nightly(*flags) as process:
        said("stays paused")
        assert finished(artifacts=str(Path("other").absolute())) == "COMPLETED"
        assert finished(solutions=str(Path("pipe").absolute()), timeout="1s") == "FAILED"
        [(url, command)] = re.findall(r"=(\S+) prefect (.* resume .*)", Path("log").read_text())
        assert url == api
        forks.run(BIN / "prefect", *shlex.split(command)).ok()
        wait_for_server(lambda: scheduled_runs(api, deployment["id"]), log="log")
        process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 0
    assert "Making up" not in Path("log").read_text()
    assert outcomes("custom") == ["built", "failed"]
    assert "timed out" in runs_of("custom")[-1]["message"]


def test_a_nightly_whose_server_cannot_be_restarted_says_so(nightly):
    write_list("words.txt", WORDS)
    port = free_port()
    with webhook() as (address, messages):
        Path("wordle.toml").write_text(
            f"notify = '{address}'\ndatasets.one.solutions = 'words.txt'"
        )
        flags = ["--config", "wordle.toml", "--port", port, *YEARLY]
        with start_nightly(*flags, migrated=nightly.migrated) as process:
            said("UI:")
            process.suspend()
            (server := child(process, "flows.server_process")).kill()
            wait_for(lambda: is_gone(server) and not answers(port))
            with squatter(port):
                process.resume()
                assert process.wait(120) == 2
    assert "The nightly has stopped" in messages[0]["message"]
    assert outcomes("one") == ["failed"]


def test_a_missing_password(monkeypatch):
    build = [WORDLE, "build", "--solutions", write_list("words.txt", WORDS)]
    monkeypatch.setenv("PREFECT_SERVER_API_AUTH_STRING", f"admin:{SECRET}")
    with users_server() as api:
        monkeypatch.delenv("PREFECT_SERVER_API_AUTH_STRING")
        monkeypatch.setenv("PREFECT_API_URL", api)
        for command in (build, [WORDLE, "nightly"]):
            result = forks.run(*command).refused("refused us", "PREFECT_API_AUTH_STRING", status=1)
            assert len(result.err.splitlines()) == 1
        monkeypatch.setenv("PREFECT_API_AUTH_STRING", f"admin:{SECRET}")
        forks.run(*build).ok()
