"""Indexes a page that a member stores, so that crawls keep it current and it doubles no other."""

import time

from pagesieve.indexer.crawl.versions import is_version_of
from pagesieve.indexer.extract.document import Document
from pagesieve.indexer.writer import write_pages
from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.page import Page
from pagesieve.plugin.verdict import Verdict
from pagesieve.store.crawl.member_pages import MemberPages
from pagesieve.store.crawl.row import INDEXED, CrawlRow
from pagesieve.store.crawl.state import CrawlTable
from pagesieve.store.solr.fields import IndexedPage
from pagesieve.store.solr.index import Index
from pagesieve.store.solr.page_queries import with_digest
from pagesieve.store.workspace import Workspace


def find_original(index: Index, document: Document, site: str) -> IndexedPage | None:
    """Find the indexed page of the site that a crawl would keep in place of this one."""
    page = document.page
    if not page.text:
        return None

    if document.canonical:
        canonical = _with_text(index, document.canonical)
        if canonical and canonical.page.site == site and is_version_of(page, canonical.page):
            return canonical

    for batch in with_digest(index, page.digest()):
        for twin in batch:
            if twin.page.site == site:
                return _with_text(index, twin.page.url)
    return None


def add_page(workspace: Workspace, index: Index, model: int, page: Page, verdict: Verdict) -> None:
    """Write the page, unless a crawl has indexed it and so answers for its text."""
    table = CrawlTable(workspace.database, index.name)
    member_pages = MemberPages(workspace.database, index.name)
    is_crawled = table.find(page.url) and page.url not in member_pages.all()
    if is_crawled and index.get([page.url]):
        return

    written = write_pages(workspace, index, model, [(page, verdict)])
    if written.refused:
        raise PagesieveError("The index did not accept {url}.", url=page.url)

    member_pages.add(page.url)
    row = CrawlRow(page.url, page.site, INDEXED, fetched=time.time(), digest=page.digest())
    table.enter(row)


def _with_text(index: Index, url: str) -> IndexedPage | None:
    """Return the page at a URL with its text, if the index has it."""
    found = index.get([url], text=True)
    return next(iter(found.values()), None)
