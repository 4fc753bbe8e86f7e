"""One visit to a URL: asks for it, and reads the answer."""

import asyncio
import re
import time
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import partial

from scrapy.http import Response

from pagesieve.indexer.crawl.downloader import STOPPED, header, redirect_ids
from pagesieve.indexer.crawl.duplicates import file_digest, markup_digest
from pagesieve.indexer.crawl.frontier import Frontier
from pagesieve.indexer.crawl.last_answer import FEED, SITEMAP, LastAnswers
from pagesieve.indexer.crawl.links import Links, follow, follow_redirect, links_in_sitemap
from pagesieve.indexer.crawl.outcome import NOINDEX, Outcome, leaves, stays
from pagesieve.indexer.crawl.page_outcomes import NOFOLLOW, PageOutcomes, robots_rules
from pagesieve.indexer.crawl.politeness import Closed, Host
from pagesieve.indexer.crawl.rendering import Renderer, has_scripts
from pagesieve.indexer.crawl.scans import Scans
from pagesieve.indexer.crawl.session_ids import SessionIds, adds_only_token
from pagesieve.indexer.crawl.sitemaps import is_feed_or_sitemap
from pagesieve.indexer.crawl.traps import MORE_VIEWS
from pagesieve.indexer.extract.document import Document, Skipped
from pagesieve.indexer.extract.file_names import name_in_disposition
from pagesieve.indexer.extract.reader_pool import Readers
from pagesieve.indexer.extract.skip_reasons import ENCRYPTED, UNSUPPORTED
from pagesieve.indexer.http.redirects import REDIRECTS
from pagesieve.indexer.ocr.scan_reader import ScanReader
from pagesieve.store.crawl.row import LEFT_OUT, CrawlRow
from pagesieve.store.solr.fields import IndexedPage

_NOT_MODIFIED = 304
_GONE = (404, 410)
_SITEMAP_ENDINGS = (".xml", ".gz", ".txt")
_START_OF_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*<")
# A needless view of a list stays so for this long, or every night would try out other views.
_VIEW_SECONDS = 30 * 24 * 3600


