"""Finds what would stand in the place of a page that changes, redirects or gives way to another."""

from collections import Counter
from collections.abc import Sequence

from pagesieve.indexer.crawl.moved_pages import appeared_after, last_seen, says_the_same
from pagesieve.indexer.crawl.outcome import Outcome
from pagesieve.indexer.crawl.recorder import Recorder
from pagesieve.indexer.crawl.versions import is_version_of
from pagesieve.indexer.loss_guard.guard import Change
from pagesieve.plugin.page import Page
from pagesieve.store.crawl.page_moves import PageMoves
from pagesieve.store.crawl.row import DUPLICATE, NOT_FOUND, REDIRECT
from pagesieve.store.crawl.runs import CrawlRun
from pagesieve.store.crawl.state import CrawlTable


class Successors:
    """Sees the site as it would be with all the run's waiting changes applied."""

    def __init__(self, run: CrawlRun, table: CrawlTable, recorder: Recorder) -> None:
        self._run = run
        self._table = table
        self._recorder = recorder
        self._moves = PageMoves(table.database, table.index)
        self._waiting = {change.url: change for change in run.changes()}

        self._sources = Counter[str]()
        for change in self._waiting.values():
            if change.is_indexed and change.points_to:
                self._sources[self.final_address(change.points_to)] += 1

    def final_address(self, url: str) -> str:
        """Follow redirects and duplicates to the URL under which the page is indexed."""
        passed = set()
        while url not in passed:
            passed.add(url)
            change = self._waiting.get(url)
            row = self._table.find(url)
            if change and change.leaves and change.points_to:
                url = change.points_to
            elif row and row.reason == REDIRECT and row.detail:
                url = row.detail
            elif row and row.reason == DUPLICATE:
                url = self._moves.present_address(url)
        return url

    def sources(self, url: str) -> int:
        """Count the indexed pages that now lead to this URL."""
        return self._sources[url]

    def canonical_of(self, outcome: Outcome) -> Page | None:
        """Return the page that this one names as canonical and gives way to, if it does."""
        if not (outcome.page and outcome.points_to):
            return None

        change = self._waiting.get(outcome.points_to)
        if change and change.points_to:  # It may give way itself.
            return None

        canonical = self._page_at(outcome.points_to)
        if canonical and is_version_of(outcome.page, canonical):
            return canonical
        return None

    def moved_to(self, outcome: Outcome, before: Page) -> Page | None:
        """Return the page that an indexed one redirects or gives way to, if it lives on there."""
        if outcome.page:
            successor = self.canonical_of(outcome)
        else:
            successor = self._page_at(self.final_address(outcome.points_to))

        if successor is None:
            return None
        if says_the_same(before, successor):
            return successor
        if self._is_catch_all(successor, before):
            return None
        if outcome.page and says_the_same(before, outcome.page):  # Only its link is new.
            return successor

        # With another text, it is the same page only if it came as this one went.
        indexed = self._recorder.indexed_pages([successor.url]).get(successor.url)
        if appeared_after(indexed, last_seen(outcome.row, outcome.indexed)):
            return successor
        return None

    def read_changes(self, urls: Sequence[str]) -> list[Change]:
        """Give the loss guard the changes to these indexed pages, less those that keep the text."""
        indexed = self._recorder.indexed_pages(urls, text=True)
        changes = []
        for outcome in self._recorder.waiting_outcomes(list(indexed)):
            before = indexed[outcome.row.url].page
            change = self._change_of_text(outcome, before)
            if change:
                changes.append(change)
        return changes

    def _change_of_text(self, outcome: Outcome, before: Page) -> Change | None:
        """Return what would stand in the page's place, or None if its text stays in the index."""
        stays_at_its_url = outcome.page and not self.canonical_of(outcome)
        if stays_at_its_url:
            return Change(before, outcome.page) if outcome.replaces_text else None

        if outcome.reason_to_leave == NOT_FOUND and not outcome.row.digest:
            return None  # It has never said anything else.

        if outcome.points_to:
            successor = self.moved_to(outcome, before)
            if successor and says_the_same(before, successor):
                return None
            if successor or outcome.page:
                return Change(before, successor)

        if self._has_living_twin(outcome):
            return None
        return Change(before, after=None)

    def _is_catch_all(self, successor: Page, before: Page) -> bool:
        """Tell whether pages that have gone just lead here: several do, or it is a start page."""
        if self.sources(successor.url) > 1:
            return True
        starts = self._recorder.starts
        return successor.url in starts and before.url not in starts

    def _has_living_twin(self, outcome: Outcome) -> bool:
        """Tell whether this run has found the page's text at another of its addresses."""
        for move in self._moves.leading_to([outcome.row.url]):
            twin = self._table.find(move.url)
            if not twin or twin.reason != DUPLICATE:
                continue
            if twin.is_retitled:
                has_the_text = twin.text_digest == outcome.row.text_digest
            else:
                has_the_text = twin.own_digest == outcome.row.own_digest
            if has_the_text and twin.fetched >= self._run.began:
                return True
        return False

    def _page_at(self, url: str) -> Page | None:
        """Return the page that the index will have at this URL."""
        waiting = self._recorder.waiting_outcomes([url])
        if waiting:
            return waiting[0].page
        indexed = self._recorder.indexed_pages([url], text=True).get(url)
        return indexed.page if indexed else None
