"""Push and pull, against a real S3 server, a folder and an HTTP server, all of the test's own."""

import hashlib
import json
import re
import shlex
import shutil
import signal
import sys
from datetime import UTC, datetime, timedelta
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import duckdb
import pytest
from support import forks
from support.files import ROOT, copy_fixture, damage, edit_json, runs_of, snapshot
from support.processes import run
from support.servers import SECRET, tap, web_server
from support.words import WORDS, write_list

import wordle_pipeline as wp
from wordle_pipeline.base import remote

OTHER = [*WORDS[:-1], "naval"]
PART = "scores/part-00000.parquet"
THERE = ["--artifacts", "there", "--name", "custom"]
# `wordle`, killed as it starts its N-th write to the remote store.
KILLED = """
import itertools, os, signal, sys
from wordle_pipeline.app.main import main
from wordle_pipeline.base.remote import Remote

write, writes, last = Remote.write, itertools.count(), int(sys.argv.pop(1))

def doomed(*arguments, **options):
    if next(writes) == last:
        os.kill(os.getpid(), signal.SIGKILL)
    write(*arguments, **options)

Remote.write = doomed
main()
"""


@pytest.fixture
def folder():
    return SimpleNamespace(url=Path("far").absolute().as_uri(), folder=Path("far/custom"))


@pytest.fixture(params=["folder", "s3"])
def far(request):
    return request.getfixturevalue(request.param)


def pulled_words(wordle, url):
    wordle("pull", url, *THERE).ok()
    with wp.open_dataset("custom", "there") as data:
        return data.candidates()


def remote_id(far):
    return json.loads((far.folder / "current.json").read_text())["build"]


def test_a_pull_gives_the_same_answers(build, wordle, current, far):
    build([f"{word} {n}" for n, word in enumerate(WORDS)], "--with", "frequencies").ok()
    assert "sent 11 files" in wordle("push", far.url).ok().err
    before = snapshot(far.folder)
    assert "nothing to send" in wordle("push", far.url).ok().err
    assert snapshot(far.folder) == before
    assert {path.name: path.read_bytes() for path in far.folder.glob("latest/*")} == {
        path.name: path.read_bytes() for path in current.glob("*.parquet")
    }

    assert "now has" in wordle("pull", far.url, *THERE).ok().err
    for command in (["top", "--common"], ["suggest", "cigar:BBBBB"], ["builds"], ["verify"]):
        assert wordle(*command, *THERE).ok() == wordle(*command).ok()
    shutil.rmtree("artifacts")
    with duckdb.connect("there/custom/current/wordle.duckdb", read_only=True) as database:
        assert database.execute("select count(*) from scores").fetchall() == [(64,)]
    assert "up to date" in wordle("pull", far.url, *THERE).ok().err
    damage(Path("there/custom/current/buckets.parquet"))
    wordle("pull", far.url, *THERE).ok()
    wordle("verify", *THERE).ok()
    assert [run["outcome"] for run in runs_of("custom", "there")] == ["built", "unchanged", "built"]


@pytest.mark.parametrize("fixture", ["format-1", "format-2"])
def test_every_format_travels_over_http(wordle, fixture):
    copy_fixture(fixture)
    wordle("push", "site").ok()
    with web_server("site", password=SECRET) as site:
        wordle("pull", site.url, "--name", "tiny", "--artifacts", "there").refused("refused")
        private = site.url.replace("://", f"://me:{SECRET}@")
        result = wordle("pull", private, "--name", "tiny", "--artifacts", "there").ok()
        wordle("push", private).refused("can only be read")
    assert wordle("top", "--artifacts", "there").ok() == wordle("top").ok()
    assert SECRET not in result.err + json.dumps(runs_of("tiny", "there"))


def test_the_recipe_in_the_docs(build, wordle, far, monkeypatch):
    monkeypatch.setenv("AWS_RESPONSE_CHECKSUM_VALIDATION", "when_required")
    build(WORDS, "--name", "original").ok()
    wordle("push", far.url).ok()
    [recipe] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/remote.md").read_text(), re.DOTALL)
    assert forks.run("-c", recipe.replace("shared-folder", far.url)).ok().out == "8 8\n"


