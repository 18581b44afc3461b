"""SFTP, against a real server of the test's own that has three types of host key."""

import os
import shlex
import shutil
import socket
import threading
import zipfile
from contextlib import contextmanager, suppress
from types import SimpleNamespace

import paramiko
import pytest
from support.processes import needs, run, running, wait_for
from support.servers import SECRET, answers, free_port
from support.words import WORDS, write_list

import wordle_pipeline as wp
from wordle_pipeline.base import remote, sftp

KEY_TYPES = ("ed25519", "ecdsa", "rsa")
THERE = ["--artifacts", "there", "--name", "custom"]


@pytest.fixture(scope="module")
def server(rclone, tmp_path_factory):
    needs(shutil.which("ssh-keygen") and shutil.which("ssh"), "OpenSSH's client")
    folder, port, keys = tmp_path_factory.mktemp("sftp"), free_port(), {}
    for name, kind in {**{kind: kind for kind in KEY_TYPES}, "other": "ed25519"}.items():
        run("ssh-keygen", "-q", "-t", kind, "-N", "", "-C", "", "-f", folder / name).ok()
        keys[name] = (folder / f"{name}.pub").read_text().strip()
    (served := folder / "served").mkdir()
    write_list(served / "words.txt", WORDS)
    with zipfile.ZipFile(served / "lists.zip", "w") as archive:
        archive.write(served / "words.txt", "words.txt")

    flags = ["--addr", f"127.0.0.1:{port}", "--user", "me", "--pass", SECRET, "-vv"]
    flags += ["--authorized-keys", "", "--cache-dir", folder, "--config", os.devnull]
    flags += [f"--key={folder / kind}" for kind in KEY_TYPES]
    with running(rclone, "serve", "sftp", *flags, served, log=(log := folder / "log")):
        wait_for(lambda: answers(port), log=log)
        yield SimpleNamespace(
            port=port,
            name=f"[127.0.0.1]:{port}",
            address=f"me:{SECRET}@127.0.0.1:{port}",
            keys=keys,
            logins=lambda: log.read_text().lower().count("login attempt"),
        )


@pytest.fixture(autouse=True)
def known(tmp_path_factory, monkeypatch):
    """The user's known_hosts, in a home that has no keys to log in with."""
    home = tmp_path_factory.mktemp("home")
    (home / ".ssh").mkdir()
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.delenv("SSH_AUTH_SOCK", raising=False)
    # The system's files are looked for under the same home.
    files = [f"{home}{file}" if file.startswith("/") else file for file in sftp.FILES]
    monkeypatch.setattr(sftp, "FILES", files)
    return home / ".ssh/known_hosts"


def read_list(wordle, url):
    return wordle("rank", "--solutions", url, "--limit", 1)


def ssh_accepts(server, file):
    """It has no way to log in, so the furthest that it can get is to be denied."""
    options = [f"UserKnownHostsFile={file}", f"GlobalKnownHostsFile={os.devnull}", "BatchMode=yes"]
    options += ["StrictHostKeyChecking=yes", "PubkeyAuthentication=no", "UpdateHostKeys=no"]
    flags = ["-F", os.devnull, "-p", server.port, *(f"-o{option}" for option in options)]
    return "Permission denied" in run("ssh", *flags, "me@127.0.0.1", "true", input="").err


@pytest.mark.parametrize(
    ("lines", "fault"),
    [
        *((f"{{name}} {{{kind}}}", None) for kind in KEY_TYPES),
        ("{hashed} {rsa}", None),
        ("elsewhere,[127.0.0.?]:* {ecdsa} a comment", None),
        ("127.0.0.1 {ed25519}", None),
        ("{name} {other}\n{name} {ed25519}", None),
        ("# é\nnonsense\n|1|x y z\n{name} ssh-rsa ???\n  {name}\t {ed25519}\r", None),
        ("", "is not in known_hosts"),
        ("#{name} {ed25519}", "is not in known_hosts"),
        ("[127.0.0.1]:1 {ed25519}", "is not in known_hosts"),
        ("127.0.0.1 {other}", "is not in known_hosts"),
        ("[*]:*,!{name} {ed25519}", "is not in known_hosts"),
        ("@cert-authority * {ed25519}", "is not in known_hosts"),
        ("{name} {other}", "has changed"),
        ("{hashed} {other}\n127.0.0.1 {ed25519}", "has changed"),
        ("{name} {ed25519}\n@revoked * {ed25519}", "is revoked"),
    ],
)
def test_a_key_is_judged_as_ssh_judges_it(wordle, server, known, lines, fault):
    hashed = paramiko.HostKeys.hash_host(server.name)
    known.write_text(lines.format(name=server.name, hashed=hashed, **server.keys) + "\n", "utf-8")
    logins = server.logins()
    result = read_list(wordle, f"sftp://{server.address}/words.txt")
    if fault:
        assert "Trying again" not in result.refused(fault).err
    else:
        result.ok()
    assert (server.logins() > logins) == ssh_accepts(server, known) == (fault is None)


