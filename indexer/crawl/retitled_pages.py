"""Merges the addresses that show one article under different titles.

That waits for the end of a run, as only all of a text's titles tell an article from a boilerplate.
"""

from collections.abc import Sequence
from dataclasses import replace

from pagesieve.indexer.crawl.duplicates import rank
from pagesieve.indexer.crawl.recorder import Recorder
from pagesieve.indexer.crawl.titles import are_titles_of, has_subject
from pagesieve.plugin.page import Page
from pagesieve.store.batches import in_batches
from pagesieve.store.crawl.removals import Removals
from pagesieve.store.crawl.row import DUPLICATE, INDEXED, CrawlRow
from pagesieve.store.crawl.runs import CrawlRun
from pagesieve.store.crawl.state import CrawlTable


class RetitledPages:
    """Looks at each group of pages that a run has found with one text."""

    def __init__(self, run: CrawlRun, table: CrawlTable, recorder: Recorder) -> None:
        self._run = run
        self._table = table
        self._recorder = recorder
        self._removals = Removals(table.database, table.index)
        self._removed = self._removals.now().pages
        self._titles_by_site: dict[str, dict[str, str]] = {}

    def merge_all(self) -> None:
        """Keep one page of each article, and part what has turned out to be several pages."""
        groups = self._table.groups_with_one_text(self._run.id)
        for batch in in_batches(groups):
            originals = [min(group, key=_rank) for group in batch]
            indexed = self._recorder.indexed_pages([row.url for row in originals], text=True)

            pairs = []
            for group, original in zip(batch, originals, strict=True):
                if original.url not in indexed:
                    continue
                if self._is_one_article(group, original, indexed[original.url].page):
                    pairs += self._merge(group, original)
                else:
                    self._part(group)
            self._recorder.give_way(pairs)

    def _is_one_article(self, group: Sequence[CrawlRow], original: CrawlRow, page: Page) -> bool:
        rows = [row for row in group if self._has_a_say(row)]
        titles = [row.title for row in rows]
        markups = {row.markup_digest for row in rows}
        has_one_markup = len(markups) == 1 and "" not in markups
        return are_titles_of(page, titles, self._other_titles(original), has_one_markup)

    def _has_a_say(self, row: CrawlRow) -> bool:
        """Tell whether a row's title counts. Other duplicates have been dealt with elsewhere."""
        return row.state == INDEXED or row.is_retitled or row.url in self._removed

    def _other_titles(self, row: CrawlRow) -> list[str]:
        """List the titles of some pages of the row's site that have other texts."""
        if row.site not in self._titles_by_site:
            self._titles_by_site[row.site] = self._table.some_titles(row.site)
        by_text = self._titles_by_site[row.site]
        return [title for text_digest, title in by_text.items() if text_digest != row.text_digest]

    def _merge(
        self, group: Sequence[CrawlRow], original: CrawlRow
    ) -> list[tuple[CrawlRow, CrawlRow]]:
        """Mark the original's duplicates, and pair with it those that are still indexed."""
        if self._extend_removal(group):
            return []

        giving_way = [row for row in group if row.state == INDEXED and row is not original]
        digests = {row.digest for row in giving_way}
        self._table.save(
            replace(row, is_retitled=True, detail=original.url)
            for row in group
            if row.reason == DUPLICATE and (row.is_retitled or row.digest in digests)
        )
        return [(row, original) for row in giving_way]

    def _extend_removal(self, group: Sequence[CrawlRow]) -> bool:
        """Keep out the new addresses of a removed article. Returns whether there were any."""
        removed = [self._removed[row.url] for row in group if row.url in self._removed]
        if not removed:
            return False

        newcomers = [
            row for row in group if row.state == INDEXED and not (row.was_indexed or row.confirmed)
        ]
        for row in newcomers:
            self._removals.add_page(row.url, row.digest, removed[0].named_as)
        return bool(newcomers)

    def _part(self, group: Sequence[CrawlRow]) -> None:
        """Let former duplicates be pages again. Without an original, they are fetched anew."""
        self._table.save(replace(row, is_retitled=False) for row in group if row.is_retitled)


def _rank(row: CrawlRow) -> tuple[object, ...]:
    """Order a group as duplicates are, but with the indexed and the well-titled pages first.

    Of equally long URLs, that of earlier runs stays, or each night's token would replace the last.
    """
    *preferences, url = rank(row)
    return row.state != INDEXED, not has_subject(row.title), *preferences, not row.confirmed, url
