"""Shares a crawl's time among its hosts and sites, so that a limit starves none."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import zip_longest

from pagesieve.indexer.crawl.politeness import MAX_PARALLEL
from pagesieve.indexer.crawl.scrapy_settings import PAGES_AT_ONCE
from pagesieve.store.crawl.history import SiteHistory
from pagesieve.store.crawl.row import CrawlRow
from pagesieve.store.crawl.runs import CrawlRun
from pagesieve.store.crawl.state import CrawlTable

# So many of a host's URLs are taken from the crawl table at a time. The links that they lead to
# wait for the next lot, so a host with a delay takes few.
_ROWS_AT_ONCE = 200
_ROWS_WITH_A_DELAY = 20
# For every so many new URLs, one page is visited that has not been for so long. Or a site that
# keeps gaining URLs would never be brought up to date, and no guard would see it put up a wall.
_NEW_FOR_EACH_STALE = 4
_STALE_SECONDS = 12 * 3600


class Turns:
    """The order of one run's queue. The site that has waited longest for a crawl goes first."""

    def __init__(self, table: CrawlTable, run: CrawlRun) -> None:
        self._table = table
        self._run = run
        self._last_crawled: dict[str, float] = defaultdict(float)
        for site, crawls in SiteHistory(table.database, table.index).by_site().items():
            self._last_crawled[site] = crawls[-1].began

    def origins(self) -> list[str]:
        """List the origins that have URLs in the queue, in the order in which they start."""
        return sorted(self._run.waiting(), key=self._last_turn)

    def take(self, origin: str, has_delay: bool) -> list[CrawlRow]:
        """Take an origin's next rows from the queue, one of each of its sites in turn."""
        sites = sorted(self._run.waiting_sites(origin), key=self._last_crawled.__getitem__)
        if not sites:
            return []

        rows_in_all = _ROWS_WITH_A_DELAY if has_delay else _ROWS_AT_ONCE
        rows_of_each = max(rows_in_all // len(sites), 1)
        return _in_turns([self._take_of_site(origin, site, rows_of_each) for site in sites])

    def _take_of_site(self, origin: str, site: str, most: int) -> list[CrawlRow]:
        """Take a site's next rows. If all of them are new, add some stale ones."""
        rows = self._table.take(self._run.id, origin, site, most)
        if any(row.fetched for row in rows):
            return rows

        most_stale = max(most // _NEW_FOR_EACH_STALE, 1)
        fetched_before = self._run.began - _STALE_SECONDS
        stale = self._table.take_stale(self._run.id, origin, site, most_stale, fetched_before)
        return _in_turns([rows, stale])

    def _last_turn(self, origin: str) -> float:
        return min(self._last_crawled[site] for site in self._run.waiting_sites(origin))


def _in_turns(queues: Sequence[Sequence[CrawlRow]]) -> list[CrawlRow]:
    """Merge queues, with one row of each in turn."""
    rows = []
    for turn in zip_longest(*queues):
        rows += [row for row in turn if row]
    return rows


def visits_at_once(has_delay: bool, busy_hosts: int) -> int:
    """Return how many visits a host may have under way, so that slow ones leave room for others."""
    if has_delay:
        return 1
    fair_share = max(PAGES_AT_ONCE // busy_hosts, 1)
    return min(fair_share, 2 * MAX_PARALLEL)  # Some read their page while the others download.