def test_the_systems_file_counts(wordle, server, known):
    (system := known.parents[1] / "etc/ssh").mkdir(parents=True)
    (system / "ssh_known_hosts").write_text(f"{server.name} {server.keys['rsa']}\n")
    read_list(wordle, f"sftp://{server.address}/words.txt").ok()


@pytest.mark.parametrize(
    "url",
    [
        "ssh://{}/words.txt",
        "zip://words.txt::sftp://{}/lists.zip",
        "simplecache::ssh://{}/words.txt",
        "simplecache::zip://words.txt::ssh://{}/lists.zip",
    ],
)
def test_every_spelling_is_checked(wordle, server, known, url):
    logins, url = server.logins(), url.format(server.address)
    assert SECRET not in read_list(wordle, url).refused("is not in known_hosts").err
    assert server.logins() == logins
    known.write_text(f"{server.name} {server.keys['ecdsa']}\n")
    read_list(wordle, url).ok()


def follow(error, known):
    for line in error.splitlines():
        if line.startswith("ssh-keygen "):
            run(*shlex.split(line)).ok()
    assert f"add this line to {known}" in error
    with known.open("a") as file:
        print(error.splitlines()[-1], file=file)


def test_push_and_pull_once_the_remedies_are_followed(built, build, wordle, server, known):
    built()
    url = f"sftp://{server.address}/remedies"
    follow(wordle("push", url).refused("is not in known_hosts", "SHA256:").err, known)
    assert SECRET not in wordle("push", url).ok().err
    wordle("push", url.replace(SECRET, "wrong")).refused("was refused")

    known.write_text(f"\n{server.name} {server.keys['other']}\n")
    follow(wordle("pull", url, *THERE).refused("has changed", f"{known}, line 2").err, known)
    assert server.keys["other"] not in known.read_text()
    build(WORDS[1:], *THERE).ok()
    assert SECRET not in wordle("push", url, *THERE).refused("write the URL in full").err
    wordle("pull", url, *THERE).ok()
    with wp.open_dataset("custom", "there") as data:
        assert data.candidates() == WORDS


@contextmanager
def faulty_link(server, known, fails=lambda sent: sent > 6000, is_silent=False):
    """Stands before the server. Its first connection `fails`, by default well after the login."""
    sockets = []

    def relay(source, target, is_faulty):
        sent = 0
        with suppress(OSError):
            while data := source.recv(2**16):
                sent += len(data)
                if is_faulty and fails(sent):
                    break
                target.sendall(data)
            if not is_silent:
                target.shutdown(socket.SHUT_RDWR)

    def serve():
        with suppress(OSError):
            while client := listener.accept()[0]:
                is_first, far = not sockets, socket.create_connection(("127.0.0.1", server.port))
                sockets.extend([client, far])
                for ends in (client, far, False), (far, client, is_first):
                    threading.Thread(target=relay, args=ends, daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        known.write_text(f"[127.0.0.1]:{port} {server.keys['ed25519']}\n")
        threading.Thread(target=serve, daemon=True).start()
        try:
            yield f"me:{SECRET}@127.0.0.1:{port}"
        finally:
            listener.shutdown(socket.SHUT_RDWR)
            for each in sockets:
                each.close()


def test_a_dropped_connection_is_made_again(built, wordle, server, known):
    built()
    for command in (["push"], ["pull", *THERE]):
        with faulty_link(server, known) as address:
            said = wordle(*command, f"sftp://{address}/dropped").ok().err
        assert "/dropped/custom/" in said.partition("Trying again")[0]
        assert said.count("Trying again") == 1
    wordle("verify", *THERE).ok()


def test_a_drop_while_logging_in_is_no_refusal(wordle, server, known):
    logins = server.logins()
    with faulty_link(server, known, lambda _: server.logins() > logins) as address:
        said = read_list(wordle, f"zip://words.txt::sftp://{address}/lists.zip").ok().err
    assert "while logging in. Trying again" in said


def test_a_silent_connection_is_made_again(built, wordle, server, known, monkeypatch):
    built()
    monkeypatch.setattr(remote, "SILENCE_SECONDS", 2)
    with faulty_link(server, known, is_silent=True) as address:
        assert "timed out. Trying again" in wordle("push", f"ssh://{address}/silent").ok().err


def test_a_server_that_is_down(wordle):
    url = f"sftp://127.0.0.1:{free_port()}/words.txt"
    assert read_list(wordle, url).refused("Cannot reach", status=1).err.count("Trying again") == 2
