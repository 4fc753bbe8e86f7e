"""Downloads through Scrapy: never from a private address that nobody named, and each failure with a plain reason."""

import asyncio
import ipaddress
import socket
from collections.abc import Iterable, Mapping

from scrapy import Request, exceptions, signals
from scrapy.crawler import Crawler
from scrapy.http import Headers, Response

from pagesieve.indexer.extract.document import Skipped
from pagesieve.indexer.extract.formats import may_be_document
from pagesieve.store.urls import host_of

PRIVATE = "on a private address that was not named"
_CAUSES: dict[type[Exception], str] = {
    exceptions.CannotResolveHostError: "unknown host",
    exceptions.DownloadConnectionRefusedError: "connection refused",
    exceptions.DownloadTimeoutError: "timed out",
    exceptions.ResponseDataLossError: "answer broke off",
    exceptions.DecompressionError: "answer cannot be unpacked",
}


class NoAnswer(Skipped):
    """A failure that another try may mend."""


def header(headers: Headers, name: str) -> str:
    return b", ".join(headers.getlist(name)).decode(errors="replace")


def is_public(address: str) -> bool:
    found = ipaddress.ip_address(address.partition("%")[0])
    found = getattr(found, "ipv4_mapped", None) or found
    return found.is_global and not found.is_multicast


class Network:
    def __init__(self, crawler: Crawler, named_hosts: Iterable[str]) -> None:
        self._engine, self._named = crawler.engine, frozenset(named_hosts)
        self._public: dict[str, bool] = {}
        crawler.signals.connect(self._stop_unless_document, signals.headers_received)

    async def get(self, url: str, headers: Mapping[str, str], document: bool) -> Response:
        """With `document`, an image or the like is dropped after its headers."""
        host = host_of(url)
        if host not in self._named and not await self._is_public(host):
            raise Skipped(PRIVATE)
        try:
            request = Request(url, headers=headers, meta={"document": document, "verbatim_url": True})
            response = await self._engine.download_async(request)
        except (exceptions.DownloadCancelledError, exceptions.IgnoreRequest):
            raise Skipped("too large") from None
        except Exception as error:
            if "certificate" in str(error).lower() or "VerificationError" in str(error):
                raise Skipped("certificate not trusted") from None
            raise NoAnswer(_CAUSES.get(type(error), "connection failed")) from None
        # The name may have pointed elsewhere by the time of the request.
        reached = None if host in self._named or request.meta.get("proxy") else response.ip_address
        if reached and not is_public(str(reached)):
            self._public[host] = False
            raise Skipped(PRIVATE)
        return response

    async def _is_public(self, host: str) -> bool:
        if host not in self._public:
            try:
                found = await asyncio.get_running_loop().getaddrinfo(host.strip("[]"), None, type=socket.SOCK_STREAM)
            except (OSError, UnicodeError):
                found = []  # Behind a proxy, only the proxy may know the name.
            local = host.rstrip(".").rpartition(".")[2] == "localhost"
            self._public[host] = not local and all(is_public(str(address[0])) for *_, address in found)
        return self._public[host]

    def _stop_unless_document(self, headers: Headers, request: Request) -> None:
        if request.meta["document"] and not may_be_document(header(headers, "Content-Type")):
            raise exceptions.StopDownload(fail=False)
