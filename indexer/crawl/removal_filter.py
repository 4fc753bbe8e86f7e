"""Keeps removed pages out of a crawl's writes, under whatever address they come back."""

from collections.abc import Sequence

from pagesieve.indexer.crawl.moved_pages import MoveTracker
from pagesieve.indexer.crawl.outcome import Outcome
from pagesieve.plugin.page import Page
from pagesieve.store.crawl.removals import Removals, Removed, RemovedPage
from pagesieve.store.crawl.row import CrawlRow
from pagesieve.store.crawl.state import CrawlTable
from pagesieve.store.solr.index import Index
from pagesieve.store.urls import host_of


class RemovalFilter:
    """Looks at each batch of outcomes before it is written."""

    def __init__(self, table: CrawlTable, move_tracker: MoveTracker) -> None:
        self._table = table
        self._move_tracker = move_tracker
        self._removals = Removals(table.database, table.index)

    def kept_out(self, index: Index, outcomes: Sequence[Outcome]) -> set[str]:
        """Return the URLs of removed pages and their twins, and note what each shows."""
        removed_pages = self._removals.now().pages
        fetched = [(outcome, outcome.page) for outcome in outcomes if outcome.page]
        for outcome, page in fetched:
            row = outcome.row
            if page.url in removed_pages and (page.text or row.file_digest):
                self._removals.note_text(page.url, row.file_digest or row.own_digest)

        removed = self._removals.now()  # With the texts that were just noted.
        kept_out = self._moved_out_of_removed_sites(outcomes, removed)
        for outcome, page in fetched:
            is_new = not outcome.was_ever_indexed and page.url not in removed.pages
            original = _removed_original(removed, outcome.row, page)
            indexed_digest = outcome.indexed.digest if outcome.indexed else None
            if is_new and original:
                self._move_tracker.record(index, outcome.row, None, (original.url, page.site))
                kept_out.add(page.url)
            elif removed.keeps_out(page, indexed_digest):
                kept_out.add(page.url)
        return kept_out

    def _moved_out_of_removed_sites(
        self, outcomes: Sequence[Outcome], removed: Removed
    ) -> set[str]:
        """Keep out the new pages that have the text of a removed site's page on their host."""
        if not removed.names:
            return set()

        new_rows = []
        for outcome in outcomes:
            if outcome.page and outcome.page.text and not outcome.was_ever_indexed:
                new_rows.append(outcome.row)
        originals = self._table.removed_with([row.own_digest for row in new_rows])
        by_host_and_text = {(host_of(row.url), row.own_digest): row for row in originals}

        moved = set()
        for row in new_rows:
            original = by_host_and_text.get((host_of(row.url), row.own_digest))
            removed_site = removed.site_of(original.url) if original else None
            if removed_site:
                self._removals.add_page(row.url, row.digest, named_as=removed_site)
                moved.add(row.url)
        return moved


def _removed_original(removed: Removed, row: CrawlRow, page: Page) -> RemovedPage | None:
    """Find the removed page that has this one's bytes or text, under whatever name."""
    by_bytes = removed.with_digest(row.file_digest)
    by_text = removed.with_digest(row.own_digest) if page.text else None
    return by_bytes or by_text
