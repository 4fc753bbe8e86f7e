"""One web server, treated politely: its robots.txt is obeyed, and requests to it are spaced out."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from protego import Protego
from scrapy import Request, exceptions
from scrapy.http import Response

from pagesieve.indexer.extract.document import Skipped
from pagesieve.indexer.fetch import NAME
from pagesieve.store.urls import BadUrl, page_id

Download = Callable[[Request], Awaitable[Response]]

REDIRECTS = (301, 302, 303, 307, 308)
_ATTEMPTS = 3
_CAUSES: dict[type[Exception], str] = {
    exceptions.CannotResolveHostError: "unknown host",
    exceptions.DownloadConnectionRefusedError: "connection refused",
    exceptions.DownloadTimeoutError: "timed out",
}


def header(response: Response, name: str) -> str:
    return b", ".join(response.headers.getlist(name)).decode(errors="replace")


class Host:
    def __init__(self, origin: str, download: Download, delay: float) -> None:
        self.origin, self._download, self._delay = origin, download, delay
        self._next_turn = 0.0
        self._robots = Protego.parse("")
        self._closed = ""

    @property
    def parallel(self) -> int:
        return 1 if self._delay else 8

    async def read_robots(self) -> None:
        """As RFC 9309 says: no file means no rules, and a server error means that nothing is fetched for now."""
        url = f"{self.origin}/robots.txt"
        try:
            for _ in range(6):
                response = await self._get(url)
                if response.status not in REDIRECTS:
                    break
                url = page_id(header(response, "Location"), url)
        except Skipped as skipped:
            self._closed = str(skipped)
        except BadUrl:
            return
        else:
            if response.status == 200:
                self._robots = Protego.parse(response.body[: 512 << 10].decode("utf-8-sig", "replace"))
                self._delay = max(self._delay, self._robots.crawl_delay(NAME) or 0)
            elif response.status >= 500 or response.status == 429:
                self._closed = f"robots.txt answered {response.status}"

    async def fetch(self, url: str) -> Response:
        if self._closed:
            raise Skipped(self._closed)
        if not self._robots.can_fetch(url, NAME):
            raise Skipped("forbidden by robots.txt")
        return await self._get(url)

    async def _get(self, url: str) -> Response:
        for attempt in range(1, _ATTEMPTS + 1):
            await asyncio.sleep(self._next_turn - time.monotonic())
            try:
                response = await self._download(Request(url))
            except (exceptions.DownloadCancelledError, exceptions.IgnoreRequest):
                raise Skipped("too large") from None
            except Exception as error:
                if attempt == _ATTEMPTS:
                    raise Skipped(_CAUSES.get(type(error), "connection failed")) from None
            else:
                if response.status < 500:
                    break
            finally:
                self._next_turn = time.monotonic() + self._delay
        return response
