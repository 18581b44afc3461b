"""Connections to an SFTP server, made only if its host key is the one in known_hosts.

The files are read here, because paramiko's own reader knows no wildcards or revoked keys, sees only
a host's first key of each type, and gives up at a line that it cannot decode.
"""

import hmac
import logging
import re
import shlex
from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import paramiko
from fsspec.utils import infer_storage_options

from wordle_pipeline.base.errors import InputError

USERS_FILE = "~/.ssh/known_hosts"
FILES = (USERS_FILE, "~/.ssh/known_hosts2", "/etc/ssh/ssh_known_hosts", "/etc/ssh/ssh_known_hosts2")
SSH_PORT = 22

# Paramiko logs a traceback for each failure that we go on to report or retry.
_UNHEARD = logging.getLogger("paramiko.wordle")
_UNHEARD.addHandler(logging.NullHandler())
_UNHEARD.propagate = False


@dataclass(frozen=True)
class _Entry:
    """A line of a known_hosts file."""

    file: Path
    line: int
    key_type: str
    key: bytes
    is_revoked: bool


class Server(paramiko.MissingHostKeyPolicy):  # type: ignore[misc]
    """One server's connections. fsspec loads no host keys, so paramiko asks this about each."""

    def __init__(self, url: str, silence_seconds: float) -> None:
        address = infer_storage_options(url)
        self._host = address.get("host", "")
        self._name = _host_name(self._host, address.get("port", SSH_PORT))
        self._silence_seconds = silence_seconds
        self._transports: list[paramiko.Transport] = []

    def options(self) -> dict[str, Any]:
        """The arguments for fsspec's file system."""
        waits = ("timeout", "banner_timeout", "auth_timeout", "channel_timeout")
        return {
            "host_key_policy": self,
            "transport_factory": self._transport,
            # Inside a chained URL too, or a retry would be handed the connection that failed.
            "skip_instance_cache": True,
            **dict.fromkeys(waits, self._silence_seconds),
        }

    def hang_up(self) -> None:
        while self._transports:
            self._transports.pop().close()

    def missing_host_key(
        self, client: paramiko.SSHClient, hostname: str, key: paramiko.PKey
    ) -> None:
        """Paramiko sends no user, password or signature unless this returns."""
        entries = self._entries()
        same = [entry for entry in entries if entry.key == key.asbytes()]
        offered = f"{key.get_name()} {key.fingerprint}"
        if revoked := [entry for entry in same if entry.is_revoked]:
            raise InputError(
                f"The host key of {self._name} ({offered}) is revoked in {_places(revoked)}, so "
                "no credentials were sent. Ask the server's owner to replace that key."
            )
        if same:
            return
        addition = (
            f"add this line to {Path(USERS_FILE).expanduser()}:\n"
            f"{self._name} {key.get_name()} {key.get_base64()}"
        )
        if others := _trusted(_entries_for(self._name)):
            files = dict.fromkeys(str(entry.file) for entry in others)
            removals = (shlex.join(["ssh-keygen", "-R", self._name, "-f", file]) for file in files)
            raise InputError(
                f"The host key of {self._name} has changed: it is not the one in "
                f"{_places(others)}. Another machine may be posing as the server, so no "
                f"credentials were sent. If its owner confirms the key {offered}, remove the old "
                "one:\n" + "\n".join(removals) + f"\nThen {addition}"
            )
        raise InputError(
            f"The host key of {self._name} is not in known_hosts, so no credentials were sent. "
            f"If the server's owner confirms the key {offered}, {addition}"
        )

    def _entries(self) -> list[_Entry]:
        """Like ssh, go by the host's name alone if there is no key for it with this port."""
        own = _entries_for(self._name)
        return own if _trusted(own) else own + _entries_for(_host_name(self._host, SSH_PORT))

    def _transport(self, *arguments: Any, **options: Any) -> paramiko.Transport:
        """A server with several keys shows the first type that is asked for: ask for ours first."""
        transport = _Transport(*arguments, **options)
        transport.set_log_channel(_UNHEARD.name)
        self._transports.append(transport)
        known = {entry.key_type for entry in _trusted(self._entries())}
        if "ssh-rsa" in known:
            known |= {"rsa-sha2-512", "rsa-sha2-256"}  # The ways of signing with that type of key.
        security = transport.get_security_options()
        security.key_types = sorted(security.key_types, key=lambda name: name not in known)
        return transport


class _Transport(paramiko.Transport):  # type: ignore[misc]
    def open_sftp_client(self) -> paramiko.SFTPClient:
        """Paramiko's time-outs cover only connecting. After that it would wait for ever."""
        channel = self.open_session()
        channel.settimeout(self.channel_timeout)
        channel.invoke_subsystem("sftp")
        return paramiko.SFTPClient(channel)


def _host_name(host: str, port: int) -> str:
    """What the files call a server.

    >>> _host_name("Files.example", 22), _host_name("files.example", 2222)
    ('files.example', '[files.example]:2222')
    """
    return host.lower() if port == SSH_PORT else f"[{host.lower()}]:{port}"


def _entries_for(name: str) -> list[_Entry]:
    """What every file says of a server, by its `_host_name`."""
    return [entry for file in FILES for entry in _entries_in(Path(file).expanduser(), name)]


def _entries_in(file: Path, name: str) -> Iterator[_Entry]:
    try:
        lines = file.read_text("utf-8", "replace").split("\n")
    except OSError:
        return  # As with ssh, a file that cannot be read vouches for nobody.
    for number, line in enumerate(lines, 1):
        fields = line.split()
        if is_revoked := fields[:1] == ["@revoked"]:
            del fields[0]
        # The other marker is @cert-authority, and paramiko cannot check a host's certificate.
        if len(fields) < 3 or fields[0].startswith(("#", "@")):
            continue
        hosts, key_type, key = fields[:3]
        with suppress(ValueError):
            if _matches(hosts, name):
                yield _Entry(file, number, key_type, b64decode(key, validate=True), is_revoked)


def _matches(hosts: str, name: str) -> bool:
    """Whether a line's first field, a hash or a list of patterns, covers a server.

    >>> [_matches("*.example,!b.example", name) for name in ("a.example", "b.example", "example")]
    [True, False, False]
    """
    if hosts.startswith("|1|"):
        salt, digest = map(b64decode, hosts.removeprefix("|1|").split("|"))
        return hmac.digest(salt, name.encode(), "sha1") == digest
    fitting = [each for each in hosts.lower().split(",") if _fits(each.removeprefix("!"), name)]
    return bool(fitting) and not any(each.startswith("!") for each in fitting)


def _fits(pattern: str, name: str) -> bool:
    """Not `fnmatch`, which would take the brackets of `[host]:port` for a set of letters."""
    expression = re.escape(pattern).replace(r"\*", ".*").replace(r"\?", ".")
    return re.fullmatch(expression, name) is not None


def _trusted(entries: list[_Entry]) -> list[_Entry]:
    return [entry for entry in entries if not entry.is_revoked]


def _places(entries: list[_Entry]) -> str:
    return " or ".join(f"{entry.file}, line {entry.line}" for entry in entries)
