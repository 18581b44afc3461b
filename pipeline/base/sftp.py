"""Connections to an SFTP server, made only if its host key is the one in known_hosts."""

import logging
import shlex
from pathlib import Path
from typing import Any

import paramiko
from fsspec.utils import infer_storage_options

from wordle_pipeline.base.errors import InputError
from wordle_pipeline.base.known_hosts import SSH_PORT, USERS_FILE, Entry, entries_for, host_name

# Paramiko logs a traceback for each failure that we go on to report or retry.
_UNHEARD = logging.getLogger("paramiko.wordle")
_UNHEARD.addHandler(logging.NullHandler())
_UNHEARD.propagate = False


class Server(paramiko.MissingHostKeyPolicy):  # type: ignore[misc]
    """fsspec gives paramiko no known hosts, so paramiko asks this about every key."""

    def __init__(self, url: str, silence_seconds: float) -> None:
        address = infer_storage_options(url)
        self._host = address.get("host", "")
        self._name = host_name(self._host, address.get("port", SSH_PORT))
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
        if others := _trusted(entries_for(self._name)):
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

    def _entries(self) -> list[Entry]:
        """Like ssh, go by the host's name alone if there is no key for it with this port."""
        own = entries_for(self._name)
        return own if _trusted(own) else own + entries_for(host_name(self._host, SSH_PORT))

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


def _trusted(entries: list[Entry]) -> list[Entry]:
    return [entry for entry in entries if not entry.is_revoked]


def _places(entries: list[Entry]) -> str:
    return " or ".join(f"{entry.file}, line {entry.line}" for entry in entries)