def test_a_push_killed_at_any_point_leaves_readers_on_the_old_build(built, build, wordle, far):
    built()
    wordle("push", far.url).ok()
    old = remote_id(far)
    build(OTHER).ok()
    shutil.copytree(far.folder, "start")
    # The history, the ledger, four files and their manifest, three in `latest/`, the pointer, two
    # packages, and the ledger again.
    for writes in range(14):
        shutil.rmtree(far.folder)
        shutil.copytree("start", far.folder)
        assert forks.run("-c", KILLED, writes, "push", far.url).status == -signal.SIGKILL
        assert (remote_id(far) == old) == (writes < 11)
        shutil.rmtree("there", ignore_errors=True)
        assert pulled_words(wordle, far.url) == (WORDS if writes < 11 else sorted(OTHER))
        if writes == 5:
            assert "sent 6 files" in wordle("push", far.url).ok().err
            assert pulled_words(wordle, far.url) == sorted(OTHER)


def forget_all_but_the_live_build(wordle, *place):
    """As pruning leaves a dataset once its records of runs have expired."""
    wordle("prune", "--keep", 1, "--grace-hours", 0, *place).ok()
    folder = Path("there/custom" if place else "artifacts/custom")
    assert len(list(folder.glob("builds/*"))) == 1
    shutil.rmtree(folder / "runs")
    (folder / "history.json").unlink()


def remedies(error):
    lines = (line for line in error.splitlines() if line.startswith("wordle "))
    return {words[1]: words[1:] for words in map(shlex.split, lines)}


@pytest.mark.parametrize(("far", "remedy"), [("folder", "pull"), ("s3", "push")], indirect=["far"])
def test_a_push_over_someone_elses_build_is_refused(built, build, wordle, far, remedy):
    built()
    wordle("push", far.url).ok()
    build(OTHER, *THERE).ok()
    before = snapshot(far.folder)
    for _ in range(2):
        said = wordle("push", far.url, *THERE).refused(remote_id(far), "never pushed").err
    assert snapshot(far.folder) == before

    wordle(*remedies(said)[remedy]).ok()
    if remedy == "pull":
        wordle("rollback", *THERE).ok()
        build(WORDS[1:], *THERE).ok()
        forget_all_but_the_live_build(wordle, *THERE)
        wordle("push", far.url, *THERE).ok()
    assert remote_id(far) == Path("there/custom/current").resolve().name
    wordle("push", far.url).refused("never pushed")


def test_a_pull_that_failed_gives_no_leave_to_push(built, build, wordle, folder):
    built()
    wordle("push", folder.url).ok()
    damage(folder.folder / "builds" / remote_id(folder) / PART)
    build(OTHER, *THERE).ok()
    wordle("pull", folder.url, *THERE).refused("damaged", status=1)
    wordle("push", folder.url, *THERE).refused("never pushed")


def test_a_configured_push_is_refused_too_even_in_a_forced_build(built, wordle, folder):
    built()
    wordle("push", "far").ok()
    theirs = remote_id(folder)
    Path("wordle.toml").write_text(
        "artifacts = 'there'\n[datasets.custom]\nsolutions = 'words.txt'\npush = 'far'"
    )
    command = ["build", "--direct", "--config", "wordle.toml", "--force"]
    result = wordle(*command)
    assert (result.status, remote_id(folder)) == (1, theirs)
    assert "never pushed" in runs_of("custom", "there")[-1]["message"]
    wordle(*remedies(result.err)["pull"]).ok()
    wordle(*command).ok()
    assert remote_id(folder) == Path("there/custom/current").resolve().name != theirs


def test_our_own_build_is_known_after_a_kill_and_a_prune_at_any_url(built, build, wordle, folder):
    built()
    # This write comes just after the remote pointer has moved.
    assert forks.run("-c", KILLED, 11, "push", folder.url).status == -signal.SIGKILL
    old = remote_id(folder)
    build(OTHER).ok()
    forget_all_but_the_live_build(wordle)
    Path("alias").symlink_to("far")
    wordle("push", "alias/").ok()
    assert remote_id(folder) != old


@pytest.mark.parametrize("evidence", ["history", "runs"])
def test_what_release_1_pushed_is_known(built, build, wordle, folder, evidence):
    built()
    wordle("push", folder.url).ok()
    Path("artifacts/custom/exchanged.txt").unlink()  # Release 1 left all else the same.
    build(OTHER).ok()
    if evidence == "runs":
        wordle("prune", "--keep", 1, "--grace-hours", 0).ok()
        Path("artifacts/custom/history.json").unlink()
    else:
        shutil.rmtree("artifacts/custom/runs")
    wordle("push", folder.url).ok()
    assert pulled_words(wordle, folder.url) == sorted(OTHER)


