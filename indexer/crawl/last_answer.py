"""Tells whether a URL's answer is the same as last time, so that it need not be read again."""

import hashlib
from dataclasses import replace

from scrapy.http import Response

from pagesieve.indexer.crawl.downloader import header
from pagesieve.indexer.crawl.frontier import Frontier
from pagesieve.indexer.crawl.given_dates import header_date
from pagesieve.indexer.crawl.outcome import NOINDEX
from pagesieve.indexer.extract.version import EXTRACTOR_VERSION
from pagesieve.store.crawl.row import DUPLICATE, INDEXED, LEFT_OUT, CrawlRow
from pagesieve.store.solr.fields import IndexedPage

# The reasons for which a sitemap or a feed is left out.
SITEMAP = "sitemap"
FEED = "a feed or sitemap"
# These hold as long as the answer does. Any other reason may have lapsed meanwhile.
_LASTING_REASONS = (DUPLICATE, NOINDEX, SITEMAP, FEED)
# With the body and the date, these decide what a document says.
_DECIDING_HEADERS = ("Content-Type", "Content-Disposition")
_DIGEST_LENGTH = 24


class LastAnswers:
    """Keeps in a row what its answer is known by. `indexed` is what Solr has for the URL."""

    def __init__(self, frontier: Frontier, schema_version: int) -> None:
        self._frontier = frontier
        self._schema_version = schema_version

    def conditions(self, row: CrawlRow, indexed: IndexedPage | None) -> dict[str, str]:
        """Return the headers that let a server answer 304, if the last answer still stands."""
        headers = {}
        if row.etag:
            headers["If-None-Match"] = row.etag
        if row.modified:
            headers["If-Modified-Since"] = row.modified
        return headers if headers and self._still_stands(row, indexed) else {}

    def noted(self, row: CrawlRow, response: Response) -> CrawlRow:
        """Note in a row by what a whole answer will be known again."""
        return replace(
            row,
            etag=header(response.headers, "ETag"),
            modified=header(response.headers, "Last-Modified"),
            answer_digest=_answer_digest(response, row.fetched),
            extractor_version=EXTRACTOR_VERSION,
            schema_version=self._schema_version,
        )

    def is_repeated(self, before: CrawlRow, now: CrawlRow, indexed: IndexedPage | None) -> bool:
        """Tell whether a whole answer, as `noted` in `now`, says no more than a 304 would."""
        if before.answer_digest != now.answer_digest:
            return False
        if indexed and before.canonical not in ("", before.url):
            return False  # It may yet have to give way to its canonical page.
        return self._still_stands(before, indexed)

    def _still_stands(self, row: CrawlRow, indexed: IndexedPage | None) -> bool:
        """Tell whether reading the last answer again would change nothing."""
        if row.extractor_version < EXTRACTOR_VERSION or row.schema_version < self._schema_version:
            return False  # The same bytes would give more now.

        is_file = row.is_sitemap or (indexed is not None and indexed.page.type != "html")
        if not is_file and self._frontier.renders(row.url):
            return False  # A page's data may have changed, or it was read without a browser.

        if not indexed:
            return row.state == LEFT_OUT and row.reason in _LASTING_REASONS
        return (
            row.state == INDEXED
            and indexed.digest == row.digest
            and indexed.page.site == self._frontier.site_of(row.url)
        )


def _answer_digest(response: Response, now: float) -> str:
    """Hash all of an answer that bears on its page."""
    headers = response.headers
    date = header_date(header(headers, "Last-Modified"), header(headers, "Date"), now)
    lines = [header(headers, name) for name in _DECIDING_HEADERS]

    digest = hashlib.sha256("\n".join([*lines, date, ""]).encode())
    digest.update(response.body)
    return digest.hexdigest()[:_DIGEST_LENGTH]
