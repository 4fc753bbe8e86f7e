"""Loads the scripts and data of a rendered page, within the crawl's rules and up to a cap."""

import asyncio
from collections.abc import Mapping
from dataclasses import replace

from scrapy.http import Response

from pagesieve.indexer.crawl.downloader import Downloader
from pagesieve.indexer.crawl.politeness import Host, is_server_trouble
from pagesieve.indexer.extract.document import Skipped
from pagesieve.indexer.http.fetch import MAX_REDIRECTS
from pagesieve.indexer.http.private_addresses import PRIVATE
from pagesieve.indexer.http.redirects import redirect_target
from pagesieve.indexer.render.resources import Resource, ResourceRequest
from pagesieve.plugin.messages import Message
from pagesieve.store.urls import domain_suffix, host_of, origin_of, server_of, web_address

MAX_REQUESTS = 200
MAX_BYTES = 50 << 20
"""Of all scripts and data that one page downloads."""

# Browsers ask one server for six things at a time.
_PARALLEL = 4
_KEPT_SCRIPT_BYTES = 100 << 20
_KEEP_THE_METHOD = (307, 308)
# These belong to one connection. The downloader sets its own, and unpacks the answer.
_NOT_ASKED_WITH = ("accept-encoding", "connection", "content-length", "host", "user-agent")
_NOT_ANSWERED_WITH = ("connection", "content-encoding", "content-length", "transfer-encoding")
_CREDENTIALS = ("authorization", "cookie")


class KeptScripts:
    """The scripts that a run has loaded. A site's pages share theirs, which are large."""

    def __init__(self) -> None:
        self._scripts: dict[tuple[str, str], Resource] = {}
        self._bytes = 0

    def find(self, origin: str, url: str) -> Resource | None:
        """Return a script that a page of this origin has loaded before."""
        return self._scripts.get((origin, url))

    def add(self, origin: str, url: str, script: Resource) -> None:
        if self._bytes > _KEPT_SCRIPT_BYTES:
            self._scripts.clear()
            self._bytes = 0
        self._scripts[origin, url] = script
        self._bytes += len(script.body)


class PageResources:
    """Answers the requests of one page."""

    def __init__(self, url: str, host: Host, downloader: Downloader, scripts: KeptScripts) -> None:
        self._url = url
        self._host = host
        self._downloader = downloader
        self._scripts = scripts
        self._parallel = asyncio.Semaphore(_PARALLEL)
        self._requests = 0
        self._bytes = 0
        self.failure: Message | None = None
        """Why the first request that failed did so."""
        self.outage: Message | None = None
        """The same, for data that its server may well give again tomorrow."""

    async def load(self, request: ResourceRequest) -> Resource | None:
        """Return a script or data, or None if it is refused or cannot be had."""
        if script := self._scripts.find(self._host.origin, request.url):
            return script

        try:
            async with self._parallel:
                resource = await self._follow(request)
        except asyncio.CancelledError:
            self._note_outage(request)
            raise

        if resource and resource.status == 200 and request.is_script:
            self._scripts.add(self._host.origin, request.url, resource)
        return resource

    async def _follow(self, request: ResourceRequest) -> Resource | None:
        """Follow a request's redirects. The browser would do so unchecked, if it could."""
        for _ in range(MAX_REDIRECTS + 1):
            url = web_address(request.url, self._url)
            if not url or not self._may_ask(url, request):
                return None

            try:
                response = await self._download(url, request)
            except Skipped as skipped:
                if str(skipped) == PRIVATE:
                    self._note(Message("needs {server}, a private address", server=server_of(url)))
                else:
                    self._note_outage(request)
                return None

            target = redirect_target(url, response.status, response.headers.getlist("Location"))
            if not target:
                return _as_resource(response)
            request = _redirected(request, target, response.status)

        self._note(_not_loaded(request))
        return None

    def _may_ask(self, url: str, request: ResourceRequest) -> bool:
        """Tell whether to make a request, and note why not."""
        if request.body is not None and not self._is_own_domain(url):
            return False  # Most such requests report a visit to a statistics service.

        if self._requests >= MAX_REQUESTS or self._bytes >= MAX_BYTES:
            self._note(Message("loads too many scripts or too much data"))
            return False

        # Data becomes the page's text. A script only builds it, and is never indexed.
        is_own_data = not request.is_script and origin_of(url) == self._host.origin
        if is_own_data and not self._host.allows(url):
            self._note(Message("its data is forbidden by robots.txt"))
            return False
        return True

    def _is_own_domain(self, url: str) -> bool:
        return f".{host_of(url)}".endswith(domain_suffix(self._url))

    async def _download(self, url: str, request: ResourceRequest) -> Response:
        self._requests += 1
        headers = _without(_NOT_ASKED_WITH, request.headers)
        response = await self._downloader.get_resource(url, headers, request.body, self._url)
        self._bytes += len(response.body)

        if is_server_trouble(response):
            self._note_outage(request)
        elif request.is_script and response.status >= 400:
            self._note(_not_loaded(request))
        if origin_of(url) == self._host.origin:
            self._host.cookies.keep(url, response.headers.getlist("Set-Cookie"), visited=url)
        return response

    def _note(self, failure: Message) -> None:
        self.failure = self.failure or failure

    def _note_outage(self, request: ResourceRequest) -> None:
        """Note a request without a proper answer. Other domains are often statistics services."""
        self._note(_not_loaded(request))
        if not request.is_script and self._is_own_domain(request.url):
            self.outage = self.outage or _not_loaded(request)


def _not_loaded(request: ResourceRequest) -> Message:
    return Message("did not get its scripts or data from {server}", server=server_of(request.url))


def _redirected(request: ResourceRequest, target: str, status: int) -> ResourceRequest:
    """Make the request that a browser makes after a redirect."""
    headers = request.headers
    if origin_of(target) != origin_of(request.url):
        headers = _without(_CREDENTIALS, headers)
    body = request.body if status in _KEEP_THE_METHOD else None
    return replace(request, url=target, headers=headers, body=body)


def _as_resource(response: Response) -> Resource:
    headers = {}
    for name, values in response.headers.items():
        separator = b"\n" if name == b"Set-Cookie" else b", "  # As Playwright wants them.
        headers[name.decode("latin-1").lower()] = separator.join(values).decode("latin-1")
    return Resource(response.status, _without(_NOT_ANSWERED_WITH, headers), response.body)


def _without(names: tuple[str, ...], headers: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in headers.items() if name.lower() not in names}