def test_a_rollback_moves_the_remote_back_and_fixes_latest(built, build, wordle, current, far):
    built()
    wordle("push", far.url).ok()
    build(OTHER, "--with", "frequencies").ok()
    wordle("push", far.url).ok()
    wordle("rollback").ok()
    assert "sent 3 files" in wordle("push", far.url).ok().err
    assert pulled_words(wordle, far.url) == WORDS
    assert {path.name: path.read_bytes() for path in far.folder.glob("latest/*")} == {
        path.name: path.read_bytes() for path in current.glob("*.parquet")
    }


def test_old_builds_are_pruned_and_nothing_else(build, wordle, current, far):
    ids = []
    for count in range(3, 8):
        build(WORDS[:count]).ok()
        wordle("push", far.url).ok()
        ids.append(current.resolve().name)
    theirs = [f"builds/{ids[0]}/pairs.parquet", "builds/20200101T000000Z-abcdef/words.parquet"]
    for name in (*theirs, "latest/mine.parquet"):
        (far.folder / name).parent.mkdir(exist_ok=True)
        (far.folder / name).write_text("mine")
    ledger = json.loads((far.folder / "pushed.json").read_text())
    for name in (ids[0], *ids[2:]):
        ledger["builds"][name]["used_at"] = (datetime.now(UTC) - timedelta(hours=25)).isoformat()
    edit_json(far.folder / "pushed.json", **ledger)
    wordle("push", far.url).ok()
    assert {path.parent.name for path in far.folder.glob("builds/*/manifest.json")} == set(ids[1:])
    assert [path.name for path in snapshot(far.folder / "builds" / ids[0])] == ["pairs.parquet"]
    assert list(snapshot(far.folder).values()).count(b"mine") == 3


@pytest.mark.parametrize("name", ["latest/words.parquet", "current.json", "pushed.json"])
def test_a_strangers_file_is_never_replaced(built, wordle, folder, name):
    built()
    (folder.folder / name).parent.mkdir(parents=True)
    (folder.folder / name).write_text("mine")
    assert name in wordle("push", folder.url).err
    assert list(snapshot("far").values()) == [b"mine"]


@pytest.mark.parametrize(
    ("far", "file", "harm"),
    [
        *product(["folder"], [PART, "manifest.json"], [damage, Path.unlink]),
        ("s3", PART, Path.unlink),
        ("s3", "manifest.json", damage),
    ],
    indirect=["far"],
)
def test_remote_damage_changes_nothing_here(built, build, wordle, far, file, harm):
    built(OTHER, "--artifacts", "there")
    before = snapshot("there")
    build().ok()
    wordle("push", far.url).ok()
    harm(far.folder / "builds" / remote_id(far) / file)
    wordle("pull", far.url, *THERE).refused("remote build is damaged", file, status=1)
    assert snapshot("there") == before
    assert "sent 1 file" in wordle("push", far.url).ok().err
    assert pulled_words(wordle, far.url) == WORDS


def test_a_stale_pointer_is_not_followed_but_a_rollback_is(built, build, wordle, folder):
    built()
    wordle("push", folder.url).ok()
    stale = b"HTTP/1.0 200 OK\r\n\r\n" + (folder.folder / "current.json").read_bytes()
    build(OTHER).ok()
    wordle("push", folder.url).ok()
    with web_server("far") as site:
        assert pulled_words(wordle, site.url) == sorted(OTHER)
        site.faults += [stale, stale]
        assert "stale copy" in wordle("pull", site.url, *THERE).ok().err
        assert pulled_words(wordle, site.url) == sorted(OTHER)
        wordle("rollback").ok()
        wordle("push", folder.url).ok()
        assert pulled_words(wordle, site.url) == WORDS


def test_what_s3_is_sent(built, wordle, s3, monkeypatch):
    built()
    with tap(s3.port) as (port, heard):
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{port}")
        wordle("push", s3.url).ok()
        puts = dict(re.findall(rb"PUT \S*/custom/(\S+) (.*?)\r\n\r\n", bytes(heard), re.DOTALL))
        heard.clear()
        wordle("push", s3.url).ok()
    assert b"current.json" in puts
    for name, headers in puts.items():
        is_final = name.startswith((b"builds/", b"history/")) and b"datapackage" not in name
        assert (b"Cache-Control: no-cache" in headers) != is_final
        assert b"checksum" not in headers.lower()
    assert not re.search(rb"(GET|PUT) \S*\.parquet ", heard)


def test_a_stalled_store_is_tried_just_three_times(wordle, s3, monkeypatch):
    monkeypatch.setattr(remote, "SILENCE_SECONDS", 0.3)
    with tap(s3.port, answers=False) as (port, heard):
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{port}")
        wordle("rank", "--solutions", "s3://team/words.txt").refused("timed out", status=1)
    assert heard.count(b" HTTP/1.1") == 3


