"""Tells where sites have moved to."""

from collections.abc import Iterable

from pagesieve.indexer.crawl.frontier import OUT_OF_SCOPE, Frontier
from pagesieve.indexer.loss_guard.guard import HELD_BACK
from pagesieve.store.crawl.row import REDIRECT
from pagesieve.store.crawl.sites import Site
from pagesieve.store.crawl.state import CrawlTable


def find_moved_sites(
    sites: Iterable[Site], table: CrawlTable, frontier: Frontier
) -> dict[str, str]:
    """Return the start URLs that redirect out of the crawl's scope, and where to."""
    moved = {}
    for site in sites:
        for start in site.starts:
            target = _first_url_outside(start, table, frontier)
            if target:
                moved[start] = target
    return moved


def _first_url_outside(url: str, table: CrawlTable, frontier: Frontier) -> str:
    """Follow a URL's redirects until they leave the scope. Returns "" if they do not."""
    passed = set()
    while url not in passed:
        passed.add(url)
        row = table.find(url)
        if not row or row.reason.removeprefix(HELD_BACK) != REDIRECT:
            break

        url = row.detail
        if url and frontier.rule_against(url) == OUT_OF_SCOPE:
            return url
    return ""
