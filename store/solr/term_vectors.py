"""Reads the word counts of pages, from our term vectors or else from the stored text."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import msgspec

from pagesieve.plugin.page import Page
from pagesieve.plugin.text.words import count_words
from pagesieve.store.batches import in_batches
from pagesieve.store.solr import fields
from pagesieve.store.solr.foreign.index import ForeignIndex
from pagesieve.store.solr.index import Index

_PAGES_A_REQUEST = 500
_PARALLEL_REQUESTS = 3
_MOST_BATCHES_AHEAD = 2 * _PARALLEL_REQUESTS
"""Bounds the answers that wait in memory for a slow caller."""
_MARKUP_FIELDS = ("headings_words", "emphasis_words")
"""Pages that came as plain text have nothing in these."""


@dataclass(frozen=True, slots=True)
class PageCounts:
    """How often each word occurs in each zone of a page. `id` is Solr's key."""

    id: str
    zones: Sequence[dict[str, int]]
    page: Page
    """With the text that its opening and its passages are cut from."""
    version: int


# The parts of Solr's answer that are decoded.


class _Frequency(msgspec.Struct, gc=False):
    tf: int


class _Documents(msgspec.Struct):
    docs: list[fields.Fields]


class _Answer(msgspec.Struct, rename="camel"):
    response: _Documents
    term_vectors: dict[str, msgspec.Raw] = {}
    """Decoding them page by page keeps each in the processor's cache until it is counted."""


_VECTORS = msgspec.json.Decoder(dict[str, str | dict[str, _Frequency]])


def read_term_vectors(index: Index, ids: Sequence[str]) -> Iterator[PageCounts]:
    """Yield the counts of those pages that the index holds, in order of id within each batch."""
    if isinstance(index, ForeignIndex):
        return _count_stored_text(index, ids)
    return _read_vectors(index, ids)


def pages_stamp(index: Index) -> str:
    """Return a text that differs once a page is added, changed or deleted.

    It is empty for another tool's index, which may have no versions.
    """
    if isinstance(index, ForeignIndex):
        return ""

    # The sum also tells of a write that one shard shows only after another has shown a later one.
    params = {"json.facet": "{newest: 'max(_version_)', all: 'sum(_version_)'}"}
    facets = index.select(rows=0, **params)["facets"]
    return repr(sorted(facets.items()))


def _count_stored_text(index: Index, ids: Sequence[str]) -> Iterator[PageCounts]:
    for batch in in_batches(ids, _PAGES_A_REQUEST):
        pages = index.fetch(batch, text=True)
        for indexed in sorted(pages, key=lambda indexed: indexed.id):
            zones = [count_words(zone) for zone in indexed.page.zones]
            yield PageCounts(indexed.id, zones, indexed.page, indexed.version)


def _read_vectors(index: Index, ids: Sequence[str]) -> Iterator[PageCounts]:
    # Solr unpacks a page's vectors once for each field, even an empty one.
    unused = []
    if len(ids) > _PAGES_A_REQUEST:
        unused = [field for field in _MARKUP_FIELDS if not index.count_matches(f"{field}:*")]

    fetch = partial(_fetch_vectors, index, unused)
    for body in _in_advance(fetch, in_batches(ids, _PAGES_A_REQUEST)):
        answer = msgspec.json.decode(body, type=_Answer)
        for document in answer.response.docs:
            indexed = fields.read(document)
            vectors = _VECTORS.decode(answer.term_vectors.get(indexed.id, b"{}"))
            zones = [_frequencies(vectors.get(field, {})) for field in fields.WORDS]
            yield PageCounts(indexed.id, zones, indexed.page, indexed.version)


def _fetch_vectors(index: Index, unused: Sequence[str], ids: Sequence[str]) -> bytes:
    """Ask for the pages' term vectors, but for the `unused` fields, and return the answer as is."""
    form = {
        "q": "{!terms f=id separator=' ' v=$pages}",
        "pages": " ".join(ids),
        "rows": _PAGES_A_REQUEST,
        "sort": "id asc",
        "fl": "id,title,headings,emphasis,content,type,language,unreadable,_version_",
        # Document frequencies are per shard and count deleted pages, so only tf is of use.
        "tv.tf": "true",
        "tv.fl": ",".join(field for field in fields.WORDS if field not in unused),
        # A page that has just gained such a field is better missed than counted without it.
        "fq": [f"-{field}:*" for field in unused],
        "json.nl": "map",
        "indent": "false",
        "expandMacros": "false",
    }
    url = f"{index.server.url}/{index.name}/tvrh"
    return index.server.session.post(url, data=form).content


def _in_advance(
    fetch: Callable[[Sequence[str]], bytes], batches: Iterator[Sequence[str]]
) -> Iterator[bytes]:
    """Yield each batch's answer in order. Solr prepares the next few while the caller works."""
    with ThreadPoolExecutor(_PARALLEL_REQUESTS) as pool:
        pending: deque[Future[bytes]] = deque()
        for batch in batches:
            pending.append(pool.submit(fetch, batch))
            if len(pending) > _MOST_BATCHES_AHEAD:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def _frequencies(vector: str | dict[str, _Frequency]) -> dict[str, int]:
    if isinstance(vector, str):
        return {}
    return {word: entry.tf for word, entry in vector.items()}