class Visitor:
    """Visits URLs, and hands their links to the frontier. `indexed` is what Solr has for a URL."""

    def __init__(
        self,
        frontier: Frontier,
        readers: Readers,
        renderer: Renderer,
        scan_reader: ScanReader,
        schema_version: int,
    ) -> None:
        self._frontier = frontier
        self._readers = readers
        self._renderer = renderer
        self._last_answers = LastAnswers(frontier, schema_version)
        self._session_ids = SessionIds()
        self._pages = PageOutcomes(frontier)
        self.scans = Scans(scan_reader, self._pages, frontier)
        self.shells = Counter[str]()
        """For each site, how many pages have come back empty for want of a browser."""

    async def visit(self, host: Host, row: CrawlRow, indexed: IndexedPage | None) -> Outcome | None:
        """Fetch and read a URL, if the site's rules and robots.txt allow it.

        None stands for a scan, whose outcome comes from `scans` once OCR has read it.
        """
        row = replace(row, was_indexed=bool(indexed))
        await host.renew_robots()

        rule = self._rule_against(host, row.url, row.is_sitemap)
        if rule:
            return leaves(row, indexed, rule)
        if self.is_foreseen(host, row, indexed):
            return self._foreseen_outcome(host, row)

        visited_row = replace(row, fetched=time.time())
        try:
            return await self._fetch_and_read(host, visited_row, indexed)
        except Closed as closed:
            return stays(row, indexed, str(closed))
        except Skipped as skipped:
            if str(skipped) in (ENCRYPTED, UNSUPPORTED):  # The old text has been withdrawn.
                return leaves(visited_row, indexed, str(skipped))
            return stays(visited_row, indexed, str(skipped))

    def is_foreseen(self, host: Host, row: CrawlRow, indexed: IndexedPage | None) -> bool:
        """Tell whether a URL needs no request, as it is another address or view of a page."""
        if indexed or row.is_sitemap or row.url in self._frontier.starts:
            return False
        if self._without_session_id(host, row.url) or _is_recent_view(row):
            return True
        return self._pages.facets.is_exhausted(row.url)

    def _rule_against(self, host: Host, url: str, is_sitemap: bool = False) -> str:
        """Say why a URL must not be fetched, or ""."""
        rule = "" if is_sitemap else self._frontier.rule_against(url)
        if not rule and not host.allows(url):
            return "forbidden by robots.txt"
        return rule

    def _foreseen_outcome(self, host: Host, row: CrawlRow) -> Outcome:
        if bare_url := self._without_session_id(host, row.url):
            return follow_redirect(self._frontier, row, None, (bare_url,))
        if not _is_recent_view(row):
            row = replace(row, fetched=time.time())
        return leaves(row, None, MORE_VIEWS)

    def _without_session_id(self, host: Host, url: str) -> str:
        """Return the URL without its session id, or "" if it has none or must keep it."""
        bare_url = self._session_ids.without_known_id(url)
        if bare_url == url or self._rule_against(host, bare_url):
            return ""
        return bare_url

    async def _fetch_and_read(
        self, host: Host, row: CrawlRow, indexed: IndexedPage | None
    ) -> Outcome | None:
        """Ask for a URL, and for the whole page if a 304 does not tell enough."""
        only_documents = not row.is_sitemap
        conditions = self._last_answers.conditions(row, indexed)
        response = await self._fetch(host, row.url, conditions, only_documents)

        if response.status == _NOT_MODIFIED and conditions:
            rules = set() if row.is_sitemap else robots_rules(response.headers)
            if _lifts_no_rule(row, rules):
                return self._unchanged(row, indexed, rules)
            # The rule may have been lifted, or the server may send it only with the whole page.
            response = await self._fetch(host, row.url, {}, only_documents)
        return await self._read(host, response, row, indexed)

    async def _fetch(
        self, host: Host, url: str, headers: dict[str, str], only_documents: bool
    ) -> Response:
        """Download a URL. If it redirects to itself with a token, the page there is its own."""
        response = await host.fetch(url, headers, only_documents)
        for target in redirect_ids(response):
            if adds_only_token(url, target) and not self._rule_against(host, target):
                return await host.fetch(target, headers, only_documents)
        return response

    def _unchanged(self, row: CrawlRow, indexed: IndexedPage | None, rules: set[str]) -> Outcome:
        """Follow the links that the page had last time, and obey any new rules for robots."""
        if NOFOLLOW not in rules:
            follow(self._frontier, row, Links.unpack(row.links))

        robots_header = " ".join(sorted(rules))
        if NOINDEX in rules and row.reason != FEED:
            left_out = replace(row, state=LEFT_OUT, reason=NOINDEX, robots_header=robots_header)
            return Outcome(left_out, indexed)

        reason = "" if indexed else row.reason
        row = replace(row, reason=reason, robots_header=robots_header)
        return Outcome(row, indexed, unchanged=True)

    async def _read(
        self, host: Host, response: Response, row: CrawlRow, indexed: IndexedPage | None
    ) -> Outcome | None:
        """Tell from an answer's status what to do with it."""
        if response.status in REDIRECTS:
            return follow_redirect(self._frontier, row, indexed, redirect_ids(response))
        if response.status in _GONE:
            return leaves(row, indexed, f"answered {response.status}")
        if response.status != 200:
            raise Skipped("answered {status}", status=response.status)
        if STOPPED in response.flags:
            return leaves(row, indexed, UNSUPPORTED)

        if row.is_sitemap and self._is_page(host, response, row.url):
            row = replace(row, is_sitemap=False)

        answered = self._last_answers.noted(row, response)
        if row.is_sitemap or is_feed_or_sitemap(response.body):
            return await self._read_sitemap(response, answered, indexed)

        rules = robots_rules(response.headers)
        if _lifts_no_rule(row, rules) and self._last_answers.is_repeated(row, answered, indexed):
            return self._unchanged(answered, indexed, rules)
        return await self._read_document(host, response, answered, indexed)

    def _is_page(self, host: Host, response: Response, url: str) -> bool:
        """Tell whether a supposed sitemap is a page of a site.

        Many servers redirect /sitemap.xml to their home page, as they do any unknown address.
        """
        is_html = "html" in header(response.headers, "Content-Type").lower()
        has_page_address = not url.partition("?")[0].endswith(_SITEMAP_ENDINGS)
        if not is_html or not has_page_address or not _has_markup_of_page(response.body):
            return False
        return not self._rule_against(host, url)

    async def _read_document(
        self, host: Host, response: Response, row: CrawlRow, indexed: IndexedPage | None
    ) -> Outcome | None:
        """Read a page or a file, and decide on it."""
        document = await self._document(host, response, row.url)
        read = partial(self._document_at, host)
        if bare_url := await self._session_ids.find_bare_url(row.url, document, read):
            return follow_redirect(self._frontier, row, indexed, (bare_url,))

        document = self._session_ids.without_known_ids(document)
        if document.is_shell:
            self.shells[row.site] += 1
        if document.is_shell or self._is_rendered(row.url, document, response):
            # The answer is only the frame, and says nothing about the text.
            row = replace(row.without_validators(), markup_digest="")
        else:
            row = replace(row, markup_digest=markup_digest(response.body))

        if not document.is_not_found:  # A file that has gone is known again by its bytes.
            row = replace(row, file_digest=file_digest(document.page, response.body))
        if document.scanned_pages:
            return await self.scans.outcome(document, response, row, indexed)
        return self._pages.outcome(document, response.headers, row, indexed)

    async def _document(self, host: Host, response: Response, url: str) -> Document:
        """Make a document of an answer, with the browser where it is wanted, or raise Skipped."""
        content_type = header(response.headers, "Content-Type")
        file_name = name_in_disposition(response.headers.get("Content-Disposition"))
        reading = self._readers.submit(response.body, url, content_type, file_name)
        document = await asyncio.wrap_future(reading)

        if self._is_rendered(url, document, response):
            return await self._renderer.read(host, response, document)
        return document

    def _is_rendered(self, url: str, document: Document, response: Response) -> bool:
        is_html = document.page.type == "html"
        return is_html and self._frontier.renders(url) and has_scripts(response.body)

    async def _document_at(self, host: Host, url: str) -> Document | None:
        """Fetch and read a URL only to compare it, if it may be fetched and shows a page."""
        if self._rule_against(host, url):
            return None
        with suppress(Skipped):
            response = await self._fetch(host, url, {}, only_documents=True)
            if response.status == 200 and STOPPED not in response.flags:
                return await self._document(host, response, url)
        return None

    async def _read_sitemap(
        self, response: Response, row: CrawlRow, indexed: IndexedPage | None
    ) -> Outcome:
        """Follow the entries of a sitemap or a feed, which is no page itself."""
        links = await asyncio.to_thread(links_in_sitemap, response.body, row.url, row.fetched)
        rules = set() if row.is_sitemap else robots_rules(response.headers) & {NOFOLLOW}
        row = follow(self._frontier, row, Links() if rules else links)

        reason = SITEMAP if row.is_sitemap else FEED
        left_out = replace(row, state=LEFT_OUT, reason=reason, robots_header=" ".join(rules))
        return Outcome(left_out, indexed)


def _has_markup_of_page(body: bytes) -> bool:
    """Tell a page from a sitemap of any kind, which a script may send as HTML too."""
    return _START_OF_MARKUP.match(body) is not None and not is_feed_or_sitemap(body)


def _lifts_no_rule(row: CrawlRow, rules: set[str]) -> bool:
    """Tell whether an answer has all the rules for robots that the last one had."""
    return rules.issuperset(row.robots_header.split())


def _is_recent_view(row: CrawlRow) -> bool:
    """Tell whether a URL has lately been left out as a needless view of a list."""
    return row.reason == MORE_VIEWS and time.time() - row.fetched < _VIEW_SECONDS
