"""Finds the delay for each host, from the sites that lie on it."""

from collections import defaultdict
from collections.abc import Sequence

from pagesieve.indexer.crawl.plan import CrawlPlan
from pagesieve.store.crawl.sites import Scope, Site


class Delays:
    """A site's own delay holds however its pages are crawled, from a bare URL too."""

    def __init__(self, named_sites: Sequence[Site], plan: CrawlPlan) -> None:
        sites_by_delay = defaultdict(list)
        for site in named_sites:
            delay = plan.delay if site.delay is None else max(site.delay, plan.least_delay)
            sites_by_delay[delay].append(site)

        self._scopes = {delay: Scope(sites) for delay, sites in sites_by_delay.items()}
        self._default = plan.delay

    def of(self, origin: str) -> float:
        """Return the seconds between two requests. Of several sites' delays, the longest holds."""
        delays = [delay for delay, scope in self._scopes.items() if scope.has_server(f"{origin}/")]
        return max(delays, default=self._default)