def test_a_folder_may_have_any_name(built, wordle):
    built()
    wordle("push", "the bucket does not exist").ok()
    assert pulled_words(wordle, "the bucket does not exist") == WORDS


def forge(far, change):
    """Change the remote build as someone would who could also make its hashes fit."""
    pointer = json.loads((far.folder / "current.json").read_text())
    path = far.folder / "builds" / pointer["build"] / "manifest.json"
    manifest = json.loads(path.read_text()) | {"checksums": {}}
    change(path.parent, manifest, pointer)
    path.write_text(json.dumps(manifest))
    pointer["manifest_sha256"] = hashlib.sha256(path.read_bytes()).hexdigest()
    (far.folder / "current.json").write_text(json.dumps(pointer))


def a_path_outside(_, manifest, pointer):
    manifest["files"]["../../outside.parquet"] = manifest["files"]["words.parquet"]


def a_database(build, manifest, pointer):
    manifest["files"]["wordle.duckdb"] = manifest["files"]["words.parquet"]


def an_id_outside(_, manifest, pointer):
    pointer["build"] = "../../outside"


def a_huge_file(_, manifest, pointer):
    pointer["sizes"]["words.parquet"] = 10**18


def an_endless_file(build, manifest, pointer):
    (build / "words.parquet").unlink()
    (build / "words.parquet").symlink_to("/dev/zero")


def another_table(build, manifest, pointer):
    shutil.copy(build / "buckets.parquet", build / "guess_stats.parquet")
    manifest["files"]["guess_stats.parquet"] = manifest["files"]["buckets.parquet"]
    pointer["sizes"]["guess_stats.parquet"] = pointer["sizes"]["buckets.parquet"]


@pytest.mark.parametrize(
    "change",
    [a_path_outside, a_database, an_id_outside, a_huge_file, an_endless_file, another_table],
)
def test_a_remote_manifest_is_not_trusted(built, wordle, folder, change):
    built()
    wordle("push", folder.url).ok()
    forge(folder, change)
    wordle("pull", folder.url, *THERE).refused(status=1)
    assert wp.datasets("there") == []
    assert not list(Path().rglob("outside*"))


def test_wrong_credentials_a_missing_bucket_and_a_missing_extra(build, wordle, s3, monkeypatch):
    build().ok()
    wordle("push", "s3://nobodys/wordle").refused("bucket", "does not exist")
    wordle("pull", "s3://nobodys/wordle", *THERE).refused("bucket")
    wordle("pull", s3.url, *THERE).refused("current.json", "--name")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", SECRET)
    for command in (["push", s3.url], ["pull", s3.url, *THERE]):
        assert SECRET not in wordle(*command).refused("refused", "AWS_SECRET_ACCESS_KEY").err
    without = (
        "import sys; sys.modules['s3fs'] = None; from wordle_pipeline.app.main import main; main()"
    )
    run(sys.executable, "-c", without, "push", s3.url).refused("pip install s3fs", status=1)
    assert [path.name for path in s3.folder.parents[2].rglob("*")] == ["team"]


def test_a_failed_push_is_a_failed_run_until_one_succeeds(wordle, current):
    write_list("words.txt", WORDS)
    Path("wordle.toml").write_text("[datasets.custom]\nsolutions = 'words.txt'\npush = 'far/away'")
    Path("far").touch()
    command = ["build", "--direct", "--config", "wordle.toml"]
    assert (wordle(*command).status, wordle("status").status) == (1, 1)
    assert "push failed" in runs_of("custom")[-1]["message"]
    wordle("verify").ok()
    Path("far").unlink()
    assert "up to date" in wordle(*command).ok().err
    wordle("status").ok()
    assert pulled_words(wordle, "far/away") == WORDS


def test_mistakes(build, wordle, current, monkeypatch):
    for flags in (["build", "--direct"], ["top"], ["status"]):
        wordle(*flags, "--artifacts", "s3://team/wordle").refused("wordle push", "wordle pull")
    Path("wordle.toml").write_text("artifacts = 's3://team/wordle'\n[datasets.original]")
    assert "wordle push" in wordle("build", "--direct", "--config", "wordle.toml").err
    assert [path.name for path in Path().iterdir()] == ["wordle.toml"]
    build().ok()
    wordle("push", "artifacts").refused("the artifacts folder itself")
    wordle("push", "nonsense://team").refused("Try s3://")
    damage(current / "scores/part-00000.parquet")
    wordle("push", "far").refused("does not match", status=1)
    assert not Path("far").exists()
