"""Walks the pages of an index, of one of its sets, or of a list of URLs."""

from collections.abc import Collection, Iterator

from pagesieve.store.batches import in_batches
from pagesieve.store.labels.sets import PageKey, PageSet, SetRule
from pagesieve.store.progress import Progress
from pagesieve.store.solr.fields import IndexedPage
from pagesieve.store.solr.index import EVERY_PAGE, Index
from pagesieve.store.workspace import Workspace

FEW_PAGES = 2000
"""So many pages are found sooner by asking for each than by reading every key."""

_PAGES_PER_REQUEST = 400
"""The most pages that one request asks for by id."""


def keys_in(
    workspace: Workspace,
    index: Index,
    page_set: PageSet | None,
) -> Iterator[list[PageKey]]:
    """Yield the id and site of each page of a set, or of the whole index, in batches."""
    if page_set is None:
        yield from index.page_keys(EVERY_PAGE)
        return

    # Solr only narrows the pages down. The set has the last word on which are its members.
    for batch in index.page_keys(_rule_for_solr(workspace, page_set)):
        members = workspace.sets.members(page_set, batch)
        yield [(page, site) for page, site in batch if page in members]


class PageScan:
    """One walk over the pages of a set, or of the whole index, that knows how far it has come."""

    def __init__(self, workspace: Workspace, index: Index, page_set: PageSet | None) -> None:
        self._workspace = workspace
        self._index = index
        self._page_set = page_set
        self._members = 0
        self.scanned = 0
        self.total = 0
        """How many pages are read in all. For a set, not all of them need be members."""

    def batches(self, text: bool = True, step: str = "") -> Iterator[list[IndexedPage]]:
        """Yield the pages in batches. With a `step`, report progress under that name."""
        page_set = self._page_set
        rule = _rule_for_solr(self._workspace, page_set) if page_set else EVERY_PAGE
        self.total = self._index.count(rule)

        for batch in self._index.pages(rule, text):
            self.scanned += len(batch)

            if page_set:
                keys = [indexed.key for indexed in batch]
                members = self._workspace.sets.members(page_set, keys)
                batch = [indexed for indexed in batch if indexed.page.url in members]
            if batch:
                self._members += len(batch)
                yield batch

            if step:
                self._workspace.progress(Progress(step, self.scanned, self.total))

    def expected_pages(self) -> int:
        """Estimate how many pages it will have yielded at its end, from their share so far."""
        return round(self.total * self._members / max(self.scanned, 1))


def pages_in(
    workspace: Workspace,
    index: Index,
    page_set: PageSet | None,
    step: str,
    text: bool = True,
) -> Iterator[list[IndexedPage]]:
    """Yield the pages of a set, or of the whole index, in batches. Report progress as `step`."""
    return PageScan(workspace, index, page_set).batches(text, step)


def keys_among(index: Index, urls: Collection[str]) -> list[PageKey]:
    """Return the id and site of those of the URLs that are indexed, sorted."""
    if len(urls) <= FEW_PAGES:
        return sorted(indexed.key for indexed in pages_among(index, urls))

    wanted = set(urls)
    keys: set[PageKey] = set()
    for batch in index.page_keys():
        keys.update((page, site) for page, site in batch if page in wanted)
    return sorted(keys)


def pages_among(index: Index, urls: Collection[str]) -> list[IndexedPage]:
    """Return the pages, without their text, of those of the URLs that are indexed."""
    pages: list[IndexedPage] = []
    if len(urls) <= FEW_PAGES:
        for ids in in_batches(list(urls), _PAGES_PER_REQUEST):
            found = index.get(ids)
            pages.extend(found.values())
    else:
        wanted = set(urls)
        for batch in index.pages(text=False):
            pages.extend(indexed for indexed in batch if indexed.page.url in wanted)
    return pages


def _rule_for_solr(workspace: Workspace, page_set: PageSet) -> SetRule:
    """Return a rule that keeps no member out. Solr goes by sites, which a page may have left."""
    if page_set.rule.sites and workspace.sets.moved_in(page_set):
        return EVERY_PAGE
    return page_set.rule
