"""The spider: works through the crawl table, all hosts side by side, and has each page judged."""

import asyncio
import math
import time
from collections import defaultdict, deque
from collections.abc import AsyncIterator

from scrapy import Spider, signals
from twisted.python.failure import Failure

from pagesieve.indexer.crawl.answer_times import AnswerTimes
from pagesieve.indexer.crawl.crawl_progress import CrawlProgress
from pagesieve.indexer.crawl.delays import Delays
from pagesieve.indexer.crawl.downloader import Downloader
from pagesieve.indexer.crawl.end_of_run import EndOfRun
from pagesieve.indexer.crawl.frontier import Frontier
from pagesieve.indexer.crawl.outcome_queue import Item, OutcomeQueue
from pagesieve.indexer.crawl.plan import CrawlPlan, CrawlSummary
from pagesieve.indexer.crawl.politeness import Host, Pace
from pagesieve.indexer.crawl.recorder import Recorder
from pagesieve.indexer.crawl.rendering import Renderer
from pagesieve.indexer.crawl.run_key import run_key
from pagesieve.indexer.crawl.scrapy_settings import PAGES_AT_ONCE
from pagesieve.indexer.crawl.summing_up import SummingUp
from pagesieve.indexer.crawl.turns import Turns, visits_at_once
from pagesieve.indexer.crawl.visit import Visitor
from pagesieve.indexer.extract.reader_pool import Readers
from pagesieve.indexer.ocr.scan_reader import ScanReader
from pagesieve.plugin.model import Model
from pagesieve.plugin.page import Page
from pagesieve.store.crawl.row import CrawlRow
from pagesieve.store.crawl.runs import CrawlRun
from pagesieve.store.crawl.sites import Sites
from pagesieve.store.crawl.state import CrawlTable
from pagesieve.store.progress import Progress
from pagesieve.store.solr.fields import IndexedPage
from pagesieve.store.solr.ownership import Ownership
from pagesieve.store.urls import server_of
from pagesieve.store.workspace import Workspace

_QueuedUrl = tuple[CrawlRow, IndexedPage | None]

# Outcomes are recorded this often, even if they fill no batch.
_FLUSH_SECONDS = 1
# A second round fetches the duplicates whose original has changed or gone in the first.
_ROUNDS = 2


