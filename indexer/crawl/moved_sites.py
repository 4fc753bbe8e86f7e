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
            target = landing_of(start, table, frontier)
            if frontier.rule_against(target) == OUT_OF_SCOPE:
                moved[start] = target
    return moved


def landing_of(url: str, table: CrawlTable, frontier: Frontier) -> str:
    """Follow a URL's redirects until they end or leave the scope, and return the last URL."""
    passed = set()
    while url not in passed and frontier.rule_against(url) != OUT_OF_SCOPE:
        passed.add(url)
        row = table.find(url)
        if not (row and row.detail and row.reason.removeprefix(HELD_BACK) == REDIRECT):
            break
        url = row.detail
    return url
