"""What a visit to a URL found."""

from dataclasses import replace

import msgspec

from pagesieve.plugin.page import Page
from pagesieve.plugin.verdict import Verdict
from pagesieve.store.crawl.row import INDEXED, LEFT_OUT, REDIRECT, UNREACHABLE, CrawlRow
from pagesieve.store.solr.fields import IndexedPage

NOINDEX = "noindex"
"""The reason for a page that asks to be left out."""


class Outcome(msgspec.Struct, frozen=True):
    """What should become of one URL.

    An outcome that waits for the end of the run is stored as JSON, so its keys must not change.
    """

    row: CrawlRow
    """What the crawl table should say."""
    indexed: IndexedPage | None = msgspec.field(name="held")
    """What Solr had before."""
    page: Page | None = None
    """What Solr should have now."""
    verdict: Verdict | None = None
    unchanged: bool = False
    """Whether the server answered 304 Not Modified, or the same as last time."""

    @property
    def reason_to_leave(self) -> str:
        """Why a page in the index should leave it, or ""."""
        if self.indexed and self.row.state == LEFT_OUT:
            return self.row.reason
        return ""

    @property
    def replaces_text(self) -> bool:
        """Whether a page in the index would get another text."""
        if not (self.indexed and self.page):
            return False
        return self.indexed.digest != self.row.digest

    @property
    def was_ever_indexed(self) -> bool:
        """Whether the URL is, or once was, a page of its own."""
        return bool(self.indexed or self.row.confirmed)

    @property
    def points_to(self) -> str:
        """The other URL that this one redirects to or names as canonical, or ""."""
        if self.row.reason == REDIRECT:
            return self.row.detail
        if self.page and self.row.canonical != self.row.url:
            return self.row.canonical
        return ""


def leaves(row: CrawlRow, indexed: IndexedPage | None, reason: str, detail: str = "") -> Outcome:
    """Make the outcome for a URL that does not belong in the index."""
    left_out = replace(
        row.without_validators(), state=LEFT_OUT, reason=reason, detail=detail, links=b""
    )
    return Outcome(left_out, indexed)


def stays(row: CrawlRow, indexed: IndexedPage | None, reason: str) -> Outcome:
    """Make the outcome for a URL that cannot be read just now. It keeps its place in the index."""
    state = INDEXED if indexed else UNREACHABLE
    return Outcome(replace(row, state=state, reason=reason), indexed)
