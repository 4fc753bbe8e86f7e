"""The word counts of indexed pages: from Solr's term vectors, or from the cache where it has them."""

from collections.abc import Iterator, Sequence

from pagesieve.plugin.counts import Counts, CountsBuilder
from pagesieve.store.count_cache import CountCache
from pagesieve.store.solr.fields import Held
from pagesieve.store.solr.index import Index
from pagesieve.store.solr.term_vectors import read_term_vectors
from pagesieve.store.workspace import Progress, Workspace

_PAGES_A_FILE = 5000


def counts_of(workspace: Workspace, index: Index, pages: Sequence[Held]) -> Iterator[tuple[list[str], Counts]]:
    """Ids with their counts, in pieces and in no set order. A page that was deleted meanwhile is missing."""
    cache = CountCache(workspace.home / "cache" / index.name)
    missing = {held.page.url: None for held in pages}
    for positions, counts in cache.find([held.digest for held in pages]):
        found = [pages[position].page.url for position in positions.tolist()]
        for page in found:
            del missing[page]
        yield found, counts
    unread = list(missing)
    for start in range(0, len(unread), _PAGES_A_FILE):
        workspace.progress(Progress("Reading term vectors", start, len(unread)))
        builder, ids, digests = CountsBuilder(), [], []
        for vectors in read_term_vectors(index, unread[start : start + _PAGES_A_FILE]):
            builder.add(vectors.zones, vectors.language, vectors.unreadable)
            ids.append(vectors.id)
            digests.append(vectors.digest)
        if ids:
            counts = builder.build()
            cache.store(digests, counts)
            yield ids, counts
