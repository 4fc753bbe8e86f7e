"""Treats one web server politely: obeys robots.txt, spaces requests out, and pauses when asked."""

import asyncio
import time
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime

from scrapy.http import Response

from pagesieve.indexer.crawl.answer_times import AnswerTimes
from pagesieve.indexer.crawl.cookie_checks import CookieChecks, EndlessRedirect
from pagesieve.indexer.crawl.downloader import Downloader, header, redirect_ids
from pagesieve.indexer.crawl.robots_txt import read_robots_txt
from pagesieve.indexer.crawl.site_health import COME_BACK_LATER, KEEPS_FAILING
from pagesieve.indexer.extract.document import Skipped
from pagesieve.indexer.extract.robots import NAME
from pagesieve.indexer.http.client import NoAnswer
from pagesieve.indexer.http.fetch import MAX_REDIRECTS
from pagesieve.store.urls import link_ids

MAX_PARALLEL = 8
"""Requests to one host at a time, if there is no delay between them."""
MAX_PAUSE = 300
"""Seconds. A server that asks for a longer pause is left alone for the rest of the run."""

_ATTEMPTS = 3
# After so many failed URLs, a server is given up.
_FAILURES_IN_A_ROW = 10
# RFC 9309 has crawlers keep a copy of robots.txt for a day at most.
_ROBOTS_SECONDS = 24 * 3600
# Too Many Requests, and Service Unavailable.
_BUSY = (429, 503)
# A proxy gets no answer from the server behind it. A 500 is more often the fault of one page.
_BACKEND_IS_DOWN = (502, 504)


class Closed(Skipped):
    """Nothing more is fetched from this server in this run."""


@dataclass(slots=True)
class Pace:
    """When a host may be asked next. Its http and https side share one."""

    delay: float
    next_turn: float = 0
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    parallel: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(MAX_PARALLEL))


class Host:
    """One origin of a crawl. All requests to it go through here."""

    def __init__(
        self,
        origin: str,
        downloader: Downloader,
        pace: Pace,
        is_excluded: Callable[[str], bool],
        times: AnswerTimes,
    ) -> None:
        self.origin = origin
        self.pace = pace
        self.sitemaps: tuple[str, ...] = ()
        self._downloader = downloader
        self._times = times
        self._checks = CookieChecks(origin, self._get_with_retries, self.allows, is_excluded)
        self.cookies = self._checks.cookies
        """What the server has set in this run. Iterating gives `http.cookiejar.Cookie`s."""
        self._robots = read_robots_txt(b"")
        self._robots_read_at = 0.0
        self._renewing = asyncio.Lock()
        self._closed_because = ""
        self._failures = 0

    async def read_robots(self) -> None:
        """Fetch robots.txt, and take up its rules, sitemaps and delay.

        As RFC 9309 says, no file means no rules, and after a server error nothing is fetched.
        """
        self._robots_read_at = time.monotonic()
        try:
            response = await self._fetch_robots()
        except Skipped as skipped:
            self._closed_because = str(skipped)
            return
        if is_server_trouble(response):
            self._closed_because = f"robots.txt answered {response.status}"
            return

        has_rules = 200 <= response.status < 300
        self._robots = read_robots_txt(response.body if has_rules else b"")
        sitemaps = list(self._robots.sitemaps) or ["/sitemap.xml"]
        self.sitemaps = link_ids(sitemaps, f"{self.origin}/")

        delay = self._robots.crawl_delay(NAME) or 0
        if delay > MAX_PAUSE:
            self._closed_because = f"robots.txt asks for more than {MAX_PAUSE} s between requests"
        elif delay > self.pace.delay:
            self.pace.delay = delay
            self.pace.next_turn = time.monotonic() + delay

    async def renew_robots(self) -> None:
        """Read robots.txt again after a day. A large site takes longer, at a page a second."""
        async with self._renewing:
            if time.monotonic() - self._robots_read_at > _ROBOTS_SECONDS:
                await self.read_robots()

    def allows(self, url: str) -> bool:
        """Tell whether robots.txt lets us fetch a URL."""
        return self._robots.can_fetch(url, NAME)

    async def wait_for_turn(self) -> None:
        """Sleep until the host may be asked again. Its turn may be put off meanwhile."""
        while not self._closed_because:
            seconds = self.pace.next_turn - time.monotonic()
            if seconds <= 0:
                return
            await asyncio.sleep(seconds)

    async def fetch(self, url: str, headers: Mapping[str, str], only_documents: bool) -> Response:
        """Download a URL with the server's cookies, and give the server up if it keeps failing."""
        try:
            response = await self._checks.get(url, headers, only_documents)
        except NoAnswer:
            self._note_failure()
            raise

        if response.status in _BUSY + _BACKEND_IS_DOWN:
            self._note_failure()
        else:
            self._failures = 0
        return response

    async def _fetch_robots(self) -> Response:
        """Download robots.txt through its redirects, and return the last answer."""
        url = f"{self.origin}/robots.txt"
        for _ in range(MAX_REDIRECTS + 1):
            try:
                response = await self._checks.get(url, headers={}, only_documents=False)
            except EndlessRedirect:
                return Response(url, status=404)  # RFC 9309 counts that as no file.
            targets = redirect_ids(response)
            if not targets:
                break
            url = targets[0]
        return response

    def _note_failure(self) -> None:
        self._failures += 1
        if self._failures >= _FAILURES_IN_A_ROW and not self._closed_because:
            self._closed_because = KEEPS_FAILING

    async def _get_with_retries(
        self, url: str, headers: Mapping[str, str], only_documents: bool
    ) -> Response:
        """Ask again while the server fails. The last attempt counts, whatever it brings."""
        for _ in range(_ATTEMPTS - 1):
            try:
                response = await self._get_in_turn(url, headers, only_documents)
            except NoAnswer:
                continue
            if not is_server_trouble(response):
                return response
        return await self._get_in_turn(url, headers, only_documents)

    async def _get_in_turn(
        self, url: str, headers: Mapping[str, str], only_documents: bool
    ) -> Response:
        """Make one request when it is the host's turn, and set the pause before the next."""
        pace = self.pace
        async with pace.parallel:
            one_at_a_time = pace.turn if pace.delay else nullcontext()
            async with one_at_a_time:
                await self.wait_for_turn()
                if self._closed_because:
                    raise Closed(self._closed_because)

                pause = pace.delay
                try:
                    response = await self._download(url, headers, only_documents)
                    if response.status in _BUSY:
                        pause = max(2 * pause, _retry_after_seconds(response))
                finally:
                    pause_ends = time.monotonic() + min(pause, max(MAX_PAUSE, pace.delay))
                    pace.next_turn = max(pace.next_turn, pause_ends)

                if pause > max(MAX_PAUSE, 2 * pace.delay):
                    self._closed_because = COME_BACK_LATER
                return response

    async def _download(
        self, url: str, headers: Mapping[str, str], only_documents: bool
    ) -> Response:
        with self._times.timing(url):
            return await self._downloader.get(url, headers, only_documents, self.origin)


def is_server_trouble(response: Response) -> bool:
    """Tell whether an answer is an error that may pass."""
    return response.status >= 500 or response.status in _BUSY


def _retry_after_seconds(response: Response) -> float:
    """Read the Retry-After header, which holds seconds or a date. Returns 0 for anything else."""
    value = header(response.headers, "Retry-After")
    try:
        if value.isdigit():
            return int(value)
        return parsedate_to_datetime(value).timestamp() - time.time()
    except (ValueError, OverflowError):
        return 0
