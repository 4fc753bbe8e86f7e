"""Translates between the ids of pages and the addresses that visitors see.

A document that was imported from a folder has its path as its id, which visitors must not see.
They get its web address if the folder has one, and else a `document:` address.
"""

import re
from dataclasses import replace
from urllib.parse import unquote

from pagesieve.store.crawl.page_moves import present_address
from pagesieve.store.crawl.typed_page import typed_page
from pagesieve.store.public_urls import UNPUBLISHED_PREFIX, PublicUrls, is_file
from pagesieve.store.solr.fields import IndexedPage
from pagesieve.store.solr.page_queries import files_named
from pagesieve.store.solr.search.result import Hit, SearchResult
from pagesieve.store.urls import BadUrl
from pagesieve.store.workspace import Workspace

# Other tools often take a file's path as its key, beside a web address.
_PATH = re.compile(r"file:|[/\\]|[a-z]:[/\\]", re.IGNORECASE)


def public_urls(workspace: Workspace) -> PublicUrls:
    """Return the web addresses of the folders that were imported into the workspace's index."""
    return PublicUrls(workspace.database, workspace.index_name)


def readable(address: str) -> str:
    """Shorten an address for a reader: without its scheme, or to the name of its file."""
    if address.startswith(UNPUBLISHED_PREFIX):
        return unquote(_file_name(address))
    _scheme, _, rest = address.partition("://")
    return rest.rstrip("/")


def without_paths(workspace: Workspace, result: SearchResult) -> SearchResult:
    """Give each hit the address that visitors may see."""
    urls = public_urls(workspace)
    hits = tuple(_without_path(hit, urls) for hit in result.hits)
    return replace(result, hits=hits)


def unpublished_document(workspace: Workspace, address: str) -> IndexedPage:
    """Find the document that has this `document:` address on the portal."""
    urls = public_urls(workspace)
    for indexed in files_named(workspace.index(), _file_name(address)):
        if urls.unpublished(indexed.page.url) == address:
            return indexed
    raise BadUrl("The index has no document {address!r}.", address=address[:200])


def page_at(workspace: Workspace, address: str) -> str:
    """Return the id of the page with this URL, or with this address on the portal."""
    if address.startswith(UNPUBLISHED_PREFIX):
        return unpublished_document(workspace, address).page.url

    url = typed_page(address)
    files = public_urls(workspace).files_at(url)
    if not files:
        return url

    # The address is that of a published folder. A page that is indexed under it comes first.
    candidates = [url, *files]
    in_index = {indexed.page.url for indexed in workspace.index().fetch(candidates)}
    for candidate in candidates:
        if candidate in in_index:
            return candidate
    return url


def present_page(workspace: Workspace, address: str) -> str:
    """Return the id that a page has now, given any address that it has or had."""
    index = workspace.index()
    return present_address(workspace.database, index, page_at(workspace, address.strip()))


def page_for_visitor(workspace: Workspace, address: str) -> str:
    """Like `page_at`, but refuse a path, since the answer would tell whether the server has it."""
    if not address.startswith(UNPUBLISHED_PREFIX) and is_file(typed_page(address)):
        raise BadUrl("That is not a web address. Write it like https://www.example.org/path.")
    return page_at(workspace, address)


def _file_name(address: str) -> str:
    return address.rpartition("/")[2]


def _without_path(hit: Hit, urls: PublicUrls) -> Hit:
    """Replace the hit's URL and id with its public address, if either is a path."""
    if not is_file(hit.url) and not _PATH.match(hit.id):
        return hit

    address = urls.of(hit.url)
    title = hit.title or readable(address)
    return replace(hit, url=address, id=address, title=title)
