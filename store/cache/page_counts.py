"""The word counts of indexed pages: from the cache, or else from Solr's term vectors."""

from collections.abc import Iterator, Sequence
from itertools import islice

from pagesieve.plugin.text.counts import Counts, CountsBuilder
from pagesieve.store.cache.counts import CountCache
from pagesieve.store.progress import Progress
from pagesieve.store.solr.fields import IndexedPage
from pagesieve.store.solr.index import Index
from pagesieve.store.solr.term_vectors import read_term_vectors
from pagesieve.store.workspace import Workspace

# Bounds a file of the cache, which is always read whole.
_PAGES_A_FILE = 5000


def open_cache(workspace: Workspace, index: Index) -> CountCache:
    """Open the cache of one index's word counts."""
    return CountCache(workspace.home / "cache" / index.cache_name)


def counts_of(
    workspace: Workspace, index: Index, pages: Sequence[IndexedPage]
) -> Iterator[tuple[list[str], Counts]]:
    """Yield URLs with their counts, in pieces and in no set order.

    A page that was deleted meanwhile is missing.
    """
    cache = open_cache(workspace, index)
    uncached: list[IndexedPage] = []
    for group in cache.group_by_file(pages):
        counts = cache.read(group.file)
        if counts:
            urls = [indexed.page.url for indexed in group.pages]
            yield urls, counts.take(group.rows)
        else:
            uncached += group.pages

    yield from _counts_from_solr(workspace, index, uncached, cache)
    cache.save()


def _counts_from_solr(
    workspace: Workspace, index: Index, pages: Sequence[IndexedPage], cache: CountCache
) -> Iterator[tuple[list[str], Counts]]:
    """Read the pages' term vectors, and store each piece in the cache before yielding it."""
    url_of = {indexed.id: indexed.page.url for indexed in pages}
    # One stream for all files, so that Solr goes on while a file is written.
    stream = read_term_vectors(index, list(url_of))
    for start in range(0, len(pages), _PAGES_A_FILE):
        workspace.progress(Progress("Reading term vectors", start, len(pages)))
        builder = CountsBuilder()
        version_of = {}
        for vectors in islice(stream, _PAGES_A_FILE):
            builder.add(vectors.page, vectors.zones)
            version_of[vectors.id] = vectors.version
        if not version_of:
            continue

        ids = list(version_of)
        counts = builder.build()
        cache.store(ids, list(version_of.values()), counts)
        yield [url_of[page] for page in ids], counts
