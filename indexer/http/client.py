"""Makes every request for a page that Scrapy does not: `classify URL`, /check, guarded crawling.

Who named the URL decides how the server is reached:

    the operator      Any address, with the environment's proxy and .netrc.
    a web user        Public addresses only, with no proxy and no credentials, within a total time.

The certificates, the limit on size, the answer and the reasons for a failure are the same for both.
No redirect is followed here.
"""

import socket
import ssl
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from functools import cache
from http.client import HTTPException
from typing import Any

import requests
from urllib3 import HTTPHeaderDict, HTTPResponse
from urllib3.exceptions import DecodeError, HTTPError

from pagesieve.indexer.extract.document import Skipped
from pagesieve.indexer.extract.formats import may_be_document
from pagesieve.indexer.extract.skip_reasons import UNTRUSTED
from pagesieve.indexer.http.guarded_connection import Guard, header_bytes, open_guarded
from pagesieve.indexer.http.head import LenientResponse
from pagesieve.store.tls.adapter import TlsAdapter

TIMEOUT = 60
"""Seconds to wait for a server."""
MAX_RESPONSE = 32 << 20
"""Bytes of one answer, unpacked."""
_CHUNK_BYTES = 1 << 16

# Why a request failed. Crawls store and count these texts.
TOO_LARGE = "too large"
UNKNOWN_HOST = "unknown host"
REFUSED = "connection refused"
TIMED_OUT = "timed out"
CANNOT_UNPACK = "answer cannot be unpacked"
CONNECTION_FAILED = "connection failed"

_CAUSES: dict[type[Exception], str] = {
    socket.gaierror: UNKNOWN_HOST,
    UnicodeError: UNKNOWN_HOST,
    ConnectionRefusedError: REFUSED,
    TimeoutError: TIMED_OUT,
    DecodeError: CANNOT_UNPACK,
}


class NoAnswer(Skipped):
    """A failure that another try may mend."""


@dataclass(frozen=True, slots=True)
class Answer:
    """What a server has answered."""

    status: int
    reason: str
    """The words after the status, such as "Not Found"."""
    headers: HTTPHeaderDict
    body: bytes | None
    """Unpacked. None if a document was wanted, and the headers announced something else."""

    @property
    def content_type(self) -> str:
        return self.headers.get("Content-Type", "")

    @property
    def disposition(self) -> bytes | None:
        """The header Content-Disposition, which may name a file."""
        return next(iter(self.lines("Content-Disposition")), None)

    def lines(self, name: str) -> list[bytes]:
        """Return the values of a header as they were sent."""
        return [value.encode("latin-1") for value in self.headers.getlist(name)]


def get(
    url: str, headers: Mapping[str, str], *, guard: Guard | None, only_documents: bool
) -> Answer:
    """Ask for a URL and read the answer. Raises only Skipped.

    `guard` is None only for a URL that the operator has named. With `only_documents`, an image or
    the like is dropped after its headers.
    """
    opening = open_guarded(url, headers, guard) if guard else _open_trusted(url, headers)
    return _read_answer(opening, only_documents)


def post(url: str, headers: Mapping[str, str], body: bytes, *, guard: Guard) -> Answer:
    """Send what a rendered page asks its server, and read the answer. Raises only Skipped."""
    return _read_answer(open_guarded(url, headers, guard, body), only_documents=False)


def _read_answer(opening: AbstractContextManager[HTTPResponse], only_documents: bool) -> Answer:
    try:
        with opening as response:
            return Answer(
                status=response.status,
                reason=response.reason or "",
                headers=response.headers,
                body=_read_body(response, only_documents),
            )
    except (ssl.SSLCertVerificationError, requests.exceptions.SSLError):
        raise Skipped(UNTRUSTED) from None
    except (OSError, ValueError, HTTPError, HTTPException) as error:
        cause = _CAUSES.get(type(error), CONNECTION_FAILED)
        raise NoAnswer(cause) from None


@contextmanager
def _open_trusted(url: str, headers: Mapping[str, str]) -> Iterator[HTTPResponse]:
    """Send a request as the environment says, and give the response with its body unread."""
    # A session would read the whole body of a redirect, and fail on a Location that is no UTF-8.
    with requests.Session() as session, closing(_LenientAdapter()) as adapter:
        request = session.prepare_request(requests.Request("GET", url, header_bytes(headers)))
        proxies = session.merge_environment_settings(url, {}, None, None, None)["proxies"]
        with adapter.send(request, stream=True, timeout=TIMEOUT, proxies=proxies) as response:
            assert isinstance(response.raw, HTTPResponse)
            yield response.raw


class _LenientAdapter(TlsAdapter):
    """Has the headers of each answer read by `LenientResponse`."""

    def get_connection_with_tls_context(self, *arguments: Any, **options: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(*arguments, **options)
        pool.ConnectionCls = _lenient(pool.ConnectionCls)
        return pool


@cache
def _lenient(connection_class: type) -> type:
    return type("LenientConnection", (connection_class,), {"response_class": LenientResponse})


def _read_body(response: HTTPResponse, only_documents: bool) -> bytes | None:
    """Read and unpack the body of a successful answer, up to the limit."""
    if not 200 <= response.status < 300:
        return b""

    content_type = response.headers.get("Content-Type", "")
    if only_documents and not may_be_document(content_type):
        return None

    announced_bytes = response.length_remaining or 0
    if announced_bytes > MAX_RESPONSE:
        raise Skipped(TOO_LARGE)

    body = bytearray()
    for chunk in response.stream(_CHUNK_BYTES, decode_content=True):
        body += chunk
        if len(body) > MAX_RESPONSE:
            raise Skipped(TOO_LARGE)
    return bytes(body)
