"""What many tests need: small lists, real processes, and Wordle by brute force."""

import base64
import csv
import io
import json
import math
import os
import pty
import random
import shutil
import socket
import subprocess
import sys
import threading
import time
import urllib.request
from collections import Counter
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from http.client import HTTPConnection
from http.server import (
    BaseHTTPRequestHandler,
    HTTPServer,
    SimpleHTTPRequestHandler,
    ThreadingHTTPServer,
)
from pathlib import Path
from types import SimpleNamespace
from urllib.error import HTTPError

import psutil
import pytest

from wordle_pipeline.scoring.reference import pattern, score

ROOT = Path(__file__).parent.parent
BIN = Path(sys.executable).parent
WORDLE = BIN / "wordle"
WORDS = ["awake", "blush", "cigar", "evade", "focal", "humph", "rebut", "sissy"]
SECRET = "s3cr3t-t0ken"
KNOWN_SCORES = [
    ("berth", "frail", "BBYBB"),
    ("abcde", "ecbdx", "BYYGY"),
    ("error", "elder", "GBBBG"),
    ("geese", "those", "BBBGG"),
    ("sease", "essay", "YYYYB"),
    ("xxxix", "xxxxi", "GGGYY"),
    ("assess", "sasses", "YYGYYG"),
    ("pöytä", "koira", "BBBBB"),
    ("größe", "grüße", "GGBGG"),
    ("sınır", "sinir", "GBGBG"),
]


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    @property
    def csv(self):
        assert self.status == 0, self.err
        return list(csv.DictReader(io.StringIO(self.out)))

    def column(self, name):
        return [row[name] for row in self.json]

    def ok(self):
        assert self.status == 0, self.err
        return self

    def refused(self, *phrases, status=2):
        assert (self.status, self.out) == (status, ""), self.err
        assert "Traceback" not in self.err
        for phrase in phrases:
            assert phrase in self.err, self.err
        return self


def run(*command, **options):
    done = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, timeout=600, **options
    )
    return Result(done.returncode, done.stdout, done.stderr)


