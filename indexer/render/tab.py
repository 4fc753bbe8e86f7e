"""One page in the browser: answers its requests, waits until it is built, and reads it out."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from http.cookiejar import Cookie
from importlib.resources import files

from playwright.async_api import BrowserContext, Error, Page, Request, Route

from pagesieve.indexer.extract.document import Skipped
from pagesieve.indexer.http.client import MAX_RESPONSE, TOO_LARGE
from pagesieve.indexer.render.resources import Load, RenderedPage, Resource, ResourceRequest
from pagesieve.store.urls import host_of

WAIT_SECONDS = 25
"""How long a page's requests are waited for. Then it is read as it is."""
TIMER_SECONDS = 5
"""So much of the page's own time is played in fast motion, for text that a timer brings."""

_TIMER_STEP_MILLISECONDS = 500
# After an answer, a page gets so long to ask for the next thing.
_QUIET_SECONDS = 0.2
_POLL_SECONDS = 0.02
_ALLOW_ORIGIN = "access-control-allow-origin"
_NO_CONTENT = 204  # A browser that gets this answer stays where it is.
_SERIALISE = files(__package__).joinpath("serialise.js").read_text(encoding="utf-8")


class Tab:
    """Shows one page, which has been fetched already. It opens no other."""

    def __init__(self, url: str, source: Resource, load: Load) -> None:
        self._url = url
        self._source: Resource | None = source
        """The page itself, until the browser has taken it."""
        self._load = load
        self._loading: set[asyncio.Task[Resource | None]] = set()
        self._last_answer = 0.0
        self._redirect = ""
        """Where a script has tried to send the visitor."""

    async def render(self, context: BrowserContext, cookies: Sequence[Cookie]) -> RenderedPage:
        """Open the page with its server's cookies, and read it out once it has come to rest."""
        for cookie in cookies:
            await self._add_cookie(context, cookie)
        await context.clock.install()
        await context.route("**/*", self._answer)
        self._page: Page = await context.new_page()

        try:
            await self._page.goto(self._url, wait_until="commit", timeout=0)
            with suppress(TimeoutError):
                async with asyncio.timeout(WAIT_SECONDS):
                    await self._wait_until_built()
            html = await self._html()
            return RenderedPage(html, self._page.url, await self._reload_cookies(context))
        finally:
            for loading in self._loading:
                loading.cancel()

    async def _add_cookie(self, context: BrowserContext, cookie: Cookie) -> None:
        with suppress(Error):  # The browser would not have taken it from the server either.
            await context.add_cookies(
                [
                    {
                        "name": cookie.name,
                        "value": cookie.value or "",
                        "domain": cookie.domain if cookie.domain_specified else host_of(self._url),
                        "path": cookie.path,
                        "secure": cookie.secure,
                    }
                ]
            )

    async def _reload_cookies(self, context: BrowserContext) -> tuple[bytes, ...]:
        if self._redirect != self._url:
            return ()
        return tuple(
            f"{cookie['name']}={cookie['value']}; Path={cookie['path']}".encode()
            for cookie in await context.cookies(self._url)
        )

    async def _wait_until_built(self) -> None:
        """Wait for the page's requests and timers. No timer is hurried while a request is open."""
        while await self._page.evaluate("document.readyState") == "loading" and not self._redirect:
            await asyncio.sleep(_POLL_SECONDS)
        await self._wait_for_quiet()

        for _ in range(TIMER_SECONDS * 1000 // _TIMER_STEP_MILLISECONDS):
            with suppress(Error):  # That of a timer in the page, which a visitor never sees either.
                await self._page.clock.run_for(_TIMER_STEP_MILLISECONDS)
            await self._wait_for_quiet()

    async def _wait_for_quiet(self) -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            began = time.monotonic()
            await self._page.evaluate("0")  # It returns only when the page's scripts are at rest.
            if not self._loading and began - self._last_answer > _QUIET_SECONDS:
                return

    async def _html(self) -> bytes:
        arguments = {"redirect": self._redirect, "maxLength": MAX_RESPONSE}
        html = await self._page.evaluate(_SERIALISE, arguments)
        if not isinstance(html, str):
            raise Skipped(TOO_LARGE)
        return html.encode(errors="replace")

    async def _answer(self, route: Route) -> None:
        """Answer or refuse a request. Playwright calls this for each."""
        with suppress(Error):  # The page has withdrawn the request, or has been closed.
            resource = await self._resource_for(route.request)
            if resource is None:
                await route.abort()
            else:
                await route.fulfill(
                    status=resource.status, headers=_headers_of(resource), body=resource.body
                )

    async def _resource_for(self, request: Request) -> Resource | None:
        """Give a page its scripts and data. Nothing else has a bearing on its text."""
        if request.is_navigation_request():
            return self._navigate(request)
        if request.resource_type == "stylesheet":  # Some scripts wait until theirs has come.
            return Resource(200, {"content-type": "text/css", _ALLOW_ORIGIN: "*"}, b"")

        is_script = request.resource_type == "script"
        if not is_script and not _is_for_data(request):
            return None
        if request.method not in ("GET", "POST"):
            return None

        loading = asyncio.create_task(self._load_for(request, is_script))
        self._loading.add(loading)
        await asyncio.wait([loading])
        self._loading.remove(loading)

        resource = None if loading.cancelled() else loading.result()
        if resource:
            self._last_answer = time.monotonic()
        return resource

    async def _load_for(self, request: Request, is_script: bool) -> Resource | None:
        # The downloader knows headers by their usual spelling.
        headers = {name.title(): value for name, value in (await request.all_headers()).items()}
        body = None
        if request.method == "POST":
            body = request.post_data_buffer or b""
        return await self._load(ResourceRequest(request.url, is_script, headers, body))

    def _navigate(self, request: Request) -> Resource:
        """Give the browser the page itself. Where it would go after that is left to the crawl."""
        source = self._source
        if source:
            self._source = None
            self._last_answer = time.monotonic()
            return source

        if self._is_for_this_page(request) and request.method == "GET" and not self._redirect:
            self._redirect = request.url
        return Resource(_NO_CONTENT, {}, b"")

    def _is_for_this_page(self, request: Request) -> bool:
        try:
            return request.frame == self._page.main_frame
        except Error:  # A window that a script opens has no frame yet.
            return False


def _is_for_data(request: Request) -> bool:
    """Recognise a script's request for data, also where `<link rel="preload">` makes it early.

    Playwright calls that one "other", like icons and prefetched pages, which accept certain types.
    """
    if request.resource_type == "other":
        return request.headers.get("accept") == "*/*"
    return request.resource_type in ("xhr", "fetch")


def _headers_of(resource: Resource) -> dict[str, str]:
    """Return an answer's headers. Playwright would open one without this header to every origin."""
    return {_ALLOW_ORIGIN: "", **resource.headers}
