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


def pages_in(
    workspace: Workspace,
    index: Index,
    page_set: PageSet | None,
    step: str,
    text: bool = True,
) -> Iterator[list[IndexedPage]]:
    """Yield the pages of a set, or of the whole index, in batches. Report progress as `step`."""
    rule = _rule_for_solr(workspace, page_set) if page_set else EVERY_PAGE
    total = index.count(rule)
    done = 0

    for batch in index.pages(rule, text):
        done += len(batch)

        if page_set:
            keys = [indexed.key for indexed in batch]
            members = workspace.sets.members(page_set, keys)
            batch = [indexed for indexed in batch if indexed.page.url in members]
        if batch:
            yield batch

        workspace.progress(Progress(step, done, total))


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
