"""The flow and its schedule, against real Prefect servers on loopback."""

import inspect
import json
import os
import signal
import sys
import urllib.request
from contextlib import ExitStack
from dataclasses import fields
from pathlib import Path

import pytest
from support import forks
from support.files import ROOT, runs_of
from support.nightly import start_nightly
from support.processes import BIN, WORDLE, child, is_gone, run, said, wait_for
from support.servers import (
    SECRET,
    ask,
    free_port,
    listening,
    status_of,
    wait_for_server,
    web_server,
)
from support.words import WORDS, write_list

import wordle_pipeline as wp
from wordle_pipeline.runner.options import BuildOptions

pytestmark = pytest.mark.xdist_group("prefect")

STAGES = [
    "read",
    "compare",
    "prepare",
    "score",
    "aggregate",
    "audit",
    "catalog",
    "publish",
    "prune",
]
BUILD = [WORDLE, "build", "--solutions", "words.txt"]
# `wordle`, with a stage that fails a given number of times before it works.
FAILING = """
import sys
from wordle_pipeline.base import errors
from wordle_pipeline.app.main import main
from wordle_pipeline.runner import workspace

faults, audit = [eval(sys.argv.pop(1))] * int(sys.argv.pop(1)), workspace.audit

def failing(work):
    print("tried", file=sys.stderr)
    if faults:
        raise faults.pop()
    audit(work)

workspace.audit = failing
main()
"""
ENDLESS_AUDIT = """
import sys
from wordle_pipeline.app.main import main
from wordle_pipeline.runner import workspace
from wordle_pipeline.store.connection import fetch

def endless(space):
    print("tried", file=sys.stderr)
    with space.opened([]) as connection:
        fetch(connection, "select sum(hash(range)) from range(1000000000000)")

workspace.audit = endless
main()
"""


@pytest.fixture(autouse=True)
def _words():
    write_list("words.txt", WORDS)


def last_run(api):
    return ask(
        api,
        "flow_runs/filter",
        sort="START_TIME_DESC",
        flow_runs={"start_time": {"is_null_": False}},
    )[0]


def live_words(**place):
    with wp.open_dataset(**place) as data:
        return data.candidates()


def test_the_flow_takes_every_build_option():
    from wordle_pipeline.flows.build import wordle_build

    taken = inspect.signature(wordle_build.fn).parameters.values()
    assert {p.name: (p.annotation, p.default) for p in taken} == {
        field.name: (field.type, field.default) for field in fields(BuildOptions)
    }
    assert {p.kind for p in taken} == {inspect.Parameter.KEYWORD_ONLY}


def test_usage_reports_are_off_before_prefect_is_imported(monkeypatch):
    for name in ("DO_NOT_TRACK", "PREFECT_SERVER_ANALYTICS_ENABLED"):
        monkeypatch.delenv(name)
    script = (
        "import os, sys, wordle_pipeline.flows; print('prefect' in sys.modules, "
        "os.environ['PREFECT_SERVER_ANALYTICS_ENABLED'], os.environ['DO_NOT_TRACK'])"
    )
    assert run(sys.executable, "-c", script).ok().out == "False false 1\n"


def test_a_server_named_by_a_profile_is_used(nightly, tmp_path, monkeypatch):
    (profiles := tmp_path / "profiles.toml").write_text(
        f"active = 'own'\n[profiles.own]\nPREFECT_API_URL = '{nightly.api}'"
    )
    monkeypatch.setenv("PREFECT_PROFILES_PATH", str(profiles))
    for name in ("first", "first"):
        before = len(ask(nightly.api, "flow_runs/filter"))
        assert "temporary" not in forks.run(*BUILD, "--name", name).ok().err
        assert len(ask(nightly.api, "flow_runs/filter")) > before


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 201),
        ({"Origin": "http://127.0.0.1:{port}"}, 201),
        ({"Origin": "http://localhost:9", "Host": "localhost:9"}, 201),
        ({"Origin": "http://elsewhere.invalid"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "elsewhere.invalid:{port}"}, 403),
        ({"Host": "localhost.invalid", "Origin": "http://localhost.invalid"}, 403),
    ],
)
def test_our_server_answers_no_other_page(nightly, headers, status):
    headers = {name: value.format(port=nightly.port) for name, value in headers.items()}
    before = ask(nightly.api, "variables/count")
    body = json.dumps({"name": f"variable_{before}", "value": 1})
    assert status_of(nightly.port, "POST", "/api/variables/", body, **headers) == status
    assert ask(nightly.api, "variables/count") == before + (status == 201)


