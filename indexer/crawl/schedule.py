"""Tells when a site is due for a bare crawl."""

from collections.abc import Sequence

from pagesieve.indexer.crawl.run_key import run_key
from pagesieve.store.crawl.history import SiteCrawl
from pagesieve.store.crawl.sites import Site

_DAY = 24 * 3600
# A timer does not fire at the same second each night, and clocks change twice a year. So a site is
# due this share of its period early, but no more than these seconds.
_EARLY_SHARE = 0.1
_MOST_EARLY_SECONDS = 6 * 3600
# An index that has less than this share of a site's pages has been emptied since the last crawl.
_EMPTIED_SHARE = 0.5


def rules_key(site: Site) -> str:
    """Return a key that changes whenever a crawl of the site would find other pages or texts."""
    rendered = " rendered" if site.render else ""
    return run_key([site]) + rendered


def resting_until(site: Site, crawls: Sequence[SiteCrawl], pages: int) -> float:
    """Return the time from which a site is due, or 0 if nothing lets it rest.

    `crawls` are its own, oldest first, and `pages` is how many the index has of it now.
    """
    if not (site.every_days and crawls):
        return 0

    last = crawls[-1]
    is_done = last.state == "ok" and not last.waiting
    is_emptied = pages < _EMPTIED_SHARE * last.pages
    if not is_done or is_emptied or last.rules != rules_key(site):
        return 0

    period = site.every_days * _DAY
    return last.began + period - min(_EARLY_SHARE * period, _MOST_EARLY_SECONDS)
