"""OpenSSH's known_hosts files.

Paramiko's own reader knows no wildcards or revoked keys, sees only a host's first key of each type,
and gives up at a line that it cannot decode.
"""

import hmac
import re
from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

USERS_FILE = "~/.ssh/known_hosts"
FILES = (USERS_FILE, "~/.ssh/known_hosts2", "/etc/ssh/ssh_known_hosts", "/etc/ssh/ssh_known_hosts2")
SSH_PORT = 22


@dataclass(frozen=True)
class Entry:
    file: Path
    line: int
    key_type: str
    key: bytes
    is_revoked: bool


def host_name(host: str, port: int) -> str:
    """What the files call a server.

    >>> host_name("Files.example", 22), host_name("files.example", 2222)
    ('files.example', '[files.example]:2222')
    """
    return host.lower() if port == SSH_PORT else f"[{host.lower()}]:{port}"


def entries_for(name: str) -> list[Entry]:
    """What every file says of a server, by its `host_name`."""
    return [entry for file in FILES for entry in _entries_in(Path(file).expanduser(), name)]


def _entries_in(file: Path, name: str) -> Iterator[Entry]:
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
                yield Entry(file, number, key_type, b64decode(key, validate=True), is_revoked)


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
