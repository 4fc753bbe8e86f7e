"""Tells when another address is the same page, and has people's decisions follow it there.

A page that redirects to the home page has not moved: it is gone, and its pin or removal must not
land on the home page. So a page has moved only to an address that says what it said, or to one that
has newly appeared and that no other page leads to.
"""

from collections.abc import Collection, Sequence

from pagesieve.indexer.crawl.duplicates import content_key
from pagesieve.indexer.loss_guard.phrases import Text
from pagesieve.indexer.writer import remember_first_seen
from pagesieve.plugin.page import Page
from pagesieve.store.crawl.member_pages import MemberPages
from pagesieve.store.crawl.page_moves import Move, PageMoves
from pagesieve.store.crawl.removals import Removals
from pagesieve.store.crawl.row import CrawlRow
from pagesieve.store.crawl.state import CrawlTable
from pagesieve.store.labels.sets import PageKey
from pagesieve.store.solr.fields import IndexedPage
from pagesieve.store.solr.index import Index
from pagesieve.store.urls import origin_of
from pagesieve.store.workspace import Workspace

# The share of a text's phrases that survives a correction or a print view. Two short pages from one
# template share about 0.6.
_SAME_TEXT = 0.8


def says_the_same(page: Page, other: Page) -> bool:
    """Tell whether the other page has nearly all of this one's text."""
    share = Text(page.text).share_in(Text(other.text))
    return share >= _SAME_TEXT


def appeared_after(indexed: IndexedPage | None, time: float) -> bool:
    """Tell whether a page came into the index after that time, or is only about to."""
    if indexed is None:
        return True
    return indexed.first_seen is not None and indexed.first_seen.timestamp() >= time


def last_seen(row: CrawlRow, indexed: IndexedPage | None) -> float:
    """Return the latest time at which a page is known to have been at its URL, or 0."""
    if indexed and indexed.first_seen:
        first_seen = indexed.first_seen.timestamp() + 1  # Solr has whole seconds.
        return max(row.confirmed, first_seen)
    return row.confirmed


class MoveTracker:
    """Records the moves that one crawl finds."""

    def __init__(self, workspace: Workspace, table: CrawlTable, starts: Collection[str]) -> None:
        self._workspace = workspace
        self._table = table
        self._starts = starts
        self._moves = PageMoves(table.database, table.index)
        self._member_pages = set(MemberPages(table.database, table.index).all())

    def record(
        self, index: Index, row: CrawlRow, indexed: IndexedPage | None, new_key: PageKey
    ) -> None:
        """Pass all that belongs to the page at the row's URL on to its new address."""
        new_url, _ = new_key
        if row.url in self._member_pages and origin_of(row.url) != origin_of(new_url):
            return  # Or whoever runs that page could pass a member's pin on to any site.

        if indexed:
            remember_first_seen(self._workspace, index, [indexed])
        old_key = indexed.key if indexed else _key(row)
        was_indexed = bool(indexed or row.confirmed)
        self._moves.add(old_key, new_key, row.digest, was_indexed=was_indexed)

    def follow_duplicates(self, index: Index, pairs: Sequence[tuple[CrawlRow, CrawlRow]]) -> None:
        """Record that each duplicate gives way to its original, if they are one page."""
        duplicate_urls = {duplicate.url for duplicate, _ in pairs}
        original_urls = {original.url for _, original in pairs}
        urls = sorted(duplicate_urls | original_urls)
        known_moves = self._moves.find(urls)
        indexed = index.get(urls)

        with self._table.database.transaction():
            for duplicate, original in pairs:
                move = known_moves.get(duplicate.url)
                is_known = move and move.page == original.url and move.digest == duplicate.digest
                if is_known and duplicate.url not in indexed:
                    continue
                if self._are_one_page(index, duplicate, original, indexed, known_moves):
                    self.record(index, duplicate, indexed.get(duplicate.url), _key(original))

    def follow_reappearances(self, index: Index, added: Sequence[CrawlRow]) -> None:
        """Recognise pages that had gone, and are back at another address with the same text."""
        added_by_content = {content_key(row): row for row in added}
        gone = self._table.gone_with([row.own_digest for row in added])
        known_moves = self._moves.find([row.url for row in gone])

        for row in gone:
            successor = added_by_content.get(content_key(row))
            if successor and successor.url != row.url and row.url not in known_moves:
                self.record(index, row, None, _key(successor))

    def follow_retitled(self, index: Index, pairs: Sequence[tuple[CrawlRow, CrawlRow]]) -> None:
        """Record that each indexed page gives way to the original, which has another title."""
        # An original may itself have stood for a page until tonight, and first inherits from that.
        giving_way = {duplicate.url for duplicate, _ in pairs}
        moves = self._moves.find([original.url for _, original in pairs]).values()
        self._reconsider_all(index, [move.url for move in moves if move.page not in giving_way])
        self.follow_duplicates(index, pairs)

    def reconsider(self, index: Index) -> None:
        """Look at the addresses that stood for another page and are now indexed themselves."""
        self._reconsider_all(index, [move.url for move in self._moves.indexed_again()])

    def _reconsider_all(self, index: Index, urls: Sequence[str]) -> None:
        removed = Removals(self._table.database, self._table.index).now()
        for url in urls:
            # Read it afresh, as an earlier one may have changed it.
            for move in self._moves.find([url]).values():
                if removed.has_address(move.page):
                    self._moves.undo(move)
                else:
                    self._reconsider_move(index, move)

    def _reconsider_move(self, index: Index, move: Move) -> None:
        """Decide whether the page has moved back, has a twin now, or is another page altogether."""
        indexed = index.get([move.url, move.page], text=True)
        at_old_address = indexed.get(move.url)
        at_new_address = indexed.get(move.page)
        if at_old_address is None:
            return

        if at_new_address is None:  # It has moved back.
            row = self._table.find(move.page) or CrawlRow(move.page, at_old_address.page.site)
            self._moves.add(_key(row), at_old_address.key, row.digest, was_indexed=True)
            return

        # A twin that keeps the old text while the page changes still is what people judged.
        kept_the_text = at_old_address.digest == move.digest and not move.was_indexed
        if kept_the_text or says_the_same(at_old_address.page, at_new_address.page):
            remember_first_seen(self._workspace, index, [at_new_address])
            self._moves.split(at_new_address.key, at_old_address.key)
        else:
            self._moves.undo(move)

    def _are_one_page(
        self,
        index: Index,
        duplicate: CrawlRow,
        original: CrawlRow,
        indexed: dict[str, IndexedPage],
        known_moves: dict[str, Move],
    ) -> bool:
        """Tell whether two URLs with the same text are one page.

        They are not, if a page merely shows another's text in place of its own.
        """
        before = indexed.get(duplicate.url)
        if before and before.digest in (duplicate.digest, duplicate.own_digest):
            return True  # It had this text all along.

        for one, other in ((duplicate, original), (original, duplicate)):
            move = known_moves.get(one.url)
            if move and move.page == other.url:
                return True

        seen_at = last_seen(duplicate, before)
        if not seen_at:  # It never was a page of its own.
            return True
        if original.url not in self._starts and appeared_after(indexed.get(original.url), seen_at):
            return True

        with_text = index.get([duplicate.url, original.url], text=True)
        if len(with_text) != 2:
            return False
        return says_the_same(with_text[duplicate.url].page, with_text[original.url].page)


def _key(row: CrawlRow) -> PageKey:
    return row.url, row.site
