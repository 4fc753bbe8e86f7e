"""Erases the text of scans whose pages have left the index, or now show something else."""

from pagesieve.store.batches import in_batches
from pagesieve.store.scans import ScanSources
from pagesieve.store.solr.fields import IndexedPage
from pagesieve.store.solr.index import Index
from pagesieve.store.workspace import Workspace


def erase_unused_scans(workspace: Workspace, index: Index) -> None:
    """Compare the pages that were made from scans with the index, however they have gone.

    If another run is just adding such a page, its scan may have to be read once more.
    """
    sources = ScanSources(workspace.database, index.name)
    made = sources.page_digests()
    indexed: dict[str, IndexedPage] = {}
    for urls in in_batches(list(made)):
        indexed |= index.get(urls)

    new = {}
    gone = []
    for url, digest in made.items():
        if url not in indexed:
            gone.append(url)
        elif not digest:
            new[url] = indexed[url].digest
        elif digest != indexed[url].digest:
            gone.append(url)

    sources.confirm(new)
    sources.forget(gone)
