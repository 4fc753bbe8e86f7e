"""Keeps the scans of a crawl aside while OCR reads them, so that no other page waits."""

import asyncio
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, replace

from scrapy.http import Headers, Response

from pagesieve.indexer.bytes_digest import bytes_digest
from pagesieve.indexer.crawl.frontier import Frontier
from pagesieve.indexer.crawl.outcome import NOINDEX, Outcome, stays
from pagesieve.indexer.crawl.page_outcomes import PageOutcomes, robots_rules
from pagesieve.indexer.extract.document import Document
from pagesieve.indexer.extract.skip_reasons import WAITS
from pagesieve.indexer.ocr.scan_reader import ScanReader, ScanWaits
from pagesieve.store.crawl.row import CrawlRow
from pagesieve.store.solr.fields import IndexedPage


@dataclass(frozen=True, slots=True)
class _Scan:
    """A visit that has all but the text of some pages."""

    document: Document
    headers: Headers
    row: CrawlRow
    indexed: IndexedPage | None
    bytes_digest: str


class Scans:
    """The scans whose outcome is open. Their rows stay taken, so a resumed run visits them."""

    def __init__(self, reader: ScanReader, pages: PageOutcomes, frontier: Frontier) -> None:
        self._reader = reader
        self._pages = pages
        self._frontier = frontier
        self._open: deque[tuple[_Scan, Future[Document]]] = deque()
        self.done = 0

    def __len__(self) -> int:
        return len(self._open)

    async def outcome(
        self, document: Document, response: Response, row: CrawlRow, indexed: IndexedPage | None
    ) -> Outcome | None:
        """Return the outcome of a scan that needs no reading. Queue any other."""
        body = response.body
        digest = row.file_digest or bytes_digest(body)
        scan = _Scan(document, response.headers, row, indexed, digest)

        # The text of a scan that stays out is not kept, so each crawl would read it again.
        if NOINDEX in robots_rules(response.headers):
            return self._pages.outcome(document, response.headers, row, indexed)
        if self._frontier.is_removed(row.url):
            return self._unread(scan)

        if known := await asyncio.to_thread(self._reader.kept, digest, document):
            return self._pages.outcome(known, response.headers, row, indexed)

        reading = await asyncio.to_thread(self._reader.submit, digest, body, document)
        self._open.append((scan, reading))
        return None

    async def wait(self, seconds: float) -> None:
        """Wait until the next scan is done, for so long at most."""
        _, reading = self._open[0]
        # `exception` raises only for the time, and gives back what the reading has raised.
        with suppress(TimeoutError):
            await asyncio.to_thread(reading.exception, seconds)

    def stop(self) -> None:
        """Leave the scans that are not read to the next run."""
        self._reader.stop()

    def new_outcomes(self) -> Iterator[Outcome]:
        """Yield the outcomes of the scans that are done. They are read in their order."""
        while self._open:
            scan, reading = self._open[0]
            if not reading.done():
                return

            self._open.popleft()
            self.done += 1
            try:
                document = reading.result()
            except (ScanWaits, OSError):  # The latter, if the machine had no room for OCR.
                yield self._unread(scan)
            else:
                yield self._pages.outcome(document, scan.headers, scan.row, scan.indexed)

    def _unread(self, scan: _Scan) -> Outcome:
        """Index a scan with the text that it has of its own, until a later run reads the rest."""
        row = scan.row.without_validators()  # Or it would stay unread for good.
        document = self._reader.meanwhile(scan.document)

        has_earlier_text = scan.indexed and not scan.indexed.page.unreadable
        if has_earlier_text and document.page.unreadable and self._reader.is_on:
            return stays(row, scan.indexed, WAITS)

        # Its own text may be a cover sheet, which other scans have too.
        row = replace(row, file_digest=scan.bytes_digest)
        return self._pages.outcome(document, scan.headers, row, scan.indexed)
