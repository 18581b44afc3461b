"""Telling a URL from a path, and keeping its credentials out of sight."""

import os
import re
from itertools import count
from pathlib import Path

from wordle_pipeline.base.errors import InputError, conceal

STDIN = "-"
# A file, or else a URL or standard input.
Location = Path | str

_HIDDEN = "WORDLE_HIDDEN_URL_"
_CREDENTIALS = re.compile(r"(?<=://)[^/]*@|\?.*")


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

    Its user, password and query go into the environment, where a run's own process finds them.
    """
    if isinstance(given, Path) or not (given == STDIN or is_url(given)):
        return Path(given)
    if not (secrets := _CREDENTIALS.findall(given)):
        return given
    number = next(n for n in count(1) if os.environ.setdefault(f"{_HIDDEN}{n}", given) == given)
    _conceal(secrets)
    return f"{_CREDENTIALS.sub('', given)}#hidden-{number}"


def shown(location: Location) -> str:
    if not (isinstance(location, str) and is_url(location)):
        return str(location)
    return re.sub(r"#hidden-\d+$", "", _CREDENTIALS.sub("", location))


def revealed(url: str) -> str:
    """The URL as it was given to `locate`."""
    if not (hidden := re.search(r"#hidden-(\d+)$", url)):
        return url
    whole = os.environ.get(_HIDDEN + hidden[1], "")
    if _CREDENTIALS.sub("", whole) != shown(url):
        raise InputError(f"The credentials of {shown(url)} were never stored. Give the whole URL.")
    _conceal(_CREDENTIALS.findall(whole))
    return whole


def _conceal(secrets: list[str]) -> None:
    """Libraries quote URLs in their errors."""
    for secret in secrets:
        conceal(secret, "")