@contextmanager
def running(*command, log, **options):
    """A process in the background. It and all that it started are gone afterwards."""
    with Path(log).open("w") as output:
        process = psutil.Popen(
            list(map(str, command)), stdout=output, stderr=subprocess.STDOUT, **options
        )
    try:
        yield process
    finally:
        with suppress(psutil.NoSuchProcess):
            for member in [process, *process.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    member.kill()
        process.wait()


def on_a_terminal(*arguments, typed="", **environment):
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm"} | environment
    with subprocess.Popen(
        [WORDLE, *arguments], stdin=theirs, stdout=theirs, stderr=theirs, env=environment
    ):
        os.close(theirs)
        os.write(ours, typed.encode())
        shown = b""
        with suppress(OSError):
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    return shown.decode()


def wait_for(condition, seconds=180, log=None):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, Path(log).read_text() if log else "timed out"
        time.sleep(0.02)
    return result


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def listening(process):
    """The addresses on which a process and its descendants listen."""
    found = set()
    for member in [process, *process.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            found |= {c.laddr for c in member.net_connections() if c.status == "LISTEN"}
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def needs(available, what):
    if not available and not os.environ.get("CI"):
        pytest.skip(f"needs {what}")
    assert available, f"CI must provide {what}"


def write_list(path, words):
    Path(path).write_text("".join(f"{word}\n" for word in words), "utf-8")
    return path


def random_words(seed, count, length=5, alphabet="abcde"):
    """Few letters, so that most words repeat some."""
    generator, words = random.Random(seed), set()
    while len(words) < count:
        words.add("".join(generator.choices(alphabet, k=length)))
    return sorted(words)


def bundled(name):
    return (ROOT / "pipeline/wordlists/bundled" / f"{name}.txt").read_text().split()


def marks(guess, solution):
    return pattern(score(guess, solution), len(guess))


def information(guess, solutions):
    sizes = Counter(score(guess, solution) for solution in solutions).values()
    return sum(size / len(solutions) * math.log2(len(solutions) / size) for size in sizes)


def is_legal(word, clues, mode):
    for guess, colours in clues if mode != "normal" else ():
        tiles = list(zip(guess, colours, word, strict=True))
        shown = Counter(letter for letter, colour, _ in tiles if colour != "B")
        if shown - Counter(word) or any(c == "G" and a != b for a, c, b in tiles):
            return False
        if mode == "strict" and marks(guess, word) != colours:
            return False
    return True


def snapshot(folder):
    """Every file's bytes, to show that nothing changed but the record of runs."""
    files = (path for path in Path(folder).resolve().rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in files if path.parent.name != "runs"}


def damage(path):
    """Change bytes in the middle of a file, keeping its size and time."""
    stat, data = path.stat(), bytearray(path.read_bytes())
    data[len(data) // 2] ^= 0xFF
    path.write_bytes(data)
    os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))


def edit_json(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def copy_fixture(name):
    """A dataset `tiny`, as an earlier release stored it."""
    shutil.copytree(ROOT / "tests/fixtures" / name, "artifacts", symlinks=True)
    return Path("artifacts/tiny/current").absolute()


def copy_package(folder="other"):
    """A copy of the package to change, and an environment in which `wordle` runs it."""
    package = Path(folder, "wordle_pipeline").absolute()
    leave_out = shutil.ignore_patterns("__pycache__")
    for name, inner in {"pipeline": "", "app": "app", "flows": "flows", "sql": "sql"}.items():
        shutil.copytree(ROOT / name, package / inner, ignore=leave_out)
    return package, os.environ | {"PYTHONPATH": str(package.parent)}


def runs_of(dataset, artifacts="artifacts"):
    """The records of the runs that have ended, oldest first."""
    paths = sorted(Path(artifacts, dataset, "runs").glob("[0-9]*.json"))
    return [json.loads(path.read_text()) for path in paths]


@contextmanager
def webhook(status=200):
    """A server that keeps the JSON posted to it. Yields its Apprise address, and the messages."""
    messages = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            messages.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(status)
            self.end_headers()

        def log_message(self, *_):
            """Kept out of the output that tests look at."""

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"json://127.0.0.1:{server.server_port}/{SECRET}", messages
        finally:
            server.shutdown()


@contextmanager
def web_server(folder, password=None):
    """Serves a folder. Each of `faults` spoils one answer, and `asked` lists the requests."""
    site, closing = SimpleNamespace(faults=[], asked=[]), threading.Event()
    expected = password and "Basic " + base64.b64encode(f"me:{password}".encode()).decode()

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            site.asked.append(self.path)
            fault = site.faults.pop(0) if site.faults else None
            if self.headers["Authorization"] != expected:
                self.send_error(401)
            elif fault is None:
                super().do_GET()
            elif isinstance(fault, int):
                self.send_error(fault)
            elif fault == "silent":
                closing.wait()
            else:
                self.send_response(200)
                if fault == "cut short":
                    self.send_header("Content-Length", "1000")
                self.end_headers()
                with suppress(OSError):
                    self.wfile.write(b"<!DOCTYPE html>Sign in" if fault == "page" else b"cigar\n")
                    while fault == "endless":
                        self.wfile.write(b"rebut\n" * 1000)

        def log_message(self, *_):
            """Kept out of the output that tests look at."""

    handler = partial(Handler, directory=Path(folder).absolute())
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        site.url = f"http://127.0.0.1:{server.server_port}"
        try:
            yield site
        finally:
            closing.set()
            server.shutdown()


def ask(api, path, **body):
    request = urllib.request.Request(
        f"{api}/{path}", json.dumps(body).encode(), {"Content-Type": "application/json"}
    )
    for tries_left in reversed(range(20)):
        try:
            with urllib.request.urlopen(request) as response:
                return json.load(response)
        except HTTPError as error:
            # Its database is busy. Prefect's own client tries again too.
            if error.code != 503 or not tries_left:
                raise
            time.sleep(0.2)
    return None


def status_of(port, method, path, body=None, **headers):
    """Ask a server of the test's own on loopback, with exactly these headers."""
    connection = HTTPConnection("127.0.0.1", port, timeout=30)
    try:
        connection.request(method, path, body, {k.replace("_", "-"): v for k, v in headers.items()})
        return connection.getresponse().status
    finally:
        connection.close()
