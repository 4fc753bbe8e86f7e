"""Keeps a removed page out when it moves to another address."""

from collections import Counter

from pagesieve.indexer.crawl.moved_pages import appeared_after
from pagesieve.indexer.crawl.recorder import Recorder
from pagesieve.indexer.crawl.successors import Successors
from pagesieve.store.crawl.page_moves import PageMoves
from pagesieve.store.crawl.removals import Removals, RemovedPage
from pagesieve.store.crawl.row import GONE, NEW, REDIRECT, UNREACHABLE, CrawlRow
from pagesieve.store.crawl.runs import CrawlRun
from pagesieve.store.crawl.state import CrawlTable


class RemovalFollower:
    """Extends each removal to the addresses at which a run has found the page."""

    def __init__(
        self, run: CrawlRun, table: CrawlTable, recorder: Recorder, successors: Successors
    ) -> None:
        self._run = run
        self._table = table
        self._recorder = recorder
        self._successors = successors
        self._removals = Removals(table.database, table.index)
        self._moves = PageMoves(table.database, table.index)

    def follow_all(self) -> None:
        """Look at every removed page that the run has visited."""
        visited = self._visited_pages()
        targets = {page.url: self._target_of(row) for page, row in visited}
        # The addresses of one removal count as one.
        removal_and_target = {(page.named_as, targets[page.url]) for page, _ in visited}
        removals_leading_to = Counter(target for _, target in removal_and_target)

        checked = []
        for page, row in visited:
            target = targets[page.url]
            if row.state == UNREACHABLE or self._is_undecided(target):
                continue
            checked.append(page.url)

            new_addresses = self._other_addresses_if_gone(row)
            # Where other pages lead too, such as the home page, this one has not moved to.
            if target and removals_leading_to[target] == 1 and not self._successors.sources(target):
                new_addresses += self._move_if_new(page, row.site, target)
            for url in new_addresses:
                self._removals.add_page(url, page.digest, page.named_as)

            self._take_out_new_twins(page, row.site)
        self._removals.note_checked(checked)

    def _visited_pages(self) -> list[tuple[RemovedPage, CrawlRow]]:
        visited = []
        for page in self._removals.now().pages.values():
            if self._run.has_visited(page.url):
                row = self._table.find(page.url)
                if row:
                    visited.append((page, row))
        return visited

    def _target_of(self, row: CrawlRow) -> str:
        """Return the other address that the URL leads to, or ""."""
        named = row.detail if row.reason == REDIRECT else row.canonical
        if not named or row.reason in GONE:
            return ""
        target = self._successors.final_address(named)
        return "" if target == row.url else target

    def _is_undecided(self, url: str) -> bool:
        """Tell whether a URL is known, but has not been read yet."""
        row = self._table.find(url)
        if row is None:
            return False
        is_unvisited = row.state == NEW and not row.fetched
        return is_unvisited or row.state == UNREACHABLE

    def _other_addresses_if_gone(self, row: CrawlRow) -> list[str]:
        """Return the page's other known addresses, if it is no longer at its own."""
        if row.reason not in (*GONE, REDIRECT):
            return []
        return [move.url for move in self._moves.leading_to([row.url])]

    def _move_if_new(self, page: RemovedPage, site: str, target: str) -> list[str]:
        """Record a move if the target has newly appeared. Returns the target then, else nothing."""
        urls = self._newcomers(page, [target])
        for url in urls:
            self._moves.add((page.url, site), (url, site), page.digest, was_indexed=True)
        return urls

    def _take_out_new_twins(self, page: RemovedPage, site: str) -> None:
        """Take out the twins that got in before the removed page had shown its new text."""
        twins = [twin.url for twin in self._table.indexed_with([page.latest_digest])]
        for url in self._newcomers(page, twins):
            self._moves.add((url, site), (page.url, site), page.latest_digest, was_indexed=False)
            self._recorder.take_out_twin(url)

    def _newcomers(self, page: RemovedPage, urls: list[str]) -> list[str]:
        """Keep the URLs that were not indexed when the removed page was last looked at."""
        indexed = self._recorder.indexed_pages(urls)
        return [
            url
            for url in urls
            if url not in self._recorder.starts and appeared_after(indexed.get(url), page.checked)
        ]
