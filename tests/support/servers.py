"""Small servers on loopback, and ways to ask them."""

import base64
import json
import socket
import socketserver
import threading
import time
import urllib.request
from contextlib import contextmanager, suppress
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

from support.processes import wait_for

SECRET = "s3cr3t-t0ken"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def answers(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True


def listening(process):
    """The addresses on which a process and its descendants listen."""
    found = set()
    for member in [process, *process.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            found |= {c.laddr for c in member.net_connections() if c.status == "LISTEN"}
    return found


@contextmanager
def squatter(port):
    """Holds a port. It hangs up at once, so a request meant for the last holder does not wait."""
    with HTTPServer(("127.0.0.1", port), socketserver.BaseRequestHandler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()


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
    """Serves a folder. Each of `faults` spoils or replaces an answer; `asked` lists requests."""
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
            elif isinstance(fault, bytes):
                self.wfile.write(fault)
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


@contextmanager
def tap(port, answers=True):
    """Stands before a server of the test's own. Yields its own port, and all that clients send."""
    heard, connections = bytearray(), []

    def relay(source, target, log):
        with suppress(OSError):
            while data := source.recv(2**16):
                log += data
                if answers:
                    target.sendall(data)
            target.shutdown(socket.SHUT_WR)

    def serve():
        with suppress(OSError):
            while client := listener.accept()[0]:
                connections.extend(
                    [client, server := socket.create_connection(("127.0.0.1", port))]
                )
                for ends in (client, server, heard), (server, client, bytearray()):
                    threading.Thread(target=relay, args=ends, daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        try:
            yield listener.getsockname()[1], heard
        finally:
            listener.shutdown(socket.SHUT_RDWR)
            for connection in connections:
                connection.close()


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


def wait_for_server(condition, seconds=180, log=None):
    """Asks seldom, as each answer costs Prefect's server time that the test is waiting for."""
    return wait_for(condition, seconds, log, every=0.4)


def status_of(port, method, path, body=None, **headers):
    """Ask a server of the test's own on loopback, with exactly these headers."""
    connection = HTTPConnection("127.0.0.1", port, timeout=30)
    try:
        connection.request(method, path, body, {k.replace("_", "-"): v for k, v in headers.items()})
        return connection.getresponse().status
    finally:
        connection.close()