def test_a_second_nightly_is_refused_and_leaves_the_first_alone(nightly, monkeypatch):
    same = [WORDLE, "nightly", "--solutions", "words.txt", "--port", 0]
    home = os.environ | {"PREFECT_HOME": str(nightly.folder / "prefect")}
    forks.run(*same, cwd=nightly.folder, env=home).refused("Another nightly is already building")
    # Another dataset on another port has a database, and so a deployment, of its own.
    with start_nightly(*same[2:], migrated=nightly.migrated, env=home) as other:
        said("UI:")
        family = other.children(recursive=True)
        assert family
        other.kill()  # Even this takes its server with it.
        wait_for(lambda: all(map(is_gone, family)), 30)
    monkeypatch.setenv("PREFECT_API_URL", nightly.api)
    forks.run(*same).refused("already serves wordle-build/nightly", "--deployment")
    [deployment] = ask(
        nightly.api, "deployments/filter", deployments={"name": {"any_": ["nightly"]}}
    )
    assert not deployment["paused"]
    assert deployment["parameters"]["solutions"] == str(nightly.folder / "words.txt")


def test_a_configured_server_records_the_stages_and_the_openers(api):
    result = forks.run(*BUILD, "--format", "json")
    assert "temporary" not in result.err
    flow_run = last_run(api)
    assert flow_run["state_type"] == "COMPLETED"
    its_own = {"flow_runs": {"id": {"any_": [flow_run["id"]]}}}

    def completed():
        runs = ask(api, "task_runs/filter", sort="EXPECTED_START_TIME_ASC", **its_own)
        return [r["name"].rpartition("-")[0] for r in runs if r["state_type"] == "COMPLETED"]

    wait_for_server(lambda: completed() == STAGES, 60)
    [artifact] = ask(api, "artifacts/filter", **its_own)
    assert (artifact["type"], json.loads(artifact["data"])) == ("table", result.json)


@pytest.mark.parametrize(
    ("fault", "status", "tries", "state"),
    [
        ("OSError('A passing fault')", 0, 2, "COMPLETED"),
        ("KeyError('A bug')", 1, 1, "FAILED"),
        ("PermissionError(13, 'Permission denied')", 1, 1, "FAILED"),
        ("errors.AuditError('A failed audit')", 1, 1, "FAILED"),
        ("errors.InputError('Bad input')", 2, 1, "FAILED"),
    ],
)
def test_only_passing_faults_are_retried(api, fault, status, tries, state):
    result = forks.run("-c", FAILING, fault, 1, *BUILD[1:])
    assert (result.status, result.err.count("tried\n")) == (status, tries), result.err
    assert "Traceback" not in result.err
    assert last_run(api)["state_type"] == state


def test_ctrl_c_in_a_query_is_not_retried(api):
    with forks.running("-c", ENDLESS_AUDIT, *BUILD[1:], log="log") as process:
        wait_for(lambda: "tried" in Path("log").read_text(), log="log")
        started = process.cpu_times().user
        wait_for(lambda: process.cpu_times().user > started + 0.5)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
    assert Path("log").read_text().endswith("tried\nInterrupted.\n")
    assert (wp.datasets(), last_run(api)["state_type"]) == ([], "CRASHED")


def test_a_flow_reads_a_url_and_standard_input_but_stores_no_password(api):
    with web_server(".", password=SECRET) as site:
        url = site.url.replace("://", f"://me:{SECRET}@") + "/words.txt"
        forks.run(WORDLE, "build", "--solutions", url, "--exclude", "-", input="awake").ok()
    assert live_words() == WORDS[1:]
    assert SECRET not in json.dumps([last_run(api), ask(api, "logs/filter")])


