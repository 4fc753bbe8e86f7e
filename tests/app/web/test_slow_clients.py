"""Clients that send or read slowly lose their connection, and keep nobody else out."""

import json
import select
import socket
import subprocess
import time
from contextlib import ExitStack, suppress
from urllib.parse import urlsplit

import psutil
import pytest
import requests

from pagesieve.app.web import slow_clients as connections

HEAD = b"GET / HTTP/1.1\r\nHost: portal\r\nX-Slow: "
FORM = (
    b"POST /sign-in HTTP/1.1\r\nHost: portal\r\nContent-Length: 9000\r\n"
    b"Content-Type: application/x-www-form-urlencoded\r\n\r\n"
)
REFUSED_FORM = FORM.replace(b"/sign-in", b"/nowhere")


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(connections, "SEND_SECONDS", 1)
    monkeypatch.setattr(connections, "READ_SECONDS", 1)


def connect(url, sent=b""):
    client = socket.create_connection(("127.0.0.1", urlsplit(url).port), timeout=10)
    client.sendall(sent)
    return client


def is_open_at_server(client):
    peers = {found.raddr for found in psutil.Process().net_connections("tcp4")}
    return client.getsockname() in peers


def wait_until_dropped(clients, meanwhile=lambda: None):
    deadline = time.monotonic() + 15
    while any(map(is_open_at_server, clients)):
        assert time.monotonic() < deadline
        meanwhile()
        time.sleep(0.2)


def test_more_slow_clients_than_open_files_keep_no_visitor_out(workspace, shell):
    command = ["sh", "-c", 'ulimit -n 128; exec "$0" serve --port 0 --json', shell.program]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=shell.folder, stdout=pipe, stderr=pipe) as server:
        try:
            url = json.loads(server.stdout.readline())["url"]
            for start in (b"", HEAD, FORM):
                with ExitStack() as clients:
                    for _ in range(150):
                        with suppress(ConnectionError):
                            clients.enter_context(connect(url, start))
                        time.sleep(0.002)
                    assert requests.get(url, timeout=8).ok
        finally:
            server.kill()
        assert b"Traceback" not in server.stderr.read()


def test_requests_that_drip_are_dropped(web, impatient):
    def drip():
        for client in clients[1:]:
            with suppress(OSError):
                client.sendall(b"x")

    with ExitStack() as stack:
        starts = b"", HEAD, FORM, REFUSED_FORM, HEAD + b"\r\n\r\n" + HEAD
        clients = [stack.enter_context(connect(web.url, start)) for start in starts]
        assert web.client().get("/").ok
        wait_until_dropped(clients, drip)


def test_slow_but_steady_upload_is_answered(web, impatient):
    with connect(web.url, FORM) as client:
        for _ in range(15):
            client.sendall(b"x" * 600)
            time.sleep(0.2)
        assert client.recv(100).startswith(b"HTTP/1.1 403")


def test_slow_answer_is_not_held_against_the_client(web, impatient):
    web.app.get("/slow")(lambda: time.sleep(2.5))
    assert web.client().get("/slow").ok


def test_client_that_does_not_read_is_dropped(workspace, start_web, impatient):
    (workspace.folder / "logo.png").write_bytes(bytes(32 << 20))
    web = start_web('logo = "logo.png"')
    with connect(web.url, b"GET /logo HTTP/1.1\r\nHost: portal\r\n\r\n") as client:
        select.select([client], [], [], 10)
        assert is_open_at_server(client)
        wait_until_dropped([client])


@pytest.mark.parametrize(
    "flood",
    [HEAD + b"x" * 300_000, (HEAD + b"\r\n\r\n") * 1000],
    ids=["endless header", "requests sent ahead"],
)
def test_client_cannot_fill_the_servers_memory(web, flood, capfd):
    with connect(web.url) as client:
        with suppress(ConnectionError):
            client.sendall(flood)
            assert client.recv(12) in (b"", b"HTTP/1.1 400")
        assert web.client().get("/").ok
    assert "Traceback" not in capfd.readouterr().err


def test_headers_past_the_limit_are_refused_with_the_reason(web):
    refused = web.client().get("/", headers={"X-Padding": "x" * 600_000})
    assert refused.status_code == 400 and "128 KiB" in refused.text
