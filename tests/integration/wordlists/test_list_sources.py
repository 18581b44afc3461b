"""Lists from a URL or standard input."""

import gzip
import os
import sys
from pathlib import Path

import pytest
from support.processes import WORDLE, run
from support.servers import SECRET, web_server
from support.words import WORDS, write_list

import wordle_pipeline as wp
from wordle_pipeline.base import remote, text_files

MOVED = b"HTTP/1.0 302 Found\r\nLocation: %s\r\n\r\n"
PACKED = b"HTTP/1.0 200 OK\r\nContent-Encoding: gzip\r\n\r\n"


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setattr(remote, "RETRY_SECONDS", (0, 0))
    Path("site").mkdir()
    write_list("site/words.txt", WORDS)
    with web_server("site") as server:
        yield server


@pytest.fixture
def _two_words(built):
    built(WORDS[:2])


def live_words():
    with wp.open_dataset() as data:
        return data.candidates()


def test_every_list_can_be_a_url(wordle, site):
    # The name still says what kind of file it is: in a CSV file, `words` is a header.
    Path("site/all.csv.gz").write_bytes(gzip.compress(b"words\nnaval\n"))
    write_list("site/past.txt", ["cigar"])
    lists = ["--solutions", f"{site.url}/words.txt", "--guesses", f"{site.url}/all.csv.gz?v=2"]
    past = ["--exclude", f"{site.url}/past.txt"]
    wordle("build", "--direct", *lists, *past).ok()
    assert live_words() == [word for word in WORDS if word != "cigar"]
    assert sorted(wordle("top", "--format", "json").column("guess")) == sorted([*WORDS, "naval"])
    assert wordle("solutions", "--exclude", f"{site.url}/words.txt", "--format", "json").json == []


@pytest.mark.parametrize(
    ("faults", "status", "phrase", "requests"),
    [
        ([503, 500], 0, "Trying again", 3),
        (["cut short"], 0, "Trying again", 2),
        (["silent"], 0, "timed out", 2),
        ([503] * 3, 1, "HTTP 503", 3),
        ([404], 2, "There is no", 1),
        ([403], 2, "refused", 1),
        (["page"], 2, "is a web page", 1),
        (["endless"], 2, "over the limit", 1),
        ([400], 2, "HTTP 400 Bad Request", 1),
        ([b"SSH-2.0\r\n\r\n"] * 3, 1, "not valid HTTP", 3),
        ([MOVED % b"/words.txt"] * 10, 2, "redirects without end", 10),
        ([PACKED + gzip.compress("\n".join(WORDS).encode())], 0, "Published", 1),
        ([PACKED + gzip.compress("\n".join(WORDS).encode(), 0)[:-20]], 2, "damaged gzip", 1),
    ],
)
@pytest.mark.usefixtures("_two_words")
def test_a_server_that_fails(wordle, site, monkeypatch, faults, status, phrase, requests):
    monkeypatch.setattr(remote, "SILENCE_SECONDS", 2)
    monkeypatch.setattr(text_files, "MAX_BYTES", 10_000)
    site.faults += faults
    result = wordle("build", "--direct", "--solutions", f"{site.url}/words.txt")
    assert (result.status, phrase in result.err, len(site.asked)) == (status, True, requests)
    assert live_words() == (WORDS[:2] if status else WORDS)


def test_a_signed_url_is_sent_as_it_is(wordle, site):
    write_list("site/my wörds.txt", WORDS)
    signed = "/w%6Frds.txt?Credential=a%2Fb%3Ac%7E&Signature=x%2By%3D"
    site.faults += [None, MOVED % signed.encode()]
    for path in (signed, "/moved", "/my wörds.txt"):
        wordle("rank", "--solutions", site.url + path).ok()
    assert site.asked == [signed, "/moved", signed, "/my%20w%C3%B6rds.txt"]


def test_credentials_are_used_but_never_printed_or_stored(wordle):
    Path("site").mkdir()
    write_list("site/words.txt", [*WORDS, WORDS[0]])
    with web_server("site", password=SECRET) as site:
        private = site.url.replace("://", f"://me:{SECRET}@")
        results = [
            wordle("build", "--direct", "--solutions", f"{private}/{name}?token={SECRET}")
            for name in ("missing.txt", "words.txt")
        ]
    assert [result.status for result in results] == [2, 0]
    assert site.asked[-1] == f"/words.txt?token={SECRET}"
    assert f"{site.url}/words.txt: dropped 1 duplicate" in results[1].err
    stored = b"".join(p.read_bytes() for p in Path("artifacts").rglob("*") if p.is_file())
    assert SECRET.encode() not in stored + "".join(result.err for result in results).encode()


@pytest.mark.slow
def test_standard_input():
    text, build = "\n".join(WORDS), [WORDLE, "build", "--direct", "--solutions", "-"]
    run(*build, "--guesses", "-", input=text).ok()
    assert live_words() == WORDS
    run(*build, input="").refused("standard input", "empty")
    run(*build, "--exclude", "-", input=text).refused("only once")
    left = run(WORDLE, "solutions", "--exclude", "-", "--format", "json", input=text[6:])
    assert left.column("solution") == WORDS[:1]


def test_standard_input_that_never_ends(wordle, monkeypatch):
    reading, writing = os.pipe()
    monkeypatch.setattr(text_files, "FETCH_SECONDS", 0.2)
    with os.fdopen(reading) as stdin, os.fdopen(writing, "w"):
        monkeypatch.setattr(sys, "stdin", stdin)
        wordle("rank", "--solutions", "-").refused("has not ended", status=1)
