"""Tells how far a crawl has come, of how many URLs, and on which sites."""

import time
from collections import deque
from collections.abc import Mapping, Sized

from pagesieve.store.crawl.runs import CrawlRun
from pagesieve.store.progress import Progress

_SITES_NAMED = 3
# Counting the queue may take a hundredth of the crawl's time.
_PAUSE_PER_SECOND_COUNTED = 100


class CrawlProgress:
    """The total is that of the URLs known so far, and grows as links are found."""

    def __init__(self, run: CrawlRun) -> None:
        self._run = run
        self._latest_sites: deque[str] = deque(maxlen=_SITES_NAMED)
        self._total = 0
        self._next_count = 0.0

    def note_visit(self, site: str) -> None:
        if site and site not in self._latest_sites:
            self._latest_sites.append(site)

    def now(self, fetched: int, taken: Mapping[str, Sized]) -> Progress:
        """Return the progress. `taken` has each origin's URLs that have left the table's queue."""
        began = time.monotonic()
        if began >= self._next_count:
            waiting = sum(self._run.waiting().values()) + sum(map(len, taken.values()))
            self._total = fetched + waiting
            self._next_count = began + _PAUSE_PER_SECOND_COUNTED * (time.monotonic() - began)

        sites = ", ".join(sorted(self._latest_sites))
        return Progress("Crawling", fetched, max(self._total, fetched), subject=sites)