class SiteSpider(Spider):
    """Crawls a plan's sites. It yields no requests: one task for each host downloads its URLs."""

    name = "pagesieve"

    def __init__(
        self, plan: CrawlPlan, workspace: Workspace, model: Model, readers: Readers
    ) -> None:
        super().__init__()
        self.model = model
        self._plan = plan
        self._workspace = workspace
        self._readers = readers
        self._summary = CrawlSummary()
        self.result: CrawlSummary | BaseException = self._summary

        self._began = time.monotonic()
        self._max_pages = plan.max_pages or math.inf
        self._max_seconds = plan.max_seconds or math.inf

        self._hosts: dict[str, Host] = {}
        self._paces: dict[str, Pace] = {}
        self._host_tasks: dict[str, asyncio.Task[None]] = {}
        self._origins_with_work: set[str] = set()
        """Those that may have URLs waiting in the crawl table."""
        self._taken: dict[str, deque[_QueuedUrl]] = defaultdict(deque)
        """By origin, the URLs that have been taken from the crawl table and wait for a visit."""
        self._visit_slots = asyncio.Semaphore(PAGES_AT_ONCE)

        self._items: asyncio.Queue[Item | None] = asyncio.Queue()
        """What `start` hands to Scrapy. None ends the crawl."""

    async def start(self) -> AsyncIterator[Item]:
        """Run the crawl, and give Scrapy its pages for the item pipelines. Scrapy calls this."""
        self.crawler.signals.connect(self._on_judged, signals.item_scraped)
        self.crawler.signals.connect(self._on_not_judged, signals.item_error)

        crawling = asyncio.create_task(self._crawl())
        crawling.add_done_callback(lambda _: self._items.put_nowait(None))
        while (item := await self._items.get()) is not None:
            yield item

        error = crawling.exception()
        while isinstance(error, ExceptionGroup):
            error = error.exceptions[0]
        self.result = error or self._summary

    async def _crawl(self) -> None:
        """Visit all URLs, settle the changes that have waited, and sum up."""
        with ScanReader(self._workspace) as scan_reader:
            async with asyncio.TaskGroup() as self._tasks:
                self._set_up(scan_reader)
                self._frontier.begin()
                for _ in range(_ROUNDS):
                    await self._run_round()
                    if not self._run.requeue_orphans():
                        break
        await self._renderer.close()

        await asyncio.to_thread(self._recorder.commit)
        await self._sum_up()
        self._run.end()

    async def _run_round(self) -> None:
        """Visit all that is queued. The other pages are settled before any scan is waited for."""
        for origin in self._turns.origins():
            self._wake(origin)
        await self._wait_for_hosts()
        await self._settle()

        if self._visitor.scans:
            await asyncio.to_thread(self._recorder.commit)
            await self._wait_for_scans()
            await self._settle()

    async def _settle(self) -> None:
        await asyncio.to_thread(
            self._end_of_run.settle, self._plan.allow_removals, self._frontier.single_pages
        )

    def _set_up(self, scan_reader: ScanReader) -> None:
        """Make the parts of the crawl. Some need Scrapy's engine, which `__init__` lacks."""
        plan = self._plan
        workspace = self._workspace
        index = workspace.index()

        self._table = CrawlTable(workspace.database, plan.index)
        self._run = CrawlRun(self._table, run_key(plan.sites))
        self._frontier = Frontier(
            plan=plan,
            table=self._table,
            run=self._run,
            ownership=Ownership(workspace, index),
            wake=self._wake,
        )
        self._recorder = Recorder(
            workspace=workspace,
            table=self._table,
            run=self._run,
            model=self.model,
            summary=self._summary,
            starts=self._frontier.starts,
        )
        self._end_of_run = EndOfRun(self._run, self._table, self._recorder, self._summary)
        self._outcomes = OutcomeQueue(
            self._frontier, self._recorder, self._send_to_pipelines, self._tasks
        )

        self._turns = Turns(self._table, self._run)
        self._progress = CrawlProgress(self._run)
        self._answer_times = AnswerTimes(self._frontier.site_of)
        self._delays = Delays(Sites(workspace.database, plan.index).all(), plan)

        private_hosts = workspace.settings.web.private_hosts
        self._downloader = Downloader(self.crawler, self._frontier.trust, private_hosts)
        self._renderer = Renderer(self._downloader, self._readers, self.settings["USER_AGENT"])
        self._visitor = Visitor(
            frontier=self._frontier,
            readers=self._readers,
            renderer=self._renderer,
            scan_reader=scan_reader,
            schema_version=index.schema_version,
        )

    async def _wait_for_hosts(self) -> None:
        """Record outcomes and report progress, until all hosts are done or the time is up."""
        while self._host_tasks:
            await asyncio.wait(self._host_tasks.values(), timeout=_FLUSH_SECONDS)
            if self._seconds_used() > self._max_seconds:
                for task in self._host_tasks.values():
                    task.cancel()
            await self._flush()
            self._workspace.progress(self._progress.now(self._summary.fetched, self._taken))
        await self._flush()

    async def _wait_for_scans(self) -> None:
        """Record the outcomes of scans, until all are read or the time is up."""
        scans = self._visitor.scans
        while scans:
            if self._seconds_used() > self._max_seconds:
                scans.stop()
            self._workspace.progress(Progress("Reading scans", scans.done, scans.done + len(scans)))
            await scans.wait(_FLUSH_SECONDS)
            await self._flush()

    async def _flush(self) -> None:
        """Record the outcomes so far, with those of the scans that have been read."""
        for outcome in self._visitor.scans.new_outcomes():
            await self._outcomes.add(outcome)
        await self._outcomes.flush()

    def _wake(self, origin: str) -> None:
        """Note that an origin has URLs to fetch, and start its task unless that is running."""
        self._origins_with_work.add(origin)
        if origin not in self._host_tasks and self._is_within_limits():
            self._host_tasks[origin] = self._tasks.create_task(self._crawl_host(origin))

    def _is_within_limits(self) -> bool:
        return self._summary.fetched < self._max_pages and self._seconds_used() < self._max_seconds

    def _seconds_used(self) -> float:
        return time.monotonic() - self._began

    async def _crawl_host(self, origin: str) -> None:
        """The task of one origin."""
        try:
            host = self._hosts.get(origin) or await self._add_host(origin)
            async with asyncio.TaskGroup() as group:
                await self._visit_all(host, group)
        finally:
            del self._host_tasks[origin]

    async def _add_host(self, origin: str) -> Host:
        """Read the robots.txt of an origin that is new to this run, and queue its sitemaps."""
        robots_url = f"{origin}/robots.txt"
        pace = self._paces.setdefault(server_of(robots_url), Pace(self._delays.of(origin)))
        host = Host(origin, self._downloader, pace, self._frontier.is_excluded, self._answer_times)
        self._hosts[origin] = host

        async with self._visit_slots:
            await host.read_robots()
        self._frontier.follow_sitemaps(CrawlRow(robots_url, site=""), host.sitemaps)
        return host

    async def _visit_all(self, host: Host, group: asyncio.TaskGroup) -> None:
        """Start visits to a host's URLs, a few at a time, until it has no more."""
        queue = self._taken[host.origin]
        visits: set[asyncio.Task[None]] = set()
        while self._is_within_limits():
            has_delay = bool(host.pace.delay)
            max_visits = visits_at_once(has_delay, busy_hosts=len(self._host_tasks))

            if queue and len(visits) < max_visits:
                row, indexed = queue.popleft()
                if not (row.is_sitemap or self._visitor.is_foreseen(host, row, indexed)):
                    self._summary.fetched += 1
                self._progress.note_visit(row.site)
                visits.add(group.create_task(self._visit(host, row, indexed)))
            elif not queue and host.origin in self._origins_with_work:
                queue += await self._take_urls(host.origin, has_delay)
            elif visits:
                _, visits = await asyncio.wait(visits, return_when=asyncio.FIRST_COMPLETED)
            else:
                return

    async def _take_urls(self, origin: str, has_delay: bool) -> list[_QueuedUrl]:
        """Take an origin's next rows from the crawl table, each with what Solr has for it."""
        self._frontier.flush()
        rows = self._turns.take(origin, has_delay)
        if not self._run.waiting_sites(origin):
            self._origins_with_work.remove(origin)

        urls = [row.url for row in rows if not row.is_sitemap]
        indexed = await asyncio.to_thread(self._recorder.indexed_pages, urls)
        return [(row, indexed.get(row.url)) for row in rows]

    async def _visit(self, host: Host, row: CrawlRow, indexed: IndexedPage | None) -> None:
        """Visit one URL, and queue its outcome."""
        await host.wait_for_turn()  # A slow host must not hold a slot while it rests.
        async with self._visit_slots:
            outcome = await self._visitor.visit(host, row, indexed)
            if outcome:
                await self._outcomes.add(outcome)

    def _send_to_pipelines(self, page: Page) -> asyncio.Future[Item]:
        judged = asyncio.Future[Item]()
        self._items.put_nowait({"page": page, "judged": judged})
        return judged

    def _on_judged(self, item: Item) -> None:
        if not item["judged"].done():
            item["judged"].set_result(item)

    def _on_not_judged(self, item: Item, failure: Failure) -> None:
        item["judged"].set_exception(failure.value)

    async def _sum_up(self) -> None:
        in_index = await asyncio.to_thread(self._recorder.site_totals)
        summing_up = SummingUp(self._plan, self._table, self._run, self._frontier, self._summary)
        summing_up.sum_up(self._visitor.shells, self._answer_times, in_index)
        self._summary.seconds = round(self._seconds_used(), 1)