def test_add_runs_as_a_flow(api):
    forks.run(*BUILD, "--direct").ok()
    forks.run(WORDLE, "add", "frequencies", "--language", "fr").ok()
    assert last_run(api)["parameters"]["extras"] == ["frequencies"]
    with wp.open_dataset() as data:
        assert (data.manifest["inputs"]["language"], "word_frequencies" in data.tables) == (
            "fr",
            True,
        )


def test_a_run_on_demand(nightly, api):
    assert b"<html" in urllib.request.urlopen(api.removesuffix("api")).read().lower()
    command = [BIN / "prefect", "deployment", "run", "wordle-build/nightly", "--watch"]
    command += ["--watch-interval", 1]
    forks.run(*command).ok()
    assert live_words(artifacts=nightly.folder / "artifacts") == WORDS
    assert forks.run(*command, "--param", "length=9").status == 1
    assert "no word has 9 letters" in last_run(api)["state"]["message"]
    assert [run["outcome"] for run in runs_of("custom", nightly.folder / "artifacts")] == [
        *("built", "failed")
    ]


def test_a_scheduled_run_fires_and_ctrl_c_stops_cleanly(api):
    flags = ["--cron", "* * * * * */10", "--timezone", "Asia/Tokyo", "--deployment", "often"]
    wanted = {
        "deployments": {"name": {"any_": ["often"]}},
        "flow_runs": {"state": {"type": {"any_": ["COMPLETED"]}}},
    }
    with ExitStack() as stack:
        # Only the nightly is given the password, and the run's own process needs it.
        site = stack.enter_context(web_server(".", password=SECRET))
        url = site.url.replace("://", f"://me:{SECRET}@") + "/words.txt"
        process = stack.enter_context(start_nightly("--solutions", url, *flags))
        run_process = wait_for(lambda: child(process, "flows.run_process"), log="log")
        assert SECRET not in str([run_process.environ(), run_process.cmdline()])
        said("Finished in state Completed")
        completed = wait_for_server(lambda: ask(api, "flow_runs/filter", **wanted), log="log")
        assert "Starting a Prefect server" not in Path("log").read_text()
        assert {address.ip for address in listening(process)} <= {"127.0.0.1"}
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0
    assert all(flow_run["auto_scheduled"] for flow_run in completed)
    assert SECRET not in json.dumps(completed) + Path("log").read_text()
    assert live_words() == WORDS
    assert "Traceback" not in Path("log").read_text()


def test_prefect_yaml_deploys_to_a_work_pool(api, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    text = (ROOT / "prefect.yaml").read_text()
    Path("prefect.yaml").write_text(text.replace("name: nightly", "name: pooled"))
    prefect = [BIN / "prefect", "--no-prompt"]
    forks.run(*prefect, "work-pool", "create", "default", "--type", "process").ok()
    forks.run(*prefect, "deploy", "--name", "pooled").ok()
    small = json.dumps({"lists": None, "solutions": str(tmp_path / "words.txt")})
    forks.run(*prefect, "deployment", "run", "wordle-build/pooled", "--params", small).ok()
    worked = forks.run(*prefect, "worker", "start", "--pool", "default", "--run-once").ok()
    assert wp.datasets("~/wordle-artifacts") == ["custom"], worked.out + worked.err


@pytest.mark.parametrize(
    ("flags", "phrase"),
    [
        (["--cron", "often"], "--cron 'often'"),
        (["--cron", "0 3 30 2 *"], "never fires"),
        (["--solutions", "-"], "Give files or URLs"),
        (["--timezone", "Mars/Olympus"], "--timezone 'Mars/Olympus'"),
        (["--solutions", "missing.txt"], "missing.txt"),
        (["--artifacts", "words.txt/inside"], "writable"),
    ],
)
def test_nightly_refuses_mistakes_at_once(flags, phrase):
    forks.run(WORDLE, "nightly", *flags).refused(phrase)


def test_a_port_in_use_and_a_server_that_is_down(nightly, monkeypatch):
    forks.run(WORDLE, "nightly", "--port", nightly.port).refused("--port")
    monkeypatch.setenv("PREFECT_API_URL", f"http://127.0.0.1:{free_port()}/api")
    forks.run(*BUILD).refused("Cannot reach the Prefect server", "--direct", status=1)
    assert "Cannot reach the Prefect server" in runs_of("custom")[-1]["message"]
