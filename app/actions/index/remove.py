"""Actions that take pages out of an index, and let them back."""

from dataclasses import dataclass

from pagesieve.app.actions.index.public_addresses import page_at, public_urls
from pagesieve.app.actions.recorded import recorded
from pagesieve.indexer.ocr.unused_scans import erase_unused_scans
from pagesieve.indexer.removals import enforce_removals
from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.crawl.page_moves import PageMoves, present_address
from pagesieve.store.crawl.removals import Removals
from pagesieve.store.crawl.sites import Sites
from pagesieve.store.crawl.state import CrawlTable
from pagesieve.store.crawl.typed_page import typed_page
from pagesieve.store.public_urls import UNPUBLISHED_PREFIX, is_file
from pagesieve.store.solr.index import Index
from pagesieve.store.solr.ownership import Ownership, start_for
from pagesieve.store.solr.page_queries import keys_near
from pagesieve.store.urls import host_of
from pagesieve.store.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Removal:
    """What was taken out, and how many pages the index has lost by it."""

    target: str
    pages: int


@recorded
def remove(workspace: Workspace, target: str, *, forget: bool = False) -> Removal:
    """Take a URL, or all pages of a site or host, out of the index.

    They stay out of every crawl and import, and a page also under any address that it moves to.
    With `forget`, a site of this name is also taken off the list.
    """
    index = workspace.index()
    index.require_ours()

    if _is_url(target):
        target = page_at(workspace, target)
        _record_page_removal(workspace, index, target)
    else:
        _record_site_removal(workspace, index, target)

    deleted = enforce_removals(workspace, index)
    if not deleted:  # A killed command may have deleted the page, which searches still find.
        index.commit()
    erase_unused_scans(workspace, index)

    sites = Sites(workspace.database, index.name)
    if forget and sites.get(target):
        sites.remove(target)
    return Removal(target, deleted)


def restore(workspace: Workspace, target: str) -> None:
    """Let the next crawl or import bring back what `remove` took out."""
    removals = Removals(workspace.database, workspace.index_name)
    names = [target]
    if target.startswith(UNPUBLISHED_PREFIX):
        urls = public_urls(workspace)
        files = filter(is_file, removals.now().pages)
        names = [file for file in files if urls.unpublished(file) == target]
    elif _is_url(target):
        names = _addresses_of(workspace, typed_page(target))

    restored: list[str] = []
    for name in names:
        restored += removals.undo(name)
    CrawlTable(workspace.database, workspace.index_name).revisit(restored)

    if not restored:
        raise PagesieveError(
            "{target} was not taken out with `remove`. `why URL` says why a page is missing.",
            target=target,
        )


def _is_url(target: str) -> bool:
    """Tell a page's URL from a site's name or a host, which have no slash."""
    return "/" in target


def _addresses_of(workspace: Workspace, url: str) -> list[str]:
    """Return the URL, the address that its page has moved to, and the files published there."""
    moves = PageMoves(workspace.database, workspace.index_name)
    return [url, moves.present_address(url), *public_urls(workspace).files_at(url)]


def _record_page_removal(workspace: Workspace, index: Index, url: str) -> None:
    """Note that a page stays out, under its present address and its former ones."""
    present = present_address(workspace.database, index, url)
    Ownership(workspace, index).require(present)

    digest = _digest_of(workspace, index, present)
    moves = PageMoves(workspace.database, index.name)
    former = moves.former_addresses([present]).get(present, [])

    removals = Removals(workspace.database, index.name)
    with workspace.database.transaction():
        for address in {url, present, *former}:
            removals.add_page(address, digest, named_as=url)


def _digest_of(workspace: Workspace, index: Index, url: str) -> str:
    """Return the digest by which the page is known at another address, or "" if it has none."""
    indexed = index.get([url], text=True).get(url)
    crawled = CrawlTable(workspace.database, index.name).find(url)

    if crawled and crawled.file_digest:
        return crawled.file_digest
    if not (indexed and indexed.page.text):
        return ""
    if crawled and crawled.digest == indexed.digest:
        return crawled.own_digest
    return indexed.digest


def _record_site_removal(workspace: Workspace, index: Index, name: str) -> None:
    """Note that the pages of a site or host stay out."""
    removals = Removals(workspace.database, index.name)
    sites = {site.name: site for site in Sites(workspace.database, index.name).all()}

    index.commit()  # A search misses what has only just been written.
    pages = set()
    for url, site_name in keys_near(index, [name], [name]):
        if name in (site_name, host_of(url)):
            pages.add(url)

    if not pages and name not in sites and name not in removals.now().names:
        raise PagesieveError(
            "The index has no site or host {name!r}. Give a site's name, or a whole URL.",
            name=name,
        )

    ownership = Ownership(workspace, index)
    ownership.register()
    own_pages = [url for url in pages if ownership.owns(url)]
    if pages and not own_pages:
        raise ownership.refusal(min(pages))

    # With no page left, only a claim keeps other workspaces from bringing the site back.
    if name in sites:
        ownership.claim(sites[name].starts)
    else:
        ownership.claim(map(start_for, own_pages))
    removals.add_site(name, sites.get(name))
