"""Walks the pages of an index or of one of its sets."""

from collections.abc import Iterator

from pagesieve.store.sets import PageKey, PageSet
from pagesieve.store.solr.fields import Held
from pagesieve.store.solr.index import EVERY_PAGE, Index
from pagesieve.store.workspace import Progress, Workspace


def keys_in(workspace: Workspace, index: Index, page_set: PageSet | None) -> Iterator[list[PageKey]]:
    """Ids and sites, in batches."""
    for batch in index.page_keys(page_set.rule if page_set else EVERY_PAGE):
        members = workspace.sets.members(page_set, batch) if page_set else None
        yield [key for key in batch if members is None or key[0] in members]


def pages_in(
    workspace: Workspace, index: Index, page_set: PageSet | None, step: str, text: bool = True
) -> Iterator[list[Held]]:
    """Pages, in batches, with progress reported as `step`."""
    rule = page_set.rule if page_set else EVERY_PAGE
    done, total = 0, index.count(rule)
    for batch in index.pages(rule, text):
        members = workspace.sets.members(page_set, [held.key for held in batch]) if page_set else None
        if chosen := [held for held in batch if members is None or held.page.url in members]:
            yield chosen
        done += len(batch)
        workspace.progress(Progress(step, done, total))
