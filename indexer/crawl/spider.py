"""The spider: works through the crawl table host by host, and sends each page down the item pipelines."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any, Self

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.http import Response

from pagesieve.indexer.crawl.host import REDIRECTS, Host, header
from pagesieve.indexer.crawl.plan import CrawlPlan, CrawlSummary
from pagesieve.indexer.crawl.recorder import Outcome, Recorder
from pagesieve.indexer.crawl.scrapy_settings import PAGES_AT_ONCE
from pagesieve.indexer.extract.document import Skipped
from pagesieve.indexer.extract.html import read_html
from pagesieve.plugin.pipeline import READ
from pagesieve.plugin.verdict import Verdict
from pagesieve.store.crawl_table import CrawlTable, Row
from pagesieve.store.urls import BadUrl, host_of, origin_of, page_id
from pagesieve.store.workspace import Progress, Workspace

Item = dict[str, Any]


class SiteSpider(Spider):
    name = "pagesieve"

    def __init__(self, plan: CrawlPlan, workspace: Workspace) -> None:
        super().__init__()
        self._plan, self._workspace = plan, workspace
        self._summary = CrawlSummary()
        self.result: CrawlSummary | Exception = self._summary
        self._items: asyncio.Queue[Item | None] = asyncio.Queue()
        self._hosts: dict[str, Host] = {}
        self._busy: set[str] = set()
        self._seen: set[str] = set()
        self._queued = 0
        self._room = asyncio.Semaphore(PAGES_AT_ONCE)

    async def start(self) -> AsyncIterator[Item]:
        crawling = asyncio.create_task(self._crawl())
        while (item := await self._items.get()) is not None:
            yield item
        await crawling

    async def _crawl(self) -> None:
        began = time.monotonic()
        try:
            self._table = CrawlTable(self._workspace.database, self._plan.index)
            self.recorder = Recorder(self._workspace, self._table, self._workspace.models.load(self._plan.model).id)
            async with asyncio.TaskGroup() as self._tasks:
                self._follow((start for site in self._plan.sites for start in site.starts), "")
                while self._busy:
                    await asyncio.sleep(0.2)
                    if self.recorder.is_due:
                        await self.recorder.flush()
                    self._workspace.progress(Progress("Crawling", self._summary.fetched, self._queued))
            await self.recorder.close(self._summary)
            self._summary.seconds = round(time.monotonic() - began, 1)
        except Exception as error:
            while isinstance(error, ExceptionGroup):
                error = error.exceptions[0]
            self.result = error
        finally:
            self._items.put_nowait(None)

    def _follow(self, links: Iterable[str], base: str) -> None:
        found = []
        for link in links:
            with suppress(BadUrl):
                if (url := page_id(link, base)) not in self._seen:
                    self._seen.add(url)
                    site = next((site for site in self._plan.sites if site.covers(url)), None)
                    reason = "" if not base else site.excluding_rule(url) if site else "out of scope"
                    found.append((url, host_of(url), reason))
        self._table.discover(found)
        for url, _, reason in found:
            self._queued += not reason
            if not reason and (origin := origin_of(url)) not in self._busy:
                self._busy.add(origin)
                self._tasks.create_task(self._crawl_host(origin))

    async def _crawl_host(self, origin: str) -> None:
        if origin not in self._hosts:
            self._hosts[origin] = Host(origin, self.crawler.engine.download_async, self._plan.delay)
            await self._hosts[origin].read_robots()
        host = self._hosts[origin]
        while self._pages_left() and (urls := self._table.take(origin, min(host.parallel, self._pages_left()))):
            self._summary.fetched += len(urls)
            await asyncio.gather(*(self._visit(host, url, site) for url, site in urls))
        self._busy.remove(origin)

    def _pages_left(self) -> int:
        return PAGES_AT_ONCE if self._plan.max_pages is None else self._plan.max_pages - self._summary.fetched

    async def _visit(self, host: Host, url: str, site: str) -> None:
        async with self._room:
            try:
                item = self._read(await host.fetch(url), url, site)
                self._items.put_nowait(item)
                await item["recorded"].wait()
            except Skipped as skipped:
                self.recorder.add(Outcome(Row(url, site, "left out", str(skipped))))
            if self.recorder.is_full:
                await self.recorder.flush()

    def _read(self, response: Response, url: str, site: str) -> Item:
        if response.status in REDIRECTS:
            self._follow([header(response, "Location")], url)
            raise Skipped("redirect")
        if response.status != 200:
            raise Skipped(f"answered {response.status}")
        if "html" not in (content_type := header(response, "Content-Type") or "text/html").lower():
            raise Skipped("not HTML")
        document, robots = read_html(response.body, url, content_type), header(response, "X-Robots-Tag").lower()
        base, canonical = url, ""
        with suppress(BadUrl):
            base = page_id(document.base, url)
            canonical = document.canonical and page_id(document.canonical, base)
        if not (document.nofollow or "nofollow" in robots):
            self._follow(document.links, base)
        if document.noindex or "noindex" in robots:
            raise Skipped("noindex")
        page = replace(document.page, site=site).prepared()
        row = Row(url, site, "indexed", "", page.digest(), canonical)
        return {name: getattr(page, name) for name in READ} | {"page": page, "row": row, "recorded": asyncio.Event()}


class RecordPipeline:
    """Hands pages, which the plugin's pipeline has judged, to the recorder."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_item(self, item: Item) -> Item:
        assert isinstance(self._crawler.spider, SiteSpider)
        page = item["page"]
        verdict = Verdict(page.url, item["relevance"], item["relevant"], item["topics"], (), item["unclassified"])
        self._crawler.spider.recorder.add(Outcome(item["row"], (page, verdict)))
        item["recorded"].set()
        return item
