"""Telling a URL from a path, and keeping its credentials out of sight."""

import re
from collections.abc import Mapping
from itertools import count
from pathlib import Path

from wordle_pipeline.base.errors import InputError, conceal

STDIN = "-"
# A file, or else a URL or standard input.
Location = Path | str

_CREDENTIALS = re.compile(r"(?<=://)[^/]*@|\?.*")
# Each URL with credentials that this process was given, by the text that stands in for it.
_hidden: dict[str, str] = {}


def is_url(text: object) -> bool:
    """One slash is enough, as that is all that a `Path` keeps.

    >>> is_url("s3://team/wordle"), is_url(Path("https://host/a")), is_url("lists/a:/b")
    (True, True, False)
    >>> is_url("simplecache::sftp://host/a")
    True
    """
    return re.match(r"([a-z]+::)*[A-Za-z][\w+.-]+:/", str(text)) is not None


def locate(given: Location) -> Location:
    """A Path for a file. A URL comes back in a form that is safe to print and to store.

    Its user, password and query are kept in this process's memory, where `revealed` finds them.
    """
    if isinstance(given, Path) or not (given == STDIN or is_url(given)):
        return Path(given)
    if not (secrets := _CREDENTIALS.findall(given)):
        return given
    _conceal(secrets)
    # The number tells apart URLs that differ only in their credentials.
    for number in count(1):
        stand_in = f"{_CREDENTIALS.sub('', given)}#hidden-{number}"
        if _hidden.setdefault(stand_in, given) == given:
            break
    return stand_in


def shown(location: Location) -> str:
    if not (isinstance(location, str) and is_url(location)):
        return str(location)
    return re.sub(r"#hidden-\d+$", "", _CREDENTIALS.sub("", location))


def revealed(url: str) -> str:
    """The URL as it was given to `locate`."""
    if not re.search(r"#hidden-\d+$", url):
        return url
    if url not in _hidden:
        raise InputError(f"The credentials of {shown(url)} were never stored. Give the whole URL.")
    return _hidden[url]


def hidden_urls() -> dict[str, str]:
    """What a child process must `adopt`, to use the URLs that were located in this one."""
    return dict(_hidden)


def adopt(hidden: Mapping[str, str]) -> None:
    _hidden.update(hidden)
    for whole in hidden.values():
        _conceal(_CREDENTIALS.findall(whole))


def _conceal(secrets: list[str]) -> None:
    """Libraries quote URLs in their errors."""
    for secret in secrets:
        conceal(secret, "")
