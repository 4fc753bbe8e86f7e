"""Hands the frontier what a page, a sitemap or a redirect leads to, and keeps it in the row."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pagesieve.indexer.crawl.frontier import Frontier
from pagesieve.indexer.crawl.given_dates import feed_dates, sitemap_dates
from pagesieve.indexer.crawl.outcome import Outcome, leaves
from pagesieve.indexer.crawl.sitemaps import read_sitemap
from pagesieve.indexer.crawl.traps import REDIRECT_COST
from pagesieve.store.crawl.row import REDIRECT, CrawlRow, Hint
from pagesieve.store.solr.fields import IndexedPage
from pagesieve.store.urls import link_ids

# What a redirect may change, and still lead to the same page.
_SPELLING = re.compile(r"^https?://(?:www\.)?|/$")


@dataclass(frozen=True, slots=True)
class Links:
    """The ids of all that one answer leads to, and what it says about them."""

    pages: tuple[str, ...] = ()
    sitemaps: tuple[str, ...] = ()
    feeds: tuple[str, ...] = ()
    hints: Sequence[Hint] = ()

    def packed(self) -> bytes:
        """Compress a line for each kind of link. The hints stay in the rows that they are about."""
        lines = (" ".join(urls) for urls in (self.pages, self.sitemaps, self.feeds))
        return zlib.compress("\n".join(lines).encode(), level=1)

    @classmethod
    def unpack(cls, packed: bytes) -> "Links":
        pages, _, rest = zlib.decompress(packed).decode().partition("\n")
        sitemaps, _, feeds = rest.partition("\n")
        return cls(tuple(pages.split()), tuple(sitemaps.split()), tuple(feeds.split()))


def links_in_sitemap(body: bytes, url: str, now: float) -> Links:
    """Read a sitemap or a feed that was fetched just now, or raise Skipped."""
    sitemap = read_sitemap(body)
    of_feed = feed_dates(sitemap.published, now)
    of_sitemap = sitemap_dates(sitemap.modified, now)

    pages: dict[str, None] = {}  # A set that keeps its order.
    hints = []
    for address in sitemap.pages:
        for page in link_ids([address], url):
            pages[page] = None
            hint = Hint(
                url=page,
                link_text=sitemap.titles.get(address, ""),
                feed_date=of_feed.get(address, ""),
                sitemap_date=of_sitemap.get(address, ""),
            )
            hints.append(hint)
    return Links(tuple(pages), link_ids(sitemap.sitemaps, url), hints=hints)


def follow(frontier: Frontier, row: CrawlRow, links: Links, is_archive: bool = False) -> CrawlRow:
    """Queue the links. The returned row keeps them, for an answer that is unchanged."""
    frontier.follow(row, links.pages, links.hints, is_archive)
    frontier.follow_child_sitemaps(row, links.sitemaps)
    frontier.follow_feeds(row, links.feeds)

    return replace(row, links=links.packed() if row.answer_digest else b"")


def follow_redirect(
    frontier: Frontier,
    row: CrawlRow,
    indexed: IndexedPage | None,
    targets: tuple[str, ...],
    other_links: tuple[str, ...] = (),
) -> Outcome:
    """Follow a redirect. `targets` has its one URL, or none if that is no web address."""
    frontier.follow_single_page(row, targets)

    # A redirect says nothing itself, so its target is compared with the page that linked here.
    parent = replace(row, cost=row.cost + REDIRECT_COST, wording=row.parent_wording, digest="")
    if row.is_sitemap:
        frontier.follow_child_sitemaps(parent, targets)
    else:
        hints = [_passed_on(row, target) for target in targets]
        frontier.follow(parent, targets + other_links, hints, is_redirect=True)

    target = targets[0] if targets else ""
    return leaves(row, indexed, REDIRECT, detail=target)


def _passed_on(row: CrawlRow, target: str) -> Hint:
    """Return what links and sitemaps say about a URL, as far as it holds for its target.

    A page that has gone may redirect to any other, which must not get its date.
    """
    if _SPELLING.sub("", row.url) == _SPELLING.sub("", target):
        return Hint(target, row.link_text, row.feed_date, row.sitemap_date)
    return Hint(target, row.link_text)
