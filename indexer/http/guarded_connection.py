"""Connects to the very address that was checked, and cuts the connection when its time is up."""

import socket
import ssl
import threading
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPException

from urllib3 import HTTPResponse
from urllib3.connection import HTTPConnection
from urllib3.exceptions import HTTPError

from pagesieve.indexer.http.head import LenientResponse
from pagesieve.indexer.http.private_addresses import allowed_addresses, port_of
from pagesieve.store.tls.certificates import tls_context
from pagesieve.store.urls import host_of, origin_of, server_of

ACCEPT = "text/html,application/xhtml+xml,*/*;q=0.8"
# How long one of a host's addresses may take to connect, before the next is tried.
_CONNECT_SECONDS = 10


@dataclass(frozen=True, slots=True)
class Guard:
    """The limits on one request for a URL that was submitted on the web."""

    private_hosts: Iterable[str]
    """The hosts on private addresses that the operator has opened."""
    seconds: float
    """The time for the whole request, to the last byte of the answer."""


@contextmanager
def open_guarded(
    url: str, headers: Mapping[str, str], guard: Guard, body: bytes | None = None
) -> Iterator[HTTPResponse]:
    """Send a request, as a POST if it has a body, and give the response with its body unread.

    Raises Skipped for a private address, and TimeoutError once the time is up.
    """
    deadline = time.monotonic() + guard.seconds
    try:
        addresses = allowed_addresses(url, guard.private_hosts)
        with (
            _connect(addresses, port_of(url), deadline) as connected,
            _cut_off_at(deadline, connected),
            _send(connected, url, headers, body, guard.seconds) as response,
        ):
            yield response
    except ssl.SSLCertVerificationError:
        raise
    except (OSError, ValueError, HTTPError, HTTPException):
        if time.monotonic() < deadline:
            raise

    # A connection that was cut fails in many ways, or its answer only seems whole.
    if time.monotonic() >= deadline:
        raise TimeoutError


def _connect(addresses: list[str], port: int, deadline: float) -> socket.socket:
    """Connect to the first address that answers. The last one gets all the time that is left."""
    for address in addresses[:-1]:
        seconds = min(deadline - time.monotonic(), _CONNECT_SECONDS)
        with suppress(OSError):
            return socket.create_connection((address, port), seconds)

    seconds = deadline - time.monotonic()
    return socket.create_connection((addresses[-1], port), seconds)


@contextmanager
def _cut_off_at(deadline: float, connected: socket.socket) -> Iterator[None]:
    """Shut the socket down at the deadline.

    A socket's own timeout counts for each read, so it would let a server drip bytes for ever.
    """

    def cut() -> None:
        with suppress(OSError):
            twin.shutdown(socket.SHUT_RDWR)

    with connected.dup() as twin:  # TLS takes the original over.
        timer = threading.Timer(deadline - time.monotonic(), cut)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()


@contextmanager
def _send(
    connected: socket.socket,
    url: str,
    headers: Mapping[str, str],
    body: bytes | None,
    seconds: float,
) -> Iterator[HTTPResponse]:
    """Send a request over a socket that is already connected."""
    host = host_of(url).strip("[]")
    path = url.removeprefix(origin_of(url))

    with closing(HTTPConnection(host, port_of(url), timeout=seconds)) as connection:
        connection.response_class = LenientResponse
        if url.startswith("https:"):
            context = tls_context()
            connection.sock = context.wrap_socket(connected, server_hostname=host.rstrip("."))
        else:
            connection.sock = connected

        method = "GET" if body is None else "POST"
        connection.request(method, path, body, _all_headers(url, headers), preload_content=False)
        with connection.getresponse() as response:
            yield response


def _all_headers(url: str, headers: Mapping[str, str]) -> dict[str, str]:
    """Add the usual headers, and spell all values as urllib3 wants them."""
    merged = {
        "Host": server_of(url),
        "Accept": ACCEPT,
        "Accept-Encoding": "gzip, deflate",
        **headers,
    }
    return {name: value.decode("latin-1") for name, value in header_bytes(merged).items()}


def header_bytes(headers: Mapping[str, str]) -> dict[str, bytes]:
    """Encode a request's headers as UTF-8. Cookies go back as the bytes that they came in."""
    return {
        name: value.encode("latin-1" if name == "Cookie" else "utf-8")
        for name, value in headers.items()
    }
